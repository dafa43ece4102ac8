//! Carries out the assignments of a `--set` flag.

use std::sync::Arc;

use chartwright_yaml::{Origin, PathStep, Tree, TreeData, TreeMap};

use super::set_flag::{Assignment, Step};
use super::{Values, each_node};
use crate::source::FIRST_VALUES_SOURCE;
use crate::{Source, SourceKind};

const MAX_INDEX: usize = 65_536;
/// Each index pads its list with nulls, so a short flag could otherwise ask for gigabytes.
const MAX_NEW_ITEMS: usize = 16 * MAX_INDEX;

impl Values {
    pub(crate) fn written_at(mut self, file: String, text: Arc<[u8]>, offset: u32) -> Self {
        let Some(last) = self.sources.last_mut() else { return self };
        *last = Arc::new(Source::new(SourceKind::Values, file, text));
        let number = FIRST_VALUES_SOURCE + self.sources.len() as u32 - 1;
        each_node(Arc::make_mut(&mut self.map).values_mut(), |Tree { origin, .. }| {
            if origin.source == number {
                origin.offset = offset;
            }
        });
        self
    }

    pub(crate) fn with_later_sources_marked(mut self, earlier: &Self, remark: &str) -> Self {
        for source in self.sources.iter_mut().skip(earlier.sources.len()) {
            let (path, text) = ([source.path(), remark].concat(), source.shared_text().clone());
            *source = Arc::new(Source::new(source.kind(), path, text));
        }
        self
    }
}

/// Applies assignments, and counts the list items that they create.
#[derive(Default)]
pub(super) struct Assigner {
    value: Option<TreeData>,
    cut_short: bool,
    new_items: usize,
}

impl Assigner {
    pub fn assign(&mut self, root: &mut TreeMap, assignment: Assignment) -> Result<(), String> {
        self.value = assignment.value;
        self.cut_short = assignment.cut_short;
        self.enter_map(root, &assignment.path)
    }

    fn enter_map(&mut self, map: &mut TreeMap, path: &[Step]) -> Result<(), String> {
        let [(PathStep::Key(key), origin), rest @ ..] = path else {
            return Ok(());
        };
        let created = match (rest, map.get_mut(key).map(|entry| &mut entry.data)) {
            ([], _) if self.value.is_some() => self.value.take(),
            ([(PathStep::Index(_), _), ..], Some(TreeData::List(list))) => {
                return self.enter_list(list, rest);
            }
            ([(PathStep::Index(_), _), ..], Some(_)) => {
                return Err(format!("`{key}` is already set, and not to a list"));
            }
            ([(PathStep::Index(_), _), ..], None) => Some(self.new_list(rest)?),
            (_, Some(TreeData::Map(inner))) => return self.enter_named_map(key, inner, rest),
            (_, Some(_)) => return Err(format!("`{key}` is already set, and not to a map")),
            (_, None) => {
                let mut inner = Box::default();
                self.enter_named_map(key, &mut inner, rest)?;
                (!inner.is_empty()).then_some(TreeData::Map(inner))
            }
        };
        if let Some(data) = created.filter(|_| !key.is_empty()) {
            map.insert(key.clone(), Tree { data, origin: *origin });
        }
        Ok(())
    }

    fn enter_named_map(
        &mut self,
        name: &str,
        map: &mut TreeMap,
        path: &[Step],
    ) -> Result<(), String> {
        self.enter_map(map, path)?;
        if map.is_empty() && !self.cut_short {
            return Err(format!("the key after `{name}.` is empty"));
        }
        Ok(())
    }

    fn enter_list(&mut self, list: &mut Vec<Tree>, path: &[Step]) -> Result<(), String> {
        let [(PathStep::Index(index), origin), rest @ ..] = path else {
            return Ok(());
        };
        let created = match (rest, list.get_mut(*index).map(|item| &mut item.data)) {
            ([], _) => self.value.take(),
            ([(PathStep::Index(_), _), ..], Some(TreeData::List(inner))) => {
                return self.enter_list(inner, rest);
            }
            ([(PathStep::Index(_), _), ..], None | Some(TreeData::Null)) => {
                Some(self.new_list(rest)?)
            }
            ([(PathStep::Index(_), _), ..], Some(_)) => {
                return Err(format!("item {index} is already set, and not to a list"));
            }
            (_, Some(TreeData::Map(inner))) => return self.enter_map(inner, rest),
            (_, Some(item)) => {
                *item = self.new_map(rest)?;
                list[*index].origin = *origin;
                None
            }
            (_, None) => Some(self.new_map(rest)?),
        };
        match created.filter(|_| !self.cut_short) {
            Some(data) => self.put(list, *index, data, *origin),
            None => Ok(()),
        }
    }

    fn new_map(&mut self, path: &[Step]) -> Result<TreeData, String> {
        let mut map = Box::default();
        self.enter_map(&mut map, path)?;
        Ok(TreeData::Map(map))
    }

    fn new_list(&mut self, path: &[Step]) -> Result<TreeData, String> {
        let mut list = Vec::new();
        self.enter_list(&mut list, path)?;
        Ok(TreeData::List(list))
    }

    fn put(
        &mut self,
        list: &mut Vec<Tree>,
        index: usize,
        data: TreeData,
        origin: Origin,
    ) -> Result<(), String> {
        if index > MAX_INDEX {
            return Err(format!("an index may be at most {MAX_INDEX}"));
        }
        self.new_items += (index + 1).saturating_sub(list.len());
        if self.new_items > MAX_NEW_ITEMS {
            return Err(format!("one flag may create at most {MAX_NEW_ITEMS} list items"));
        }
        if list.len() <= index {
            list.resize(index + 1, Tree { data: TreeData::Null, origin });
        }
        list[index] = Tree { data, origin };
        Ok(())
    }
}
