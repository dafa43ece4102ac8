//! The rules. Each module has a `check` function that reads an [`Analysis`], and a line in the registry.
//!
//! A rule looks first at what is at hand, and asks for the source map only when it has a suspicion.

mod admission;
mod api_server;
mod argo_cd;
mod blocks_upgrades;
mod boolean_key;
mod crd_order;
mod definition_collision;
mod documented;
mod duplicate_object;
mod exponent_number;
mod false_as_text;
mod findings;
mod format_error;
mod go_notation;
mod ignored_null;
mod joined_lines;
mod missed_lookup;
mod missing_file;
mod misspelt_value;
mod nearest_version;
mod no_objects;
mod placement;
mod references;
mod render_failed;
mod runtime;
mod sites;
mod swallowed_value;
mod unchecked_input;
mod undeclared_value;
mod undefined_template;
mod unexpanded_template;
mod unknown_builtin;
mod unknown_hook;
mod unquoted_version;
mod unread_value;
mod unused_default;
mod values;
mod version_metadata;
mod version_suffix;
mod wrong_argument;
mod wrong_context;
mod wrong_indent;
mod wrong_value;

use self::findings::Findings;
pub(crate) use self::values::{at_key, descendants, each_entry};
use crate::analysis::Analysis;
use crate::code::Severity;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;
use crate::registry::with_rules;

macro_rules! functions {
    ($($rule:ident: $($variant:ident $name:literal $severity:ident),+;)*) => {
        &[$(($rule::check, &[$(Severity::$severity),+])),*]
    };
}

type Rule = fn(&Analysis, &mut Findings);

/// Each with the default levels of its codes.
const RULES: &[(Rule, &[Severity])] = with_rules!(functions);

/// Those that judge each object by itself, and so hold for a part of a release too.
const RULES_OF_ONE_OBJECT: &[Rule] = &[
    api_server::check,
    exponent_number::check,
    go_notation::check,
    format_error::check,
    unexpanded_template::check,
    runtime::check,
];

/// What all rules find: at lines of the sources, and at spans of the output.
pub(crate) fn run(analysis: &Analysis) -> (Vec<Diagnostic>, Vec<Finding>) {
    run_each(RULES.iter().map(|(rule, _)| rule).chain([&(custom_rules as Rule)]), analysis)
}

fn custom_rules(analysis: &Analysis, findings: &mut Findings) {
    let found = analysis.custom_rules().iter().flat_map(|rule| rule.run(analysis.objects()));
    found.for_each(|finding| findings.add(finding));
}

/// The same, of the rules that can find an error.
pub(crate) fn run_for_errors(analysis: &Analysis) -> (Vec<Diagnostic>, Vec<Finding>) {
    let rules = RULES.iter().filter(|(_, levels)| levels.contains(&Severity::Error));
    run_each(rules.map(|(rule, _)| rule), analysis)
}

/// What is wrong with objects whatever else their release has.
pub(crate) fn run_on_each_object(analysis: &Analysis) -> Vec<Finding> {
    run_each(RULES_OF_ONE_OBJECT, analysis).1
}

fn run_each<'r>(
    rules: impl IntoIterator<Item = &'r Rule>,
    analysis: &Analysis,
) -> (Vec<Diagnostic>, Vec<Finding>) {
    let mut findings = Findings::default();
    rules.into_iter().for_each(|check| check(analysis, &mut findings));
    let (at_lines, mut at_spans) = findings.finish();
    at_spans.retain(|it| !it.span.is_some_and(|span| analysis.is_never_applied(span)));
    (at_lines, at_spans)
}

/// Only why the release does not render.
pub(crate) fn render_failures(analysis: &Analysis) -> Vec<Diagnostic> {
    let mut findings = Findings::default();
    render_failed::check(analysis, &mut findings);
    findings.finish().0
}

/// Only the user's values that no template reads.
pub(crate) fn unread_values(analysis: &Analysis) -> Vec<Diagnostic> {
    let mut findings = Findings::default();
    unread_value::check(analysis, &mut findings);
    findings.finish().0
}
