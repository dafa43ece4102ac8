//! What operators and the release's own programs may make or change once it is installed.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::addresses::{is_in_host, offset_in};
use super::table::{CLAIM, fields_at, pod_template};
use crate::containers::containers;
use crate::field::Field;
use crate::object::Object;
use crate::runtime::Decoded;

/// The custom resources of these groups make no object that a chart would name.
const PASSIVE_GROUPS: [&str; 10] = [
    "traefik.io",
    "traefik.containo.us",
    "networking.istio.io",
    "security.istio.io",
    "keda.sh",
    "cilium.io",
    "route.openshift.io",
    "security.openshift.io",
    "cloud.google.com",
    "networking.gke.io",
];
/// Nor do the kinds that end like this.
const PASSIVE_KINDS: [&str; 10] = [
    "Monitor",
    "Monitoring",
    "Rule",
    "Probe",
    "Scrape",
    "Config",
    "Policy",
    "Dashboard",
    "Logs",
    "Issuer",
];

/// Each part is worked out when a link first fails to resolve.
pub(super) struct RunTime<'a> {
    objects: &'a [Object<'a>],
    rights: OnceCell<HashSet<(&'a str, &'a str)>>,
    ordered: OnceCell<Ordered<'a>>,
    program_words: OnceCell<HashSet<&'a str>>,
    configured_numbers: OnceCell<HashSet<i64>>,
}

/// What the release asks operators for.
#[derive(Default)]
struct Ordered<'a> {
    secrets: HashSet<&'a str>,
    /// The words of the other custom resources.
    words: HashSet<&'a str>,
    /// Their names, from which operators build names and labels.
    names: HashSet<&'a str>,
    /// Their kinds in lower case, as in `prometheus` and `prometheus-operated`.
    kinds: HashSet<String>,
}

