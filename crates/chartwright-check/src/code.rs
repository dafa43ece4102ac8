//! The kinds of finding. `docs/checks.md` describes each one.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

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

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $summary:literal)*) => {
        /// The kind of a finding. It prints and parses as its name, such as `unknown-field`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            /// The name in reports and in `--allow`.
            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// The severity of such a finding, unless warnings are denied.
            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }

            /// One sentence on what the code means.
            pub fn summary(self) -> &'static str {
                match self { $(Code::$variant => $summary,)* }
            }
        }
    };
}

codes! {
    BadInput "bad-input" Error "A chart, a file or a flag cannot be read."
    RenderFailed "render-failed" Error "The chart does not render."
    InvalidYaml "invalid-yaml" Error "A manifest is not YAML."

    NotAnObject "not-an-object" Error "A document has no apiVersion or no kind."
    UnservedApi "unserved-api" Error "The cluster does not serve this kind in this API version."
    UnknownField "unknown-field" Error "A key is misspelt, misplaced, or too new for the cluster."
    DuplicateKey "duplicate-key" Error "A map has the same key twice."
    WrongType "wrong-type" Error "A value is of the wrong type."
    InvalidQuantity "invalid-quantity" Error "A value is not a resource quantity."
    InvalidBase64 "invalid-base64" Error "A value is not base64."

    MissingField "missing-field" Error "A required field is absent or empty."
    InvalidName "invalid-name" Error "A name, key or label breaks its naming rule."
    InvalidValue "invalid-value" Error "A value is outside what its field allows."
    ConflictingFields "conflicting-fields" Error "A field is not allowed together with another."
    DuplicateValue "duplicate-value" Error "Two items share what must be unique."
    SelectorMismatch "selector-mismatch" Error "A workload's selector does not match its pods."
    UnknownReference "unknown-reference" Error "A name refers to nothing in the same object."
    RuleFailed "rule-failed" Error "A custom resource breaks a validation rule of its CRD."

    InstallFails "install-fails" Warning "The object passes a dry run, and then fails to install."
    PodsRefused "pods-refused" Warning "The workload is accepted, but its pods will be refused."

    UnreadValue "unread-value" Warning "No template can read a value that was supplied."
    IgnoredNull "ignored-null" Warning "A null does not delete the value that it was meant to."
    BooleanKey "boolean-key" Warning "YAML reads a key such as `on` or `no` as a boolean."
    ExponentNumber "exponent-number" Warning "A number is printed into text in the form 1e+06."
    UnquotedVersion "unquoted-version" Warning "A tag or version such as 1.10 is read as the number 1.1."
    GoNotation "go-notation" Warning "A map or list is printed as Go writes it, not as YAML."
    DefinitionCollision "definition-collision" Warning "Two charts define one name in different ways."
    DuplicateObject "duplicate-object" Warning "Two objects have one kind, namespace and name."

    MissingCrd "missing-crd" Note "A custom resource was not checked, for want of its CRD."
    UncheckedRule "unchecked-rule" Note "A rule of a CRD, or of a rare kind, was not evaluated."
    NearestVersion "nearest-version" Note "The schemas of another Kubernetes version were used."

    UnschedulablePod "unschedulable-pod" Error "Pods will stay pending."
    UnboundClaim "unbound-claim" Error "A claim will stay pending."
    MissingClaim "missing-claim" Error "A pod mounts a claim that does not exist."
    OrderDependent "order-dependent" Warning "Pods may stay pending, depending on their order."
    HeldPod "held-pod" Warning "Pods wait for another scheduler, or for a gate to be removed."
    IgnoredVolume "ignored-volume" Warning "A claim gets a new volume while a matching one lies unused."
    StrandedVolume "stranded-volume" Warning "A volume may be made where its pod cannot run."
    SharedClaim "shared-claim" Warning "Pods on several nodes share a ReadWriteOnce claim."
    HookOrder "hook-order" Warning "A hook needs an object that is created after it."
    ClusterNeeds "cluster-needs" Note "What the release needs from a cluster."
}

impl Code {
    /// Whether the finding is about pods and claims on a cluster. Those codes come last.
    pub(crate) fn is_placement(self) -> bool {
        self >= Code::UnschedulablePod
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
        match crate::spelling::nearest(&self.0, Code::ALL.iter().map(|code| code.name())) {
            Some(nearest) => write!(f, "; did you mean `{nearest}`?"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for UnknownCode {}
