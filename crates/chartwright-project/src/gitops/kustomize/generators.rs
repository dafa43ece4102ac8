//! The files of `configMapGenerator` and `secretGenerator`, and where each key comes from.

use std::path::Path;

use chartwright_yaml::{Origin, Tree};

use super::plan::{Resource, Walker, fields_named};
use crate::Problem;
use crate::gitops::trees::{at, nested};
use crate::gitops::{Field, File};

impl Walker<'_> {
    /// Adds an outline of the object as a resource: it has the keys, and no values.
    pub(super) fn generator(
        &mut self,
        folder: &Path,
        generator: &mut Tree,
        kind: &str,
    ) -> Result<bool, Problem> {
        let mut keys = Vec::new();
        let mut read_variables = |this: &mut Self, item: &mut Tree| {
            let file = this.named_file(folder, item)?;
            keys.extend(file.iter().flat_map(|file| variables(file)));
            Ok(file.is_some())
        };
        self.each_item(generator, "envs", &mut read_variables)?;
        for item in fields_named(generator, "env").filter(|it| it.as_str().is_some()) {
            if !read_variables(self, item)? {
                *item = Tree::default();
            }
        }
        self.each_item(generator, "literals", |_, item| {
            let key = item.as_str().and_then(|text| text.split('=').next());
            keys.extend(key.map(|key| (key.to_owned(), item.origin)));
            Ok(true)
        })?;
        self.each_item(generator, "files", |this, item| {
            let written = item.as_str().unwrap_or_default();
            let name = written.rsplit('/').next().unwrap_or_default();
            let (key, path) = written.split_once('=').unwrap_or((name, written));
            let file = this.file(folder, path, Field::new(item, this.files))?;
            keys.extend(file.as_ref().map(|file| (key.to_owned(), Origin::new(file.number, 0))));
            Ok(file.is_some())
        })?;

        let origin = generator.origin;
        let data = keys.into_iter().map(|(key, origin)| (key, at(origin, Tree::default())));
        let name = generator.get("name").cloned().unwrap_or_default();
        let outline = Tree::from_iter([
            ("kind", at(origin, kind)),
            ("metadata", nested(["name"].into_iter(), name)),
            ("data", at(origin, Tree::from_iter(data))),
        ]);
        self.plan.resources.push(Resource { path: None, documents: [at(origin, outline)].into() });
        Ok(true)
    }
}

/// The names in a file of `NAME=value` lines.
fn variables(file: &File) -> impl Iterator<Item = (String, Origin)> {
    let mut offset = 0;
    file.text.split(|&byte| byte == b'\n').map(move |line| {
        let origin = Origin::new(file.number, offset);
        offset += line.len() as u32 + 1;
        let name = line.split(|&byte| byte == b'=').next().unwrap_or_default();
        (String::from_utf8_lossy(name.trim_ascii()).into_owned(), origin)
    })
}
