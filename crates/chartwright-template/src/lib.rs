//! Go's template language, its values and Helm's functions.
//!
//! This is the engine inside `chartwright`, which is the crate to import. Only what that crate
//! exports is promised to stay.

mod answers;
mod arena;
mod context;
mod effects;
mod error;
mod exec;
pub mod format;
mod function;
pub mod functions;
mod helm_version;
mod host;
#[doc(hidden)]
pub mod internal;
mod limits;
mod nearest;
mod parse;
mod scan;
mod syntax;
mod system;
pub mod threads;
pub mod trace;
mod value;

pub use answers::Answers;
pub use arena::Arena;
pub use context::Context;
pub use error::{Error, ErrorKind, Frame, Place, Result};
pub use exec::Engine;
pub use function::{Arguments, Dict, Function, Int, Parameter, Rest, Return, Signature, Str};
pub use functions::libraries::{parse_duration, regex, semver};
pub use helm_version::{HelmVersion, UnknownHelmVersion};
pub use host::{CallerError, Host, HostFunction, Lookup, LookupQuery, Randomness};
pub use limits::{Cancellation, Limit, Limits};
pub use syntax::Template;
pub use trace::{Tracer, Untraced};
pub use value::{Access, Data, Element, Field, GoType, List, Map, Struct, Value, types};
