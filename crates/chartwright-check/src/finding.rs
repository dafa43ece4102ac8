//! A fault at a span of the output, before it is traced to a source file.

use chartwright_kube::Reason;
pub(crate) use chartwright_kube::{SourceOfFault, Span};

use crate::code::Code;

pub(crate) type Finding = chartwright_kube::Finding<Code>;

/// A finding of `chartwright-kube` under its code.
pub(crate) fn coded(finding: chartwright_kube::Finding) -> Finding {
    macro_rules! same_name {
        ($($name:ident)*) => { match finding.code { $(Reason::$name => Code::$name,)* Reason::ApplyFails => Code::InstallFails } };
    }
    let code = same_name! {
        InvalidYaml NotAnObject UnservedApi UnknownField DuplicateKey
        WrongType InvalidQuantity InvalidBase64 MissingField InvalidName
        InvalidValue ConflictingFields DuplicateValue SelectorMismatch UnknownReference
        RuleFailed InstallFails PodsRefused MissingCrd UncheckedRule NearestVersion
        PodSecurity LimitRange ResourceQuota PolicyDenied AdmissionWarning UncheckedPolicy
        InvalidImage UnexpandedVariable RootUser WrongUnit InvalidFile JoinedItems
        MissingObject MissingKey UnmatchedSelector BroadSelector
        UnknownPort UnknownHost WrongNamespace MissingRequest UnusedAccount
        UnschedulablePod UnboundClaim MissingClaim OrderDependent HeldPod
        IgnoredVolume StrandedVolume SharedClaim HookOrder ClusterNeeds
    };
    finding.with_code(code)
}
