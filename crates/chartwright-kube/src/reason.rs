//! The kinds of finding that this crate makes.

/// Why a [`Finding`](crate::Finding) was made. Each is explained on the page of the checker's code
/// of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Reason {
    InvalidYaml,

    NotAnObject,
    UnservedApi,
    UnknownField,
    DuplicateKey,
    WrongType,
    InvalidQuantity,
    InvalidBase64,

    MissingField,
    InvalidName,
    InvalidValue,
    ConflictingFields,
    DuplicateValue,
    SelectorMismatch,
    UnknownReference,
    RuleFailed,

    InstallFails,
    /// The install fails only if it is made by server-side apply. Its code is `install-fails`.
    ApplyFails,
    PodsRefused,

    MissingCrd,
    UncheckedRule,
    NearestVersion,

    PodSecurity,
    LimitRange,
    ResourceQuota,
    PolicyDenied,
    AdmissionWarning,
    UncheckedPolicy,

    InvalidImage,
    UnexpandedVariable,
    RootUser,
    WrongUnit,
    InvalidFile,
    JoinedItems,

    MissingObject,
    MissingKey,
    UnmatchedSelector,
    BroadSelector,
    UnknownPort,
    UnknownHost,
    WrongNamespace,
    MissingRequest,
    UnusedAccount,

    UnschedulablePod,
    UnboundClaim,
    MissingClaim,
    OrderDependent,
    HeldPod,
    IgnoredVolume,
    StrandedVolume,
    SharedClaim,
    HookOrder,
    ClusterNeeds,
}

impl Reason {
    /// Whether the API server refuses to create the object, in a dry run too.
    pub fn is_refusal(self) -> bool {
        use Reason::*;
        self.is_unknown_kind()
            || self.is_undecodable()
            || matches!(
                self,
                InvalidYaml
                    | MissingField
                    | InvalidName
                    | InvalidValue
                    | ConflictingFields
                    | DuplicateValue
                    | SelectorMismatch
                    | UnknownReference
                    | RuleFailed
            )
    }

    /// Whether the server stops at its first step, which finds the object's kind.
    pub fn is_unknown_kind(self) -> bool {
        matches!(self, Reason::NotAnObject | Reason::UnservedApi)
    }

    /// Whether the server stops at its second step, which decodes the object.
    pub fn is_undecodable(self) -> bool {
        use Reason::*;
        matches!(self, UnknownField | DuplicateKey | WrongType | InvalidQuantity | InvalidBase64)
    }
}
