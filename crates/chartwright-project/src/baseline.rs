//! The file that lists a repository's old findings.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use chartwright::internal::{Overlay, write_file};
use chartwright_yaml::fields::{Field, Result};
use chartwright_yaml::terminal::escape_json;

use crate::settings::known_fields;
use crate::yaml_file::{YamlFile, text};
use crate::{Place, Problem, Settings};

const VERSION: i64 = 1;
const HEADER: &str = "\
# The findings that `render check` lets pass. `render check --write-baseline` writes this file.";
const ENTRY_KEYS: [&str; 7] = ["code", "file", "kind", "at", "names", "count", "explored"];

/// The findings that a check lets pass. It displays as the text of its file.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    /// In the file's order.
    pub entries: BTreeMap<Key, Entry>,
}

/// What findings have in common if they are of one kind. A part that does not apply is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// A declared release, or the folder of a chart for all releases that it implies.
    pub owner: String,
    /// The file that is blamed.
    pub file: String,
    /// The name of the code. One that this version lacks matches nothing.
    pub code: String,
    /// The kind of the object.
    pub kind: String,
    /// The field, or the value.
    pub at: String,
}

/// How many findings of one kind a release may have.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Those that its own values bring about.
    pub count: usize,
    /// Those that only an exploration finds.
    pub explored: usize,
    /// The names of their objects. They only tell which is the new one, when there is one too many.
    pub names: BTreeSet<String>,
    /// Where it was read.
    pub place: Option<Place>,
}

impl Baseline {
    /// The name of the file, unless the settings give another.
    pub const FILE: &str = "chartwright-baseline.yaml";

    /// Reads the file that the settings name. Without that file, it is empty.
    pub fn read(settings: &Settings) -> Result<Baseline, Problem> {
        let path = &settings.baseline;
        if path.symlink_metadata().is_err() {
            return Ok(Baseline::default());
        }
        let text = settings.read_file(path, &Overlay::default()).map_err(Problem::general)?;
        Baseline::from_yaml(path, &text).map_err(|problem| {
            let help = "correct it, or delete the file and run `render check --write-baseline`";
            Problem { help: Some(help.to_owned()), ..problem }
        })
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn from_yaml(path: &Path, text: &[u8]) -> Result<Baseline, Problem> {
        let mut baseline = Baseline::default();
        YamlFile::read(path, text, None, |file, root| baseline.read_document(file, root))?;
        Ok(baseline)
    }

    fn read_document(&mut self, file: &YamlFile<'_>, root: Field<'_>) -> Result<()> {
        let version = root.fields()?.required("version")?;
        let number = version.integer()?;
        if number != VERSION {
            let reads = format!("this `render` reads version {VERSION}");
            return Err(version.error(format!("the baseline has version {number}, and {reads}")));
        }
        let fields = known_fields(root, &["version", "findings"])?;
        for owner in fields.optional("findings", Field::fields)?.iter().flat_map(|it| &it.entries) {
            owner.list(|entry| self.read_entry(file, owner.name, entry))?;
        }
        Ok(())
    }

    fn read_entry(&mut self, file: &YamlFile<'_>, owner: &str, entry: Field<'_>) -> Result<()> {
        let fields = known_fields(entry, &ENTRY_KEYS)?;
        let part = |name| Ok(fields.text(name)?.unwrap_or_default());
        let key = Key {
            owner: owner.to_owned(),
            file: part("file")?,
            code: text(fields.required("code")?)?,
            kind: part("kind")?,
            at: part("at")?,
        };
        // A merge in git may keep two versions of a line.
        let known = self.entries.entry(key).or_default();
        known.count = known.count.max(fields.required("count")?.count()?);
        known.explored =
            known.explored.max(fields.optional("explored", Field::count)?.unwrap_or(0));
        known.names.extend(fields.texts("names")?);
        known.place = Some(file.place(entry));
        Ok(())
    }

    /// Replaces the file that the settings name, whole or not at all.
    pub fn write(&self, settings: &Settings) -> Result<(), Problem> {
        settings.bounds.check(&settings.baseline).map_err(Problem::general)?;
        write_file(&settings.baseline, self.to_string().as_bytes())
            .map_err(|error| Problem::general(error.message()))
    }
}

/// One line for each entry, so that git can merge the changes of two branches.
impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let none = if self.entries.is_empty() { " {}" } else { "" };
        writeln!(f, "{HEADER}\nversion: {VERSION}\nfindings:{none}")?;
        let mut last_owner = None;
        for (Key { owner, file, code, kind, at }, entry) in &self.entries {
            if last_owner.replace(owner) != Some(owner) {
                writeln!(f, "  {}:", scalar(owner))?;
            }
            write!(f, "    - {{code: {}", scalar(code))?;
            for (name, part) in [("file", file), ("kind", kind), ("at", at)] {
                if !part.is_empty() {
                    write!(f, ", {name}: {}", scalar(part))?;
                }
            }
            if !entry.names.is_empty() {
                let names = Vec::from_iter(entry.names.iter().map(|it| scalar(it)));
                write!(f, ", names: [{}]", names.join(", "))?;
            }
            write!(f, ", count: {}", entry.count)?;
            if entry.explored > 0 {
                write!(f, ", explored: {}", entry.explored)?;
            }
            writeln!(f, "}}")?;
        }
        Ok(())
    }
}

/// In quotes, unless every reader of YAML takes it for text.
fn scalar(text: &str) -> String {
    const OTHER_TYPES: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    let is_plain = text.starts_with(|it: char| it.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "-_./ ".contains(it))
        && !OTHER_TYPES.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain { text.to_owned() } else { escape_json(&serde_json::Value::from(text).to_string()) }
}
