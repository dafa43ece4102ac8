//! `isValid` and `fitsCluster`: what Kubernetes would make of the objects.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chartwright::Chart;
use chartwright_check::{Checker, Cluster, Code, Diagnostic, Severity};
use chartwright_yaml::LineIndex;

use super::select::Selected;
use crate::error::{Error, Result};
use crate::files;
use crate::mismatch::Mismatch;
use crate::output::{self, Output};
use crate::suite::{Field, Fields};

#[derive(Debug)]
pub(super) struct ClusterCheck {
    checker: Box<Checker>,
    /// What the objects are expected to do, for a message.
    relation: &'static str,
    /// The only findings that count, whatever their severity. Without it, all errors do.
    code: Option<Code>,
}

impl ClusterCheck {
    pub fn valid(parameters: &Fields<'_>) -> Result<Self> {
        let mut checker = Checker::new().deny_warnings(parameters.flag("denyWarnings")?);
        for name in parameters.list("crds", Ok)? {
            let file = name.source.neighbour(name.text()?);
            let text = files::read(&file).map_err(|error| name.error(error))?;
            checker = checker.crds(file.to_string_lossy(), text);
        }
        let code = |field: Field<'_>| field.text()?.parse().map_err(|why| field.error(why));
        Ok(Self {
            checker: Box::new(checker),
            relation: "to be valid",
            code: parameters.optional("code", code)?,
        })
    }

    pub fn fits(parameters: &Fields<'_>) -> Result<Self> {
        let name = parameters.required("cluster")?;
        let cluster = read_cluster(Path::new(name.text()?), |file| name.source.neighbour(file));
        let cluster = cluster.map_err(|error| name.error(error))?;
        let valid = Self::valid(parameters)?;
        Ok(Self {
            checker: Box::new(valid.checker.cluster(cluster)),
            relation: "to fit the cluster",
            ..valid
        })
    }

    /// All that was rendered is installed together, but only findings in `selected` count.
    pub fn judge(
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
        let checker = with_crds(Checker::clone(&self.checker), output.chart)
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

/// The preset of this name, or else the file that `locate` makes of it.
pub(crate) fn read_cluster(name: &Path, locate: impl FnOnce(&Path) -> PathBuf) -> Result<Cluster> {
    if let Some(preset) = name.to_str().and_then(Cluster::preset) {
        return Ok(preset);
    }
    let (file, presets) = (locate(name), Cluster::PRESETS.join(", "));
    let text = files::read(&file).map_err(|error| {
        Error::new(format!("{error}; a cluster is a file, or one of {presets}"))
    })?;
    Cluster::from_yaml(text).map_err(|error| Error::at_line(&file, error.line, error.message))
}

fn with_crds(checker: Checker, chart: &Chart) -> Checker {
    let checker =
        chart.crds().fold(checker, |checker, file| checker.crds(file.path(), file.bytes()));
    chart.subcharts().fold(checker, |checker, subchart| with_crds(checker, &subchart))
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
