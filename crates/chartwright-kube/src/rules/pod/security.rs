//! Security contexts, and the host's namespaces.

use super::Pod;
use crate::containers::containers;
use crate::field::Field;
use crate::rules::{Audit, Format};

const LARGEST_ID: i64 = i32::MAX as i64;
const LINUX_ONLY: [&str; 15] = [
    "allowPrivilegeEscalation",
    "appArmorProfile",
    "capabilities",
    "fsGroup",
    "fsGroupChangePolicy",
    "privileged",
    "procMount",
    "readOnlyRootFilesystem",
    "runAsGroup",
    "runAsUser",
    "seLinuxChangePolicy",
    "seLinuxOptions",
    "seccompProfile",
    "supplementalGroups",
    "supplementalGroupsPolicy",
];

pub(super) fn of_pod(audit: &mut Audit, spec: Field<'_>) {
    let context = spec.get("securityContext");
    of_pod_or_container(audit, spec, context);
    audit.within(context.get("fsGroup"), 0..=LARGEST_ID);
    context.get("supplementalGroups").items().for_each(|group| audit.within(group, 0..=LARGEST_ID));
    audit.strictly_one_of(context.get("fsGroupChangePolicy"), &["OnRootMismatch", "Always"]);
    audit.strictly_one_of(context.get("supplementalGroupsPolicy"), &["Merge", "Strict"]);
    audit.strictly_one_of(context.get("seLinuxChangePolicy"), &["Recursive", "MountOption"]);
    sysctls(audit, spec, context.get("sysctls"));
    host_namespaces(audit, spec);
    host_processes(audit, spec);
}

pub(super) fn of_container(audit: &mut Audit, pod: &Pod<'_>, context: Field<'_>) {
    of_pod_or_container(audit, pod.spec, context);
    let proc_mount = context.get("procMount");
    audit.strictly_one_of(proc_mount, &["Default", "Unmasked"]);
    if proc_mount.text() == "Unmasked" && pod.spec.get("hostUsers").bool() != Some(false) {
        audit.invalid(proc_mount, "be `Default` unless the pod has `hostUsers: false`");
    }
    let escalation = context.get("allowPrivilegeEscalation");
    if escalation.bool() == Some(false) {
        audit.unset(context.get("privileged"), "with `allowPrivilegeEscalation: false`");
        let is_admin = context.at("capabilities.add").strings().any(|name| name == "CAP_SYS_ADMIN");
        audit.ensure(!is_admin, escalation, "be true when CAP_SYS_ADMIN is added");
    }
}

fn of_pod_or_container(audit: &mut Audit, spec: Field<'_>, context: Field<'_>) {
    audit.within(context.get("runAsUser"), 0..=LARGEST_ID);
    audit.within(context.get("runAsGroup"), 0..=LARGEST_ID);
    if let Some(path) = profile(audit, context.get("seccompProfile")) {
        audit.format(path, Format::InnerPath);
    }
    if let Some(name) = profile(audit, context.get("appArmorProfile")) {
        audit.required(name);
        audit.ensure(name.text().trim() == name.text(), name, "have no space at either end");
    }
    windows_options(audit, context.get("windowsOptions"));
    match spec.at("os.name").text() {
        "linux" => audit.forbidden(context.get("windowsOptions"), "in a Linux pod"),
        "windows" => {
            LINUX_ONLY.iter().for_each(|key| audit.forbidden(context.get(key), "in a Windows pod"));
            audit.unset(context.get("sysctls"), "in a Windows pod");
        }
        _ => {}
    }
}

/// A seccomp or AppArmor profile. Returns its `localhostProfile`, if it must have one.
fn profile<'a>(audit: &mut Audit, profile: Field<'a>) -> Option<Field<'a>> {
    if !profile.is_present() {
        return None;
    }
    let (kind, local) = (profile.get("type"), profile.get("localhostProfile"));
    audit.required_one_of(kind, &["RuntimeDefault", "Unconfined", "Localhost"]);
    match kind.text() {
        "Localhost" if local.is_present() => return Some(local),
        "Localhost" => audit.missing(local, "when `type` is `Localhost`"),
        _ => audit.forbidden(local, "unless `type` is `Localhost`"),
    }
    None
}

