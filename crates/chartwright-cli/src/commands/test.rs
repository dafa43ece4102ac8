//! `render test`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::{Result, anyhow, bail, ensure};
use chartwright::internal::write_file;
use chartwright_project::paths::openable;
use chartwright_project::{ChartSource, Inputs, Project, Settings};
use chartwright_repo::redact;
use chartwright_test::{ChartReport, Coverage, Options, Report, XmlFormat, has_suites, run_suites};

use super::report_files;
use crate::chart_source::SourceFlags;
use crate::failure::ignore_closed_pipe;
use crate::flags::{GlobalFlags, LimitFlags};
use crate::inputs::CommandInputs;
use crate::progress::Progress;
use crate::project;

#[derive(clap::Args)]
#[command(after_help = "\
A suite, in CHART/tests/NAME_test.yaml:
  templates: [deployment.yaml]
  tests:
    - it: scales
      set: {replicas: 3}
      asserts:
        - equal: {path: spec.replicas, value: 3}
        - isValid: {}

Suites render as Helm 3.20.2, which helm-unittest 1.1.0 embeds, unless --helm-version is given.")]
pub struct Args {
    /// Charts, or folders to search for charts that have suites [default: the working folder]. The
    /// suites of an archive or a remote chart are in the working folder
    #[arg(value_name = "CHART")]
    charts: Vec<String>,

    /// Suite files, from the chart's folder; `**` crosses folders (repeatable)
    #[arg(short, long, value_name = "GLOB", default_value = "tests/*_test.yaml")]
    file: Vec<String>,

    /// Values files for every job (repeatable)
    #[arg(short, long, value_name = "GLOB")]
    values: Vec<String>,

    /// A chart, inside the one under test, whose templates write more suites
    #[arg(long, value_name = "DIR")]
    chart_tests_path: Option<PathBuf>,

    /// Run the suites of subcharts too
    #[arg(short = 's', long, value_name = "BOOL", default_value = "true", default_missing_value = "true",
          num_args = 0..=1, require_equals = true, action = clap::ArgAction::Set)]
    with_subchart: bool,

    /// Replace the snapshots that differ, and remove the obsolete ones
    #[arg(short, long)]
    update_snapshot: bool,

    /// Refuse unknown keys of suites and jobs, instead of warning
    #[arg(long)]
    strict: bool,

    /// Let suites run the programs that their `postRenderer` names
    #[arg(long)]
    allow_post_renderer: bool,

    /// Stop at the first failure
    #[arg(short = 'q', long)]
    failfast: bool,

    /// Leave values.schema.json unread
    #[arg(long)]
    skip_schema_validation: bool,

    /// Keep what each job rendered under .debug/
    #[arg(short = 'd', long = "debugPlugin")]
    keep_output: bool,

    /// Write the results as XML too
    #[arg(short, long, value_name = "FILE")]
    output_file: Option<PathBuf>,

    /// The layout of that file: XUnit, JUnit, NUnit or Sonar
    #[arg(short = 't', long, value_name = "TYPE", default_value = "XUnit")]
    output_type: XmlFormat,

    #[command(flatten)]
    coverage: CoverageFlags,

    #[command(flatten)]
    source: SourceFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Coverage")]
struct CoverageFlags {
    /// Print which lines and branches the jobs reach. The other flags here imply it
    #[arg(long)]
    coverage: bool,

    /// Fail if less than this percentage of lines, or of branches, is reached
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<f64>,

    /// Write the annotated source as one HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write an LCOV tracefile
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,

    /// Write a Cobertura report
    #[arg(long, value_name = "FILE")]
    cobertura: Option<PathBuf>,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("expected a number from 0 to 100")
}

