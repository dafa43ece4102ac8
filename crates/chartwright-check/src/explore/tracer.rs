//! The tracer that notes what each condition depends on, and what each value is used for.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use chartwright_template::trace::Site;
use chartwright_template::{Data, Map, Template, Tracer, Value};
use chartwright_yaml::Origin;

use super::terms::{MOST_TERMS, Selector, Term, TermId, Terms};
use super::uses::{Uses, is_unset};

/// The functions that take their arguments for numbers.
const NUMERIC: [&str; 11] =
    ["int", "int64", "float64", "add", "sub", "mul", "div", "lt", "le", "gt", "ge"];

/// One of the two ways through an `if`, `with` or `range`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Branch {
    pub source: u32,
    pub node: u32,
    pub enters: bool,
}

impl Branch {
    pub fn opposite(self) -> Branch {
        Branch { enters: !self.enters, ..self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Decision<'a> {
    pub taken: Branch,
    pub condition: Value<'a>,
    /// The decision whose block was running.
    pub outer: Option<usize>,
    /// The source number of the template that was running.
    pub template: u32,
}

#[derive(Default)]
pub(super) struct ConditionTracer<'a> {
    pub terms: Terms<'a>,
    pub templates: Vec<(u32, &'a Template)>,
    pub decisions: Vec<Decision<'a>>,
    /// The decisions whose blocks are running, or were when an error came.
    pub open: Vec<Option<usize>>,
    pub uses: BTreeMap<TermId, Uses>,
    /// The texts that given values were compared with.
    pub compared: Vec<(TermId, &'a [u8])>,
    /// Where each piece of template text that was written starts.
    pub texts: HashSet<(u32, u32)>,
    /// The chart's values that the failing action was given.
    pub failed_values: Vec<TermId>,
    /// What `.Capabilities.APIVersions` was asked for and did not have.
    pub lacking_apis: BTreeSet<&'a [u8]>,
    /// The source number of the running template, once its first node is reached.
    template: Option<u32>,
    /// The term of the `.Values` that was read last.
    values: Option<TermId>,
    printed: Vec<Value<'a>>,
    /// For each running `include` or `tpl`, how many decisions and printed values came before.
    captures: Vec<(usize, usize)>,
}

impl<'a> ConditionTracer<'a> {
    fn uses_of(&mut self, value: Value<'a>) -> Option<&mut Uses> {
        let first = Uses { template: self.template.unwrap_or_default(), ..Uses::default() };
        Some(self.uses.entry(self.terms.source_value(value)?).or_insert(first))
    }

    fn consume(&mut self, value: Value<'a>) {
        let held = self.terms.source_value(value).map(|id| self.terms.held(id));
        if let Some((held, uses)) = held.zip(self.uses_of(value)) {
            uses.is_consumed = true;
            uses.is_missed |= is_unset(held) && !value.is_true();
        }
    }

    fn note_uses(&mut self, name: &str, arguments: &[Value<'a>]) {
        for &argument in arguments {
            if !only_tests(name) {
                self.consume(argument);
            }
            let Some(uses) = self.uses_of(argument) else { continue };
            uses.is_serialized |= name.ends_with("Yaml") || name.ends_with("Json");
            uses.is_version |= name.starts_with("semver");
            uses.is_count |= name.starts_with("until");
            uses.is_number |= NUMERIC.contains(&name);
        }
        if matches!(name, "eq" | "ne")
            && self.compared.len() < MOST_TERMS
            && let Some(source_value) = arguments.iter().find_map(|&it| self.terms.source_value(it))
        {
            let constants = arguments.iter().filter(|&&it| self.terms.id(it).is_none());
            self.compared.extend(constants.filter_map(|it| Some((source_value, it.as_str()?))));
        }
    }

    /// The term of what `index`, `get` or `dig` asked a given map for and did not find.
    fn missing_entry(&mut self, name: &str, arguments: &[Value<'a>]) -> Option<Origin> {
        let (("index" | "get", [map, keys @ ..]) | ("dig", [keys @ .., _, map])) =
            (name, arguments)
        else {
            return None;
        };
        let mut value = *map;
        for key in keys {
            let (owner, key) = (self.terms.source_value(value)?, key.as_str()?);
            let found = value.as_map().and_then(|map| map.get(key));
            value = found.unwrap_or_else(|| {
                Value::NIL
                    .with_origin(self.terms.given(Some((owner, Selector::Key(key))), Value::NIL))
            });
        }
        let sides = self.terms.keep(&[value]);
        let term = Term::Call { name: b"default", arguments: sides };
        Some(self.terms.add(term, self.terms.source_value(value)))
    }
}

/// Whether a blank argument is normal for a function.
fn only_tests(name: &str) -> bool {
    let tests = ["not", "empty", "eq", "ne", "len", "has", "hasKey", "kindIs", "typeIs", "kindOf"];
    let passes = ["default", "coalesce", "ternary", "dict", "list", "set", "include", "typeOf"];
    tests.contains(&name) || passes.contains(&name) || name.starts_with("merge")
}

impl<'a> Tracer<'a> for ConditionTracer<'a> {
    fn values_merged(&mut self, values: Map<'a>) {
        self.terms.label(values);
    }

    fn added(&mut self, source: u32, template: &'a Template) {
        self.templates.push((source, template));
    }

    fn run_started(&mut self) {
        self.printed.clear();
        self.template = None;
    }

    fn reached(&mut self, source: u32, _: u32) {
        self.template.get_or_insert(source);
    }

    fn branched(&mut self, site: Site, node: u32, condition: Value<'a>, enters: bool) {
        self.uses_of(condition);
        let has_room = self.decisions.len() < MOST_TERMS;
        let outer = self.open.last().copied().flatten();
        self.open.push(has_room.then_some(self.decisions.len()));
        let taken = Branch { source: site.source, node, enters };
        let template = self.template.unwrap_or(site.source);
        self.decisions.extend(has_room.then_some(Decision { taken, condition, outer, template }));
    }

    fn branch_ended(&mut self) {
        self.open.pop();
    }

    fn selected(&mut self, owner: Value<'a>, key: &'a [u8], value: Value<'a>) -> Origin {
        if key == b"Values"
            && let Some(map) = value.as_map()
        {
            // Some charts put a copy in its place that has been through `toJson` and `tpl`.
            self.values = self.terms.of_map(map).or(self.values);
            return self.values.map_or(value.origin, Terms::origin);
        }
        // A map that was made of a text, as by `lookup`, has no entries among the values.
        let has_entries = |id: &TermId| self.terms.held(*id).as_str().is_none();
        match (self.terms.id(value), self.terms.source_value(owner).filter(has_entries), key) {
            // A field of nil has the origin of that nil, and needs a term of its own.
            (Some(_), ..) if !owner.is_nil() => value.origin,
            (_, Some(owner), _) => self.terms.given(Some((owner, Selector::Key(key))), value),
            (_, None, b"IsUpgrade" | b"IsInstall") => {
                self.terms.add(Term::Upgrade(key == b"IsUpgrade"), None)
            }
            _ => Origin::NONE,
        }
    }

    fn joined(&mut self, is_or: bool, earlier: Value<'a>, next: Value<'a>) -> Origin {
        self.uses_of(earlier);
        let source_value =
            self.terms.source_value(next).or(self.terms.source_value(earlier).filter(|_| is_or));
        let sides = self.terms.keep(&[earlier, next]);
        self.terms.add(Term::Logic { is_or, sides }, source_value)
    }

    fn called(
        &mut self,
        _: Site,
        name: &'a [u8],
        arguments: &[Value<'a>],
        result: Value<'a>,
    ) -> Origin {
        let word = str::from_utf8(name).unwrap_or_default();
        let is_lookup = matches!(word, "index" | "get" | "dig" | "first" | "last" | "include");
        if is_lookup && self.terms.id(result).is_some() || matches!(word, "dict" | "set") {
            return result.origin;
        }
        if let Some(origin) = self.missing_entry(word, arguments) {
            return origin;
        }
        if word == "Has" && !result.is_true() {
            self.lacking_apis.extend(arguments.last().and_then(Value::as_str));
        }
        // The second argument of `tpl` is only its context.
        let arguments =
            if word == "tpl" { &arguments[..arguments.len().min(1)] } else { arguments };
        if word != "Has" && arguments.iter().all(|&it| self.terms.id(it).is_none()) {
            return result.origin;
        }
        self.note_uses(word, arguments);
        let mut source_values = arguments.iter().filter_map(|&it| self.terms.source_value(it));
        let source_value = match result.data {
            Data::Bool(_) => None,
            _ if matches!(word, "list" | "len" | "append" | "prepend") => None,
            Data::Map(_) if word != "default" => {
                self.terms.source_value(result).or(source_values.next())
            }
            _ => self.terms.source_value(result).or(source_values.next_back()),
        };
        let arguments = self.terms.keep(arguments);
        self.terms.add(Term::Call { name, arguments }, source_value)
    }

    fn wrote_text(&mut self, text: Site, _: usize) {
        self.texts.insert((text.source, text.start));
    }

    fn printed(&mut self, _: Site, value: Value<'a>, _: Range<usize>) {
        self.consume(value);
        if !self.captures.is_empty()
            && self.terms.id(value).is_some()
            && self.printed.len() < MOST_TERMS
        {
            self.printed.push(value);
        }
    }

    fn capture_started(&mut self) {
        self.captures.push((self.decisions.len(), self.printed.len()));
    }

    fn captured(&mut self, _: usize, _: &'a [u8]) -> Origin {
        let Some((first_decision, first_printed)) = self.captures.pop() else {
            return Origin::NONE;
        };
        let printed = self.printed.split_off(first_printed);
        let source_value =
            if let [only] = printed[..] { self.terms.source_value(only) } else { None };
        let (decisions, printed) =
            (first_decision..self.decisions.len(), self.terms.keep(&printed));
        self.terms.add(Term::Output { decisions, printed }, source_value)
    }

    fn kept(&mut self, string: Value<'a>, _: &[Range<usize>], _: &'a [u8]) -> Origin {
        string.origin
    }

    fn failed_on(&mut self, failed_values: &[Value<'a>]) {
        self.failed_values =
            failed_values.iter().filter_map(|&it| self.terms.source_value(it)).collect();
    }
}
