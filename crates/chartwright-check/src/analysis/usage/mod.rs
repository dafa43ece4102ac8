//! What a chart's templates do with its values and files, whichever way their conditions go.
//!
//! Nothing is rendered. Every branch is walked once, and each definition once for each argument,
//! with what is known of every expression. What is not known gives no facts.

mod builtins;
mod calls;
mod expressions;
mod functions;
mod paths;
mod value;
mod walk;

use std::ops::Range;

use chartwright::trace::Site;
use chartwright::{Chart, HelmVersion};

pub(crate) use self::calls::{Wanted, WrongCall};
pub(crate) use self::paths::{DefaultKind, PathId, Paths};
use super::templates::Templates;

/// Every site is in a file of the chart itself.
#[derive(Default)]
pub(crate) struct Usage {
    pub paths: Paths,
    /// In the order of the walk.
    pub reads: Vec<Read>,
    pub guards: Vec<Guard>,
    pub lost_contexts: Vec<LostContext>,
    /// Each name that is included and not defined, with the nearest that is.
    pub undefined: Vec<(Site, String, Option<String>)>,
    pub file_reads: Vec<FileRead>,
    /// Each `default true`, with the value that it is applied to.
    pub true_fallbacks: Vec<(Site, PathId)>,
    /// Each range that the version of Kubernetes is compared with.
    pub version_ranges: Vec<(Site, String)>,
    pub wrong_calls: Vec<(Site, WrongCall)>,
    pub unknown_fields: Vec<UnknownField>,
    /// Each `include` whose output is taken for true or false, with the definition's name.
    pub tested_outputs: Vec<(Site, String)>,
}

/// An operand that stands for a value.
pub(crate) struct Read {
    pub path: PathId,
    /// What its chain of fields starts from.
    pub base: PathId,
    /// The operand or, if that is in a subchart's definition, the call that leads there.
    pub site: Site,
    pub is_in_subchart: bool,
    /// Whether only `NOTES.txt` leads here.
    pub is_in_notes: bool,
    /// Whether it is used only if another value is not set, as an old spelling of that may be.
    pub is_fallback: bool,
    /// Tells one walk of a file or a definition from the others.
    pub frame: u32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is in a condition, or has a fallback.
    Optional,
    /// It is an operand of `and` in the condition of an `if`.
    Conjunct,
    /// It is given to a definition or a variable.
    Passed,
    Printed,
}

/// An `if` or a `with` that asks only whether one value is set.
pub(crate) struct Guard {
    /// The position of that value among the reads.
    pub read: usize,
    /// Those of the reads in the body, and in the definitions that it is the first to use.
    pub body: Range<usize>,
    /// Whether it asks for the value's kind, so that `false` counts as set.
    pub tests_kind: bool,
}

/// `.Values`, `.Release` or the like, asked of something that is not the top context.
#[derive(Clone)]
pub(crate) struct LostContext {
    /// The operand to edit.
    pub site: Site,
    /// The operand that fails, which may be in a subchart.
    pub read: Site,
    pub key: String,
    /// The `with` or `range` that changed the dot, if that is the cause.
    pub block: Option<Site>,
    /// Whether `$` is the top context there.
    pub has_root: bool,
    /// The key under which the definition has found the top context in its argument.
    pub context_key: Option<String>,
}

/// A field that one of Helm's objects lacks.
pub(crate) struct UnknownField {
    /// That of its name.
    pub site: Site,
    /// Such as `.Release`. It is empty for the top context.
    pub owner: &'static str,
    pub keys: &'static [&'static str],
}

/// A call of a method of `.Files`.
pub(crate) struct FileRead {
    pub site: Site,
    /// There is none if it is computed.
    pub name: Option<String>,
    pub is_glob: bool,
    /// Whether the template allows for the file being absent.
    pub is_optional: bool,
}

impl Usage {
    /// That of the first chart of a family. There is none if a file does not parse, or the walk is
    /// too long.
    pub fn of(family: &[Chart], helm: HelmVersion) -> Option<Usage> {
        walk::run(&Templates::of(family)?, family.first()?.default_values(helm).ok()?)
    }
}
