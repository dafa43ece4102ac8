//! The edits for an error of the template engine, of a chart's values or of their schema.

use std::ops::Range;

use chartwright::internal::{ErrorInternals, SchemaViolation, ValuesInternals};
use chartwright::{Error, ErrorKind, Location, ReleaseBuilder, SourceKind, Sources};
use chartwright_kube::spelling::nearest;
use memchr::memmem;

use crate::diagnostic::Fix;
use crate::edits::{Change, actions, in_source, insert, line_at, syntax, yaml};
use crate::rules::values::descendants;

/// What only the top context has.
const TOP_OBJECTS: [&str; 7] =
    ["Values", "Release", "Chart", "Capabilities", "Files", "Template", "Subcharts"];

/// Some bytes of a source.
struct Place<'s> {
    sources: &'s Sources,
    source: u32,
    text: &'s [u8],
    bytes: Range<usize>,
}

pub(super) fn of(error: &Error, settings: &ReleaseBuilder, sources: &Sources) -> Option<Fix> {
    if error.kind() == ErrorKind::Schema {
        let mut leaves = error.violations().iter().filter(|it| !it.has_causes).peekable();
        let origin = leaves.peek()?.origin;
        return Fix::first_of(
            leaves.filter(|it| it.origin == origin).map(|it| for_schema(it, sources)),
        );
    }
    let place = Place::of(error.location()?, settings, sources)?;
    let former = || Place::of(error.notes().first()?.location.as_ref()?, settings, sources);
    match (error.kind(), error.meant(), error.conversion()) {
        (ErrorKind::Values, ..) => {
            syntax::fix(place.text, place.bytes.start, |it| place.fix(it, true))
        }
        (_, Some(meant), _) => respell(error, meant, &place),
        (ErrorKind::Syntax, ..) => place.fix(actions::close(place.text, place.bytes.start)?, true),
        (ErrorKind::Template, _, Some(function)) => convert(function, &place, former()),
        (ErrorKind::Template, ..) if error.message().contains("expected bool") => {
            [Some(place), former()].iter().flatten().find_map(Place::unquote_boolean)
        }
        (ErrorKind::Template, ..) if place.lacks_top_context(error) => {
            place.fix(vec![insert(place.bytes.start, "$")], true)
        }
        // The error has moved to the call that passes the wrong context.
        (ErrorKind::Template, ..) if former()?.lacks_top_context(error) => {
            let dots = actions::dots(place.text, place.bytes.clone()).rev();
            Fix::first_of(dots.map(|at| place.fix(vec![(at..at + 1, "$".to_owned())], true)))
        }
        _ => None,
    }
}

impl<'s> Place<'s> {
    fn of(location: &Location, settings: &ReleaseBuilder, sources: &'s Sources) -> Option<Self> {
        let of_chart = (0..).take_while(|&number| sources.get(number).is_some());
        let of_values =
            descendants(settings.user_values().as_map()).map(|(_, it)| it.origin.source);
        let is_named =
            |&number: &u32| sources.get(number).is_some_and(|it| it.path() == location.file);
        let source = of_chart.chain(of_values).find(is_named)?;
        let text = sources.get(source)?.text();
        let mut starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1));
        let line = line_at(text, starts.nth(location.line.checked_sub(1)?)?);
        let mut characters = str::from_utf8(&text[line.clone()]).ok()?.char_indices();
        let start = line.start + characters.nth(location.column.checked_sub(1)?)?.0;
        let bytes = start..line.end.min(start + location.highlight.len());
        Some(Place { sources, source, text, bytes })
    }

    fn fix(&self, changes: Vec<Change>, is_safe: bool) -> Option<Fix> {
        Fix::in_sources(&in_source(self.source, changes), self.sources, is_safe)
    }

    fn rest_of_line(&self) -> &'s [u8] {
        &self.text[self.bytes.start..line_at(self.text, self.bytes.start).end]
    }

    fn is_in_action(&self) -> bool {
        let before = &self.text[..self.bytes.start];
        memmem::rfind(before, b"{{") > memmem::rfind(before, b"}}")
    }

    fn unquote_boolean(&self) -> Option<Fix> {
        let word = yaml::value_at(self.text, self.bytes.start).filter(|_| !self.is_in_action())?;
        word.text.parse::<bool>().ok()?;
        self.fix(yaml::unquote(self.text, word.bytes)?, true)
    }

    /// Whether this is `.Values.a` or the like, and the error is that there is no `.Values`.
    fn lacks_top_context(&self, error: &Error) -> bool {
        let chain = str::from_utf8(&self.text[self.bytes.clone()]).unwrap_or_default();
        let mut fields = chain.strip_prefix('.').unwrap_or_default().split('.').take(2).peekable();
        fields.peek().is_some_and(|first| TOP_OBJECTS.contains(first))
            && fields.any(|field| Some(field) == error.missing_field())
    }
}

