//! Findings that come of a mistake in a template's layout: a wrong `nindent`, indentation or trim.
//!
//! Such a mistake often shows far from where it was made, and more than once.

use std::collections::HashMap;

use chartwright::internal::{self, Mistake, Repair};

use super::Blame;
use super::trial::{Fault, Faults, Stage, Trials};
use crate::analysis::{Rendering, Traced};
use crate::code::Code;
use crate::finding::{Finding, SourceOfFault, Span};

/// How many other places with the name of a missing key are looked at.
const MOST_NAMESAKES: usize = 4;
/// How many repairs are kept to fall back on, if the likeliest changes other objects.
const MOST_REPAIRS: usize = 4;
/// A search costs about as much as reading its manifest so many times, apart from its trials.
const SEARCH_COST: usize = 8;

/// The faults, with their inputs, that go away with the mistakes found so far. Each has the number of
/// the finding that names its mistake.
#[derive(Default)]
pub(super) struct Explained(HashMap<(usize, Fault), usize>);

impl Explained {
    pub fn cause_of(&self, finding: &Finding) -> Option<usize> {
        self.0.get(&(finding.span?.input, Fault::of(finding))).copied()
    }

    pub fn find_mistake(
        &mut self,
        finding: &Finding,
        number: usize,
        rendering: &Rendering,
        trials: &Trials<'_>,
    ) -> Option<Blame> {
        let span = finding.span?;
        let (before, traced) = (trials.beside(finding)?, rendering.traced(span)?);
        trials.afford(traced.document.len() * SEARCH_COST)?;
        let start = traced.range(span).start;
        let judge = |repair: &Repair, text: &[u8]| {
            let after =
                may_explain(repair, finding, start, &traced).then(|| trials.of_text(text))??;
            let is_expected = is_expected(repair, finding);

            // The values under an unknown key are first read once it stands where it belongs.
            let uncovers = moves_to_its_place(repair, finding)
                && !after.has(finding)
                && after.adds_only_values_to(&before);
            let cures = uncovers || is_cure(finding, &before, &after);
            // Any faulty line can be made part of the text before it.
            let joins_scalars = after.scalars < before.scalars;
            let is_guess = joins_scalars && repair.shift > 0;
            (cures && !(joins_scalars && repair.mistake == Mistake::Dash)).then_some((
                after.weight,
                !is_expected,
                is_guess,
                after.all,
            ))
        };
        let suspects = suspects(finding, span, &traced);
        let mut repairs = internal::find_repairs(
            traced.trace,
            traced.file,
            traced.document.clone(),
            &suspects,
            MOST_REPAIRS,
            judge,
        )
        .into_iter();
        let (repair, (_, _, is_guess, left)) = repairs.next()?;

        let cured = before.all.into_iter().filter(|fault| !left.contains(fault));
        self.0.extend(cured.map(|fault| ((span.input, fault), number)));
        let shown = traced.site(span);
        let right_place =
            finding.right_place.as_ref().filter(|_| moves_to_its_place(&repair, finding));
        let cause = right_place.unwrap_or(&repair.cause);
        let site = if shown.origin() == repair.site.origin() { shown } else { repair.site };
        let blame = Blame::at(site).help(format!("{cause}: {}", repair.advice));
        let others = repairs.map(|(other, _)| other.source_edits);
        let repairs = Some([repair.source_edits].into_iter().chain(others).collect());
        let blame = Blame { repairs, is_guess, ..blame };
        Some(blame.remark(shown, "it shows in what is written here"))
    }
}

/// The offsets in the file of the lines that may hold the mistake.
fn suspects(finding: &Finding, span: Span, traced: &Traced<'_>) -> Vec<usize> {
    let related = finding.related.iter().map(|it| it.span).filter(|it| it.input == span.input);
    let spans = [span].into_iter().chain(finding.body).chain(related);
    let mut suspects: Vec<_> = spans.map(|it| traced.range(it).start).collect();
    if let (SourceOfFault::Missing, Some(path)) = (finding.at_fault, &finding.field) {
        let key = format!("{}:", path.rsplit('.').next().unwrap_or_default());
        let text = String::from_utf8_lossy(traced.text(traced.document.clone()));
        let namesakes = text.match_indices(&key).map(|(at, _)| traced.document.start + at);
        let mut namesakes: Vec<_> = namesakes.collect();
        namesakes.sort_by_key(|at| at.abs_diff(suspects[0]));
        suspects.extend(namesakes.into_iter().take(MOST_NAMESAKES));
    }
    suspects
}

/// Any line can be hidden in a block of text or a map of labels, so a move needs a reason.
fn may_explain(repair: &Repair, finding: &Finding, offset: usize, traced: &Traced<'_>) -> bool {
    let moves_key = repair.mistake == Mistake::Indentation && repair.rendered.contains(&offset);
    // An item that joins the wrong list shows by one of its keys.
    let moves_item = traced.text(repair.rendered.clone()).trim_ascii_start().starts_with(b"- ");
    let is_in_yaml =
        finding.field.as_ref().is_some_and(|it| it.ends_with(".yaml]") || it.ends_with(".yml]"));
    match (finding.at_fault, repair.mistake) {
        // The other repairs are those of YAML.
        (_, mistake) if finding.code == Code::InvalidFile && !is_in_yaml => {
            matches!(mistake, Mistake::JoinedLines | Mistake::StrayLineBreak)
        }
        (SourceOfFault::Key | SourceOfFault::Misspelt, _) if finding.code == Code::UnknownField => {
            !moves_key || moves_item
        }
        (SourceOfFault::Value, Mistake::Dash) if finding.code == Code::WrongType => true,
        (SourceOfFault::Unquoted, Mistake::Indentation | Mistake::IndentCall | Mistake::Dash) => {
            repair.shift < 0 && repair.rendered.contains(&offset)
        }
        (SourceOfFault::Value, Mistake::Indentation | Mistake::IndentCall | Mistake::Dash) => {
            let spans_lines =
                finding.span.is_some_and(|it| traced.text(traced.range(it)).contains(&b'\n'));
            finding.body.is_some() || spans_lines || finding.code == Code::SelectorMismatch
        }
        _ => true,
    }
}

/// Whether the repair takes a misplaced key to where it belongs.
fn moves_to_its_place(repair: &Repair, finding: &Finding) -> bool {
    finding.at_fault == SourceOfFault::Misplaced { columns: repair.shift }
}

/// A move is the likely cure only if the key's place in the schema says so.
fn is_expected(repair: &Repair, finding: &Finding) -> bool {
    match repair.mistake {
        Mistake::Indentation | Mistake::IndentCall => moves_to_its_place(repair, finding),
        Mistake::Dash => finding.code == Code::WrongType,
        _ => true,
    }
}

/// An object that decodes at last may show faults of its rules, which were there all along.
fn is_cure(finding: &Finding, before: &Faults, after: &Faults) -> bool {
    let last_stage = match finding.at_fault {
        SourceOfFault::Misspelt => Stage::Rules,
        _ => Stage::of(finding.code),
    };
    // A file parses without the lines that are moved out of it, and has lost them.
    let loses_lines = finding.code == Code::InvalidFile && after.outline != before.outline;
    !loses_lines
        && after.weight < before.weight
        && !after.has(finding)
        && !after.adds_to(before, last_stage)
}
