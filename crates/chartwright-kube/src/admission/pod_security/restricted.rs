//! What the level `restricted` forbids and demands, beyond `baseline`.

use super::Review;
use super::baseline::FIRST_WITH_SECCOMP_FIELD;
use crate::finding::Finding;
use crate::phrases::{listed, quoted};
use crate::reason::Reason;
use crate::update::data::{Cursor, Value};

const VOLUME_KEYS: &str = "name configMap csi downwardAPI emptyDir ephemeral image \
    persistentVolumeClaim projected secret";
const FIRST_WITHOUT_ESCALATION: u32 = 8;
const FIRST_WITHOUT_CAPABILITIES: u32 = 22;
const FIRST_WITHOUT_USER_ZERO: u32 = 23;
const FIRST_THAT_KNOWS_WINDOWS: u32 = 25;

impl<'a> Review<'_, 'a> {
    pub(super) fn restricted(&mut self) {
        for volume in self.pod.at("spec.volumes").items() {
            for key in volume.keys().filter(|key| VOLUME_KEYS.split(' ').all(|it| it != *key)) {
                let help = "mount it through a PersistentVolume and a claim, or use `emptyDir`";
                self.forbid(volume.get(key), &format!("a volume of the type `{key}`"), help);
            }
        }
        for context in self.contexts().filter(|_| !self.is_relaxed).collect::<Vec<_>>() {
            if context.get("runAsNonRoot").value() == Some(&Value::Bool(false)) {
                self.forbid_value(context.get("runAsNonRoot"), "set it to `true`");
            }
            if context.get("runAsUser").int() == Some(0) && self.minor >= FIRST_WITHOUT_USER_ZERO {
                self.forbid_value(context.get("runAsUser"), "name a user other than root");
            }
        }
        self.containers().for_each(|container| self.container(container));
    }

    /// All that one container lacks makes one finding.
    fn container(&mut self, container: Cursor<'_, 'a>) {
        let (context, pods) =
            (container.get("securityContext"), self.pod.at("spec.securityContext"));
        let is_windows = self.pod.at("spec.os.name").text() == "windows"
            && self.minor >= FIRST_THAT_KNOWS_WINDOWS;
        let minor = self.minor;
        let applies = |since| !is_windows && minor >= since;
        let is_unset = |key| !context.get(key).is_present() && !pods.get(key).is_present();

        // Each key, and how to write it.
        let mut lacking = Vec::new();
        let escalation = context.get("allowPrivilegeEscalation");
        if applies(FIRST_WITHOUT_ESCALATION) && escalation.is_true() {
            self.forbid_value(escalation, "set it to `false`");
        } else if applies(FIRST_WITHOUT_ESCALATION) && !escalation.is_present() {
            lacking.push(("allowPrivilegeEscalation", "allowPrivilegeEscalation: false"));
        }
        if applies(FIRST_WITHOUT_CAPABILITIES) {
            let capabilities = context.get("capabilities");
            for added in
                capabilities.get("add").items().filter(|it| it.text() != "NET_BIND_SERVICE")
            {
                let what = format!("adding the capability {}", quoted(added.text()));
                self.forbid(added, &what, "remove it: only `NET_BIND_SERVICE` may be added");
            }
            let mut dropped =
                capabilities.get("drop").items().filter(|it| it.text().eq_ignore_ascii_case("ALL"));
            match dropped.clone().next() {
                None => lacking.push(("capabilities.drop", "capabilities: {drop: [ALL]}")),
                Some(first) if dropped.all(|it| it.text() != "ALL") => {
                    let message = format!("{} drops no capability", quoted(first.text()));
                    let finding = Finding::new(Reason::PodSecurity, first.field, message);
                    self.findings.push(finding.suggest("ALL"));
                }
                Some(_) => {}
            }
        }
        if is_unset("runAsNonRoot") && !self.is_relaxed {
            lacking.push(("runAsNonRoot", "runAsNonRoot: true"));
        }
        if applies(FIRST_WITH_SECCOMP_FIELD) && is_unset("seccompProfile") {
            lacking.push(("seccompProfile", "seccompProfile: {type: RuntimeDefault}"));
        }

        let Some((first, _)) = lacking.first() else { return };
        let (name, settings) = (container.get("name").text(), lacking.iter().map(|it| it.1));
        let keys = match lacking.len() {
            4 => "the settings of a restricted `securityContext`".to_owned(),
            _ => listed(lacking.iter().map(|it| it.0)),
        };
        let message = format!("container {} lacks {keys}", quoted(name));
        let help =
            format!("add to its `securityContext`: `{}`", Vec::from_iter(settings).join("`, `"));
        let field = context.field.at(first);
        self.findings.push(Finding::new(Reason::PodSecurity, field, message).help(help));
    }
}
