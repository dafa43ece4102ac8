//! What fields and functions do with the values that they are given.

use memchr::memmem;

use super::Reach;
use super::holders::Set;

pub(super) struct Argument<'b> {
    pub holders: Set,
    /// Its content, if it is a string literal.
    pub literal: Option<&'b [u8]>,
    /// Its text in the template.
    pub written: &'b [u8],
}

impl Reach<'_> {
    /// Charts pass their `.` on in many ways, so the `Values` of anything may be the chart's.
    pub(super) fn field(&mut self, holders: &Set, key: &[u8], chart: usize) -> Set {
        let found = self.holders.field(holders, key);
        match key {
            b"Values" => found.with(&self.charts[chart].values),
            b"Subcharts" => {
                let subcharts = self.charts[chart].subcharts.iter().cloned();
                found.with(&self.holders.dict(subcharts.map(|(key, it)| (Some(key), it)).collect()))
            }
            b"AsMap" => found.with(holders),
            b"Table" | b"YAML" | b"PathValue" => {
                self.holders.consume(holders);
                found
            }
            _ => found,
        }
    }

    pub(super) fn call(&mut self, name: &[u8], arguments: &[Argument<'_>], chart: usize) -> Set {
        let union = |arguments: &[Argument<'_>]| {
            arguments.iter().fold(Set::default(), |all, it| all.with(&it.holders))
        };
        match (name, arguments) {
            (b"index" | b"get", [map, keys @ ..]) => return self.index(&map.holders, keys, chart),
            (b"hasKey", [map, keys @ ..]) => {
                self.index(&map.holders, keys, chart);
                return Set::default();
            }
            (b"dig", [keys @ .., default, map]) => {
                return self.index(&map.holders, keys, chart).with(&default.holders);
            }
            (b"include", [name, dot]) => {
                self.include(name, &dot.holders, chart);
                return Set::default();
            }
            (b"dict", _) => return self.dict(arguments),
            _ => {}
        }
        arguments.iter().filter_map(|it| it.literal).for_each(|word| self.add_word(word));
        match (name, arguments) {
            (b"list" | b"tuple", _) => self.holders.dict(vec![(None, union(arguments))]),
            (b"first" | b"last", _) => self.holders.items(&union(arguments)),
            (
                b"and" | b"or" | b"default" | b"coalesce" | b"ternary" | b"required" | b"deepCopy"
                | b"mustDeepCopy" | b"omit" | b"pick" | b"unset" | b"concat" | b"compact",
                _,
            ) => union(arguments),
            (
                b"not" | b"empty" | b"kindIs" | b"kindOf" | b"typeIs" | b"typeOf" | b"all" | b"any",
                _,
            ) => Set::default(),
            // These change their first argument, which any number of variables may stand for.
            (
                b"set" | b"merge" | b"mustMerge" | b"mergeOverwrite" | b"mustMergeOverwrite",
                [map, others @ ..],
            ) => {
                self.holders.consume(&union(others));
                map.holders.clone()
            }
            _ => {
                self.holders.consume(&union(arguments));
                Set::default()
            }
        }
    }

    fn dict(&mut self, arguments: &[Argument<'_>]) -> Set {
        let mut entries = Vec::new();
        for [key, value] in arguments.as_chunks().0 {
            value.literal.into_iter().for_each(|word| self.add_word(word));
            entries.push((key.literal.map(Into::into), value.holders.clone()));
        }
        self.holders.dict(entries)
    }

    /// Helpers look up paths such as `auth.password` in `.Values`. Were that taken to read every
    /// key, nothing could be said of such a chart. So it reads the paths that are spelt out somewhere.
    fn index(&mut self, map: &Set, keys: &[Argument<'_>], chart: usize) -> Set {
        keys.iter().fold(map.clone(), |holders, key| {
            if let Some(key) = key.literal {
                return self.field(&holders, key, chart);
            }
            let inner = holders.clone().without(&self.charts[chart].values);
            self.charts[chart].computes_keys |= inner != holders;
            let items = self.holders.items(&inner);
            self.spend(items.len());
            items
        })
    }

    fn include(&mut self, name: &Argument<'_>, dot: &Set, chart: usize) {
        if let Some(name) = name.literal {
            return self.walk_definition(name, chart, dot);
        }
        self.holders.consume(dot);
        // A file that is included by its path is walked anyway.
        let is_file = memmem::find(name.written, b".BasePath").is_some();
        if !is_file && !std::mem::replace(&mut self.charts[chart].computes_names, true) {
            for name in self.definitions.keys().copied().collect::<Vec<_>>() {
                self.walk_definition(name, chart, &Set::default());
            }
        }
    }
}
