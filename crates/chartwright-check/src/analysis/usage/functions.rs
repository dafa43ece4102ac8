//! What functions do with the values that they are given.

use chartwright::trace::Site;

use super::Role;
use super::expressions::{Argument, Test};
use super::value::Value;
use super::walk::{Frame, Walk};

/// These allow for an operand that is not set.
const TOLERANT: [&[u8]; 16] = [
    b"default",
    b"coalesce",
    b"or",
    b"and",
    b"not",
    b"empty",
    b"required",
    b"ternary",
    b"hasKey",
    b"kindIs",
    b"typeIs",
    b"kindOf",
    b"typeOf",
    b"dig",
    b"eq",
    b"ne",
];

impl<'w, 'c> Walk<'w, 'c> {
    pub(super) fn call(
        &mut self,
        frame: &mut Frame<'w, 'c>,
        site: Site,
        name: &[u8],
        arguments: &[Argument<'c>],
        first: (usize, usize),
    ) -> Argument<'c> {
        let mut result = Argument::new(Value::Data, site);
        let lose_all =
            |this: &mut Self| this.lose(&Vec::from_iter(arguments.iter().map(|it| it.value)));
        self.judge_call(frame, site, name, arguments);
        match (name, arguments.last().map(|it| it.value)) {
            (b"kindIs" | b"typeIs" | b"kindOf" | b"typeOf", Some(Value::Path(id))) => {
                self.usage.paths[id].is_kind_tested = true;
            }
            (b"toYaml" | b"toJson", Some(Value::Path(id))) => {
                self.usage.paths[id].is_serialized = true;
            }
            (b"quote" | b"squote", Some(Value::Path(id))) => result.quoted = Some(id),
            (b"and" | b"not", _) => arguments.iter().for_each(|it| self.note_tested(frame, it)),
            _ => {}
        }
        match (name, arguments) {
            (b"include", [Argument { value: Value::Text(name), site, .. }, dot]) => {
                self.set_role(frame, first.0, Role::Passed);
                self.include(frame, *site, name, dot.clone());
                result.definition = Some(name);
            }
            (b"index" | b"get", [map, keys @ ..]) => result = self.index(frame, site, map, keys),
            (b"hasKey", [map, key]) => {
                let found = self.index(frame, site, map, std::slice::from_ref(key)).value;
                match (map.value, key.value, found) {
                    (Value::Dict(_) | Value::Root, _, Value::Absent) => {
                        result.value = Value::Bool(false)
                    }
                    (Value::Dict(number), Value::Text(_), _) if !self.dicts[number].is_changed => {
                        result.value = Value::Bool(true)
                    }
                    _ => {}
                }
            }
            (b"dig", [keys @ .., fallback, map]) => {
                let found = self.index(frame, site, map, keys).value;
                result.value = self.lose(&[found, fallback.value]);
            }
            (b"dict", _) => {
                let entry = |[key, value]: &[Argument<'c>; 2]| match key.value {
                    Value::Text(key) => Some((key, value.value)),
                    _ => None,
                };
                result.value = match arguments.as_chunks().0.iter().map(entry).collect() {
                    Some(entries) if !arguments.is_empty() => self.dict(entries),
                    _ => self.lose_to_unknown(arguments),
                };
            }
            (b"not" | b"empty", [only]) => {
                result.value = only.value.truth().map_or(Value::Data, |it| Value::Bool(!it));
                result.test = only.test.map(|(read, test)| (read, test.negated()));
            }
            (b"kindIs" | b"typeIs", [kind, only]) => {
                let test =
                    if kind.value == Value::Text(b"invalid") { Test::NoKind } else { Test::Kind };
                result.test = only.test.map(|(read, _)| (read, test));
            }
            (
                b"eq" | b"ne",
                [
                    Argument { value: Value::Text(one), .. },
                    Argument { value: Value::Text(other), .. },
                ],
            ) => {
                result.value = Value::Bool((one == other) == (name == b"eq"));
            }
            (b"and", _) => {
                let tests = arguments.iter().filter_map(|it| it.test);
                result.conjuncts.extend(tests.filter(|it| it.1 == Test::Set).map(|it| it.0));
                let is_false = arguments.iter().any(|it| it.value.truth() == Some(false));
                if let Some(&Argument { value: Value::Path(id), site, .. }) = arguments.last() {
                    result.last_conjunct = Some((site, id));
                }
                // The others come out only if they are empty.
                let last = arguments.last().map_or(Value::Data, |it| self.lose(&[it.value]));
                let is_true = arguments.iter().all(|it| it.value.truth() == Some(true));
                result.value = match last {
                    _ if is_false => Value::Bool(false),
                    _ if is_true => Value::Bool(true),
                    last => last,
                };
            }
            (b"default", [fallback, Argument { value: Value::Absent, .. }]) => {
                result.value = fallback.value
            }
            (b"default", [fallback, given]) => {
                if let (Value::Bool(true) | Value::Text(b"true"), Value::Path(id)) =
                    (fallback.value, given.value)
                    && frame.body.is_own
                    && frame.is_literal(fallback)
                {
                    self.usage.true_fallbacks.push((Site { end: fallback.site.end, ..site }, id));
                }
                let is_version = given.value == Value::KubeVersionText
                    || fallback.value == Value::KubeVersionText;
                let either = lose_all(self);
                result.value = if is_version { Value::KubeVersionText } else { either };
            }
            (b"semverCompare", [Argument { value: Value::Text(range), site, .. }, version]) => {
                if version.value == Value::KubeVersionText && frame.body.is_own {
                    self.usage
                        .version_ranges
                        .push((*site, String::from_utf8_lossy(range).into_owned()));
                }
            }
            (b"set", [map, key, value]) => {
                match (map.value, key.value) {
                    (Value::Path(id), Value::Text(key)) => {
                        let child = self.child(id, key);
                        self.change(Value::Path(child));
                    }
                    _ => self.change(map.value),
                }
                self.lose(&[value.value]);
                result.value = map.value;
            }
            (b"merge" | b"mustMerge" | b"mergeOverwrite" | b"mustMergeOverwrite", [map, ..]) => {
                self.change(map.value);
                result.value = lose_all(self);
            }
            (
                b"fromYaml" | b"fromJson" | b"mustFromJson" | b"fromYamlArray" | b"fromJsonArray",
                _,
            ) => {
                lose_all(self);
                result.value = Value::Foreign;
            }
            (b"include" | b"tpl", _) => _ = lose_all(self),
            (b"list" | b"tuple", []) => result.value = Value::Unknown,
            _ => result.value = lose_all(self),
        }
        if TOLERANT.contains(&name) {
            self.set_role(frame, first.0, Role::Optional);
            self.usage.file_reads[first.1..].iter_mut().for_each(|it| it.is_optional = true);
        }
        result
    }

    /// For a map that may be filled with anything later.
    fn lose_to_unknown(&mut self, arguments: &[Argument<'c>]) -> Value<'c> {
        self.lose(&Vec::from_iter(arguments.iter().map(|it| it.value).chain([Value::Unknown])))
    }

    fn index(
        &mut self,
        frame: &Frame<'_, '_>,
        site: Site,
        map: &Argument<'c>,
        keys: &[Argument<'c>],
    ) -> Argument<'c> {
        let value = keys.iter().fold(map.value, |owner, key| match key.value {
            Value::Text(key) => self.field(owner, key),
            computed => {
                self.lose(&[computed]);
                self.item(owner)
            }
        });
        let site =
            Site { end: keys.iter().fold(site.end, |end, key| end.max(key.site.end)), ..site };
        self.read(frame, site, value, value)
    }
}

impl Test {
    fn negated(self) -> Test {
        match self {
            Test::Set => Test::Unset,
            Test::Unset => Test::Set,
            Test::Kind => Test::NoKind,
            Test::NoKind => Test::Kind,
        }
    }
}