/// Writes `meant` for the name of a function, a field or a template.
fn respell(error: &Error, meant: &str, place: &Place<'_>) -> Option<Fix> {
    let rest = place.rest_of_line();
    let name = match (error.kind(), error.missing_field()) {
        (ErrorKind::Syntax, _) => {
            0..rest.iter().take_while(|it| it.is_ascii_alphanumeric() || **it == b'_').count()
        }
        (_, Some(field)) => {
            let start = memmem::find(rest, format!(".{field}").as_bytes())? + 1;
            start..start + field.len()
        }
        _ => {
            let open = memchr::memchr(b'"', rest)?;
            let before = place.text[..place.bytes.start + open].trim_ascii_end();
            let is_name = before.ends_with(b"include") || before.ends_with(b"template");
            open + 1..open + 1 + memchr::memchr(b'"', &rest[open + 1..]).filter(|_| is_name)?
        }
    };
    let start = place.bytes.start;
    place.fix(vec![(start + name.start..start + name.end, meant.to_owned())], false)
}

/// Gives a function the type that it needs. The error is at the value if that is the user's.
fn convert(function: &str, place: &Place<'_>, former: Option<Place<'_>>) -> Option<Fix> {
    let in_template = |place: &Place<'_>, is_safe| {
        let changes = actions::convert(place.text, place.bytes.clone(), function);
        place.fix(changes, is_safe).filter(|_| place.is_in_action())
    };
    if place.is_in_action() {
        return in_template(place, true);
    }
    let in_values = yaml::value_at(place.text, place.bytes.start).and_then(|word| {
        let is_number = word.text.parse::<f64>().is_ok();
        let changes = yaml::quote(place.text, word.bytes).filter(|_| function == "toString")?;
        // `"false"` is true to a condition.
        place.fix(changes, is_number)
    });
    Fix::first_of([in_values, former.and_then(|it| in_template(&it, false))])
}

fn for_schema(violation: &SchemaViolation, sources: &Sources) -> Option<Fix> {
    let SchemaViolation { origin, types, choices, .. } = violation;
    let source = sources.get(origin.source).filter(|it| it.kind() != SourceKind::Flag)?;
    let (text, start) = (source.text(), origin.offset as usize);
    let fix =
        |changes, is_safe| Fix::in_sources(&in_source(origin.source, changes), sources, is_safe);
    let nearest = |written: &str| nearest(written, choices.iter().map(String::as_str));
    if violation.is_about_key {
        let key = text.get(start..)?.split(|&byte| byte == b':').next()?;
        let meant = nearest(str::from_utf8(yaml::unquoted(key)).ok()?)?;
        return fix(yaml::replace(text, start..start + key.len(), meant), false);
    }
    let word = yaml::value_at(text, start)?;
    let is_wanted = |name| types.contains(&name);
    let fits_unquoted = is_wanted("integer") && word.text.parse::<i64>().is_ok()
        || is_wanted("number") && word.text.parse::<f64>().is_ok_and(f64::is_finite)
        || is_wanted("boolean") && word.text.parse::<bool>().is_ok();
    // YAML reads `010` as 8.
    let is_octal = word.text.len() > 1 && word.text.starts_with('0') && !word.text.contains('.');
    match word.is_string {
        true if fits_unquoted => fix(yaml::unquote(text, word.bytes)?, !is_octal),
        true => fix(yaml::replace(text, word.bytes, nearest(&word.text)?), false),
        false if is_wanted("string") || choices.contains(&word.text) => {
            fix(yaml::quote(text, word.bytes)?, true)
        }
        false => None,
    }
}