fn windows_options(audit: &mut Audit, options: Field<'_>) {
    audit.strict_format(options.get("gmsaCredentialSpecName"), Format::DnsName);
    let credentials = options.get("gmsaCredentialSpec");
    audit.ensure(credentials.str() != Some(""), credentials, "not be empty");
    let account = options.get("runAsUserName");
    if let Some(text) = account.str() {
        let user = text.split_once('\\').map_or(text, |(_, user)| user);
        let is_reserved =
            |character: char| character.is_control() || r#""/\:;|=,+*?<>@[]"#.contains(character);
        let is_valid = user.len() <= 104
            && !user.trim_matches(['.', ' ']).is_empty()
            && !user.contains(is_reserved);
        audit.ensure(is_valid, account, "be a Windows user name, perhaps after `DOMAIN\\`");
    }
}

fn sysctls(audit: &mut Audit, spec: Field<'_>, sysctls: Field<'_>) {
    for name in sysctls.items().map(|sysctl| sysctl.get("name")) {
        audit.required(name);
        let dotted = name.text().replace('/', ".");
        let spelt = if audit.minor >= 23 { &dotted } else { name.text() };
        let is_valid = Format::DnsName.admits(&spelt.replace('_', "-"));
        audit.ensure(is_valid, name, "be a kernel parameter such as `net.core.somaxconn`");
        let is_ipc = ["kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue."]
            .iter()
            .any(|it| dotted.starts_with(it));
        if audit.minor >= 29 && spec.get("hostNetwork").is_true() {
            audit.ensure(
                !dotted.starts_with("net."),
                name,
                "not be a network parameter with `hostNetwork`",
            );
        }
        if audit.minor >= 29 && spec.get("hostIPC").is_true() {
            audit.ensure(!is_ipc, name, "not be an IPC parameter with `hostIPC`");
        }
    }
    audit.unique(sysctls.items().map(|sysctl| sysctl.get("name")));
}

fn host_namespaces(audit: &mut Audit, spec: Field<'_>) {
    if spec.get("hostPID").is_true() {
        audit.unset(spec.get("shareProcessNamespace"), "together with `hostPID`");
    }
    if audit.minor >= 33 && spec.get("hostUsers").bool() == Some(false) {
        let shared = ["hostNetwork", "hostPID", "hostIPC"].map(|key| spec.get(key));
        let minor = audit.minor;
        let devices = containers(spec).filter(|_| minor >= 34).map(|it| it.get("volumeDevices"));
        shared
            .into_iter()
            .chain(devices)
            .for_each(|field| audit.unset(field, "with `hostUsers: false`"));
    }
    if audit.minor >= 24 && spec.at("os.name").text() == "windows" {
        for (since, key) in [(24, "shareProcessNamespace"), (33, "hostUsers"), (34, "resources")] {
            if audit.minor >= since {
                audit.forbidden(spec.get(key), "in a Windows pod");
            }
        }
        ["hostPID", "hostIPC"]
            .iter()
            .for_each(|key| audit.unset(spec.get(key), "in a Windows pod"));
    }
}

/// On Windows, either all containers are processes of the host or none is.
fn host_processes<'a>(audit: &mut Audit, spec: Field<'a>) {
    let setting = |owner: Field<'a>| owner.at("securityContext.windowsOptions.hostProcess");
    let of_pod = setting(spec).bool();
    let is_host_process = |container| setting(container).bool().or(of_pod) == Some(true);
    let has_any = containers(spec).any(is_host_process);
    for container in containers(spec) {
        let agrees = of_pod.is_none_or(|pod| pod == is_host_process(container));
        let is_like_others = is_host_process(container) == has_any;
        audit.ensure(
            agrees && is_like_others,
            setting(container),
            "be the same for the pod and all its containers",
        );
    }
    if has_any {
        audit.required_when(spec.get("hostNetwork"), "for host processes");
    }
}
