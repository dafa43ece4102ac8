//! `render check`.

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, anyhow};
use chartwright_check::{Checker, Cluster, Code, Report};

use crate::flags::GlobalFlags;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Check this YAML or JSON file in place of a chart; `-` is standard input
    #[arg(long, value_name = "FILE")]
    manifests: Vec<String>,

    /// The version of Kubernetes
    #[arg(long)]
    kube_version: Option<String>,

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
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Output {
    Text,
    Json,
    Sarif,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let report =
        check(&args, global).unwrap_or_else(|error| Report::bad_input(format!("{error:#}")));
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
    let mut checker = checker(args)?;
    if let Some(minor) = args
        .kube_version
        .as_ref()
        .and_then(|it| it.split('.').nth(1))
    {
        checker = checker.kube_version(1, minor.parse()?);
    }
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
    let mut checker = Checker::new().deny_warnings(args.deny_warnings);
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
