//! Label selectors and node selectors.

use super::{Audit, Format, metadata};
use crate::field::Field;

const SET_OPERATORS: [&str; 4] = ["In", "NotIn", "Exists", "DoesNotExist"];
const NODE_OPERATORS: [&str; 6] = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];

pub(super) fn label_selector(audit: &mut Audit, selector: Field<'_>) {
    metadata::labels(audit, selector.get("matchLabels"));
    for expression in selector.get("matchExpressions").items() {
        requirement(audit, expression, &SET_OPERATORS);
        if audit.minor >= 27 {
            audit.each_format(expression.get("values"), Format::LabelValue);
        }
    }
}

fn requirement(audit: &mut Audit, expression: Field<'_>, operators: &[&str]) {
    audit.required_format(expression.get("key"), Format::LabelKey);
    audit.required_one_of(expression.get("operator"), operators);
    operands(audit, expression);
}

/// The number of `values` that an expression's operator takes.
pub(super) fn operands(audit: &mut Audit, expression: Field<'_>) {
    let values = expression.get("values");
    match expression.get("operator").text() {
        operator @ ("In" | "NotIn") => {
            audit.required_when(values, &format!("with the operator `{operator}`"));
        }
        operator @ ("Exists" | "DoesNotExist") => {
            audit.unset(values, format_args!("with the operator `{operator}`"));
        }
        "Gt" | "Lt" => audit.ensure(values.len() == 1, values, "have exactly one item"),
        _ => {}
    }
}

/// A node selector that must be met.
pub(super) fn node_selector(audit: &mut Audit, selector: Field<'_>) {
    let terms = selector.get("nodeSelectorTerms");
    audit.required(terms);
    for term in terms.items() {
        node_selector_term(audit, term);
        if audit.minor >= 33 {
            for expression in term.get("matchExpressions").items() {
                audit.each_format(expression.get("values"), Format::LabelValue);
            }
        }
    }
}

pub(super) fn node_selector_term(audit: &mut Audit, term: Field<'_>) {
    for expression in term.get("matchExpressions").items() {
        requirement(audit, expression, &NODE_OPERATORS);
    }
    for expression in term.get("matchFields").items() {
        let values = expression.get("values");
        audit.required_one_of(expression.get("key"), &["metadata.name"]);
        audit.required_one_of(expression.get("operator"), &["In", "NotIn"]);
        audit.ensure(values.len() == 1, values, "have exactly one item");
        audit.each_format(values, Format::DnsName);
    }
}
