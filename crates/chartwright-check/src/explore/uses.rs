//! What templates did with a value.

use chartwright_template::{Data, Value};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Uses {
    /// The source number of the first template that used it.
    pub template: u32,
    /// It was printed or given to a function, rather than only tested.
    pub is_consumed: bool,
    /// It was blank when it was consumed, and no default replaced it.
    pub is_missed: bool,
    pub is_serialized: bool,
    pub is_number: bool,
    /// It said how often a loop runs.
    pub is_count: bool,
    pub is_version: bool,
    /// It was null, absent, or an empty text, list or map.
    pub is_unset: bool,
    pub is_collection: bool,
    pub is_map: bool,
    /// It was a map whose only entry is a list or a map.
    pub is_nested: bool,
    /// It was a list or a map with one entry, or the number 1.
    pub is_single: bool,
}

impl Uses {
    /// Whether it was blank, and something else was printed in its place.
    pub fn is_defaulted(&self) -> bool {
        self.is_unset && self.is_consumed && !self.is_missed
    }

    /// Adds the uses of one term of the value, which `held` this.
    pub fn add(&mut self, more: Uses, held: Value<'_>) {
        self.template = more.template;
        self.is_consumed |= more.is_consumed;
        self.is_missed |= more.is_missed;
        self.is_serialized |= more.is_serialized;
        self.is_number |= more.is_number;
        self.is_count |= more.is_count;
        self.is_version |= more.is_version;
        self.is_unset = is_unset(held);
        self.is_collection = is_collection(held);
        self.is_map = held.as_map().is_some();
        let first = held.as_map().filter(|it| it.len() == 1).and_then(|it| it.iter().next());
        self.is_nested = first.is_some_and(|(_, it)| is_collection(it));
        self.is_single = match held.data {
            Data::List(list) => list.len() == 1,
            Data::Map(map) => map.len() == 1,
            Data::Int(number, _) => number == 1,
            Data::Float(number) => number == 1.0,
            _ => false,
        };
    }
}

fn is_collection(value: Value<'_>) -> bool {
    matches!(value.data, Data::List(_) | Data::Map(_))
}

/// `false` and zero count as set, unlike the other blank values.
pub(super) fn is_unset(value: Value<'_>) -> bool {
    !value.is_true() && !matches!(value.data, Data::Bool(_) | Data::Int(..) | Data::Float(_))
}
