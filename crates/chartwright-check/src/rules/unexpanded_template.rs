//! Helm runs the `{{ }}` in a value or a file only where a template hands it to `tpl`.

use std::cell::OnceCell;
use std::collections::HashSet;

use chartwright::internal::{ChartInternals, ValuesInternals};
use chartwright::trace::{Author, HopKind};
use chartwright_kube::runtime::Decoded;
use chartwright_kube::{Field, Object};

use super::Findings;
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::finding::{Finding, SourceOfFault};

/// Actions after so many of a text's own are not looked at.
const MOST_SUSPECTS: usize = 16;
/// A longer action is cut off here.
const LONGEST_ACTION: usize = 300;
/// Fields that only Helm's templates have. The first is also the start of `.Release.Namespace`.
const BUILT_IN: [&str; 8] = [
    ".Release.Name",
    ".Release.Service",
    ".Release.Revision",
    ".Chart.",
    ".Capabilities.",
    ".Files.",
    ".Template.BasePath",
    ".Template.Name",
];
/// Under these keys are the values or the templates of a chart that a controller installs.
const OTHER_CHARTS: [&str; 6] =
    ["values", "valuesObject", "valuesContent", "helm", "values.yaml", "templates"];
/// A sidecar injector's template has `.Values` too, beside these.
const INJECTOR_FIELDS: [&str; 3] = [".ObjectMeta.", ".Spec.", ".DeploymentMeta."];

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(rendering) = analysis.rendering() else { return };
    let release = Release { rendering, definitions: OnceCell::new() };
    let may_have_one = |object: &&Object<'_>| match object.kind {
        "Secret" => true,
        "CustomResourceDefinition" => false,
        _ => object.root.source().contains("{{"),
    };
    for object in analysis.objects().all().iter().filter(may_have_one) {
        for field in object.root.descendants() {
            if let Some(finding) = unexpanded(field, &release) {
                findings.add_cause(finding.about(object));
            }
        }
    }
}

struct Release<'r> {
    rendering: &'r Rendering,
    /// The names of its templates' definitions.
    definitions: OnceCell<HashSet<&'r [u8]>>,
}

impl Release<'_> {
    fn defines(&self, name: &str) -> bool {
        let charts = self.rendering.charts().iter();
        let names = || charts.flat_map(|it| it.chart.definitions()).map(|it| it.name).collect();
        self.definitions.get_or_init(names).contains(name.as_bytes())
    }

    fn has_value(&self, path: &str) -> bool {
        let key = path.split('.').next().unwrap_or_default();
        let users = self.rendering.settings.user_values().as_map();
        self.rendering.default_values().chain([users]).any(|values| values.get(key).is_some())
    }
}

fn unexpanded(field: Field<'_>, release: &Release<'_>) -> Option<Finding> {
    let decoded = Decoded::of(field)?;
    let text = Some(decoded.text()).filter(|text| text.contains("{{"))?;
    let mut suspects = actions(text).filter(|(_, action)| is_helms(action, release)).peekable();
    suspects.peek()?;
    let mut keys = std::iter::once(field).chain(field.ancestors()).map(Field::key);
    let is_injector = |(_, action): (_, &str)| INJECTOR_FIELDS.iter().any(|it| action.contains(it));
    if keys.any(|key| OTHER_CHARTS.contains(&key) && !is_selector_list(field))
        || actions(text).any(is_injector)
    {
        return None;
    }
    let span = suspects.take(MOST_SUSPECTS).find_map(|(at, _)| {
        let span = decoded.span_at(at);
        let traced = release.rendering.traced(span)?;
        let stretch = traced.byte(traced.range(span).start)?;
        // Braces that a template prints, or that outlive `tpl`, were escaped on purpose.
        let is_escaped = traced.author(&stretch) == Author::Template
            || stretch.hops().any(|hop| hop.kind == HopKind::Call("tpl"));
        (!is_escaped).then_some(span)
    })?;
    let message = format!("{} has a `{{{{ }}}}` for Helm in it, which is never run", field.name());
    let finding = Finding::new(Code::UnexpandedTemplate, field, message)
        .help("write the text out, or have the template print it with `tpl`");
    Some(Finding { span: Some(span), ..finding.at_fault(SourceOfFault::Unexpanded) })
}

/// A selector's expression has `values` too.
fn is_selector_list(field: Field<'_>) -> bool {
    field.ancestors().nth(2).is_some_and(|list| list.key() == "matchExpressions")
}

/// The offset of each `{{` that is not in a comment, and what stands between it and its `}}`.
fn actions(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text
        .split_inclusive('\n')
        .scan(0, |start, line| Some((std::mem::replace(start, *start + line.len()), line)));
    let code = lines.filter(|(_, line)| {
        !["#", "//", ";"].iter().any(|comment| line.trim_start().starts_with(comment))
    });
    code.flat_map(|(start, line)| {
        line.match_indices("{{").filter_map(move |(at, _)| {
            let rest = &line[at + 2..line.floor_char_boundary(at + 2 + LONGEST_ACTION)];
            Some((start + at, rest.split_once("}}")?.0))
        })
    })
}

/// Whether an action reads what this release has. Alerts and dashboards have templates of their own.
fn is_helms(action: &str, release: &Release<'_>) -> bool {
    let words = action.split([' ', '(', ')', '|']).map(|word| word.trim_start_matches(['-', '$']));
    let words = words.filter(|word| !word.is_empty());
    let reads_release = |word: &str| {
        BUILT_IN.iter().any(|it| word.starts_with(it))
            || word.strip_prefix(".Values.").is_some_and(|path| release.has_value(path))
    };
    let runs_definition = |(function, name): (&str, &str)| {
        matches!(function, "include" | "template")
            && release.defines(name.trim_matches(['"', '\\']))
    };
    words.clone().any(reads_release) || words.clone().zip(words.skip(1)).any(runs_definition)
}
