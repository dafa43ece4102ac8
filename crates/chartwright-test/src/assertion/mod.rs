//! What a job asserts, and whether its output bears that out.

mod cluster;
mod document;
mod read;
mod render_error;
mod select;
mod snapshot;
mod value;

use self::cluster::ClusterCheck;
use self::document::Identity;
use self::render_error::ExpectedError;
use self::select::Selected;
use self::snapshot::SnapshotCheck;
use crate::mismatch::Mismatch;
use crate::output::Output;
use crate::snapshot::Recorder;
use crate::yaml;

pub(crate) use self::cluster::read_cluster;
pub(crate) use self::document::DocumentCheck;
pub(crate) use self::render_error::RenderError;
pub(crate) use self::select::Selection;
pub(crate) use self::value::ValueTest;

/// One item of `asserts`.
#[derive(Debug)]
pub(crate) struct Assertion {
    /// The key as it was written, such as `notEqual`.
    pub name: &'static str,
    /// Where it stands in the suite.
    pub offset: usize,
    negated: bool,
    selection: Selection,
    check: Check,
}

#[derive(Debug)]
enum Check {
    RenderFails(ExpectedError),
    /// Of all the selected documents together.
    Cluster(ClusterCheck),
    EachTemplate(TemplateCheck),
}

#[derive(Debug)]
enum TemplateCheck {
    Raw(ValueTest),
    DocumentCount { count: usize, after_selection: bool },
    ContainsDocument { identity: Identity, any: bool },
    Snapshot(SnapshotCheck),
    EachDocument(DocumentCheck),
}

impl Assertion {
    /// Whether a job with this assertion is meant to meet a render error.
    pub fn expects_render_error(&self) -> bool {
        self.name == "failedTemplate"
    }

    /// Everything that speaks against the assertion, or `None` if its selector skips it.
    pub fn evaluate(
        &self,
        output: &Output<'_>,
        snapshots: &mut Recorder<'_>,
    ) -> Option<Vec<Mismatch>> {
        if let Some(error) = output.error {
            return Some(Vec::from_iter(self.judge_error(error)));
        }
        let selected = match self.selection.choose(output, self.check.reads_documents()) {
            Ok(selected) if selected.is_empty() && self.selection.may_skip() => return None,
            Ok(selected) => selected,
            Err(mismatch) => return Some(vec![*mismatch]),
        };
        Some(match &self.check {
            Check::RenderFails(_) if self.negated => Vec::new(),
            Check::RenderFails(expected) => vec![expected.did_not_happen()],
            Check::Cluster(check) => check.judge(&selected, output, self.negated),
            Check::EachTemplate(check) => check.judge_all(&selected, snapshots, self.negated),
        })
    }

    fn judge_error(&self, error: &RenderError) -> Option<Mismatch> {
        match &self.check {
            Check::RenderFails(expected) if self.expects_render_error() => {
                expected.judge(error, &self.selection.templates, self.negated)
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
    fn judge_all(
        &self,
        templates: &[Selected<'_>],
        snapshots: &mut Recorder<'_>,
        negated: bool,
    ) -> Vec<Mismatch> {
        if templates.is_empty() {
            return self.judge_nothing(negated);
        }
        let judge = |template: &Selected<'_>| {
            let name = template.file.name.to_owned();
            let mismatches = self.judge(template, snapshots, negated).into_iter();
            mismatches.map(move |mismatch| mismatch.in_template(&name))
        };
        templates.iter().flat_map(judge).collect()
    }

    fn judge(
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
                Vec::from_iter(test.judge(&text, negated).map(blame))
            }
            &Self::DocumentCount { count, after_selection } => {
                let all = template.file.documents.len();
                let actual = if after_selection { documents.len() } else { all };
                Vec::from_iter(judge_count(actual, count, negated))
            }
            Self::Snapshot(check) => check.judge(template, snapshots, negated),
            _ if documents.is_empty() => self.judge_nothing(negated),
            Self::ContainsDocument { identity, any } => identity.judge(documents, *any, negated),
            Self::EachDocument(check) => template.each_document(|root| check.judge(root, negated)),
        }
    }

    /// With nothing to look at, only a negated assertion holds.
    fn judge_nothing(&self, negated: bool) -> Vec<Mismatch> {
        match self {
            Self::DocumentCount { count, .. } => Vec::from_iter(judge_count(0, *count, negated)),
            Self::Snapshot(_) => Vec::new(),
            _ if negated => Vec::new(),
            _ => vec![Mismatch::no_document()],
        }
    }
}

fn judge_count(actual: usize, expected: usize, negated: bool) -> Option<Mismatch> {
    let mismatch = || Mismatch::expected("documents count to be", expected, negated).actual(actual);
    ((actual == expected) == negated).then(mismatch)
}
