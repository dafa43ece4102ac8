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
            let verdict = self.verdict(("api-server", self.kube_version), object)?;
            // A custom resource's depends on a CRD too.
            matches!(catalog.define(object).ok()?.root, Type::Builtin(_)).then_some(verdict)
        };
        let verdicts = Vec::from_iter(objects.iter().map(verdict));
        let is_known =
            Vec::from_iter(verdicts.iter().map(|it| it.is_some_and(Verdict::is_known_sound)));
        let findings = validate::objects_except(objects, &catalog, |at| is_known[at]);

        let text_of = |object: &Object<'_>| object.root.span().input;
        let built_in =
            objects.iter().zip(verdicts).filter_map(|(it, verdict)| Some((text_of(it), verdict?)));
        let built_in = Vec::from_iter(built_in);
        let (texts, mut faulty) =
            (HashSet::from_iter(built_in.iter().map(|it| it.0)), HashSet::default());
        for finding in &findings {
            let is_given_once =
                matches!(finding.code, Reason::UncheckedRule | Reason::NearestVersion);
            match finding.span.map(|it| it.input) {
                Some(text) if !(is_given_once && texts.contains(&text)) => faulty.insert(text),
                // It may hold for other objects too.
                _ => return findings,
            };
        }
        built_in
            .into_iter()
            .filter(|(text, _)| !faulty.contains(text))
            .for_each(|it| it.1.note_sound());
        findings
    }
}
