//! `$(NAME)`, which the kubelet expands only from the variables that come before it.

use std::collections::HashMap;

use super::strings::Decoded;
use crate::containers::containers;
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::object_set::ObjectSet;
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::spelling::{did_you_mean, nearest};

/// A container with more references that it does not define is given them in some other way.
const MOST_SUSPECTS: usize = 32;
/// Common admission webhooks add variables with these prefixes.
const INJECTED: [&str; 5] = ["AWS_", "AZURE_", "DD_", "KUBERNETES_", "OTEL_"];

/// What a reference to a variable that is defined nowhere means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undefined {
    /// It is a fault.
    Fault,
    /// A tool such as Kustomize may yet replace it.
    Placeholder,
}

/// The references in the containers of `object` that stay as they are written.
pub fn unexpanded_variables(
    object: &Object<'_>,
    objects: &ObjectSet,
    undefined: Undefined,
) -> Vec<Finding> {
    let Some(spec) = super::pod_spec(object) else { return Vec::new() };
    let namespace = objects.namespace_of(object);
    let findings = containers(spec).flat_map(|container| {
        let variables = container.get("env").items().enumerate().rev();
        let defined = variables.map(|(at, it)| (it.get("name").text(), (at, it))).collect();
        Environment { container, defined, objects, namespace, undefined }.findings()
    });
    findings.map(|finding| finding.about(object)).collect()
}

struct Environment<'a> {
    container: Field<'a>,
    /// The first entry of `env` for each name, and its position.
    defined: HashMap<&'a str, (usize, Field<'a>)>,
    objects: &'a ObjectSet,
    namespace: &'a str,
    undefined: Undefined,
}

impl<'a> Environment<'a> {
    fn findings(&self) -> Vec<Finding> {
        let list = |key| self.container.get(key).items();
        let values = list("env").map(|variable| variable.get("value")).enumerate();
        let paths = list("volumeMounts").map(|mount| mount.get("subPathExpr"));
        let others = list("command").chain(list("args")).chain(paths).map(|it| (usize::MAX, it));
        let suspects = values.chain(others).flat_map(|(position, field)| {
            let is_early = move |name| self.defined.get(name).is_none_or(|it| it.0 >= position);
            let early = references(field.text()).filter(move |&(_, name)| is_early(name));
            early.map(move |(offset, name)| (position, field, offset, name))
        });
        let findings =
            suspects.take(MOST_SUSPECTS).filter_map(|(position, field, offset, name)| {
                let finding = self.finding(position, field, name)?;
                let mut span = Decoded::of(field)?.span_at(offset);
                span.end = field.span().end.min(span.start + "$()".len() + name.len());
                Some(Finding { span: Some(span), ..finding })
            });
        findings.collect()
    }

    fn finding(&self, position: usize, field: Field<'a>, name: &'a str) -> Option<Finding> {
        let is_imported = self.is_imported(name);
        if is_imported == Some(true) || is_service_link(name) {
            return None;
        }
        let shown = match field.is_confidential() {
            true => "a variable".to_owned(),
            false => quoted(&format!("$({name})")),
        };
        let finding = |reason: &str| {
            let message = format!("{shown} is not expanded: {reason}");
            Finding::new(Reason::UnexpandedVariable, field, message)
        };
        let may_be_imported = is_imported.is_none();
        match self.defined.get(name) {
            Some(&(at, variable)) if at > position => Some(
                finding("it is defined only further down")
                    .related(variable.get("name"), "it is defined here")
                    .help("move its definition up: a value sees only the variables before it"),
            ),
            Some(_) if may_be_imported => None,
            Some(_) => Some(finding("it is the variable that is being defined").help(
                "write the whole value: the kubelet does not see the variables of the image",
            )),
            None if may_be_imported || !self.is_meant_as_variable(field, name) => None,
            None => {
                let mut names = Vec::from_iter(self.defined.keys().copied());
                names.sort_unstable();
                let meant = nearest(name, names).filter(|_| !field.is_confidential());
                let help = meant.map_or("define it in the container's `env`".into(), did_you_mean);
                Some(finding("the container has no such variable").help(help))
            }
        }
    }

    /// In a script, or in lower case, `$(…)` runs a command.
    fn is_meant_as_variable(&self, field: Field<'_>, name: &str) -> bool {
        self.undefined == Undefined::Fault
            && !name.contains(char::is_lowercase)
            && !field.text().trim_end().contains('\n')
            && !INJECTED.iter().any(|prefix| name.starts_with(prefix))
    }

    /// Whether `envFrom` brings the variable. That is unknown if a source is not at hand.
    fn is_imported(&self, name: &str) -> Option<bool> {
        let mut is_known = true;
        for import in self.container.get("envFrom").items() {
            let Some(key) = name.strip_prefix(import.get("prefix").text()) else { continue };
            let (kind, source) = match import.get("secretRef") {
                secret if secret.is_present() => ("Secret", secret),
                _ => ("ConfigMap", import.get("configMapRef")),
            };
            let has_key = |object: &Object<'_>| {
                ["data", "stringData"].iter().any(|it| object.root.get(it).entry(key).is_some())
            };
            match self.objects.get("", kind, self.namespace, source.get("name").text()) {
                Some(object) if has_key(object) => return Some(true),
                // A program fills in an empty one.
                Some(object) => {
                    is_known &=
                        object.root.get("data").len() + object.root.get("stringData").len() > 0;
                }
                None => is_known = false,
            }
        }
        is_known.then_some(false)
    }
}

/// The kubelet defines such variables for each Service of the namespace.
fn is_service_link(name: &str) -> bool {
    name.contains("_SERVICE_HOST")
        || name.contains("_SERVICE_PORT")
        || name.contains("_PORT_") && (name.contains("_TCP") || name.contains("_UDP"))
}

/// The offset and the name of each `$(NAME)`. `$$` stands for one dollar sign.
fn references(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut escaped = None;
    text.match_indices('$').filter_map(move |(at, _)| {
        let rest = Some(&text[at + 1..]).filter(|_| escaped != Some(at))?;
        escaped = rest.starts_with('$').then_some(at + 1);
        let rest = rest.strip_prefix('(')?;
        let length = rest.find(|it: char| !it.is_ascii_alphanumeric() && !"_.-".contains(it))?;
        let is_name = rest.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
        (is_name && rest[length..].starts_with(')')).then_some((at, &rest[..length]))
    })
}
