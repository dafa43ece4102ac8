//! Generated passwords and certificates that an upgrade replaces or deletes.

use std::collections::{BTreeMap, HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use chartwright::internal::TreeInternals;
use chartwright_kube::containers::containers;
use chartwright_kube::phrases::{listed, quoted};
use chartwright_kube::schema::Catalog;
use chartwright_kube::update::{self, Action, Problem, Step, UpdateFinding};
use chartwright_kube::{Field, Finding, Object};
use chartwright_yaml::Dialect;
use chartwright_yaml::secrets::is_secret_name;

use super::sides::Side;

/// The keys of a Secret or a ConfigMap, each with its decoded value.
type Entries = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Password,
    /// Whoever trusts the old one may be given the new one by the same upgrade.
    Certificate,
    /// Nothing says that it is a secret.
    Text,
    /// The template reads the old value, and prints another.
    Altered,
    Deleted,
    /// The old side cannot be rendered again, so it is not certain that the value was generated.
    DeletedUnexplained,
}

pub(super) struct Search<'a> {
    pub old: &'a Side,
    pub new: &'a Side,
    pub catalog: Catalog<'a>,
    /// Whether a template could keep a value with `lookup`.
    pub has_lookup: bool,
}

impl<'a> Search<'a> {
    pub fn findings(&self, plan: &update::Upgrade<'a>) -> Vec<UpdateFinding<'a>> {
        // Values that are not known are likely to hold the passwords.
        if self.new.analysis.lacks_values() {
            return Vec::new();
        }
        let is_old_stored = self.old.analysis.rendering().is_none();
        if !(is_old_stored || self.old.has_randomness() || self.new.has_randomness()) {
            return Vec::new();
        }
        let installed = update::installed(self.old.objects());
        let installed = HashSet::<_>::from_iter(installed.iter().map(|it| it.root.span()));
        let steps = plan.steps().iter().filter(|it| holds_entries(it.object())).map(|step| {
            let old = step.old.filter(|it| installed.contains(&it.root.span()));
            let before =
                old.map(|it| entries(&update::stored(it, &self.catalog))).unwrap_or_default();
            let after = plan.after(step).as_ref().map(entries).unwrap_or_default();
            (step, before, after)
        });
        let steps = Vec::from_iter(steps);
        let remaining = HashSet::<_>::from_iter(steps.iter().flat_map(|(.., it)| it.values()));

        let mut findings = Vec::new();
        for (step, before, after) in &steps {
            let mut losses = BTreeMap::<_, Vec<_>>::new();
            for (key, value) in before {
                let lost = match after.get(key) {
                    Some(new) if new != value => self.replaced(step, key, [value, new]),
                    None if !remaining.contains(value) => self.deleted(step, key, value),
                    _ => None,
                };
                lost.into_iter()
                    .for_each(|(loss, field)| losses.entry(loss).or_default().push(field));
            }
            findings.extend(losses.into_iter().map(|(loss, fields)| {
                finding(
                    step,
                    loss,
                    fields[0],
                    &listed(fields.iter().map(|it| it.key())),
                    self.has_lookup,
                )
            }));
        }
        let kept = plan.steps().iter().filter(|it| it.action == Action::Update);
        findings.extend(kept.flat_map(|step| self.in_variables(step)));
        findings
    }

    /// Passwords that are written straight into the environment of a workload's pods.
    fn in_variables(&self, step: &Step<'a>) -> Vec<UpdateFinding<'a>> {
        let old = HashMap::<_, _>::from_iter(step.old.into_iter().flat_map(secret_variables));
        let is_replaced = |(place, value): &(_, Field<'_>)| {
            let differs =
                |it: &Field<'_>| !without_hashes(it.text()).eq(without_hashes(value.text()));
            old.get(place).is_some_and(differs) && self.new.redrawn(*value).is_some()
        };
        let replaced = step.new.into_iter().flat_map(secret_variables).filter(is_replaced);
        replaced
            .map(|((_, name), value)| {
                finding(step, Loss::Password, value, &quoted(name), self.has_lookup)
            })
            .collect()
    }

    fn replaced(
        &self,
        step: &Step<'a>,
        key: &str,
        values: [&[u8]; 2],
    ) -> Option<(Loss, Field<'a>)> {
        let object = step.new?;
        let field = written(object, key)?;
        let [old, new] = values.map(String::from_utf8_lossy);
        // A hash has a new salt each time, and takes the same password.
        if without_hashes(&old).eq(without_hashes(&new)) {
            return None;
        }
        if self.new.redrawn(field).is_none() {
            let was_generated = || {
                let field = step.old.and_then(|it| written(it, key));
                self.old.analysis.rendering().is_none()
                    || field.is_some_and(|it| self.old.redrawn(it).is_some())
            };
            let is_password = is_secret_name(key) && !old.contains(['\n', ':']);
            let is_altered =
                new == BASE64_STANDARD.encode(&*old) || is_password && !new.contains(&*old);
            let is_lost = is_altered && was_generated() && self.new.is_looked_up(field);
            return is_lost.then_some((Loss::Altered, field));
        }
        let loss = match object.kind == "Secret" || is_secret_name(key) {
            _ if new.contains("-----BEGIN ") => Loss::Certificate,
            true => Loss::Password,
            false => Loss::Text,
        };
        Some((loss, field))
    }

    fn deleted(&self, step: &Step<'a>, key: &str, value: &[u8]) -> Option<(Loss, Field<'a>)> {
        let object = step.old?;
        let field = written(object, key)?;
        if self.old.analysis.rendering().is_some() {
            return self.old.redrawn(field).map(|_| (Loss::Deleted, field));
        }
        let text = str::from_utf8(value).ok()?;
        let is_secret = object.kind == "Secret" && (is_secret_name(key) || key == "tls.key");
        (is_secret && !self.is_written_down(text)).then_some((Loss::DeletedUnexplained, field))
    }

    /// Whether the values or the templates of either side have this text.
    fn is_written_down(&self, text: &str) -> bool {
        let line = text.lines().max_by_key(|it| it.len()).unwrap_or_default();
        let forms = [line.to_owned(), BASE64_STANDARD.encode(text)];
        let has_it = |source: &str| forms.iter().any(|form| source.contains(form));
        self.old.settings.iter().chain(&self.new.settings).any(|settings| {
            settings.merged_values().is_ok_and(|it| has_it(&it.values.to_yaml(Dialect::V2)))
                || settings
                    .chart()
                    .templates()
                    .any(|it| has_it(&String::from_utf8_lossy(it.bytes())))
        })
    }
}

fn finding<'a>(
    step: &Step<'a>,
    loss: Loss,
    field: Field<'a>,
    keys: &str,
    has_lookup: bool,
) -> UpdateFinding<'a> {
    let keep = match has_lookup {
        true => "give it as a value, or let the template keep what `lookup` finds",
        false => {
            "give it as a value or in an existing Secret: under Argo CD, `lookup` finds nothing"
        }
    };
    let save = "copy it from the cluster first, or upgrade once with the annotation \
        `helm.sh/resource-policy: keep` on the object";
    let (problem, message, help) = match loss {
        Loss::Password => (
            Problem::DataDestroyed,
            format!("the upgrade replaces {keys} with new random text"),
            keep,
        ),
        Loss::Text => (
            Problem::DataStranded,
            format!("the upgrade replaces {keys} with new random text"),
            keep,
        ),
        Loss::Certificate => (
            Problem::DataStranded,
            format!(
                "the upgrade generates {keys} anew: whatever trusts the old certificate or key will refuse the new one"
            ),
            keep,
        ),
        Loss::Altered => (
            Problem::DataDestroyed,
            format!("the upgrade changes {keys}, although the template takes it from `lookup`"),
            "`lookup` gives base64: print it as it is under `data`, or with `b64dec` under `stringData`",
        ),
        Loss::Deleted => (
            Problem::DataDestroyed,
            format!("the upgrade deletes the only copy of the generated {keys}"),
            save,
        ),
        Loss::DeletedUnexplained => (
            Problem::DataStranded,
            format!("the upgrade deletes {keys}, of which the values have no copy"),
            save,
        ),
    };
    let finding = Finding::new(problem, field, message).help(help).about(step.object());
    let in_old = matches!(loss, Loss::Deleted | Loss::DeletedUnexplained);
    UpdateFinding { finding, in_old, change: None }
}

