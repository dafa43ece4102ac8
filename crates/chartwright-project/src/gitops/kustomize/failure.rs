//! From what kustomize says when it fails to the line that is at fault.

use chartwright_yaml::secrets::mask_text;

use super::patch::{Layer, Patch};
use super::plan::Plan;
use super::program::Error;
use crate::Problem;
use crate::gitops::{Field, Files};

const LONGEST_MESSAGE: usize = 300;
/// After these, kustomize repeats itself, or quotes a whole object or patch, which may hold secrets.
const QUOTATIONS: [&str; 6] =
    [": no matches for Id ", " in object ", "[patch: ", "map[", "\n", "{"];

pub(super) fn explain(error: Error, plan: &Plan, asked_at: Field<'_>, files: &Files) -> Problem {
    let said = match error {
        Error::Refused(said) => said,
        Error::Io(error) => return asked_at.problem(format!("cannot run kustomize: {error}")),
        // Without a place, all builds have the same problem, and it is reported once.
        Error::NotInstalled => {
            let message =
                "this repository needs kustomize, and neither it nor kubectl is installed";
            let help = "install one: `brew install kustomize`, `conda install -c conda-forge kustomize`, \
                or see https://kubectl.docs.kubernetes.io/installation/kustomize/";
            return Problem { place: None, message: message.into(), help: Some(help.into()) };
        }
    };
    let cause = cause(&said);
    // Layers are listed before those that include them, so the first that is named is the deepest.
    let is_named = |layer: &&Layer| said.contains(&format!("path '{}'", layer.folder.display()));
    let layer = plan.layers.iter().find(is_named).or(plan.layers.last());
    let patches = layer.iter().flat_map(|layer| &layer.patches).filter(|it| is_meant(it, cause));
    let origin = match patches.max_by_key(|patch| patch.subject.len()) {
        Some(patch) => Some(patch.content.origin),
        None => layer.map(|layer| layer.origin),
    };
    let end = QUOTATIONS.iter().filter_map(|start| cause.find(start)).min();
    let shown = &cause[..cause.floor_char_boundary(end.unwrap_or(usize::MAX).min(LONGEST_MESSAGE))];
    Problem {
        place: origin.and_then(|origin| files.place(origin)).or_else(|| asked_at.place()),
        message: format!("kustomize fails: {}", mask_text(shown.trim_end_matches([' ', ':']))),
        help: None,
    }
}

/// The message without the warnings before it, and without the chain of folders that leads to it.
fn cause(said: &str) -> &str {
    let start =
        ["Error: ", "error: "].iter().filter_map(|it| Some(said.find(it)? + it.len())).min();
    let error = &said[start.unwrap_or(0)..];
    let innermost = error.rsplit_once("recursed accumulation of path '");
    innermost.and_then(|(_, rest)| rest.split_once("': ")).map_or(error, |(_, it)| it).trim()
}

fn is_meant(patch: &Patch, cause: &str) -> bool {
    let subject = &patch.subject;
    match patch.is_operation {
        _ if subject.is_empty() => false,
        true => cause.contains(subject),
        false => cause.contains("patch") && cause.contains(&format!("/{subject}.")),
    }
}
