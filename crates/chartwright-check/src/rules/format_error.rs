//! Go prints `%!d(float64=443)`, `<nil>` or `<no value>` where it has nothing fit to print.

use chartwright::trace::{Author, HopKind};
use chartwright_kube::runtime::Decoded;
use chartwright_kube::{Field, Object};

use super::Findings;
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::finding::{Finding, SourceOfFault, Span};

/// A text with more of them than this is a program or a data set, and means them.
const MOST_SUSPECTS: usize = 16;
/// How each mistake starts. `toJson` escapes the angle brackets.
const MARKS: [&str; 7] = [
    "%!",
    "<nil>",
    "<no value>",
    r"\u003cnil\u003e",
    r"\u003cno value\u003e",
    UNREAD[0],
    UNREAD[1],
];
/// How the message starts that `fromYaml` gives in place of a map.
const UNREAD: [&str; 2] = ["error converting YAML to JSON", "error unmarshaling JSON"];

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let may_have_one = |object: &&Object<'_>| match object.kind {
        "Secret" => true,
        "CustomResourceDefinition" => false,
        _ => ["%!", "<n", "u003cn", UNREAD[0], UNREAD[1]]
            .iter()
            .any(|it| object.root.source().contains(it)),
    };
    for object in analysis.objects().all().iter().filter(may_have_one) {
        for field in object.root.descendants() {
            if let Some(finding) = mistake(field, analysis.rendering()) {
                findings.add_cause(finding.about(object));
            }
        }
    }
}

fn mistake(field: Field<'_>, rendering: Option<&Rendering>) -> Option<Finding> {
    let decoded = Decoded::of(field)?;
    let text = decoded.text();
    let marks = MARKS.iter().flat_map(|mark| text.match_indices(mark).take(MOST_SUSPECTS));
    let (span, (what, help)) = marks.into_iter().find_map(|(at, mark)| {
        let explanation = explain(&text[at..])?;
        let span = decoded.span_at(at);
        let is_mistake = match rendering {
            Some(rendering) => is_printed(mark, span, &decoded, rendering)?,
            // Other programs' templates compare with `<nil>` and `<no value>`.
            None => mark == "%!",
        };
        is_mistake.then_some((span, explanation))
    })?;
    let name = match field.own_name() {
        name if name.is_empty() || name == field.key() => field.name(),
        name => chartwright_kube::phrases::quoted(name),
    };
    let finding = Finding::new(Code::FormatError, field, format!("{name} has {what}")).help(help);
    Some(Finding { span: Some(span), ..finding.at_fault(SourceOfFault::Misformatted) })
}

/// Whether Go made the mark up, and nobody wrote it.
fn is_printed(
    mark: &str,
    span: Span,
    decoded: &Decoded<'_>,
    rendering: &Rendering,
) -> Option<bool> {
    let traced = rendering.traced(span)?;
    let stretch = traced.byte(traced.range(span).start).filter(|it| !it.is_verbatim())?;
    let source = traced.trace.sources().get(stretch.origin().source)?.text();
    let is_written = || source.windows(mark.len()).any(|it| it == mark.as_bytes());
    let is_encoded_here = || stretch.hops().any(|hop| hop.kind == HopKind::Call("b64enc"));
    // Quoting and encoding hide that a text is a copy. A template may well test for `<nil>`.
    let is_copy =
        (traced.author(&stretch) != Author::Template || decoded.is_base64()) && is_written();
    Some(!is_copy && (!decoded.is_base64() || is_encoded_here()))
}

/// What the mistake at the start of a text is, and its cure. It never quotes a value.
fn explain(text: &str) -> Option<(String, &'static str)> {
    const SET_IT: &str = "check the value's name, set it, or give it a `default`";
    if UNREAD.iter().any(|it| text.starts_with(it)) {
        let what = "the error of `fromYaml` in it: what that was given is not a YAML map";
        return Some((what.to_owned(), "give it a map, or read a list with `fromYamlArray`"));
    }
    let Some(rest) = text.strip_prefix("%!") else {
        let mark = if text.starts_with("<nil") || text.starts_with(r"\u003cnil") {
            "nil"
        } else {
            "no value"
        };
        return Some((format!("`<{mark}>` in it: a value that is not set is printed"), SET_IT));
    };
    let (verb, detail) = match rest.strip_prefix('(') {
        Some(detail) if !detail.starts_with('(') => ("", detail),
        _ => (rest.get(..1)?, rest.get(1..)?.strip_prefix('(')?),
    };
    let kind = detail.split(['=', ')', ' ']).take(1).find(|it| it.len() < detail.len())?;
    let (shown, reason, help) = match kind {
        "<nil>" | r"\u003cnil\u003e" => ("<nil>", "a value that is not set", SET_IT),
        "MISSING" => (
            "MISSING",
            "too few values",
            "give it a value for each verb, and write `%%` for a percent sign",
        ),
        "EXTRA" => ("EXTRA …", "too many values", "give it one value for each verb"),
        "NOVERB" => ("NOVERB", "a format that ends in `%`", "write `%%` for a percent sign"),
        "float64" if verb == "d" => (
            "float64=…",
            "a float",
            "put the value through `int64`: Helm reads every number of a values file as a float",
        ),
        "float64" | "int" | "int64" | "json.Number" | "bool" | "string" => {
            ("…", "a value of another type", "use the verb `%v`, which prints any type")
        }
        _ => return None,
    };
    Some((format!("`%!{verb}({shown})` in it: `printf` is given {reason}"), help))
}