/// The text around any bcrypt hashes.
fn without_hashes(text: &str) -> impl Iterator<Item = &str> {
    const AFTER_PREFIX: usize = 56;
    let mut parts = text.split("$2a$");
    parts.next().into_iter().chain(parts.map(|it| it.get(AFTER_PREFIX..).unwrap_or(it)))
}

/// The values of the variables that are named like secrets, by container and name.
fn secret_variables<'a>(
    object: &Object<'a>,
) -> impl Iterator<Item = ((&'a str, &'a str), Field<'a>)> {
    let all = object.pod_template().into_iter().flat_map(|it| containers(it.get("spec")));
    let variables = all.flat_map(|container| {
        let owner = container.get("name").text();
        container
            .get("env")
            .items()
            .map(move |it| ((owner, it.get("name").text()), it.get("value")))
    });
    variables.filter(|((_, name), value)| is_secret_name(name) && value.is_present())
}

fn holds_entries(object: &Object<'_>) -> bool {
    object.group().is_empty() && matches!(object.kind, "Secret" | "ConfigMap")
}

pub(super) fn entries(stored: &serde_json::Value) -> Entries {
    let section = |name: &str, is_encoded: bool| {
        let entries = stored.get(name).and_then(|it| it.as_object()).into_iter().flatten();
        entries.filter_map(move |(key, value)| {
            let text = value.as_str()?;
            let bytes = if is_encoded { BASE64_STANDARD.decode(text).ok()? } else { text.into() };
            Some((key.clone(), bytes))
        })
    };
    section("data", stored["kind"] == "Secret").chain(section("binaryData", true)).collect()
}

fn written<'a>(object: &Object<'a>, key: &str) -> Option<Field<'a>> {
    ["stringData", "data", "binaryData"].iter().find_map(|it| object.root.get(it).entry(key))
}
