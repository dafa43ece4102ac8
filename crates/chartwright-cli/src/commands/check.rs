//! `render check`.

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, anyhow};
use chartwright::KubeVersion;
use chartwright_check::{Checker, Cluster, Code, Report};

use crate::flags::{ChartArguments, GlobalFlags, InstallOnlyFlags, ReleaseFlags};

#[derive(Debug, clap::Args)]
#[command(
    next_help_heading = "Check",
    after_help = "\
Examples:
  render check shop ./chart -f prod.yaml --kube-version 1.32.0
  render check ./chart --cluster minikube
  kustomize build overlay | render check --manifests -"
)]
pub struct Args {
    /// Check this YAML or JSON file in place of a chart; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    manifests: Vec<String>,

    /// A file of CRDs that the cluster has already
    #[arg(long, value_name = "FILE")]
    crds: Vec<String>,

    /// Place pods and bind claims on `minikube`, `kind`, `cloud`, or the cluster in a file
    /// from `kubectl get nodes,storageclasses,pv -o yaml`
    #[arg(long, value_name = "FILE|PRESET")]
    cluster: Option<String>,

    /// Leave out the findings with this code
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<Code>,

    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,

    /// The form of the report
    #[arg(short, long, value_enum, default_value_t = Output::Text)]
    output: Output,

    /// Leave out hooks
    #[arg(long)]
    no_hooks: bool,

    /// Leave out the hooks of `helm test`
    #[arg(long)]
    skip_tests: bool,

    // The files of crds/ are always checked.
    #[arg(long, hide = true)]
    include_crds: bool,

    #[command(flatten)]
    release: ReleaseFlags,
    #[command(flatten)]
    chart: ChartArguments,
    #[command(flatten)]
    install_only: InstallOnlyFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Output {
    Text,
    Json,
    Sarif,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let report = check(&args, global).unwrap_or_else(|error| {
        match error.downcast_ref::<chartwright::Error>() {
            Some(error) => Report::from(error),
            None => Report::bad_input(format!("{error:#}")),
        }
    });
    let text = match args.output {
        Output::Text => report.to_text(AutoStream::choice(&io::stdout()) != ColorChoice::Never),
        Output::Json => report.to_json() + "\n",
        Output::Sarif => report.to_sarif() + "\n",
    };
    match io::stdout().write_all(text.as_bytes()) {
        // The verdict stands even if nobody reads the report to its end.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(report.has_errors()))),
    }
}

fn check(args: &Args, global: &GlobalFlags) -> anyhow::Result<Report> {
    args.install_only.refuse_those_that_need_a_network()?;
    let mut checker = checker(args)?;
    if args.manifests.is_empty() {
        return Ok(checker.release(&args.release.prepare(&args.chart, global)?));
    }
    let version = args
        .release
        .kube_version()?
        .unwrap_or(KubeVersion::default_for(global.helm_version()));
    checker = checker.kube_version(version.major(), version.minor());
    if let Some(namespace) = &global.namespace {
        checker = checker.namespace(namespace);
    }
    let texts = args
        .manifests
        .iter()
        .map(|path| read(path))
        .collect::<Result<Vec<_>, _>>()?;
    let names = args.manifests.iter().map(String::as_str);
    Ok(checker.manifests(names.zip(texts.iter().map(String::as_str))))
}

fn checker(args: &Args) -> anyhow::Result<Checker> {
    let mut checker = Checker::new()
        .api_versions(args.release.api_versions())
        .no_hooks(args.no_hooks)
        .skip_tests(args.skip_tests)
        .deny_warnings(args.deny_warnings);
    for &code in &args.allow {
        checker = checker.allow(code);
    }
    for path in &args.crds {
        checker = checker.crds(path, read(path)?);
    }
    if let Some(name) = &args.cluster {
        checker = checker.cluster(cluster(name)?);
    }
    Ok(checker)
}

fn cluster(name: &str) -> anyhow::Result<Cluster> {
    if let Some(preset) = Cluster::preset(name) {
        return Ok(preset);
    }
    let presets = Cluster::PRESETS.join(", ");
    let bytes = std::fs::read(name)
        .with_context(|| format!("--cluster takes {presets} or a file, and cannot read {name}"))?;
    Cluster::parse(&bytes).map_err(|error| anyhow!("{name}:{}: {}", error.line, error.message))
}

fn read(path: &str) -> anyhow::Result<String> {
    let text = if path == "-" {
        io::read_to_string(io::stdin())
    } else {
        std::fs::read_to_string(path)
    };
    text.with_context(|| format!("cannot read {path}"))
}
