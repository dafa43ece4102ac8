//! What the level `baseline` forbids.

use super::Review;
use crate::phrases::quoted;
use crate::update::data::Cursor;

const REMOVE: &str = "remove it, or use a namespace of the level `privileged`";
const SWITCH_OFF: &str = "set it to `false`, or use a namespace of the level `privileged`";
const PROFILES: &str = "use `RuntimeDefault` or `Localhost`";
const CAPABILITIES: &str = "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD \
    NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT";
/// What each version added.
const SYSCTLS: [(u32, &str); 4] = [
    (
        0,
        "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.tcp_syncookies \
         net.ipv4.ping_group_range net.ipv4.ip_unprivileged_port_start",
    ),
    (27, "net.ipv4.ip_local_reserved_ports"),
    (
        29,
        "net.ipv4.tcp_keepalive_time net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes \
         net.ipv4.tcp_fin_timeout",
    ),
    (32, "net.ipv4.tcp_rmem net.ipv4.tcp_wmem"),
];
const SELINUX_TYPES: [(u32, &str); 2] =
    [(0, "container_t container_init_t container_kvm_t"), (31, "container_engine_t")];
const HANDLERS: [&str; 5] =
    ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"];
pub(super) const FIRST_WITH_SECCOMP_FIELD: u32 = 19;
const FIRST_WITHOUT_PROBE_HOSTS: u32 = 34;

impl<'a> Review<'_, 'a> {
    pub(super) fn baseline(&mut self) {
        let spec = self.pod.at("spec");
        for key in ["hostNetwork", "hostPID", "hostIPC"] {
            if spec.get(key).is_true() {
                self.forbid_value(spec.get(key), SWITCH_OFF);
            }
        }
        for path in spec.get("volumes").items().map(|it| it.get("hostPath")) {
            if path.is_present() {
                self.forbid(path, "a `hostPath` volume", REMOVE);
            }
        }
        for name in spec.at("securityContext.sysctls").items().map(|it| it.get("name")) {
            if !self.allows(&SYSCTLS, name) {
                self.forbid(name, &format!("the sysctl {}", quoted(name.text())), REMOVE);
            }
        }
        self.profile_annotations();
        self.contexts().for_each(|context| self.security_context(context));
        self.containers().for_each(|container| self.host_access(container));
    }

    fn allows(&self, table: &[(u32, &str)], name: Cursor<'_, 'a>) -> bool {
        let lists = table.iter().filter(|(since, _)| *since <= self.minor);
        lists.flat_map(|(_, names)| names.split(' ')).any(|known| known == name.text())
    }

    fn security_context(&mut self, context: Cursor<'_, 'a>) {
        for switch in ["privileged", "windowsOptions.hostProcess"].map(|path| context.at(path)) {
            if switch.is_true() {
                self.forbid_value(switch, SWITCH_OFF);
            }
        }
        for added in context.at("capabilities.add").items() {
            if !self.allows(&[(0, CAPABILITIES)], added) {
                self.forbid(
                    added,
                    &format!("adding the capability {}", quoted(added.text())),
                    REMOVE,
                );
            }
        }
        if !matches!(context.get("procMount").text(), "" | "Default") && !self.is_relaxed {
            self.forbid_value(context.get("procMount"), REMOVE);
        }
        if context.at("appArmorProfile.type").text() == "Unconfined" {
            self.forbid(context.at("appArmorProfile.type"), "running without AppArmor", PROFILES);
        }
        let seccomp = context.at("seccompProfile.type");
        if seccomp.text() == "Unconfined" && self.minor >= FIRST_WITH_SECCOMP_FIELD {
            self.forbid(seccomp, "running without seccomp", PROFILES);
        }
        for key in ["user", "role", "type"] {
            let option = context.get("seLinuxOptions").get(key);
            if option.is_present() && !(key == "type" && self.allows(&SELINUX_TYPES, option)) {
                self.forbid(
                    option,
                    &format!("the SELinux {key} {}", quoted(option.text())),
                    REMOVE,
                );
            }
        }
    }

    fn host_access(&mut self, container: Cursor<'_, 'a>) {
        // On the host's network every port is a host port, which needs no finding of its own.
        for port in container.get("ports").items().map(|it| it.get("hostPort")) {
            if port.is_written() {
                self.forbid_value(port, "remove it, and reach the pod through a Service");
            }
        }
        for handler in HANDLERS.map(|path| container.at(path)) {
            for host in ["httpGet.host", "tcpSocket.host"].map(|path| handler.at(path)) {
                if host.is_present() && self.minor >= FIRST_WITHOUT_PROBE_HOSTS {
                    let help = "remove it: the pod's own address is the default";
                    self.forbid(host, "a `host` in a probe or a lifecycle hook", help);
                }
            }
        }
    }

    fn profile_annotations(&mut self) {
        let annotations = self.pod.at("metadata.annotations");
        for key in annotations.keys() {
            let profile = annotations.get(key);
            let is_confined =
                profile.text() == "runtime/default" || profile.text().starts_with("localhost/");
            let is_containers = |name| self.containers().any(|it| it.get("name").text() == name);
            let is_seccomp = key == "seccomp.security.alpha.kubernetes.io/pod"
                || key
                    .strip_prefix("container.seccomp.security.alpha.kubernetes.io/")
                    .is_some_and(is_containers);
            let what = match profile.text() {
                _ if is_confined => continue,
                "" | "docker/default" => continue,
                _ if key.starts_with("container.apparmor.security.beta.kubernetes.io/") => {
                    "AppArmor"
                }
                _ if is_seccomp && self.minor < FIRST_WITH_SECCOMP_FIELD => "seccomp",
                _ => continue,
            };
            self.forbid(profile, &format!("running without {what}"), "use `runtime/default`");
        }
    }
}
