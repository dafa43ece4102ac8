//! Leaves out the flags that few command lines have, since declaring all of them to clap takes a
//! tenth of the time of a small chart.

use std::ops::Deref;

use clap::{ArgGroup, ArgMatches, Args, Command, FromArgMatches};

/// The group that marks a command, and its matches, as being without these flags.
const MARK: &str = "usual-flags-only";

/// A group of flags that is left out of [`usual_flags_only`], and is then its default.
#[derive(Debug, Default)]
pub struct Seldom<T>(T);

/// `T` without its [`Seldom`] groups. It refuses a line that has one of their flags, and one that
/// lacks the argument `required`, because only a group that is present shows in the matches.
pub fn usual_flags_only<T: Args>(required: &'static str) -> Command {
    T::augment_args(Command::new("render").group(ArgGroup::new(MARK).arg(required).required(true)))
}

impl<T> Deref for Seldom<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Args + Default> Args for Seldom<T> {
    fn augment_args(command: Command) -> Command {
        let is_marked = command.get_groups().any(|group| group.get_id() == MARK);
        if is_marked { command } else { T::augment_args(command) }
    }

    fn augment_args_for_update(command: Command) -> Command {
        T::augment_args_for_update(command)
    }
}

impl<T: FromArgMatches + Default> FromArgMatches for Seldom<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Self::from_arg_matches_mut(&mut matches.clone())
    }

    fn from_arg_matches_mut(matches: &mut ArgMatches) -> Result<Self, clap::Error> {
        match matches.try_contains_id(MARK) {
            Ok(true) => Ok(Self::default()),
            _ => T::from_arg_matches_mut(matches).map(Self),
        }
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.update_from_arg_matches(matches)
    }
}