impl<'a> RunTime<'a> {
    pub fn new(objects: &'a [Object<'a>]) -> RunTime<'a> {
        let (rights, ordered, program_words, configured_numbers) = Default::default();
        RunTime { objects, rights, ordered, program_words, configured_numbers }
    }

    /// Whether an object of this name, or with this label, may appear later.
    pub fn may_make(&self, kind: &str, word: &str) -> bool {
        let ordered = self.ordered();
        let resources: &[&str] = match kind {
            "Pod" => &["pods", "deployments", "statefulsets", "daemonsets", "jobs"],
            _ => &[&format!("{}s", kind.to_lowercase())],
        };
        let may_create = || resources.iter().any(|resource| self.is_allowed("create", resource));
        kind == "Secret" && ordered.secrets.contains(word)
            || kind == CLAIM && word.rsplit('-').next().is_some_and(|it| it.parse::<u32>().is_ok())
            || ordered.words.contains(word)
            || self.is_operated(word)
            || may_create() && self.program_words().contains(word)
    }

    /// Whether a name is built from that of a custom resource, as operators build theirs.
    pub fn is_operated(&self, name: &str) -> bool {
        let Ordered { names, kinds, .. } = self.ordered();
        kinds.contains(name.trim_end_matches("-operated"))
            || names.iter().any(|it| name.contains(it))
    }

    /// Whether a program may add keys or labels to objects of this resource, such as `pods`.
    pub fn may_change(&self, resource: &str) -> bool {
        self.is_allowed("patch", resource) || self.is_allowed("update", resource)
    }

    /// Whether a command, a variable, a file, a role or a custom resource has this name in it.
    pub fn is_told_of(&self, name: &str) -> bool {
        self.program_words().contains(name) || self.ordered().secrets.contains(name)
    }

    /// Whether a ConfigMap or a Secret has this number in it, so that a program may listen there.
    pub fn is_configured(&self, port: i64) -> bool {
        let read = || self.files().flat_map(|it| Vec::from_iter(own_numbers(it.text()))).collect();
        self.configured_numbers.get_or_init(read).contains(&port)
    }

    /// Whether a file for nginx gives this name to a group of servers.
    pub fn is_upstream(&self, name: &str) -> bool {
        let declaration = format!("upstream {name}");
        self.files().any(|it| it.text().contains(&declaration))
    }

    fn files(&self) -> impl Iterator<Item = Decoded<'a>> {
        let holders = self.objects.iter().filter(|it| matches!(it.kind, "ConfigMap" | "Secret"));
        let sections = holders.flat_map(|it| ["data", "stringData"].map(|key| it.root.get(key)));
        sections.flat_map(Field::entries).filter_map(|(_, file)| Decoded::of(file))
    }

    fn is_allowed(&self, verb: &str, resource: &str) -> bool {
        let rights = self.rights.get_or_init(|| {
            let roles = self.objects.iter().filter(|it| it.kind.ends_with("Role"));
            let mut rights = HashSet::default();
            for rule in roles.flat_map(|role| role.root.get("rules").items()) {
                let is_granted =
                    |verb: &&str| rule.get("verbs").strings().any(|it| it == *verb || it == "*");
                for verb in ["create", "patch", "update"].into_iter().filter(is_granted) {
                    rights.extend(rule.get("resources").strings().map(|it| (verb, it)));
                }
            }
            rights
        });
        rights.contains(&(verb, resource)) || rights.contains(&(verb, "*"))
    }

    fn ordered(&self) -> &Ordered<'a> {
        self.ordered.get_or_init(|| {
            let mut ordered = Ordered::default();
            for object in self.objects {
                let annotations = object.root.at("metadata.annotations").entries();
                let orders = annotations.filter(|(key, _)| key.contains("secret-name"));
                ordered.secrets.extend(orders.map(|(_, name)| name.text()));
                let spec = words_under(object.root.get("spec"));
                if object.kind == "Certificate" {
                    ordered.secrets.insert(object.root.at("spec.secretName").text());
                } else if has_operator(object) && object.kind.contains("Secret") {
                    ordered.secrets.extend(spec.chain([object.name]));
                } else if has_operator(object) && !object.name.is_empty() {
                    ordered.words.extend(spec);
                    ordered.names.insert(object.name);
                    ordered.kinds.insert(object.kind.to_lowercase());
                }
            }
            ordered
        })
    }

    fn program_words(&self) -> &HashSet<&'a str> {
        self.program_words.get_or_init(|| {
            let mut texts = Vec::new();
            for object in self.objects {
                texts
                    .extend(pod_template(object).into_iter().flat_map(|it| inputs(it.get("spec"))));
                texts.extend(fields_at(object.root, "rules.*.resourceNames"));
                texts.extend((object.kind == "ConfigMap").then(|| object.root.get("data")));
            }
            texts.into_iter().flat_map(words_under).collect()
        })
    }
}

/// Whether it is a custom resource for which an operator may make other objects.
fn has_operator(object: &Object<'_>) -> bool {
    let group = object.group();
    group.contains('.')
        && !group.ends_with(".k8s.io")
        && !PASSIVE_GROUPS.contains(&group)
        && !PASSIVE_KINDS.iter().any(|it| object.kind.ends_with(it))
        && pod_template(object).is_none()
}

/// The commands, the arguments and the plain variables of a pod's containers.
pub(super) fn inputs(spec: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    containers(spec).flat_map(|container| {
        ["command.*", "args.*", "env.*.value"]
            .into_iter()
            .flat_map(move |it| fields_at(container, it))
    })
}

fn words_under(field: Field<'_>) -> impl Iterator<Item = &str> {
    let is_separator = |it: char| !it.is_ascii_alphanumeric() && !matches!(it, '-' | '.');
    field
        .descendants()
        .flat_map(move |it| it.text().split(is_separator))
        .filter(|it| !it.is_empty())
}

/// The numbers in a text, apart from the ports in addresses of other hosts.
pub(super) fn own_numbers(text: &str) -> impl Iterator<Item = i64> {
    let runs = text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
    runs.filter_map(move |run| {
        let before = text[..offset_in(text, run)].strip_suffix(':').unwrap_or_default();
        let host = before.rsplit(|it| !is_in_host(it)).next().unwrap_or_default();
        let is_remote = host.contains(['.', '-'])
            && host.starts_with(char::is_alphabetic)
            && !host.ends_with("port");
        run.parse().ok().filter(|_| !is_remote)
    })
}
