//! `isValid` and `fitsCluster`: what Kubernetes would make of the objects.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use chartwright_check::{Checker, Code, Diagnostic, Severity};
use chartwright_yaml::LineIndex;
use chartwright_yaml::fields::{Field, Fields, Result};

use super::select::Selected;
use crate::mismatch::Mismatch;
use crate::output::{self, Output};
use crate::suite::{ClusterSource, Reader};

pub(super) struct ClusterCheck {
    /// Shared by the assertions that name the same files.
    checker: Arc<Checker>,
    deny_warnings: bool,
    /// What the objects are expected to do, for a message.
    relation: &'static str,
    /// The only findings that count, whatever their severity. Without it, all errors do.
    code: Option<Code>,
}

impl ClusterCheck {
    pub fn read(
        parameters: &Fields<'_>,
        cluster: Option<Field<'_>>,
        reader: &Reader<'_>,
    ) -> Result<Self> {
        let inputs = reader.chart.inputs;
        let locate = |name: &Path| inputs.files.cluster_file_named(&reader.source.file, name);
        let crd_file = |it: Field<'_>| locate(it.text()?.as_ref()).map_err(|why| it.error(why));
        let crds = parameters.list("crds", crd_file)?;
        let crds_field = parameters.get("crds").unwrap_or(parameters.map);
        let mut checker = inputs.checker(&crds, None).map_err(|why| crds_field.error(why))?;
        if let Some(name) = cluster {
            checker = ClusterSource::named(name.text()?.as_ref(), locate)
                .and_then(|source| inputs.checker(&crds, Some(source)))
                .map_err(|why| name.error(why))?;
        }
        let code = |field: Field<'_>| field.text()?.parse().map_err(|why| field.error(why));
        Ok(Self {
            checker,
            deny_warnings: parameters.flag("denyWarnings")?,
            relation: if cluster.is_some() { "to fit the cluster" } else { "to be valid" },
            code: parameters.optional("code", code)?,
        })
    }

    /// All that was rendered is installed together, but only findings in `selected` count.
    pub fn check(
        &self,
        selected: &[Selected<'_>],
        output: &Output<'_>,
        negated: bool,
    ) -> Vec<Mismatch> {
        let has_objects =
            |it: &Selected<'_>| !it.documents.is_empty() && !output::is_raw(it.file.name);
        if !selected.iter().any(has_objects) {
            return vec![Mismatch::no_document()];
        }
        let lines: HashMap<_, _> = selected
            .iter()
            .map(|template| (template.file.name, (template, LineIndex::new(template.file.text))))
            .collect();
        let (mut counted, mut others) = (Vec::new(), String::new());
        for finding in self.findings(output) {
            let mismatch = Mismatch::expecting(self.relation, false).actual(describe(&finding));
            let Some(mismatch) = locate(mismatch, &finding, &lines, output) else {
                continue;
            };
            if self.code.map_or(finding.severity == Severity::Error, |code| code == finding.code) {
                counted.push(mismatch);
            } else if finding.severity != Severity::Note {
                others += &describe(&finding);
            }
        }
        if !negated {
            return counted;
        }
        let mismatch = match self.code {
            Some(code) => Mismatch::expected("a finding with the code", code, false),
            None => Mismatch::expecting(self.relation, true),
        };
        let actual = if others.is_empty() { "no finding" } else { &others };
        Vec::from_iter(counted.is_empty().then(|| mismatch.actual(actual)))
    }

    fn findings(&self, output: &Output<'_>) -> Vec<Diagnostic> {
        let placeholders = output.setup.placeholders();
        let installable = |text: &[u8]| with_lower_case(&placeholders, text);
        let checker = Checker::clone(&self.checker)
            .deny_warnings(self.deny_warnings)
            .kube_version(output.kube_version.clone())
            .namespace(installable(output.setup.namespace().as_bytes()));
        let manifests = output.files.iter().filter(|file| !output::is_raw(file.name));
        let report = checker.manifests(manifests.map(|file| (file.name, installable(file.text))));
        report.diagnostics().to_vec()
    }
}

/// Kubernetes refuses `RELEASE-NAME` and `NAMESPACE` for their capitals, which are not the chart's
/// fault. Every byte keeps its offset.
fn with_lower_case(placeholders: &[&str], text: &[u8]) -> String {
    let original = String::from_utf8_lossy(text);
    let mut text = original.to_string();
    for (start, word) in placeholders.iter().flat_map(|word| original.match_indices(word)) {
        let end = start + word.len();
        // `POD_NAMESPACE` is the chart's own word.
        if !original[..start].ends_with('_') && !original[end..].starts_with('_') {
            text[start..end].make_ascii_lowercase();
        }
    }
    text
}

/// Gives a mismatch the place of its finding, or drops it if that is in a document not selected.
fn locate(
    mismatch: Mismatch,
    finding: &Diagnostic,
    selected: &HashMap<&str, (&Selected<'_>, LineIndex<'_>)>,
    output: &Output<'_>,
) -> Option<Mismatch> {
    let is_in_output =
        |place: &&chartwright_check::Location| output.files.iter().any(|it| it.name == place.file);
    let Some(place) = finding.location.as_ref().filter(is_in_output) else {
        return Some(mismatch);
    };
    let (template, lines) = selected.get(place.file.as_str())?;
    let line = lines.line_span(place.line)?;
    let offset = (line.start + place.column - 1).min(line.end);
    let documents = &template.file.documents;
    let index = documents.partition_point(|it| it.root().offset() <= offset).saturating_sub(1);
    template.documents.binary_search_by_key(&index, |&(index, _)| index).ok()?;
    let mut mismatch = mismatch.in_template(&place.file).in_document(index).at_offset(offset);
    mismatch.path.clone_from(&finding.field);
    Some(mismatch)
}

fn describe(finding: &Diagnostic) -> String {
    let mut text = format!("[{}] {}\n", finding.code, finding.message);
    text.extend(finding.object.iter().map(|object| format!("note: in {object}\n")));
    text.extend(finding.notes.iter().map(|note| format!("note: {note}\n")));
    text.extend(finding.help.iter().map(|help| format!("help: {help}\n")));
    text
}
