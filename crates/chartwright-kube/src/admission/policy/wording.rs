//! The findings of policies: how sure each is, where it points and what it says.

use std::collections::HashSet;

use super::evaluation::{Failure, Outcome};
use super::inputs::NoParameters;
use super::view::View;
use super::{BINDING, Bound, POLICY};
use crate::admission::contents::{Owner, Stored, is_from_server};
use crate::admission::requests::Request;
use crate::field::Field;
use crate::finding::{Finding, SourceOfFault};
use crate::object::Object;
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::schema::Type;

/// A bound policy, and a request that it applies to.
pub(super) struct Case<'c, 'a> {
    pub bound: &'c Bound<'a>,
    pub request: &'c Request<'a>,
    /// Whether it is known to apply.
    pub is_certain: bool,
    pub covers_updates: bool,
}

impl<'a> Case<'_, 'a> {
    fn policy(&self) -> String {
        format!("the policy {}", quoted(self.bound.policy.object.name))
    }

    fn unchecked(&self, place: Field<'a>, why: &str) -> Finding {
        let message = format!("{} was not checked, because {why}", self.policy());
        Finding::at_key(Reason::UncheckedPolicy, place, message).about(self.request.origin)
    }

    fn unknown_namespace(&self) -> Finding {
        let why =
            format!("the labels of the namespace {} are not known", quoted(self.request.namespace));
        let finding = self.unchecked(self.bound.binding.object.root.at("spec.policyName"), &why);
        finding.help(
            "add the Namespace to the cluster file: if the policy applies there, it is not met",
        )
    }

    /// `is_by_token` says that the pod passes without the token of its service account.
    pub fn finding(
        &self,
        failure: &Failure<'a>,
        view: &View<'a>,
        parameter: Option<Stored<'a>>,
        is_by_token: bool,
    ) -> Option<Finding> {
        let (request, expression) = (self.request, failure.expression);
        let (code, verb) = match self.bound.has_action("Deny") || failure.always_denies() {
            true => (Reason::PolicyDenied, "refuses"),
            false if self.bound.has_action("Warn") => (Reason::AdmissionWarning, "warns of"),
            false => return None,
        };
        let reason = match &failure.outcome {
            Outcome::Unknown(why) => return Some(self.unchecked(expression, why)),
            _ if !self.is_certain => return Some(self.unknown_namespace()),
            Outcome::False(Some(message)) => message.clone(),
            Outcome::False(None) => format!("{} is false", quoted(&one_line(expression.text()))),
            Outcome::Error(why) => format!("its expression stops, because {why}"),
        };
        let message = format!("{} {verb} {}: {reason}", self.policy(), request.subject());

        let read = view.field(&failure.source).filter(|(field, _)| field.parent().is_some());
        let absent_key = failure.source.absent_key.as_deref();
        let mut finding = match read {
            Some((owner, default)) => {
                let field = absent_key.map_or(owner, |key| owner.get(key));
                let is_in_spec = !field.path().starts_with("metadata");
                if !field.is_present() && is_in_spec && matches!(request.of, Type::Any) {
                    let why =
                        format!("the CRD of {} may give {} a default", request.kind, field.name());
                    return Some(self.unchecked(expression, &why).help("pass the CRD with --crds"));
                }
                at_field(Finding::new(code, field, message), field, absent_key.is_some(), default)
            }
            None => Finding::at_key(code, request.origin.root.at("metadata.name"), message),
        };
        finding = finding.related(expression, "the rule is here");
        if let Some(parameter) = parameter {
            finding = finding
                .related(parameter.object.root.at("metadata.name"), "its parameters are here");
        }
        if is_by_token {
            let note = "the volume with the token of the service account breaks the rule, unless \
                        the account or the pod sets `automountServiceAccountToken: false`";
            finding = finding.with_code(Reason::AdmissionWarning).note(note);
        }
        Some(request.refused(self.with_timing(finding)))
    }

    /// Helm creates a release's policies after nearly all its other objects.
    fn with_timing(&self, finding: Finding) -> Finding {
        let Request { origin, is_made, old, .. } = self.request;
        let is_new = |it: Stored<'a>| it.owner == Owner::Release && it.described.is_none();
        let is_later = origin.hook.is_some() && !self.request.is_before_release();
        if !is_new(self.bound.binding) || *is_made || is_later || old.is_some() {
            finding
        } else if self.covers_updates {
            finding.note(
                "the policy is the release's own: if Helm creates it later, the next upgrade fails",
            )
        } else {
            let note = "the policy is the release's own, and Helm may create it after this object";
            finding.with_code(Reason::AdmissionWarning).note(note)
        }
    }

    /// Such a binding refuses every object that it matches, whatever its actions are.
    pub fn without_parameters(&self, why: NoParameters) -> Option<Finding> {
        let binding = self.bound.binding;
        let reference = binding.object.root.at("spec.paramRef");
        let refuses = !self.bound.ignores_errors();
        let (reason, help) = match why {
            NoParameters::NotFound { what, is_kind_known } => {
                let denies = refuses && reference.get("parameterNotFoundAction").text() != "Allow";
                let help = "if the cluster has the parameters, add them to the cluster file";
                let is_certain = binding.owner == Owner::Cluster
                    && (is_kind_known || !is_from_server(binding.object));
                if !denies || !is_certain {
                    return Some(
                        self.unchecked(reference, &format!("there is no {what}")).help(help),
                    );
                }
                (format!("there is no {what}"), help)
            }
            NoParameters::Misconfigured(why) if refuses => {
                (why.to_owned(), "correct its `paramRef`")
            }
            _ => return None,
        };
        if !self.is_certain {
            return Some(self.unknown_namespace());
        }
        let message = format!(
            "the binding {} refuses all that it matches: {reason}",
            quoted(binding.object.name)
        );
        Some(
            self.request
                .refused(Finding::at_key(Reason::PolicyDenied, reference, message).help(help)),
        )
    }
}

