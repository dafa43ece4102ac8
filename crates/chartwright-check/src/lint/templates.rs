//! The rules for `templates/`: the chart must render, and its own files must look like manifests.

use std::collections::HashMap;
use std::path::Path;

use chartwright::internal::{
    CommandDifferences, ReleaseBuilderInternals, RenderingDifferences, TreeData, ValuesInternals,
};
use chartwright::{Chart, ChartFile, ErrorKind, HelmVersion, ReleaseBuilder, Tree, Values};

use super::{Level, Linter, Outcome, objects};

const FOLDER: &str = "templates/";
const EXTENSIONS: [&str; 4] = [".yaml", ".yml", ".tpl", ".txt"];

pub(super) fn lint(linter: &Linter, chart: &Chart, outcome: &mut Outcome) {
    let helm = linter.helm_version;
    if let Some((level, fault)) = folder_fault(chart, helm) {
        return outcome.add(level, FOLDER, fault);
    }
    if helm.refuses_dot_names() && matches!(chart.name(), "." | "..") {
        return outcome.error("Chart.yaml", "a chart must not be named `.` or `..`");
    }
    let files =
        match without_deletions(linter.release(chart)).and_then(|release| release.render_files()) {
            Ok(files) => files,
            // Helm passes a chart whose values cannot be merged, and says nothing.
            Err(error) if error.kind() == ErrorKind::Values => {
                return outcome.advise(FOLDER, format!("not examined: {error}"));
            }
            Err(error) if outcome.messages.iter().any(|said| said.text == error.to_string()) => {
                return;
            }
            Err(error) => return outcome.error(FOLDER, error),
        };
    let rendered: HashMap<_, _> =
        files.iter().map(|file| (file.source_number(), file.bytes())).collect();
    let earlier = outcome.messages.len();
    for template in chart.templates() {
        lint_source(template, helm, outcome);
        if let Some(text) =
            rendered.get(&template.source_number()).filter(|_| is_yaml(template.name(), helm))
        {
            objects::lint_manifests(linter, template.name(), text, outcome);
        }
    }
    if outcome.messages.len() > earlier {
        // These quote what was rendered.
        let secrets = linter.release(chart).secret_values();
        outcome.messages[earlier..].iter_mut().for_each(|it| it.text = secrets.mask(&it.text));
    }
}

fn folder_fault(chart: &Chart, helm: HelmVersion) -> Option<(Level, &'static str)> {
    let is_wanted = helm.lints_templates_folder();
    if chart.file("templates").is_some() {
        return Some((if is_wanted { Level::Error } else { Level::Warning }, "not a directory"));
    }
    let exists = chart.templates().len() > 0 || Path::new(chart.path()).join(FOLDER).is_dir();
    (is_wanted && !exists).then_some((Level::Warning, "directory does not exist"))
}

/// Helm's lint merges the values twice, so a default that the user deletes with null comes back.
fn without_deletions(release: ReleaseBuilder) -> chartwright::Result<ReleaseBuilder> {
    if !release.user_values().as_map().values().any(has_null) {
        return Ok(release);
    }
    let merged = release.merged_values()?.values;
    Ok(release.values(Values::new().tree("the merged values", Vec::new(), merged)?))
}

fn has_null(tree: &Tree) -> bool {
    match &tree.data {
        TreeData::Map(map) => map.values().any(has_null),
        _ => tree.is_null(),
    }
}

fn lint_source(template: ChartFile<'_>, helm: HelmVersion, outcome: &mut Outcome) {
    let name = template.name();
    if !EXTENSIONS.iter().any(|extension| name.ends_with(extension)) {
        outcome.error(name, "a template's name must end in .yaml, .yml, .tpl or .txt");
    }
    if !helm.lints_helm_2_relics() {
        return;
    }
    let source = String::from_utf8_lossy(template.bytes());
    if source.contains(".Release.Time") {
        outcome.error(name, ".Release.Time went with Helm 2: use `now`");
    }
    let hooks = source.split("helm.sh/hook").skip(1);
    let mut events = hooks.filter_map(|rest| rest.trim_start_matches('"').strip_prefix(':'));
    if events.any(|events| events.trim_start().starts_with("crd-install")) {
        outcome.warn(name, "the crd-install hook went with Helm 2: put the CRD in crds/");
    }
}

fn is_yaml(name: &str, helm: HelmVersion) -> bool {
    if !helm.lints_every_yaml_extension() {
        return name.ends_with(".yaml");
    }
    let name = name.to_ascii_lowercase();
    name.ends_with(".yaml") || name.ends_with(".yml")
}
