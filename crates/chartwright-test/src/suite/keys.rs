//! The keys of suites and jobs, and what happens to any other.

use chartwright_yaml::fields::{Field, Fields, Result};
use chartwright_yaml::spelling;

use super::Reader;
use crate::assertion;

/// The keys that say how to render, which a suite and a job both have.
pub(crate) const SETUP_KEYS: &[&str] =
    &["values", "set", "release", "capabilities", "chart", "kubernetesProvider", "postRenderer"];
const SUITE_KEYS: &[&str] =
    &["suite", "tests", "templates", "skip", "excludeTemplates", "includeCrds", "snapshotId"];
const JOB_KEYS: &[&str] = &[
    "it",
    "asserts",
    "template",
    "templates",
    "skip",
    "documentIndex",
    "documentSelector",
    "helper",
    "inline",
];

impl Reader<'_> {
    pub(super) fn check_suite_keys(&self, suite: &Fields<'_>) -> Result<()> {
        self.check_keys_beside("tests", suite, &[SETUP_KEYS, SUITE_KEYS].concat())
    }

    pub(super) fn check_job_keys(&self, job: &Fields<'_>) -> Result<()> {
        self.check_keys_beside("asserts", job, &[SETUP_KEYS, JOB_KEYS].concat())
    }

    /// A key that holds jobs or assertions outside `list` is an error, because they would never run.
    fn check_keys_beside(&self, list: &str, fields: &Fields<'_>, known: &[&str]) -> Result<()> {
        for field in fields.unknown(known).into_iter().filter(|it| !it.node.is_null()) {
            if assertion::is_name(field.name) || ["not", "asserts"].contains(&field.name) {
                let place = if field.name == "asserts" { "a job" } else { "an item of `asserts`" };
                return Err(field.error(format!("`{}` belongs in {place}", field.name)));
            }
            if field.node.items().len() > 0 && spelling::nearest(field.name, [list]).is_some() {
                return Err(field.unknown_key(&[list]));
            }
        }
        self.check_keys(fields, known)
    }

    fn check_keys(&self, fields: &Fields<'_>, known: &[&str]) -> Result<()> {
        match fields.unknown(known).first() {
            Some(field) if self.chart.options.strict => return Err(field.unknown_key(known)),
            _ => self.warn_of_unknown_keys(fields, known),
        }
        Ok(())
    }

    pub fn warn_of_unknown_keys(&self, fields: &Fields<'_>, known: &[&str]) {
        fields.unknown(known).into_iter().for_each(|field| self.warn(field.unknown_key(known)));
    }

    /// The map under `name`, whose keys should be among `known`.
    pub(super) fn section<'d>(
        &self,
        fields: &Fields<'d>,
        name: &str,
        known: &[&str],
    ) -> Result<Option<Fields<'d>>> {
        let section = fields.optional(name, Field::fields)?;
        section.iter().try_for_each(|it| self.check_keys(it, known))?;
        Ok(section)
    }
}

/// Reads a list without which there would be nothing to test.
pub(super) fn required_list<'d, T>(
    fields: &Fields<'d>,
    name: &str,
    read: impl FnMut(Field<'d>) -> Result<T>,
) -> Result<Vec<T>> {
    let items = fields.list(name, read)?;
    match fields.written(name) {
        None => Err(fields.map.error(format!("no {name} found"))),
        Some(field) if items.is_empty() => Err(field.error(format!("`{name}` is empty"))),
        Some(_) => Ok(items),
    }
}
