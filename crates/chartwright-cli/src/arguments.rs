//! Reads the command line, with the spellings of Helm's that clap does not know.

use std::ffi::OsString;
use std::path::Path;

use chartwright_yaml::spelling::is_one_edit_apart;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::flags::GlobalFlags;

/// Renders, checks and tests Helm charts.
#[derive(Parser)]
#[command(
    name = "render",
    version,
    args_override_self = true,
    // `OwnFlags` adds the global flags to the command that runs, so clap need not copy them to all.
    mut_args = |flag| flag.global(false),
    after_help = "\
Examples:
  render template shop ./chart -f dev.yaml    Print what `helm template` prints
  render ./chart                              Short for `render template ./chart`
  render check ./chart --cluster minikube     Find what the cluster will refuse or leave pending
  render diff shop shop-1.0.0.tgz ./chart     Predict what `helm upgrade` will do
  render test ./chart --coverage              Run the suites in ./chart/tests"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: GlobalFlags,
}

/// Reads the arguments, as those of `template` when they name no command.
pub fn parse(mut arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    loop {
        match Cli::try_parse_from(&arguments) {
            Err(error) if lacks_command(&error, &arguments) => {
                refuse_misspelt_command(error)?;
                arguments.insert(1, "template".into());
            }
            Err(error) => respell_switch(&error, &mut arguments)
                .or_else(|| respell_color(&error, &mut arguments))
                .ok_or(error)?,
            parsed => return parsed,
        }
    }
}

/// Helm's switches can be written `--include-crds=true` or `=false`, which clap refuses.
fn respell_switch(error: &clap::Error, arguments: &mut Vec<OsString>) -> Option<()> {
    let switch = error
        .get(ContextKind::InvalidArg)
        .filter(|_| error.kind() == ErrorKind::TooManyValues)?
        .to_string();
    let value = error.get(ContextKind::InvalidValue)?.to_string();
    let at = arguments.iter().position(|argument| *argument == *format!("{switch}={value}"))?;
    match value.to_lowercase().as_str() {
        "true" | "t" | "1" => arguments[at] = switch.into(),
        "false" | "f" | "0" => drop(arguments.remove(at)),
        _ => return None,
    }
    Some(())
}

/// helm-unittest's `--color` is a switch, where Helm's takes a word.
fn respell_color(error: &clap::Error, arguments: &mut [OsString]) -> Option<()> {
    let is_about_color = error.get(ContextKind::InvalidArg)?.to_string().starts_with("--color ");
    let is_testing = arguments.iter().any(|word| word == "test" || word == "unittest");
    let switch = arguments.iter_mut().find(|word| *word == "--color")?;
    (is_about_color && is_testing).then(|| *switch = "--color=always".into())
}

/// `render chek ./chart` must not succeed by rendering a release that is named `chek`.
fn refuse_misspelt_command(mut error: clap::Error) -> Result<(), clap::Error> {
    let Some(word) = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string) else {
        return Ok(());
    };
    let cli = Cli::command();
    let mut names = cli.get_subcommands().map(clap::Command::get_name);
    match names.find(|name| is_one_edit_apart(name, &word)) {
        Some(name) if !Path::new(&word).exists() => {
            let tip = format!("to name a release '{word}', write 'render template {word} CHART'");
            error.insert(ContextKind::SuggestedSubcommand, ContextValue::String(name.into()));
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            Err(error)
        }
        _ => Ok(()),
    }
}

fn lacks_command(error: &clap::Error, arguments: &[OsString]) -> bool {
    if !matches!(error.kind(), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument) {
        return false;
    }
    let cli = Cli::command().ignore_errors(true);
    let mut pairs = arguments.iter().zip(arguments.iter().skip(1));
    // After a flag, such a word may be its value, as in `render ./chart -n test`.
    let is_command = |(before, word): (&OsString, _)| {
        !before.as_encoded_bytes().starts_with(b"-") && cli.find_subcommand(word).is_some()
    };
    !pairs.any(is_command)
        && cli.try_get_matches_from(arguments).is_ok_and(|found| found.subcommand().is_none())
}

#[test]
fn a_global_flag_counts_wherever_it_stands_and_the_last_one_wins() {
    for line in [
        "render -n dev template chart",
        "render template chart -n dev",
        "render chart -n dev",
        "render -n other template chart -n dev",
        "render -n dev repo list",
        "render repo -n dev list",
        "render repo list -n dev",
    ] {
        let cli = parse(line.split(' ').map(OsString::from).collect()).unwrap();
        assert_eq!(cli.global.namespace(), Some("dev"), "{line}");
    }
}
