//! What a job asserts, and whether its output agrees.

mod cluster;
mod document;
mod keys;
mod parameters;
mod read;
mod render_error;
mod select;
mod snapshot;
mod value;

use self::cluster::ClusterCheck;
pub(crate) use self::document::DocumentCheck;
use self::document::Identity;
pub(crate) use self::read::is_name;
use self::render_error::ExpectedError;
pub(crate) use self::render_error::RenderError;
use self::select::Selected;
pub(crate) use self::select::Selection;
use self::snapshot::SnapshotCheck;
pub(crate) use self::value::ValueTest;
use crate::mismatch::Mismatch;
use crate::output::Output;
use crate::snapshot::Recorder;
use crate::yaml;

/// One item of `asserts`.
pub(crate) struct Assertion {
    /// The key as it was written, such as `notEqual`.
    pub name: &'static str,
    /// Its offset in the suite file.
    pub offset: usize,
    negated: bool,
    selection: Selection,
    check: Check,
    /// The assertion with the misplaced keys that helm-unittest ignores applied. It must hold too.
    intended: Option<Box<Self>>,
}

enum Check {
    RenderFails(ExpectedError),
    /// Of all the selected documents together.
    Cluster(ClusterCheck),
    EachTemplate(TemplateCheck),
}

enum TemplateCheck {
    Raw(ValueTest),
    DocumentCount { count: usize, after_selection: bool },
    ContainsDocument { identity: Identity, any: bool },
    Snapshot(SnapshotCheck),
    EachDocument(DocumentCheck),
}

impl Assertion {
    /// Whether a job with this assertion expects a render error.
    pub fn expects_render_error(&self) -> bool {
        self.name == "failedTemplate"
    }

    pub fn is_snapshot(&self) -> bool {
        matches!(self.check, Check::EachTemplate(TemplateCheck::Snapshot(_)))
    }

    /// Every way in which the assertion does not hold, or `None` if its selector skips it.
    pub fn evaluate(
        &self,
        output: &Output<'_>,
        snapshots: &mut Recorder<'_>,
    ) -> Option<Vec<Mismatch>> {
        let mismatches = self.evaluate_as_written(output, snapshots)?;
        match self.intended.as_deref().filter(|_| mismatches.is_empty()) {
            Some(intended) => {
                let unstored = &mut Recorder::new(None, false);
                Some(intended.evaluate_as_written(output, unstored).unwrap_or_default())
            }
            None => Some(mismatches),
        }
    }

    fn evaluate_as_written(
        &self,
        output: &Output<'_>,
        snapshots: &mut Recorder<'_>,
    ) -> Option<Vec<Mismatch>> {
        if let Some(error) = output.error {
            return Some(Vec::from_iter(self.check_error(error)));
        }
        let selected = match self.selection.choose(output, self.check.reads_documents()) {
            Ok(selected) if selected.is_empty() && self.selection.may_skip() => return None,
            Ok(selected) => selected,
            Err(mismatch) => return Some(vec![*mismatch]),
        };
        Some(match &self.check {
            Check::RenderFails(_) if self.negated => Vec::new(),
            Check::RenderFails(expected) => vec![expected.did_not_happen()],
            Check::Cluster(check) => check.check(&selected, output, self.negated),
            Check::EachTemplate(check) => check.check_all(&selected, snapshots, self.negated),
        })
    }

    fn check_error(&self, error: &RenderError) -> Option<Mismatch> {
        match &self.check {
            Check::RenderFails(expected) if self.expects_render_error() => {
                expected.check(error, &self.selection.templates, self.negated)
            }
            _ => Some(Mismatch::new("Expected the chart to render").actual(error)),
        }
    }
}

impl Check {
    fn reads_documents(&self) -> bool {
        !matches!(
            self,
            Self::RenderFails(_)
                | Self::EachTemplate(
                    TemplateCheck::Raw(_) | TemplateCheck::Snapshot(SnapshotCheck::Raw)
                )
        )
    }
}

impl TemplateCheck {
    fn check_all(
        &self,
        templates: &[Selected<'_>],
        snapshots: &mut Recorder<'_>,
        negated: bool,
    ) -> Vec<Mismatch> {
        if let Self::Snapshot(check) = self
            && check.needs_a_document(negated)
            && templates.iter().all(|template| template.documents.is_empty())
        {
            return vec![Mismatch::no_document()];
        }
        if templates.is_empty() {
            return self.check_without_documents(negated);
        }
        let check = |template: &Selected<'_>| {
            let name = template.file.name.to_owned();
            let mismatches = self.check(template, snapshots, negated).into_iter();
            mismatches.map(move |mismatch| mismatch.in_template(&name))
        };
        templates.iter().flat_map(check).collect()
    }

    fn check(
        &self,
        template: &Selected<'_>,
        snapshots: &mut Recorder<'_>,
        negated: bool,
    ) -> Vec<Mismatch> {
        let documents = &template.documents;
        match self {
            Self::Raw(test) => {
                let text = yaml::string(value::normalised(&template.text()));
                let blame = |it: Mismatch| it.about_text(template.file.text, test.expected_value());
                Vec::from_iter(test.check(&text, negated).map(blame))
            }
            &Self::DocumentCount { count, after_selection } => {
                let all = template.file.documents.len();
                let actual = if after_selection { documents.len() } else { all };
                Vec::from_iter(check_count(actual, count, negated))
            }
            Self::Snapshot(check) => check.check(template, snapshots, negated),
            _ if documents.is_empty() => self.check_without_documents(negated),
            Self::ContainsDocument { identity, any } => identity.check(documents, *any, negated),
            Self::EachDocument(check) => template.each_document(|root| check.check(root, negated)),
        }
    }

    /// Without a document, only an assertion that something is absent holds.
    fn check_without_documents(&self, negated: bool) -> Vec<Mismatch> {
        match self {
            Self::DocumentCount { count, .. } => Vec::from_iter(check_count(0, *count, negated)),
            Self::Snapshot(_) => Vec::new(),
            Self::EachDocument(check) if !check.holds_if_missing(negated) => {
                vec![Mismatch::no_document()]
            }
            _ if negated => Vec::new(),
            _ => vec![Mismatch::no_document()],
        }
    }
}

fn check_count(actual: usize, expected: usize, negated: bool) -> Option<Mismatch> {
    let mismatch = || Mismatch::expected("documents count to be", expected, negated).actual(actual);
    ((actual == expected) == negated).then(mismatch)
}
