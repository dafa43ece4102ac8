//! Reads the command line, with the spellings of Helm's that clap does not know.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::{Command, template};
use crate::flags::{GlobalFlags, OwnFlags, usual_flags_only};
use crate::network::TIMEOUT_VARIABLE;

/// Renders, checks and tests Helm charts.
#[derive(Debug, Parser)]
#[command(
    name = "render",
    version,
    args_override_self = true,
    after_help = "\
Examples:
  render template shop ./chart -f dev.yaml    Print what `helm template` prints
  render ./chart                              Short for `render template ./chart`
  render check ./chart --cluster minikube     Find what the cluster will refuse or leave pending
  render test ./chart --coverage              Run the suites in ./chart/tests"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: GlobalFlags,
}

// `render template` without the other commands, to each of which clap would copy the global flags.
#[derive(clap::Args)]
#[command(args_override_self = true)]
struct TemplateAlone {
    #[command(flatten)]
    args: Box<template::Args>,
    #[command(flatten)]
    global: GlobalFlags,
}

/// Reads the arguments, as those of `template` when they name no command.
pub fn parse(mut arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    if let Some(cli) = parse_usual_render(&arguments) {
        return Ok(cli);
    }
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

/// The quick way through the most common line. Whatever it refuses is read again in full.
fn parse_usual_render(arguments: &[OsString]) -> Option<Cli> {
    let first = arguments.get(1)?;
    // No command has a dot or a slash in its name.
    let is_short_form = first.to_str()?.contains(['.', '/']) && Path::new(first).exists();
    // That variable belongs to a flag that is left out.
    if (first != "template" && !is_short_form) || env::var_os(TIMEOUT_VARIABLE).is_some() {
        return None;
    }
    // clap skips one word, which it takes for the program's name.
    let line = if is_short_form { arguments } else { &arguments[1..] };
    let mut matches = usual_flags_only::<TemplateAlone>("words").try_get_matches_from(line).ok()?;
    if is_short_form && matches.get_raw("words")?.len() > 1 {
        return None;
    }
    let TemplateAlone { args, global } = TemplateAlone::from_arg_matches_mut(&mut matches).ok()?;
    Some(Cli { command: Command::Template(OwnFlags(args)), global })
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
    match names.find(|name| strsim::damerau_levenshtein(name, &word) == 1) {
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::Args;

    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn the_quick_way_reads_what_the_full_one_does() {
        for line in [
            "render template chart",
            "render template r chart -n dev -f a,b --set a=1 --set b=2 --kube-version 1.30.0",
            "render template --include-crds r chart -a v1 -s x --debug --helm-version 3 -n a -n b",
        ] {
            let quick = parse_usual_render(&words(line)).unwrap();
            assert_eq!(format!("{quick:?}"), format!("{:?}", Cli::parse_from(words(line))));
        }
    }

    #[test]
    fn the_quick_way_takes_a_path_alone_for_the_short_form() {
        let quick = parse_usual_render(&words("render ./src -n test")).unwrap();
        let full = Cli::parse_from(words("render template ./src -n test"));
        assert_eq!(format!("{quick:?}"), format!("{full:?}"));
        for line in ["render ./src check", "render src", "render test/", "render --values=a.yaml"] {
            assert!(parse_usual_render(&words(line)).is_none(), "{line}");
        }
    }

    #[test]
    fn the_quick_way_leaves_seldom_flags_to_the_full_one() {
        for flag in ["--max-depth=3", "--repo=x", "--seed=1", "--wait", "--content-cache=x"] {
            let line = words(&format!("render template chart {flag}"));
            assert!(parse_usual_render(&line).is_none(), "{flag}");
            assert!(parse(line).is_ok(), "{flag}");
        }
    }

    #[test]
    fn the_quick_way_knows_of_every_variable_that_it_leaves_out() {
        let variables = |command: clap::Command| -> BTreeSet<OsString> {
            command.get_arguments().filter_map(|flag| Some(flag.get_env()?.into())).collect()
        };
        let all = variables(TemplateAlone::augment_args(clap::Command::new("render")));
        let usual = variables(usual_flags_only::<TemplateAlone>("words"));
        assert_eq!(Vec::from_iter(all.difference(&usual)), [TIMEOUT_VARIABLE]);
    }
}
