//! Reads the text of `chartwright.yaml`.

use chartwright_yaml::fields::{Field, Fields, Result};
use chartwright_yaml::spelling;

use super::environment::TARGET_KEYS;
use super::{Cluster, Environment, NamedFile, Patterns, Settings, levels, sources};
use crate::ReleaseSpec;
use crate::declaration::Declaration;
use crate::yaml_file::{YamlFile, parsed, text};

/// With [`TARGET_KEYS`], the keys at the top of the file. Each is in docs/chartwright.schema.json.
pub(super) const KEYS: &[&str] = &[
    "include",
    "exclude",
    "helmVersion",
    "denyWarnings",
    "baseline",
    "levels",
    "overrides",
    "environments",
    "releases",
    "batchFiles",
    "sources",
    "clusters",
];

/// The key that a release has here and not in a batch file.
pub(super) const ENVIRONMENT: &str = "environment";

/// The fields of a map that has no other keys than these.
pub(crate) fn known_fields<'d>(map: Field<'d>, keys: &[&str]) -> Result<Fields<'d>> {
    let fields = map.fields()?;
    match fields.unknown(keys).first() {
        Some(unknown) => Err(unknown.unknown_key(keys)),
        None => Ok(fields),
    }
}

impl Settings {
    pub(super) fn read_document(&mut self, file: &YamlFile<'_>, root: Field<'_>) -> Result<()> {
        let fields = known_fields(root, &[KEYS, TARGET_KEYS].concat())?;
        self.include = fields.optional("include", |it| Patterns::read(&self.root, it))?;
        self.exclude = fields.optional("exclude", |it| Patterns::read(&self.root, it))?;
        self.helm_version = fields.optional("helmVersion", parsed)?;
        self.deny_warnings = fields.flag("denyWarnings")?;
        if let Some(path) = fields.get("baseline") {
            self.baseline = file.input(path)?;
        }
        self.target = self.target.with(file, &fields)?;
        self.sources =
            fields.optional("sources", |it| sources::folders(file, it))?.unwrap_or_default();
        self.clusters = fields.list("clusters", Cluster::read)?;

        let general = fields.optional("levels", |it| levels::levels(file, it, None))?;
        let by_path = fields.list("overrides", |it| levels::of_override(file, &self.root, it))?;
        self.levels = general.into_iter().chain(by_path).flatten().collect();

        let environments = fields.optional("environments", Field::fields)?;
        for field in environments.into_iter().flat_map(|it| it.entries) {
            self.environments.push(Environment::read(file, &self.root, &self.target, field)?);
        }
        self.releases = fields.list("releases", |it| self.release(file, it))?.concat();
        if let Some(files) = fields.get("batchFiles") {
            self.batch_files = files.one_or_list(|it| NamedFile::read(file, it))?;
        }
        Ok(())
    }

    /// One for each environment that it names.
    fn release(&self, file: &YamlFile<'_>, release: Field<'_>) -> Result<Vec<ReleaseSpec>> {
        let spec = Declaration::default().release(file, release, ENVIRONMENT)?;
        let in_environment = |field: Field<'_>| {
            let name = self.environment(&text(field)?).map_err(|message| field.error(message))?;
            Ok(ReleaseSpec { environment: Some(name.name.clone()), ..spec.clone() })
        };
        let named = release.fields()?.optional(ENVIRONMENT, |it| it.one_or_list(in_environment))?;
        Ok(named.filter(|it| !it.is_empty()).unwrap_or_else(|| vec![spec]))
    }

    /// The environment with this name, or the message that there is none.
    pub fn environment(&self, name: &str) -> Result<&Environment, String> {
        self.environments.iter().find(|it| *it.name == *name).ok_or_else(|| {
            let hint = spelling::suggestion(name, self.environments.iter().map(|it| &*it.name));
            format!("the settings have no environment `{name}`{hint}")
        })
    }
}
