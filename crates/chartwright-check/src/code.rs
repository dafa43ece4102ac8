//! The kinds of finding. The registry lists them.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::registry::with_codes;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The release will be refused, or will not run.
    Error,
    /// The release installs, and probably does not do what was meant.
    Warning,
    /// Something that the check could not judge, or that the cluster must provide.
    Note,
}

/// `error`, `warning` or `note`.
impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        })
    }
}

/// The code of a [rule](crate::Checker::rule) of the caller's own.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CustomCode {
    name: &'static str,
    severity: Severity,
    page: &'static str,
}

impl CustomCode {
    /// The `name` has a prefix of the caller's, as in `shop/latest-tag`, so that comments and
    /// settings can name it where the rule is not known. The `page` says in Markdown what it finds;
    /// its first line is the summary.
    ///
    /// # Panics
    ///
    /// If the name has no `/`, or anything but letters, digits, `-` and `_` beside it. In a `static`,
    /// that is an error of the compiler.
    pub const fn new(name: &'static str, severity: Severity, page: &'static str) -> CustomCode {
        assert!(is_custom(name), "a custom code is named like `shop/latest-tag`");
        CustomCode { name, severity, page }
    }
}

const fn is_custom(name: &str) -> bool {
    let (mut rest, mut has_prefix) = (name.as_bytes(), false);
    while let [byte, later @ ..] = rest {
        match byte {
            b'/' => has_prefix = true,
            b'-' | b'_' => {}
            _ if byte.is_ascii_alphanumeric() => {}
            _ => return false,
        }
        rest = later;
    }
    has_prefix
}

/// The name, if it is that of a code of ours or could be that of a custom one.
pub(crate) fn checked_name(name: &str) -> Result<String, UnknownCode> {
    if !is_custom(name) {
        name.parse::<Code>()?;
    }
    Ok(name.to_owned())
}

macro_rules! codes {
    ($($rule:ident: $($variant:ident $name:literal $severity:ident),+;)*) => {
        /// The kind of a finding. It prints and parses as its name, such as `unknown-field`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = include_str!(concat!("rules/pages/", $name, ".md"))] $variant,)+)*
            /// That of one of the caller's own [rules](crate::Checker::rule).
            Custom(&'static CustomCode),
        }

        impl Code {
            /// Every code of ours.
            pub const ALL: &[Code] = &[$($(Code::$variant,)+)*];

            /// The name in reports and in `--allow`.
            pub fn name(self) -> &'static str {
                match self { $($(Code::$variant => $name,)+)* Code::Custom(it) => it.name }
            }

            /// The severity of such a finding, unless warnings are denied.
            pub fn severity(self) -> Severity {
                match self { $($(Code::$variant => Severity::$severity,)+)* Code::Custom(it) => it.severity }
            }

            /// Its page of the manual, in Markdown: what it finds, why that is bad, a faulty and a
            /// sound example, and the cure.
            pub fn page(self) -> &'static str {
                match self {
                    $($(Code::$variant => include_str!(concat!("rules/pages/", $name, ".md")),)+)*
                    Code::Custom(it) => it.page,
                }
            }

            /// The module of `rules/` that reports it.
            fn rule(self) -> &'static str {
                match self { $($(Code::$variant)|+ => stringify!($rule),)* Code::Custom(_) => "custom" }
            }
        }
    };
}

with_codes!(codes);

impl Code {
    /// One sentence on what the code means.
    pub fn summary(self) -> &'static str {
        self.page().lines().next().unwrap_or_default()
    }

    /// Whether the API server accepts the fault, and the kubelet or the application does not.
    pub(crate) fn is_runtime(self) -> bool {
        self.rule() == Code::InvalidImage.rule()
    }

    /// Whether the finding rests on the cluster's own rules.
    pub(crate) fn is_admission(self) -> bool {
        self.rule() == Code::PolicyDenied.rule()
    }

    /// Whether the finding is about pods and claims on a cluster.
    pub(crate) fn is_placement(self) -> bool {
        self.rule() == Code::UnschedulablePod.rule()
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl FromStr for Code {
    type Err = UnknownCode;

    fn from_str(name: &str) -> Result<Code, UnknownCode> {
        let known = Code::ALL.iter().copied().find(|code| code.name() == name);
        known.ok_or_else(|| UnknownCode(name.to_owned()))
    }
}

/// A name that no [`Code`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownCode(String);

impl fmt::Display for UnknownCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no finding has the code `{}`", self.0)?;
        match chartwright_kube::spelling::nearest(&self.0, Code::ALL.iter().map(|code| code.name()))
        {
            Some(nearest) => write!(f, "; did you mean `{nearest}`?"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for UnknownCode {}
