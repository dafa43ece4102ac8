//! `render repo`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use chartwright::internal::{CommandDifferences, TreeInternals};
use chartwright_repo::{Access, Added, Client, Credentials, IndexBuilder, Repository, redact};
use chartwright_yaml::{Dialect, Tree};
use serde_json::{Value, json};

use crate::failure::ignore_closed_pipe;
use crate::flags::{GlobalFlags, LimitFlags};
use crate::network::{self, ConnectionFlags, Timeout, print_line, prompt};
use crate::table;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  render repo add main https://example.com/charts
  render template web main/web --version '^1.2'

The list and its caches are shared with Helm.")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Give a repository a name
    Add(Box<Add>),
    /// List the named repositories
    #[command(visible_alias = "ls")]
    List {
        /// The form of the list
        #[arg(short, long, value_name = "FORMAT", default_value = "table")]
        output: Format,
        /// Leave out the table's first row
        #[arg(long)]
        no_headers: bool,
    },
    /// Download the indexes of named repositories
    #[command(visible_alias = "up")]
    Update {
        /// The repositories [default: all]
        names: Vec<String>,
        /// How long one download may take [default: 2m]
        #[arg(long, env = network::TIMEOUT_VARIABLE, value_name = "DURATION")]
        timeout: Option<Timeout>,
        /// Any failure fails the command, with or without this
        #[arg(long, hide = true)]
        fail_on_repo_update_fail: bool,
    },
    /// Forget named repositories
    #[command(visible_alias = "rm")]
    Remove {
        /// The repositories
        #[arg(required = true)]
        names: Vec<String>,
    },
    /// Write the index.yaml of a folder of packaged charts
    Index(Index),
}

#[derive(clap::Args)]
struct Add {
    /// The name, as in NAME/CHART
    name: String,
    /// The address of the folder that holds index.yaml
    url: String,
    /// The user name
    #[arg(long)]
    username: Option<String>,
    /// The password [default: ask]
    #[arg(long, allow_hyphen_values = true)]
    password: Option<String>,
    /// Read the password from standard input
    #[arg(long)]
    password_stdin: bool,
    /// Also send the credentials to another host that the index names
    #[arg(long)]
    pass_credentials: bool,
    /// Replace a repository of the same name
    #[arg(long)]
    force_update: bool,
    /// The same as --http-timeout
    #[arg(long, hide = true)]
    timeout: Option<Timeout>,
    /// Has no effect
    #[arg(long, hide = true, alias = "no-update")]
    allow_deprecated_repos: bool,
    #[command(flatten)]
    connection: ConnectionFlags,
}

#[derive(clap::Args)]
struct Index {
    /// The folder of packaged charts
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Where the folder will be served
    #[arg(long)]
    url: Option<String>,
    /// Keep the entries of this index
    #[arg(long, value_name = "FILE")]
    merge: Option<PathBuf>,
    /// Write the index as JSON, which is quicker to read
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Yaml,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    match args.action {
        Action::Add(flags) => add(*flags, global)?,
        Action::List { output, no_headers } => list(output, no_headers, global)?,
        Action::Update { names, timeout, .. } => update(&network::client(global, timeout), &names)?,
        Action::Remove { names } => remove(&network::client(global, None), &names)?,
        Action::Index(flags) => index(flags)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn add(flags: Add, global: &GlobalFlags) -> anyhow::Result<()> {
    let mut access = Access::default();
    let username = flags.username.unwrap_or_default();
    let password = flags.password.filter(|password| !password.is_empty());
    if !username.is_empty() || password.is_some() {
        let password = prompt::password(password, flags.password_stdin)?;
        access.credentials = Some(Credentials::new(username, password));
    }
    access.pass_credentials = flags.pass_credentials;
    access.tls = flags.connection.tls();
    let client = network::client(global, flags.timeout.or(flags.connection.http_timeout));
    let repository = Repository::new(flags.name, flags.url, access);
    let outcome = match client.add_repository(&repository, flags.force_update)? {
        Added::Unchanged => "already exists with the same configuration, skipping",
        _ => "has been added to your repositories",
    };
    Ok(print_line(io::stdout(), format_args!("{:?} {outcome}", repository.name))?)
}

fn list(format: Format, no_headers: bool, global: &GlobalFlags) -> anyhow::Result<()> {
    let repositories = network::client(global, None).repositories()?;
    let mut rows = Vec::from_iter(repositories.into_iter().map(|one| [one.name, redact(&one.url)]));
    let objects =
        Value::from_iter(rows.iter().map(|[name, url]| json!({"name": name, "url": url})));
    match format {
        Format::Json => ignore_closed_pipe(writeln!(io::stdout(), "{objects}"))?,
        Format::Yaml => {
            let text = Tree::from_serialize(&objects)?.to_yaml(Dialect::V2);
            ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?
        }
        Format::Table if rows.is_empty() => {
            if global.helm_version().fails_on_empty_repository_list() {
                bail!("no repositories to show");
            }
            print_line(io::stderr(), "no repositories to show")?;
        }
        Format::Table => {
            if !no_headers {
                rows.insert(0, ["NAME", "URL"].map(String::from));
            }
            table::print(&rows, usize::MAX)?;
        }
    }
    Ok(())
}

fn update(client: &Client, names: &[String]) -> anyhow::Result<()> {
    let mut failed = Vec::new();
    for (Repository { name, .. }, outcome) in client.update_repositories(names)? {
        match outcome {
            Ok(()) => print_line(io::stdout(), format_args!("Updated the index of {name:?}"))?,
            Err(error) => failed.push(format!("cannot update {name:?}: {error}")),
        }
    }
    if !failed.is_empty() {
        bail!(failed.join("\n"));
    }
    Ok(())
}

fn remove(client: &Client, names: &[String]) -> anyhow::Result<()> {
    for name in names {
        client.remove_repository(name)?;
        print_line(io::stdout(), format_args!("{name:?} has been removed from your repositories"))?;
    }
    Ok(())
}

fn index(flags: Index) -> anyhow::Result<()> {
    let mut builder = IndexBuilder::default();
    builder.url = flags.url;
    builder.merge = flags.merge;
    builder.json = flags.json;
    builder.loader = flags.limits.loader();
    for reason in builder.write(&flags.folder)? {
        print_line(io::stderr(), format_args!("warning: left out {reason}"))?;
    }
    Ok(())
}
