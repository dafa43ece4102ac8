//! Lists a command's own flags before the global ones.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

/// The flags of a deferred command, which by the time that it is built has been given the global
/// ones. Help shows its sections in the order of their first flags, so those move to the end.
#[derive(Debug)]
pub struct OwnFlags<T>(pub Box<T>);

impl<T: Args> Args for OwnFlags<T> {
    fn augment_args(command: Command) -> Command {
        let global = Vec::from_iter(command.get_arguments().map(Arg::get_id).cloned());
        global.iter().fold(T::augment_args(command), |command, id| command.mut_arg(id, |flag| flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        T::augment_args_for_update(command)
    }
}

impl<T: FromArgMatches> FromArgMatches for OwnFlags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Box::from_arg_matches(matches).map(Self)
    }

    fn from_arg_matches_mut(matches: &mut ArgMatches) -> Result<Self, clap::Error> {
        Box::from_arg_matches_mut(matches).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.update_from_arg_matches(matches)
    }
}
