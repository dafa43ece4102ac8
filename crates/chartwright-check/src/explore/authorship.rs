//! Whether the chart wrote the text that is wrong, or exploration did.

use chartwright::trace::Author;
use chartwright_yaml::KeyPath;

use super::budget::Budget;
use super::confirm::Case;
use super::explorer::Explorer;
use super::problem::Problem;
use super::scenario::RequiredValue;
use super::trial::Trial;
use crate::code::Code;
use crate::finding::{Finding, SourceOfFault, Span};

impl Explorer<'_> {
    /// Whether the text that is wrong is the chart's, or was put in the wrong place by the chart.
    pub fn is_charts_text(&mut self, case: &Case) -> bool {
        let Case { scenario, problem, trial, .. } = case;
        let Some(finding) = &problem.finding else {
            return true;
        };
        if finding.code == Code::UnservedApi && self.has_forced_api(case, finding) {
            return false;
        }
        self.budget.count(Budget::cost_of_trace(trial.work), &trial.taken);
        let lacking = finding.span.filter(|_| finding.at_fault == SourceOfFault::Missing);
        let block = lacking.and_then(|key| under_key(key, trial));
        let body = finding.body.filter(|_| finding.code == Code::InvalidValue);
        let mut involved = finding.related.iter().map(|it| it.span).chain(block).chain(body);
        let involves_ours = involved.any(|span| author(span, trial) == Some(Author::User));
        match finding.span.and_then(|span| author(span, trial)) {
            Some(Author::Template) => !involves_ours || problem.key.code == Code::UnknownField,
            // Whoever picks another mode also changes the defaults that suit only the first.
            Some(Author::Chart) => {
                let is_mode = |(_, value): (_, &RequiredValue)| match value {
                    RequiredValue::Exact(it) | RequiredValue::Example(it) => it.as_bool().is_none(),
                    _ => false,
                };
                let may_clash = problem.key.code == Code::ConflictingFields
                    || scenario.required_values().any(is_mode);
                let is_wrong_in_any_mode = problem.is_structural()
                    || problem.is_misprint()
                    || problem.key.code.is_runtime()
                    || problem.needs_all_rules;
                !involves_ours && (is_wrong_in_any_mode || !may_clash)
            }
            _ => self.misprints_a_value(case),
        }
    }

    /// Whether the chart misplaces or misprints a valid value.
    fn misprints_a_value(&mut self, Case { scenario, problem, trial, .. }: &Case) -> bool {
        let is_misprinted = |path: &KeyPath| {
            let default = self.generator.charts.default(path);
            let is_list = default.is_some_and(|it| it.as_list().is_some());
            let generated = self.generator.generated(path);
            match problem.key.code {
                Code::UnknownField => {
                    generated.is_misplaced || generated.is_typed && problem.is_misplaced()
                }
                Code::GoNotation => is_list,
                Code::WrongType => generated.is_typed && problem.quotes(generated.value()),
                _ => false,
            }
        };
        scenario.generated().any(is_misprinted)
            || scenario.has_example()
                && (problem.is_misplaced() || problem.key.code == Code::GoNotation)
            || problem.is_raw_map()
            || problem.is_raw_list()
            || problem.is_unread_map()
            || problem.is_unquoted_switch() && is_serialized(problem, trial) == Some(false)
    }

    /// Whether an API version was generated, or chosen because the cluster lacks a better one.
    fn has_forced_api(&mut self, Case { scenario, trial, .. }: &Case, finding: &Finding) -> bool {
        let manifest = finding.span.and_then(|span| trial.rendering()?.manifest(span.input));
        let Some(manifest) = manifest else { return false };
        let is_its_type = |text: &str| [manifest.api_version(), manifest.kind()].contains(&text);
        let is_generated =
            |path| self.generator.generated(path).value().as_str().is_some_and(is_its_type);
        trial.lacking_apis.iter().any(|api| api.rsplit('/').next() == Some(manifest.kind()))
            || scenario.generated().any(is_generated)
    }
}

/// Who wrote the first line of a span. A new name for the release's objects counts as the chart's
/// text, since every name is built from it.
fn author(span: Span, trial: &Trial) -> Option<Author> {
    let traced = trial.rendering()?.traced(span)?;
    let whole = traced.range(span);
    let length = traced.text(whole.clone()).iter().take_while(|&&byte| byte != b'\n').count();
    let stretches = traced.stretches(whole.start..whole.start + length.max(1));
    let authors = stretches.filter(|it| !it.range().is_empty()).map(|stretch| {
        let is_name = trial.flags.name_sources.contains(&stretch.origin().source);
        if is_name { Author::Template } else { traced.author(&stretch) }
    });
    authors.max()
}

/// Whether `toYaml` or the like printed the faulty text, which leaves the template no say in it.
fn is_serialized(problem: &Problem, trial: &Trial) -> Option<bool> {
    let span = problem.finding.as_ref()?.span?;
    let traced = trial.rendering()?.traced(span)?;
    Some(traced.byte(traced.range(span).start)?.is_serialized())
}

/// The first byte of the block under a key.
fn under_key(key: Span, trial: &Trial) -> Option<Span> {
    let text = trial.rendering()?.manifest(key.input)?.text();
    let (line, rest) = text.get(key.end..)?.split_once('\n')?;
    let start = text.len() - rest.trim_start().len();
    (line.trim_end() == ":").then(|| Span::new(key.input, start..start + 1))
}
