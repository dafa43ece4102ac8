//! Hooks that are gone, or were never made, when another object needs them.

use super::index::Index;
use super::table::Reference;
use super::{BrokenLink, Holds, MOST_EXPLAINED, at_link};
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

const INSTALL_EVENTS: [&str; 2] = ["pre-install", "post-install"];

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let needs = index.references.iter().filter(|it| !it.is_optional());
    let links = needs.filter_map(|reference| {
        let hook = index.target(reference).filter(|it| it.hook.is_some())?;
        let finding = absence(reference, hook)?;
        let has_twin = index.objects.named(hook.group(), hook.kind, hook.name).nth(1).is_some();
        let is_absent = !has_twin
            && !reference.is_in_unused_volume()
            && !index.is_in_cluster(hook.kind, index.namespace_of(reference), hook.name)
            && !index.run_time.may_make(hook.kind, hook.name);
        let finding =
            finding.related(reference.name, format!("{} names it here", reference.from.id()));
        is_absent.then(|| BrokenLink::new(hook, Holds::Always, finding))
    });
    links.take(MOST_EXPLAINED).collect()
}

fn absence(reference: &Reference<'_>, hook: &Object<'_>) -> Option<Finding> {
    let (from, events) = (reference.from, &hook.hook.as_ref()?.events);
    let annotations = hook.root.at("metadata.annotations");
    let policy = annotations.get("helm.sh/hook-delete-policy");
    let needed_at = from.hook.as_ref().map(|it| &it.events);
    // A binding may well be there only for the sake of a hook.
    if from.kind.ends_with("Binding")
        || needed_at.is_some_and(|all| all.iter().any(|it| events.contains(it)))
    {
        return None;
    }
    let (field, fate, help) = if policy.text().contains("hook-succeeded") {
        (policy, "deletes it when its hooks have run", "take `hook-succeeded` out of the policy")
    } else if needed_at.is_none() && !events.iter().any(|it| INSTALL_EVENTS.contains(it)) {
        (annotations.get("helm.sh/hook"), "does not create it on install", "add `pre-install`")
    } else {
        return None;
    };
    let message = format!("{} needs {}, but Helm {fate}", from.id(), hook.id());
    Some(at_link(Reason::HookOrder, field, message).help(format!("{help}, or make it no hook")))
}
