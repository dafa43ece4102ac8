//! Calls that are wrong for what is known of their arguments.

use chartwright::trace::Site;

use super::expressions::Argument;
use super::value::Value;
use super::walk::{Frame, Walk};
use super::{DefaultKind, PathId};

/// These take a string as their last argument. Those that take a suffix off are left out: they are
/// often given a quantity, and only if it is a string.
const STRING_FUNCTIONS: [&[u8]; 6] =
    [b"b64enc", b"lower", b"replace", b"sha256sum", b"trunc", b"upper"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum WrongCall {
    /// The function refuses the type that a value has in `values.yaml`.
    Type(PathId, Wanted),
    /// `dict` has a key with no value.
    OddDict,
    /// The value is the fallback of `default`, for something that is always set.
    SwappedDefault(PathId),
    /// `default` or `required` is given a value after `quote` has made it not empty.
    AlreadyQuoted(PathId),
    /// In a loop, something of the item is merged into a map that the next item gets too.
    LeakingMerge,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Wanted {
    Integer,
    Text,
    Bool,
}

impl<'c> Walk<'_, 'c> {
    /// `site` is that of the function's name.
    pub(super) fn judge_call(
        &mut self,
        frame: &Frame<'_, 'c>,
        site: Site,
        name: &[u8],
        arguments: &[Argument<'c>],
    ) {
        let found = match (name, arguments) {
            (b"eq" | b"ne" | b"lt" | b"le" | b"gt" | b"ge", [one, other]) => {
                self.compared(frame, one, other).or_else(|| self.compared(frame, other, one))
            }
            (b"ternary", [_, _, test]) => self.refused(test, Wanted::Bool),
            (b"until", [count]) => self.refused(count, Wanted::Integer),
            (b"dict", [_, _, _, rest @ ..]) if rest.len() % 2 == 0 => {
                Some((site, WrongCall::OddDict))
            }
            (b"default" | b"required", [_, Argument { quoted: Some(id), .. }]) => {
                let path = &self.usage.paths[*id];
                let is_blank = path.default == DefaultKind::Text && path.is_empty;
                is_blank.then_some((site, WrongCall::AlreadyQuoted(*id)))
            }
            (b"default", [Argument { value: Value::Path(id), .. }, given]) => {
                let is_set = match given.value {
                    Value::Text(text) => !text.is_empty() && frame.is_literal(given),
                    Value::Integer => frame.text(given.site) != b"0" && frame.is_literal(given),
                    value => value == Value::Identity && frame.text(given.site).len() > 10,
                };
                is_set.then_some((site, WrongCall::SwappedDefault(*id)))
            }
            (b"merge" | b"mustMerge", [map, others @ ..]) if frame.is_in_loop => {
                self.leaks(frame, map, others).then_some((map.site, WrongCall::LeakingMerge))
            }
            (_, [.., text]) if STRING_FUNCTIONS.contains(&name) => self.refused(text, Wanted::Text),
            _ => None,
        };
        self.usage.wrong_calls.extend(found.filter(|_| frame.body.is_own));
    }

    fn compared(
        &self,
        frame: &Frame<'_, 'c>,
        value: &Argument<'c>,
        literal: &Argument<'c>,
    ) -> Option<(Site, WrongCall)> {
        let wanted = match literal.value {
            Value::Integer => Wanted::Integer,
            Value::Text(_) => Wanted::Text,
            Value::Bool(_) => Wanted::Bool,
            _ => return None,
        };
        self.refused(value, wanted).filter(|_| frame.is_literal(literal))
    }

    /// A number in a values file is a float, so no default is an integer.
    fn refused(&self, argument: &Argument<'c>, wanted: Wanted) -> Option<(Site, WrongCall)> {
        let (site, id) = argument.last_conjunct.or(match argument.value {
            Value::Path(id) => Some((argument.site, id)),
            _ => None,
        })?;
        let path = &self.usage.paths[id];
        let fits = match (path.default, wanted) {
            (DefaultKind::Undeclared | DefaultKind::Null, _) => true,
            (DefaultKind::Bool, Wanted::Bool) | (DefaultKind::Text, Wanted::Text) => true,
            // What is empty may only stand for "not set", unless nothing else could be meant.
            _ => path.is_empty && argument.last_conjunct.is_none(),
        };
        (!fits).then_some((site, WrongCall::Type(id, wanted)))
    }

    /// `merge` keeps the keys that its first argument has, also those of an earlier item.
    fn leaks(&self, frame: &Frame<'_, 'c>, map: &Argument<'c>, others: &[Argument<'c>]) -> bool {
        let paths = &self.usage.paths;
        let is_of_item = |value| match value {
            Value::Path(id) => paths.upwards(id).any(|it| paths.is_item(it)),
            value => value == Value::Item,
        };
        let is_shared = match map.value {
            Value::Root => frame.text(map.site) == b"$",
            Value::Path(_) => !is_of_item(map.value),
            _ => false,
        };
        let varies = |it: &Argument<'c>| match it.value {
            Value::Dict(number) => self.dicts[number].entries.iter().any(|it| is_of_item(it.1)),
            value => is_of_item(value),
        };
        is_shared && others.iter().any(varies)
    }
}

impl<'c> Frame<'_, 'c> {
    pub fn text(&self, site: Site) -> &'c [u8] {
        self.body.text.get(site.start as usize..site.end as usize).unwrap_or_default()
    }

    /// Whether an argument is written out, and so is the same whoever calls the definition.
    pub fn is_literal(&self, argument: &Argument<'c>) -> bool {
        matches!(self.text(argument.site), [b'"' | b'0'..=b'9', ..] | b"true" | b"false")
    }
}
