//! What `check --fix` may edit, how it loads each trial, and what it prints.

use std::io::{self, Write};

use chartwright::Chart;
use chartwright_check::fix::{Files, Fixer, Fixes, LoadError};
use chartwright_check::repository::Repository;
use chartwright_check::{Diagnostic, Report};
use chartwright_project::{Environment, Project, ReleaseSpec, Selection, Settings};
use chartwright_yaml::terminal::escape_line;

use crate::failure::{as_report, ignore_closed_pipe};
use crate::flags::{FixFlags, GlobalFlags, ReleaseFlags};
use crate::inputs::CommandInputs;
use crate::network;
use crate::terminal::print_result;

pub struct Fixing<'a> {
    fixer: Fixer,
    is_dry: bool,
    release: &'a ReleaseFlags,
    global: &'a GlobalFlags,
}

impl<'a> Fixing<'a> {
    /// There is none unless a flag asks for edits.
    pub fn new(
        flags: &FixFlags,
        release: &'a ReleaseFlags,
        global: &'a GlobalFlags,
    ) -> Option<Self> {
        flags.is_asked_for().then(|| {
            let (settings, fixer) = (network::settings(global, None), Fixer::new());
            let fixer = fixer.except(settings.repository_cache).except(settings.content_cache);
            let fixer = release.values_files().fold(fixer, Fixer::within);
            Fixing {
                fixer: fixer.unsafe_fixes(flags.unsafe_fixes),
                is_dry: flags.diff,
                release,
                global,
            }
        })
    }

    pub fn repository(
        &self,
        repository: &Repository,
        project: &Project,
        selection: &Selection,
        inputs: &CommandInputs<'_>,
    ) -> Fixes {
        let fixer = self.fixer.clone().within(&project.folder);
        fixer.repository(project, selection, |files| self.open(repository, inputs, files))
    }

    /// `chart` is that of `spec`, as it was first loaded.
    pub fn release(
        &self,
        repository: &Repository,
        spec: &ReleaseSpec,
        chart: Chart,
        inputs: CommandInputs<'_>,
    ) -> anyhow::Result<Fixes> {
        let (mut fixer, mut inputs) = (self.fixer.clone(), inputs);
        fixer = spec.values_files().fold(fixer, Fixer::within);
        let settings = if self.release.source.is_folder(&spec.chart.reference) {
            fixer = fixer.within(&spec.chart.path);
            &Settings::find(&spec.chart.path)?
        } else {
            inputs = inputs.with_chart(chart);
            repository.settings()
        };
        let mut others = Repository::new(settings, repository.checker(None).clone())?;
        others.helm_version = repository.helm_version;
        others.kube_version = repository.kube_version.clone();
        others.adjustment = repository.adjustment.clone();
        Ok(fixer.beside(others).one_of(spec, |files| self.open(repository, &inputs, files)))
    }

    /// `named` are the files and folders that `texts` were read from.
    pub fn manifests(
        &self,
        repository: &Repository,
        environment: Option<&Environment>,
        named: &[String],
        texts: Vec<(String, Vec<u8>)>,
    ) -> Fixes {
        let fixer = named.iter().filter(|it| *it != "-").fold(self.fixer.clone(), Fixer::within);
        fixer.manifests(texts, |files| repository.check_manifests(files, environment))
    }

    fn open<'i>(
        &self,
        repository: &Repository,
        inputs: &CommandInputs<'i>,
        files: &Files,
    ) -> Result<(Repository, CommandInputs<'i>), LoadError> {
        let mut repository = repository.clone();
        let values = self.release.values_with(files.overlay(), self.global);
        repository.values =
            values.map_err(|it| it.reallocate_into_boxed_dyn_error_without_backtrace())?;
        Ok((repository, inputs.clone().with_overlay(files.overlay())))
    }

    /// Writes the edits or prints them, and gives the report of the files as they are then.
    pub fn finish(&self, fixes: &Fixes) -> anyhow::Result<Report> {
        let lines = |verb, findings: &[Diagnostic]| {
            String::from_iter(findings.iter().map(|it| line(verb, it)))
        };
        let (said, report) = if self.is_dry {
            print_result(fixes.to_diff().as_bytes())?;
            let left = lines("would leave", fixes.after().diagnostics());
            (lines("would fix", fixes.fixed()) + &left, fixes.before())
        } else {
            fixes.write()?;
            (lines("fixed", fixes.fixed()), fixes.after())
        };
        ignore_closed_pipe(io::stderr().write_all(said.as_bytes()))?;
        Ok(report.clone())
    }
}

/// The report of a check that could not start, with the edits for values that are not YAML.
pub fn report_of_failure(error: &anyhow::Error) -> Report {
    match error.downcast_ref::<chartwright::Error>() {
        Some(error) => Files::default().report(error),
        None => as_report(error),
    }
}

pub fn is_fixable(error: &anyhow::Error) -> bool {
    report_of_failure(error).diagnostics().iter().any(|it| it.fix.is_some())
}

fn line(verb: &str, finding: &Diagnostic) -> String {
    let place = finding.location.as_ref().map(|it| format!(" at {it}")).unwrap_or_default();
    format!("{}\n", escape_line(&format!("{verb} {}{place}: {}", finding.code, finding.message)))
}
