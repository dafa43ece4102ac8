//! ValidatingAdmissionPolicies, with their bindings and parameters.

mod evaluation;
mod inputs;
mod matching;
mod view;
mod wording;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use chartwright_template::regex::Budget;
use evaluation::{Compiled, Failure, Outcome};
use inputs::{Inputs, NoParameters};
use matching::Target;
use wording::Case;
pub(super) use wording::unbound;

use super::contents::{Contents, Stored};
use super::requests::{Request, as_stored};
use crate::cel::{CelValue, Patterns, Sourced};
use crate::finding::{Finding, Span};
use crate::reason::Reason;

pub(super) const GROUP: &str = "admissionregistration.k8s.io";
pub(super) const POLICY: &str = "ValidatingAdmissionPolicy";
pub(super) const BINDING: &str = "ValidatingAdmissionPolicyBinding";

/// The work that all policies may take: about a second, and so much more for each request.
const LEAST_STEPS: usize = 10_000_000;
const STEPS_PER_REQUEST: usize = 200_000;

/// A policy and one of its bindings.
struct Bound<'a> {
    policy: Stored<'a>,
    binding: Stored<'a>,
    compiled: OnceCell<Compiled<'a>>,
}

struct Judge<'j, 'a> {
    contents: &'j Contents<'j, 'a>,
    budget: Budget,
    patterns: Patterns,
    parameters: HashMap<Span, Sourced>,
    /// For an object and an expression, the kind of the first request that broke it, and the code.
    broken: HashMap<(Span, Span), (&'a str, Reason)>,
    /// What has been said: at which place, if any, of which expression, and in what words.
    said: HashSet<(Option<Span>, Span, String)>,
    findings: Vec<Finding>,
}

pub(super) fn faults<'r, 'a: 'r>(
    requests: impl Iterator<Item = &'r Request<'a>> + Clone,
    contents: &Contents<'_, 'a>,
) -> Vec<Finding> {
    let (mut bindings, mut findings) = (Vec::new(), Vec::new());
    for binding in contents.all(GROUP, BINDING, "") {
        match contents.get(GROUP, POLICY, "", binding.object.root.at("spec.policyName").text()) {
            Some(policy) => bindings.push(Bound { policy, binding, compiled: OnceCell::new() }),
            None => findings.push(wording::no_policy(binding.object)),
        }
    }
    // Of two findings that say the same, the first is kept.
    bindings.sort_by_key(|it| !it.has_action("Deny"));
    let mut judge = Judge {
        contents,
        budget: Budget::new(LEAST_STEPS + STEPS_PER_REQUEST * requests.clone().count()),
        patterns: Patterns::default(),
        parameters: HashMap::new(),
        broken: HashMap::new(),
        said: HashSet::new(),
        findings,
    };
    // No policy applies to policies, so that none can lock its own cure out.
    let is_exempt = |it: &Request<'_>| it.group() == GROUP && it.kind.contains("AdmissionPolicy");
    for request in requests.filter(|it| !bindings.is_empty() && !is_exempt(it)) {
        let (target, mut inputs) = (Target::new(request, contents), HashMap::new());
        bindings.iter().for_each(|bound| judge.apply(bound, &target, &mut inputs));
    }
    judge.findings
}

impl Bound<'_> {
    fn has_action(&self, action: &str) -> bool {
        self.binding.object.root.at("spec.validationActions").strings().any(|it| it == action)
    }

    fn ignores_errors(&self) -> bool {
        self.policy.object.root.at("spec.failurePolicy").text() == "Ignore"
    }
}

impl<'a> Judge<'_, 'a> {
    /// `known` holds the request's inputs for each version that has been asked for.
    fn apply(
        &mut self,
        bound: &Bound<'a>,
        target: &Target<'_, 'a>,
        known: &mut HashMap<&'a str, Inputs<'a>>,
    ) {
        let [policy, binding] = [bound.policy, bound.binding].map(|it| it.object.root.get("spec"));
        let matches = |operation| {
            let of_policy = target.matches(policy.get("matchConstraints"), operation)?;
            let of_binding = target.matches(binding.get("matchResources"), operation)?;
            Some((of_policy.version, of_policy.is_certain && of_binding.is_certain))
        };
        let has_rules = !policy.at("matchConstraints.resourceRules").is_empty();
        let Some((version, is_certain)) = matches(target.operation).filter(|_| has_rules) else {
            return;
        };
        let (request, contents) = (target.request, self.contents);
        let case = Case { bound, request, is_certain, covers_updates: matches("UPDATE").is_some() };

        let reference = binding.get("paramRef");
        let parameters =
            match inputs::parameters(policy.get("paramKind"), reference, request, contents) {
                Ok(found) => found.into_iter().map(Some).collect(),
                Err(NoParameters::Unnamed) => vec![None],
                Err(why) => {
                    let finding = case.without_parameters(why);
                    let new = finding.filter(|it| {
                        self.said.insert((None, reference.key_span(), it.message.clone()))
                    });
                    return self.findings.extend(new);
                }
            };
        let inputs =
            known.entry(version).or_insert_with(|| Inputs::new(target, request, version, contents));
        let compiled = bound.compiled.get_or_init(|| Compiled::new(policy));
        for parameter in parameters {
            let value = parameter
                .map_or(CelValue::Null.into(), |(it, namespace)| self.parameter(it, namespace));
            let run = |inputs: &Inputs<'a>| {
                let mut failures = compiled.failures(inputs, &value, &self.budget, &self.patterns);
                failures.retain(|it| {
                    !(matches!(it.outcome, Outcome::Error(_)) && bound.ignores_errors())
                });
                failures
            };
            let failures = run(inputs);
            let without_token = request.without_token.as_ref().filter(|_| !failures.is_empty());
            let without_token =
                without_token.map(|it| run(&Inputs::new(target, it, version, contents)));
            for failure in failures {
                let is_same = |it: &Failure<'a>| it.expression.span() == failure.expression.span();
                let is_by_token = without_token.as_ref().is_some_and(|it| !it.iter().any(is_same));
                let finding =
                    case.finding(&failure, &inputs.view, parameter.map(|it| it.0), is_by_token);
                self.report(finding, &failure, request);
            }
        }
    }

    fn parameter(&mut self, stored: Stored<'a>, namespace: &'a str) -> Sourced {
        let value = self.parameters.entry(stored.object.root.span()).or_insert_with(|| {
            let (data, of) = as_stored(stored.object, namespace, self.contents);
            view::other(&data, of)
        });
        value.clone()
    }

    /// A rule that a workload breaks is not reported again for its pods, and a note is given once.
    fn report(&mut self, finding: Option<Finding>, failure: &Failure<'a>, request: &Request<'a>) {
        let Some(finding) = finding else { return };
        let (expression, object) = (failure.expression.span(), request.origin.root.span());
        let is_new = if finding.code == Reason::UncheckedPolicy {
            self.said.insert((None, expression, finding.message.clone()))
        } else {
            let first =
                *self.broken.entry((object, expression)).or_insert((request.kind, finding.code));
            let is_repeat = first.0 != request.kind
                && (first.1 == finding.code || first.1 == Reason::PolicyDenied);
            let words = match &failure.outcome {
                Outcome::False(message) => message.as_deref().unwrap_or_default(),
                Outcome::Error(why) | Outcome::Unknown(why) => why,
            };
            !is_repeat && self.said.insert((finding.span, expression, words.to_owned()))
        };
        self.findings.extend(is_new.then_some(finding));
    }
}
