//! `render registry`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use chartwright_repo::{Access, Credentials, redact};

use crate::flags::GlobalFlags;
use crate::network::{self, ConnectionFlags, print_line, prompt};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Try credentials on a registry, and store them where Helm does
    Login(Login),
    /// Forget the credentials of a registry
    Logout {
        /// The registry's host, with its port if it has one
        host: String,
    },
}

#[derive(clap::Args)]
struct Login {
    /// The registry's host, with its port if it has one
    host: String,
    /// The user name; without one, the password is an identity token
    #[arg(short, long)]
    username: Option<String>,
    /// The password [default: ask]
    #[arg(short, long, allow_hyphen_values = true)]
    password: Option<String>,
    /// Read the password from standard input
    #[arg(long)]
    password_stdin: bool,
    /// Talk to the registry over HTTP
    #[arg(long)]
    plain_http: bool,
    #[command(flatten)]
    connection: ConnectionFlags,
}

pub fn run(args: Args, global: &GlobalFlags) -> anyhow::Result<ExitCode> {
    match args.action {
        Action::Login(flags) => login(flags, global)?,
        Action::Logout { host } => {
            network::client(global, None).logout(&host)?;
            print_line(
                io::stderr(),
                format_args!("Removing login credentials for {}", redact(&host)),
            )?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn login(flags: Login, global: &GlobalFlags) -> anyhow::Result<()> {
    let is_interactive =
        flags.password.is_none() && !flags.password_stdin && io::stdin().is_terminal();
    let username = match flags.username {
        None if is_interactive => prompt::username()?,
        given => given.unwrap_or_default(),
    };
    let password = prompt::password(flags.password, flags.password_stdin)?;
    let mut access = Access::default();
    access.credentials = Some(Credentials::new(username, password));
    access.plain_http = flags.plain_http;
    access.tls = flags.connection.tls();
    network::client(global, flags.connection.http_timeout).login(&flags.host, &access)?;
    Ok(print_line(io::stderr(), "Login Succeeded")?)
}
