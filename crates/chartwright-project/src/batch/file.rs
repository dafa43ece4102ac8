//! Reads a batch file: `releases`, and the `defaults` that they start from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chartwright::internal::real_path;
use chartwright_yaml::Kind;
use chartwright_yaml::fields::{Field, Result};

use super::{Defaults, Destination, Entry};
use crate::declaration::Declaration;
use crate::yaml_file::{YamlFile, text};
use crate::{Bounds, Problem};

const SECTIONS: [&str; 2] = ["defaults", "releases"];
const OUTPUT: &str = "output";

struct Reader<'a> {
    given: &'a Defaults,
    /// The line of the release that writes to each real path.
    outputs: HashMap<PathBuf, usize>,
}

pub(crate) fn read(
    path: &Path,
    text: &[u8],
    given: &Defaults,
    bounds: Option<&Bounds>,
) -> Result<Vec<Entry>, Problem> {
    let (mut reader, mut entries) = (Reader { given, outputs: HashMap::new() }, None);
    YamlFile::read(path, text, bounds, |file, root| {
        entries.get_or_insert_with(Vec::new).extend(reader.document(file, root)?);
        Ok(())
    })?;
    let empty = || format!("{} is empty: it needs a list of `releases`", path.display());
    entries.ok_or_else(|| Problem::general(empty()))
}

impl Reader<'_> {
    fn document(&mut self, file: &YamlFile<'_>, root: Field<'_>) -> Result<Vec<Entry>> {
        let mut defaults = Declaration::default();
        defaults.spec.namespace.clone_from(&self.given.namespace);
        let mut releases = root.named("releases");
        if root.node.kind() != Kind::List {
            let sections = root.fields()?;
            if let Some(unknown) = sections.unknown(&SECTIONS).first() {
                return Err(unknown.unknown_key(&SECTIONS));
            }
            if let Some(shared) = sections.optional("defaults", Field::fields)? {
                shared.entries.iter().try_for_each(|&field| defaults.set(file, field, OUTPUT))?;
            }
            releases = sections.required("releases")?;
        }
        releases.list(|release| self.entry(file, release, defaults.clone()))
    }

    fn entry(
        &mut self,
        file: &YamlFile<'_>,
        release: Field<'_>,
        defaults: Declaration,
    ) -> Result<Entry> {
        let spec = defaults.release(file, release, OUTPUT)?;
        let destination = match release.fields()?.written(OUTPUT) {
            Some(output) => named_destination(file, &text(output)?),
            None => Destination::by_default(self.given, "", &spec)
                .map_err(|message| release.error(message))?,
        };
        let line = file.place(release).line;
        if let Some(path) = destination.path()
            && let Some(other) = self.outputs.insert(real_path(path), line)
        {
            let message = format!("the release on line {other} also writes to {}", path.display());
            return Err(release.error(message));
        }
        Ok(Entry { spec, line, destination })
    }
}

fn named_destination(file: &YamlFile<'_>, output: &str) -> Destination {
    let (is_file, path) =
        (output.ends_with(".yaml") || output.ends_with(".yml"), file.resolve(output));
    if is_file { Destination::File(path) } else { Destination::Folder(path) }
}
