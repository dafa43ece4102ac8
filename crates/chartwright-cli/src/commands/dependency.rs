//! `render dependency`.

use std::io::stdout;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use chartwright::Loader;
use chartwright_repo::{DependencyList, Installed, Refresh, redact};

use crate::flags::{GlobalFlags, LimitFlags};
use crate::network::{AccessFlags, print_line};
use crate::table;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the dependencies, and whether each is in charts/
    #[command(visible_alias = "ls")]
    List {
        /// The chart's folder or archive
        #[arg(default_value = ".")]
        chart: PathBuf,
        /// Cut cells that are wider than this; 0 cuts none
        #[arg(long, default_value_t = 80, value_name = "WIDTH")]
        max_col_width: usize,
        #[command(flatten)]
        limits: LimitFlags,
    },
    /// Fetch the newest versions that Chart.yaml allows, and write Chart.lock
    #[command(visible_alias = "up")]
    Update(Fetch),
    /// Fetch the versions in Chart.lock
    Build(Fetch),
}

#[derive(clap::Args)]
struct Fetch {
    /// The chart's folder
    #[arg(default_value = ".")]
    chart: PathBuf,
    /// Use the cached indexes of repositories
    #[arg(long)]
    skip_refresh: bool,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    let fetch = match &args.action {
        Action::List { chart, max_col_width, limits } => {
            return list(chart, &limits.loader(), *max_col_width);
        }
        Action::Update(fetch) | Action::Build(fetch) => fetch,
    };
    let client = fetch.access.client(global).with_loader(fetch.limits.loader());
    let access = fetch.access.access()?;
    let refresh = if fetch.skip_refresh { Refresh::IfMissing } else { Refresh::Always };
    let installed = match args.action {
        Action::Build(_) => client.build_dependencies(&fetch.chart, &access, refresh)?,
        _ => client.update_dependencies(&fetch.chart, &access, refresh)?,
    };
    for Installed { name, version, repository, .. } in installed {
        match repository.as_str() {
            "" => print_line(stdout(), format_args!("Kept {name}, which names no repository"))?,
            _ => print_line(stdout(), format_args!("Saved {name} {version} from {repository}"))?,
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn list(chart: &Path, loader: &Loader, max_width: usize) -> anyhow::Result<ExitCode> {
    let list = DependencyList::with_loader(chart, loader)?;
    if list.declared.is_empty() {
        print_line(
            stdout(),
            format_args!("WARNING: no dependencies at {}", chart.join("charts").display()),
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut rows = vec![["NAME", "VERSION", "REPOSITORY", "STATUS"].map(String::from)];
    for (dependency, state) in list.declared {
        rows.push([
            dependency.name,
            dependency.version,
            redact(&dependency.repository),
            state.to_string(),
        ]);
    }
    table::print(&rows, if max_width == 0 { usize::MAX } else { max_width })?;
    print_line(stdout(), "")?;
    for path in list.damaged {
        print_line(stdout(), format_args!("WARNING: {path:?} is not a chart."))?;
    }
    for path in list.undeclared {
        print_line(stdout(), format_args!("WARNING: {path:?} is not in Chart.yaml."))?;
    }
    Ok(ExitCode::SUCCESS)
}
