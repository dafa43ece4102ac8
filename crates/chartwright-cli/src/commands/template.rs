//! `render template`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use chartwright::internal::{FolderOwner, ProtectedPaths};
use chartwright::{ErrorKind, Output, Release, ReleaseBuilder};
use chartwright_yaml::terminal::{escape_controls, escape_line};

use crate::chart_source::files_read;
use crate::failure::ignore_closed_pipe;
use crate::flags::{ChartArguments, GlobalFlags, InstallOnlyFlags, ReleaseFlags};
use crate::post_render::PostRenderFlags;
use crate::terminal::print_result;

#[derive(clap::Args)]
#[command(
    next_help_heading = "Output",
    after_help = "\
Examples:
  render template shop ./chart -n dev -f dev.yaml --set image.tag=1.2.3
  render ./chart --show-only templates/service.yaml"
)]
pub struct Args {
    #[command(flatten)]
    chart: ChartArguments,

    /// Print only the templates that match, such as templates/service.yaml or 'templates/*.yaml'
    #[arg(short, long, value_name = "PATTERN")]
    show_only: Vec<String>,

    /// Print the files of crds/ first
    #[arg(long)]
    include_crds: bool,

    /// Leave out hooks
    #[arg(long)]
    no_hooks: bool,

    /// Leave out the hooks of `helm test`
    #[arg(long)]
    skip_tests: bool,

    /// Write a file for each template under this folder
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,

    /// Put those files in a folder named for the release
    #[arg(long)]
    release_name: bool,

    /// Print the chart's NOTES.txt, on standard error
    #[arg(long)]
    show_notes: bool,

    /// Print each line beside the place where it was written
    #[arg(long, conflicts_with_all = ["output_dir", "include_crds"])]
    blame: bool,

    #[command(flatten)]
    post_render: PostRenderFlags,
    #[command(flatten)]
    release: ReleaseFlags,
    #[command(flatten)]
    install_only: InstallOnlyFlags,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    args.install_only.refuse_those_that_need_a_network()?;
    ensure!(
        args.output_dir.is_none() || args.show_only.is_empty(),
        "--show-only chooses what is printed, so it cannot go with --output-dir"
    );
    let settings = args.release.prepare(&args.chart, global)?;
    if settings.chart().metadata().deprecated {
        ignore_closed_pipe(writeln!(
            io::stderr(),
            "warning: the chart {} is deprecated",
            escape_line(settings.chart().name())
        ))?;
    }
    if args.blame {
        let (release, trace) = settings.render_traced();
        print_result(trace.annotate(&args.choose(&release?))?.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let release = render(&settings, global.debug)?;
    let output = args.post_render.apply(
        args.choose(&release),
        release.helm_version(),
        &args.release.limits,
    )?;
    match &args.output_dir {
        Some(folder) => ignore_closed_pipe(print_written(&write(&output, folder)?))?,
        None => print_result(&output.to_bytes()?)?,
    }
    if let Some(notes) = release.notes().filter(|_| args.show_notes) {
        let notes = String::from_utf8_lossy(notes.bytes().trim_ascii());
        ignore_closed_pipe(writeln!(io::stderr(), "NOTES:\n{}", escape_controls(&notes)))?;
    }
    // The process is about to end, and freeing a large chart piece by piece takes a while.
    std::mem::forget(settings);
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn choose<'r>(&self, release: &'r Release) -> Output<'r> {
        release
            .output()
            .include_crds(self.include_crds)
            .no_hooks(self.no_hooks)
            .skip_tests(self.skip_tests)
            .show_only(&self.show_only)
            .under_release_name(self.release_name)
    }
}

/// With `debug`, what the templates wrote is printed even though it is not YAML.
fn render(settings: &ReleaseBuilder, debug: bool) -> anyhow::Result<Release> {
    let rendered = settings.render();
    if debug && rendered.as_ref().is_err_and(|error| error.kind() == ErrorKind::Manifest) {
        let files = settings.render_files()?;
        for file in
            files.iter().filter(|file| !file.is_notes() && !file.bytes().trim_ascii().is_empty())
        {
            let section = [b"---\n# Source: ", file.name().as_bytes(), b"\n", file.bytes(), b"\n"];
            // The fault in the chart is the one to report, even if nobody reads this.
            let _ = print_result(&section.concat());
        }
    }
    Ok(rendered?)
}

fn write(output: &Output<'_>, folder: &Path) -> chartwright::Result<Vec<PathBuf>> {
    let mut protected = ProtectedPaths::of(output);
    files_read().iter().for_each(|file| protected.add_input(file, "an input of this run"));
    protected.write_folder(output, folder, FolderOwner::Shared)
}

fn print_written(paths: &[PathBuf]) -> io::Result<()> {
    let lines: String = paths
        .iter()
        .map(|path| format!("wrote {}\n", escape_line(&path.to_string_lossy())))
        .collect();
    writeln!(io::stdout(), "{lines}")
}
