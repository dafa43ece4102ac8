//! Label selectors, over a cluster's labels or over a row of parameters.

use crate::Problem;
use crate::gitops::Field;

pub(super) fn selects(
    selector: Field<'_>,
    label: impl Fn(&str) -> Option<String>,
) -> Result<bool, Problem> {
    let mut labels = selector.get("matchLabels").entries();
    let mut is_selected = labels.all(|(key, value)| label(key) == value.to_text());
    for expression in selector.get("matchExpressions").items() {
        let found = label(expression.required("key")?);
        let is_listed = || expression.get("values").items().any(|it| it.to_text() == found);
        is_selected &= match expression.required("operator")? {
            "In" => is_listed(),
            "NotIn" => !is_listed(),
            "Exists" => found.is_some(),
            "DoesNotExist" => found.is_none(),
            _ => {
                let message = "the operator must be In, NotIn, Exists or DoesNotExist";
                return Err(expression.get("operator").problem(message));
            }
        };
    }
    Ok(is_selected)
}
