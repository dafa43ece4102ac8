//! Takes back the cures that would only trade one fault for others.

use chartwright_kube::Cure;
use memchr::memmem;

use super::edits::changes;
use super::trial::{Stage, Trials};
use crate::analysis::Texts;
use crate::code::Code;
use crate::edits::applied;
use crate::edits::yaml::document_at;
use crate::finding::Finding;

/// Another version of an API often has other fields, and a map may be no item of the list.
pub(super) fn drop_wrong_cures(findings: &mut [Finding], texts: &Texts, trials: &Trials<'_>) {
    let is_doubtful = |it: &&mut Finding| {
        it.cure == Some(Cure::StartItem) || it.cure.is_some() && it.code == Code::UnservedApi
    };
    for finding in findings.iter_mut().filter(is_doubtful) {
        if cures(finding, texts, trials) != Some(true) {
            finding.cure = None;
        }
    }
}

fn cures(finding: &Finding, texts: &Texts, trials: &Trials<'_>) -> Option<bool> {
    let span = finding.span?;
    let text = texts.get(span.input)?.as_str().as_bytes();
    let document = document_at(text, span.start);
    let word = span.start - document.start..span.end.min(document.end) - document.start;
    let (text, cure) = (&text[document], finding.cure.as_ref()?);
    let before = trials.of_text(text)?;
    let after = trials.of_text(&applied(text, &changes(cure, text, word)?)?)?;
    // An empty selector stood for no pod in `policy/v1beta1`, and stands for all in `policy/v1`.
    let is_budget =
        finding.object.as_ref().is_some_and(|it| it.starts_with("PodDisruptionBudget/"));
    let changes_meaning = is_budget && memmem::find(text, b"selector: {}").is_some();
    let last_stage = if *cure == Cure::StartItem { Stage::Decoding } else { Stage::Rules };
    let is_sound = !after.adds_to(&before, last_stage) || after.adds_only_values_to(&before);
    Some(is_sound && !after.has(finding) && !changes_meaning)
}