/// Says what the policy found at a field whose text does not show it.
fn at_field(finding: Finding, field: Field<'_>, is_absent: bool, default: Option<&str>) -> Finding {
    let name = field.name();
    match default {
        _ if is_absent && field.is_present() => finding
            .at_fault(SourceOfFault::Value)
            .note(format!("the API server drops an empty or false {name} before a policy sees it")),
        _ if is_absent => finding.label(format!("{} is not set", quoted(&absent_keys(field)))),
        Some(default) => finding.label(format!("{name} defaults to {}", quoted(default))),
        None => finding,
    }
}

/// The path to a field from the nearest one that is there.
fn absent_keys(field: Field<'_>) -> String {
    let absent = std::iter::once(field).chain(field.ancestors()).take_while(|it| !it.is_present());
    let mut keys = Vec::from_iter(absent.map(Field::key));
    keys.reverse();
    keys.join(".")
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

pub(super) fn no_policy(binding: &Object<'_>) -> Finding {
    let name = binding.root.at("spec.policyName");
    let message =
        format!("the policy {name} is bound, and was not checked because it is not at hand");
    Finding::new(Reason::UncheckedPolicy, name, message)
        .about(binding)
        .help("add it to the cluster file")
}

/// Notes on those of the `written` policies that no binding among `all` names.
pub(in crate::admission) fn unbound(all: &[Object<'_>], written: &[Object<'_>]) -> Vec<Finding> {
    let bindings = all.iter().filter(|it| it.kind == BINDING);
    let bound = HashSet::<_>::from_iter(bindings.map(|it| it.root.at("spec.policyName").text()));
    let note = |policy: &Object<'_>| {
        let message =
            format!("the policy {} has no binding, and so checks nothing", quoted(policy.name));
        let finding =
            Finding::new(Reason::UncheckedPolicy, policy.root.at("metadata.name"), message);
        finding.about(policy).help(format!("add a {BINDING} that names it"))
    };
    written.iter().filter(|it| it.kind == POLICY && !bound.contains(it.name)).map(note).collect()
}
