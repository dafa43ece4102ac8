//! What the mutating steps add to a pod.

use super::completion::as_stored;
use super::controllers::RANDOM;
use super::{Request, map, push, set};
use crate::admission::amounts;
use crate::admission::contents::Contents;
use crate::field::Field;
use crate::quantity::Quantity;
use crate::update::data::{Amount, Data, Origin, Value};

const CONTAINER_LISTS: [&str; 2] = ["spec.containers", "spec.initContainers"];
const TOKEN_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

/// Gives the map `to` the entries of `from` that it lacks. They keep their places.
pub(super) fn fill_from<'a>(owner: &mut Data<'a>, from: &'a str, to: &'a str) {
    let Some(Value::Map(entries)) = owner.at(from).value().cloned() else { return };
    if owner.at(to).value() == Some(&Value::Null) {
        owner.remove(to);
    }
    let Some(target) = owner.map_at(to) else { return };
    for (name, entry) in entries {
        if !target.has(name) {
            target.insert(name, entry);
        }
    }
}

/// A container that has a limit and no request asks for its limit, which is then the field at fault.
pub(super) fn default_requests(pod: &mut Data<'_>) {
    for list in CONTAINER_LISTS {
        for container in pod.items_mut(list) {
            fill_from(container, "resources.limits", "resources.requests");
        }
    }
}

pub(super) fn admitted<'a>(mut request: Request<'a>, contents: &Contents<'_, 'a>) -> Request<'a> {
    default_own_requests(&mut request.data);
    for range in Vec::from_iter(contents.in_force("LimitRange", &request)) {
        let (range, _) = as_stored(range.object, request.namespace, contents);
        apply_defaults(&mut request.data, &range);
    }
    let phase = ("phase", Value::text("Pending"));
    let class = ("qosClass", Value::text(amounts::quality_of_service(&request.data)));
    request.data.default("status", map(&request.data, [phase, class]));
    let Some(spec) = request.data.at_mut("spec") else { return request };
    priority(spec, contents);
    tolerate_lost_nodes(spec);
    runtime_class(spec, contents);
    service_account(request, contents)
}

/// A pod with limits of its own asks for what its containers do, or else for those limits.
fn default_own_requests(pod: &mut Data<'_>) {
    if !pod.at("spec.resources.limits").is_present() {
        return;
    }
    let totals = amounts::of_containers(pod, "requests");
    let Some(requests) = pod.map_at("spec.resources.requests") else { return };
    for (name, amount) in totals.into_iter().filter(|(name, _)| matches!(*name, "cpu" | "memory")) {
        if !requests.has(name) {
            let value = quantity(amount.total, amount.field);
            requests.insert(name, Data { value, field: amount.field, origin: Origin::Written });
        }
    }
    fill_from(pod, "spec.resources.limits", "spec.resources.requests");
}

fn quantity<'a>(amount: Quantity, like: Field<'_>) -> Value<'a> {
    Value::Quantity(Amount(amount, amount.canonical(like.text()).into()))
}

fn apply_defaults<'a>(pod: &mut Data<'a>, range: &Data<'a>) {
    let mut has_changed = false;
    let items = range.at("spec.limits").items().filter(|it| it.get("type").text() == "Container");
    for (item, list) in items.flat_map(|item| CONTAINER_LISTS.map(|list| (item, list))) {
        for container in pod.items_mut(list) {
            for (key, side) in
                [("default", "resources.limits"), ("defaultRequest", "resources.requests")]
            {
                let Some(Value::Map(defaults)) = item.get(key).value() else { continue };
                let Some(stated) = container.map_at(side) else { continue };
                for (name, amount) in defaults {
                    has_changed |= !stated.has(name);
                    stated.default(name, amount.value.clone());
                }
            }
        }
    }
    if has_changed {
        set(pod, "metadata.annotations", "kubernetes.io/limit-ranger", Value::Assigned);
    }
}