pub fn run(args: Args, global: &GlobalFlags) -> Result<ExitCode> {
    let options = args.options(global);
    let mut report = Report::default();
    let charts = args.find_charts(&options, global)?;
    let progress = Progress::new("charts");
    for (done, (reference, inputs)) in charts.iter().enumerate() {
        progress.show(done, charts.len());
        let loaded = match inputs {
            Some(inputs) => {
                inputs.chart(&ChartSource::folder(reference)).map_err(|it| anyhow!("{it}"))
            }
            None => args.source.load(reference, &options.loader, global),
        };
        let chart = match loaded {
            Ok(chart) => run_suites(&chart, &options),
            Err(error) => {
                ChartReport::unloadable(redact(reference), crate::failure::message(&error))
            }
        };
        let stops = options.fail_fast && chart.outcome().is_failure();
        report.charts.push(chart);
        if stops {
            break;
        }
    }
    drop(progress);
    let coverage = options.coverage.then(|| report.coverage());
    let table = coverage.as_ref().map_or_else(String::new, |coverage| format!("\n{coverage:#}"));
    ignore_closed_pipe(anstream::stdout().write_all(format!("{report:#}{table}").as_bytes()))?;
    let references = Vec::from_iter(charts.into_iter().map(|(reference, _)| reference));
    report_files::check(&args.report_files(), &references, report.inputs())?;
    if let Some(file) = &args.output_file {
        write_file(file, report.to_xml(args.output_type).as_bytes())?;
    }
    if let Some(coverage) = &coverage {
        args.coverage.write_and_check(coverage)?;
    }
    Ok(ExitCode::from(u8::from(!report.passed())))
}

/// A chart and, if a search found it, what loads it with its missing dependencies.
type Tested<'a> = (String, Option<Rc<CommandInputs<'a>>>);

impl Args {
    fn find_charts<'a>(
        &'a self,
        options: &Options,
        global: &'a GlobalFlags,
    ) -> Result<Vec<Tested<'a>>> {
        if self.charts.is_empty() {
            return self.search(Path::new(""), options, global);
        }
        let found = self.charts.iter().map(|word| match self.source.is_folder_of_charts(word) {
            true => self.search(Path::new(word), options, global),
            false => Ok(vec![(word.clone(), None)]),
        });
        Ok(found.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The charts that `check` finds in `folder`, without those that have no suite.
    fn search<'a>(
        &'a self,
        folder: &Path,
        options: &Options,
        global: &'a GlobalFlags,
    ) -> Result<Vec<Tested<'a>>> {
        self.source.remote.refuse_credentials()?;
        let settings = Settings::find(folder)?;
        let inputs = CommandInputs::new(&self.source.remote, &self.limits, global);
        let inputs = Rc::new(inputs.of_repository(&settings));
        let mut charts = Project::charts(folder, &settings)?;
        if charts.is_empty() {
            return project::nothing_found(folder);
        }
        charts.retain(|chart| has_suites(&chart.source.path, options));
        let (folder, patterns) = (openable(folder).display(), options.files.join(" or "));
        ensure!(!charts.is_empty(), "no chart in {folder} has a suite in {patterns}");
        Ok(charts.iter().map(|it| (it.source.reference.clone(), Some(inputs.clone()))).collect())
    }

    /// The files that may be written, each with the flag that names it.
    fn report_files(&self) -> [(&str, &Option<PathBuf>); 4] {
        [
            ("--output-file", &self.output_file),
            ("--html", &self.coverage.html),
            ("--lcov", &self.coverage.lcov),
            ("--cobertura", &self.coverage.cobertura),
        ]
    }

    fn options(&self, global: &GlobalFlags) -> Options {
        let mut options = Options::default();
        options.files.clone_from(&self.file);
        options.values.clone_from(&self.values);
        options.suite_chart.clone_from(&self.chart_tests_path);
        options.with_subcharts = self.with_subchart;
        options.strict = self.strict;
        options.allow_post_renderer = self.allow_post_renderer;
        options.fail_fast = self.failfast;
        options.update_snapshots = self.update_snapshot;
        options.skip_schema_validation = self.skip_schema_validation;
        options.coverage = self.coverage != CoverageFlags::default();
        options.debug_folder = self.keep_output.then(|| ".debug".into());
        options.helm_version = global.chosen_helm().unwrap_or(options.helm_version);
        options.loader = self.limits.loader();
        options.adjustment = self.source.remote.adjustment(&self.limits, global);
        options.cancellation = self.limits.deadline();
        options
    }
}

impl CoverageFlags {
    fn write_and_check(&self, coverage: &Coverage) -> Result<()> {
        type Format = fn(&Coverage) -> String;
        let formats: [(_, Format); 3] = [
            (&self.html, Coverage::to_html),
            (&self.lcov, Coverage::to_lcov),
            (&self.cobertura, Coverage::to_cobertura),
        ];
        for (file, format) in formats {
            if let Some(file) = file {
                write_file(file, format(coverage).as_bytes())?;
            }
        }
        if let Some(least) = self.fail_under.filter(|&least| !coverage.reaches(least)) {
            let (lines, branches) = (coverage.lines(), coverage.branches());
            bail!("coverage is under {least}%: {lines} of lines, {branches} of branches");
        }
        Ok(())
    }
}
