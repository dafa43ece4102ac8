//! A ServiceAccount with rights, beside the workload that it was made for and that does not use it.

use super::index::Index;
use super::{BrokenLink, Holds, at_link, name_of};
use crate::reason::Reason;

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let unnamed = index.pods.all.iter().filter(|pods| {
        let is_named = |key| pods.spec.get(key).is_set();
        !is_named("serviceAccountName")
            && !is_named("serviceAccount")
            && pods.spec.get("automountServiceAccountToken").bool() != Some(false)
    });
    let links = unnamed.filter_map(|pods| {
        let account = index.get("ServiceAccount", pods.namespace, pods.object.name)?;
        let is_bound =
            ["RoleBinding", "ClusterRoleBinding"].map(|it| index.is_used_by(it, account));
        if !is_bound.contains(&true) || index.is_used_by("Pod", account) {
            return None;
        }
        let message =
            format!("the pods run as `default`, so they lack the rights of {}", account.id());
        let finding = at_link(Reason::UnusedAccount, pods.spec.get("serviceAccountName"), message)
            .related(name_of(account), "the account, which no pod uses, is named here")
            .help("add `serviceAccountName`, written as the account's name is");
        Some(BrokenLink::new(pods.object, Holds::Always, finding))
    });
    links.collect()
}
