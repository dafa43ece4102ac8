//! Pod disruption budgets.

use super::Audit;
use super::selectors::label_selector;
use super::workload::count_or_percent;
use crate::object::Object;

pub(super) fn budget(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    if let Some(bound) = audit.at_most_one(spec, &["minAvailable", "maxUnavailable"]) {
        count_or_percent(audit, bound, Some(100));
    }
    label_selector(audit, spec.get("selector"));
    audit.strictly_one_of(
        spec.get("unhealthyPodEvictionPolicy"),
        &["IfHealthyBudget", "AlwaysAllow"],
    );
}
