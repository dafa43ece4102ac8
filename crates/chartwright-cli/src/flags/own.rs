//! Gives a command its own flags, and then the global ones.

use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::GlobalFlags;

/// The flags of a command. Help shows its sections in the order of their first flags, so the global
/// ones are added last. clap merges their values with those given before the command's name.
#[derive(Debug)]
pub struct OwnFlags<T>(pub Box<T>);

impl<T: Args> Args for OwnFlags<T> {
    fn augment_args(command: Command) -> Command {
        GlobalFlags::augment_args(T::augment_args(command))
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
