//! The API server's verdict on the objects, without a second look at those known to be sound.

use chartwright_kube::schema::Type;
use chartwright_kube::{Finding, Object, Reason, Text, validate};
use foldhash::HashSet;

use super::Analysis;
use super::memo::Verdict;

impl Analysis {
    /// What the API server says to each object.
    pub fn validation(&self) -> &[Finding] {
        self.validation.get_or_init(|| {
            let texts = self.objects.texts().iter().chain(&self.options.crds);
            texts.filter_map(Text::syntax_error).chain(self.validate_objects()).collect()
        })
    }

    fn validate_objects(&self) -> Vec<Finding> {
        let (objects, catalog) = (self.objects.all(), self.catalog());
        let verdict = |object| {
            let crd = match catalog.define(object).ok()?.root {
                Type::Builtin(_) => None,
                Type::CustomResource { schema, .. } => Some(self.identity(schema)?),
                _ => return None,
            };
            self.verdict(("api-server", self.kube_version, crd), object)
        };
        let verdicts = Vec::from_iter(objects.iter().map(verdict));
        let is_known =
            Vec::from_iter(verdicts.iter().map(|it| it.is_some_and(Verdict::is_known_sound)));
        let findings = validate::objects_except(objects, &catalog, |at| is_known[at]);

        let text_of = |object: &Object<'_>| object.root.span().input;
        let judged =
            objects.iter().zip(verdicts).filter_map(|(it, verdict)| Some((text_of(it), verdict?)));
        note_those_without(&findings, judged.collect());
        findings
    }
}

/// Each verdict comes with the number of its object's text.
fn note_those_without(findings: &[Finding], verdicts: Vec<(usize, Verdict<'_>)>) {
    let mut sound = HashSet::from_iter(verdicts.iter().map(|(text, _)| *text));
    for finding in findings {
        // Such a note stands at the first object that it holds for, and at no other.
        let is_given_once = matches!(finding.code, Reason::UncheckedRule | Reason::NearestVersion);
        let Some(span) = finding.span.filter(|_| !is_given_once) else { return };
        sound.remove(&span.input);
    }
    verdicts.into_iter().filter(|(text, _)| sound.contains(text)).for_each(|it| it.1.note_sound());
}
