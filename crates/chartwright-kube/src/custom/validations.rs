//! The CEL rules of a CRD.

use chartwright_template::regex::Budget;

use super::instance::Instance;
use crate::cel::{self, Verdict};
use crate::field::Field;
use crate::finding::Finding;
use crate::reason::Reason;
use crate::rules::Audit;
use crate::schema::is_ignored_status;

/// Evaluates the `x-kubernetes-validations` at and below an instance.
pub(super) fn evaluate(audit: &mut Audit, instance: Instance<'_>, budget: &Budget) {
    if !instance.schema.is_map()
        || !instance.value.is_present()
        || is_ignored_status(instance.schema)
    {
        return;
    }
    let validations = instance.schema.get("x-kubernetes-validations");
    if !validations.is_empty() {
        let subject = instance.to_cel();
        validations
            .items()
            .for_each(|validation| rule(audit, instance.value, validation, &subject, budget));
    }
    instance
        .items()
        .chain(instance.members().map(|(_, member)| member))
        .for_each(|inner| evaluate(audit, inner, budget));
}

fn rule(
    audit: &mut Audit,
    value: Field<'_>,
    validation: Field<'_>,
    subject: &cel::CelValue,
    budget: &Budget,
) {
    let (rule, name) = (validation.get("rule"), value.name());
    let verdict = if validation.get("optionalOldSelf").is_true() {
        Verdict::Unknown
    } else {
        cel::evaluate_rule(rule.text(), subject, budget)
    };
    let (code, message) = match (verdict, validation.get("message").str()) {
        (Verdict::Holds, _) => return,
        (Verdict::Fails, Some(message)) => {
            (Reason::RuleFailed, format!("{name} breaks a rule: {}", message.trim()))
        }
        (Verdict::Fails, None) => (Reason::RuleFailed, format!("{name} breaks the rule {rule}")),
        (Verdict::Breaks(reason), _) => {
            (Reason::RuleFailed, format!("the rule {rule} fails on {name}: {reason}"))
        }
        (Verdict::Unknown, _) => {
            (Reason::UncheckedRule, format!("the rule {rule} was not evaluated"))
        }
    };
    audit.report(Finding::new(code, value, message).related(rule, "the rule"));
}
