//! The level of each code: `levels`, and `overrides` for some paths.

use std::path::Path;

use chartwright_yaml::fields::{Field, Result};

use super::Patterns;
use super::read::known_fields;
use crate::Place;
use crate::yaml_file::YamlFile;

pub(super) const OVERRIDE_KEYS: [&str; 2] = ["paths", "levels"];

/// How the findings of a code are reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Not at all.
    Off,
    /// As notes.
    Note,
    /// As warnings.
    Warning,
    /// As errors.
    Error,
}

/// One line of `levels`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelSetting {
    /// The code's name. Only the checker knows whether there is such a code.
    pub code: String,
    /// Its level.
    pub level: Level,
    /// The files whose findings are meant, if not all.
    pub paths: Option<Patterns>,
    /// Where the code is written.
    pub place: Place,
}

impl Level {
    pub(super) const NAMES: [(&str, Level); 4] = [
        ("off", Level::Off),
        ("note", Level::Note),
        ("warning", Level::Warning),
        ("error", Level::Error),
    ];

    fn read(field: Field<'_>) -> Result<Level> {
        let name = field.text()?;
        let level = Level::NAMES.iter().find(|(known, _)| *known == name).map(|(_, level)| *level);
        level.ok_or_else(|| field.error("a level is `off`, `note`, `warning` or `error`"))
    }
}

pub(super) fn levels(
    file: &YamlFile<'_>,
    levels: Field<'_>,
    paths: Option<&Patterns>,
) -> Result<Vec<LevelSetting>> {
    let read = |field: Field<'_>| {
        let (code, level) = (field.name.to_owned(), Level::read(field)?);
        Ok(LevelSetting { code, level, paths: paths.cloned(), place: file.place(field) })
    };
    levels.fields()?.entries.into_iter().map(read).collect()
}

pub(super) fn of_override(
    file: &YamlFile<'_>,
    root: &Path,
    item: Field<'_>,
) -> Result<Vec<LevelSetting>> {
    let fields = known_fields(item, &OVERRIDE_KEYS)?;
    let paths = Patterns::read(root, fields.required("paths")?)?;
    levels(file, fields.required("levels")?, Some(&paths))
}
