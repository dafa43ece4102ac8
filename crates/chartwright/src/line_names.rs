//! Short names for many origins at once: `dev.yaml:4`, or `--set`.

use chartwright_yaml::LineIndex;
use foldhash::HashMap;

use crate::{Origin, SourceKind, Sources};

pub(crate) struct LineNames<'s> {
    sources: &'s Sources,
    indexes: HashMap<u32, LineIndex<'s>>,
}

impl<'s> LineNames<'s> {
    pub fn new(sources: &'s Sources) -> Self {
        Self { sources, indexes: HashMap::default() }
    }

    pub fn of(&mut self, origin: Origin) -> Option<String> {
        let source = self.sources.get(origin.source)?;
        if source.kind() == SourceKind::Flag {
            return Some(source.path().to_owned());
        }
        let index = self.indexes.entry(origin.source);
        let index = index.or_insert_with(|| LineIndex::new(source.text()));
        Some(format!("{}:{}", source.path(), index.position(origin.offset as usize).line))
    }
}