fn priority<'a>(spec: &mut Data<'a>, contents: &Contents<'_, 'a>) {
    let classes = || contents.all("scheduling.k8s.io", "PriorityClass", "").map(|it| it.object);
    let name = spec.at("priorityClassName").text();
    let class = match name {
        "" => classes().find(|it| it.root.get("globalDefault").is_true()),
        _ => classes().find(|it| it.name == name),
    };
    let value = match name {
        "system-node-critical" => Some(2_000_001_000),
        "system-cluster-critical" => Some(2_000_000_000),
        "" if class.is_none() => Some(0),
        _ => class.map(|it| it.root.get("value").int().unwrap_or(0)),
    };
    let policy = class.and_then(|it| it.root.get("preemptionPolicy").non_empty());
    let policy = value.map(|_| Value::text(policy.unwrap_or("PreemptLowerPriority")));
    spec.default("preemptionPolicy", policy.unwrap_or(Value::Assigned));
    spec.default("priority", value.map_or(Value::Assigned, Value::Int));
    class.into_iter().for_each(|it| spec.default("priorityClassName", Value::text(it.name)));
}

fn tolerate_lost_nodes(spec: &mut Data<'_>) {
    for key in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] {
        let is_tolerated = spec.at("tolerations").items().any(|it| {
            ["", key].contains(&it.get("key").text())
                && ["", "NoExecute"].contains(&it.get("effect").text())
        });
        if !is_tolerated {
            let toleration = [
                ("key", Value::text(key)),
                ("operator", Value::text("Exists")),
                ("effect", Value::text("NoExecute")),
                ("tolerationSeconds", Value::Int(300)),
            ];
            push(spec, "tolerations", map(spec, toleration));
        }
    }
}

fn runtime_class<'a>(spec: &mut Data<'a>, contents: &Contents<'_, 'a>) {
    let name = spec.at("runtimeClassName").text();
    let Some(class) = contents.get("node.k8s.io", "RuntimeClass", "", name) else { return };
    let (class, _) = as_stored(class.object, "", contents);
    if let Some(overhead) = class.at("overhead.podFixed").value() {
        spec.default("overhead", overhead.clone());
    }
    let selector = class.at("scheduling.nodeSelector");
    for key in selector.keys() {
        set(spec, "nodeSelector", key, Value::text(selector.get(key).text().to_owned()));
    }
    for toleration in class.at("scheduling.tolerations").list() {
        push(spec, "tolerations", toleration.value.clone());
    }
}

fn service_account<'a>(mut request: Request<'a>, contents: &Contents<'_, 'a>) -> Request<'a> {
    let Some(spec) = request.data.at_mut("spec") else { return request };
    for key in ["serviceAccountName", "serviceAccount"] {
        spec.default(key, Value::text("default"));
    }
    let name = spec.at("serviceAccountName").text();
    let account =
        contents.get("", "ServiceAccount", request.namespace, name).map(|it| it.object.root);
    if let Some(secrets) = account.map(|it| it.get("imagePullSecrets")).filter(|it| it.is_set()) {
        spec.default("imagePullSecrets", Data::read(secrets).value);
    }
    let own_choice = spec.field.get("automountServiceAccountToken").bool();
    let accounts_choice =
        account.map(|it| it.get("automountServiceAccountToken").bool() != Some(false));
    let choice = own_choice.or(accounts_choice);
    if choice.is_none() {
        request.without_token = Some(Box::new(request.clone()));
    }
    if choice != Some(false) {
        mount_token(&mut request.data);
    }
    request
}

fn mount_token(pod: &mut Data<'_>) {
    let name = || ("name", Value::text(format!("kube-api-access-{RANDOM}")));
    let mut is_mounted = false;
    for list in CONTAINER_LISTS {
        for container in pod.items_mut(list) {
            if container
                .at("volumeMounts")
                .items()
                .all(|it| it.get("mountPath").text() != TOKEN_PATH)
            {
                let mount = [
                    name(),
                    ("mountPath", Value::text(TOKEN_PATH)),
                    ("readOnly", Value::Bool(true)),
                ];
                push(container, "volumeMounts", map(container, mount));
                is_mounted = true;
            }
        }
    }
    if let Some(spec) = pod.at_mut("spec").filter(|_| is_mounted) {
        let source = map(spec, [("defaultMode", Value::Int(420)), ("sources", Value::Assigned)]);
        push(spec, "volumes", map(spec, [name(), ("projected", source)]));
    }
}
