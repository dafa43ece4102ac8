//! What a render gets from its caller.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use chartwright_yaml::Tree;

use crate::{Answers, Cancellation, Error, ErrorKind, HelmVersion, Limit, Limits, system};

/// The arguments of a call of `lookup`. An empty `name` asks for a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LookupQuery<'a> {
    /// Such as `apps/v1`.
    pub api_version: &'a str,
    /// Such as `Deployment`.
    pub kind: &'a str,
    /// Empty for all namespaces, and for kinds that have none.
    pub namespace: &'a str,
    /// The object's name.
    pub name: &'a str,
}

impl<'a> LookupQuery<'a> {
    /// The query of `lookup` with these arguments, for testing what answers it.
    pub fn new(api_version: &'a str, kind: &'a str, namespace: &'a str, name: &'a str) -> Self {
        Self { api_version, kind, namespace, name }
    }
}

/// Any error of the caller's.
pub type CallerError = Box<dyn std::error::Error + Send + Sync>;

/// Answers `lookup`: `None` when there is no such object.
pub type Lookup = Arc<dyn Fn(LookupQuery<'_>) -> Result<Option<Tree>, CallerError> + Send + Sync>;

/// A template function of the caller's own.
pub type HostFunction = Arc<dyn Fn(&[Tree]) -> Result<Tree, CallerError> + Send + Sync>;

/// Where random numbers come from.
#[derive(Clone, Copy, Default)]
pub enum Randomness {
    /// One stream, keyed by the system's secure source.
    #[default]
    System,
    /// One stream with this key.
    Seed([u8; 32]),
    /// A stream for each call site, derived from this key.
    PerCallSite([u8; 32]),
}

/// Everything outside the chart that a render may depend on.
#[derive(Clone, Default)]
pub struct Host {
    /// The Helm to match.
    pub helm: HelmVersion,
    /// What the render may cost.
    pub limits: Limits,
    /// Lets the caller stop the render.
    pub cancellation: Option<Cancellation>,
    /// When the timeout of the limits ends. It is set as a render starts.
    pub deadline: Option<Instant>,
    /// The time, or `None` for the system's clock.
    pub now: Option<SystemTime>,
    /// Whether local time is that of the system rather than UTC.
    pub system_time_zone: bool,
    /// Where random numbers come from.
    pub randomness: Randomness,
    /// Answers `lookup`. Without it nothing is found.
    pub lookup: Option<Lookup>,
    /// Whether `fail` and `required` give an empty string instead of an error, as under `helm lint`.
    pub ignores_failures: bool,
    /// Whether RSA and DSA keys are predictable ones, made once per process, and bcrypt is at its
    /// weakest. Only for output that is examined, and never shown or installed.
    pub quick_secrets: bool,
    /// Which predictable keys those are. The sets from 0 to 3 differ from each other.
    pub placeholder_set: u8,
    /// Further functions. One with the name of a built-in function is never called.
    pub functions: BTreeMap<String, HostFunction>,
    /// Those of an earlier run, which take the place of asking `lookup` and the functions.
    pub replayed: Option<Arc<Answers>>,
}

/// What a render has used that would be different at the next one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variability {
    /// Random text, numbers or keys.
    pub randomness: bool,
    /// The time.
    pub clock: bool,
}

impl Host {
    /// The same, with the clock and the random numbers fixed where the system would give them.
    pub fn pinned(self) -> Result<Self, Error> {
        let randomness = match self.randomness {
            Randomness::System => Randomness::Seed(system::random_key()?),
            given => given,
        };
        Ok(Self { now: self.now.or_else(system::time), randomness, ..self })
    }

    /// Fails if the caller has cancelled the render, or its time is up.
    pub fn check_cancellation(&self) -> Result<(), Error> {
        if self.cancellation.as_ref().is_some_and(Cancellation::is_cancelled) {
            return Err(Error::of_kind(ErrorKind::Cancelled, "the render was cancelled"));
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Error::limit(Limit::Timeout, &self.limits));
        }
        Ok(())
    }
}
