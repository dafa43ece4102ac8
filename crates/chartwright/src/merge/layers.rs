//! Puts the defaults of a chart and its subcharts under a map of values.

use chartwright_template::internal::RenderingDifferences;
use chartwright_template::{Data, Map, Value};

use super::maps::{self, Nulls};
use super::{ChartGraph, NodeId};
use crate::{Error, ErrorKind, Result};

pub(super) const GLOBAL: &str = "global";

impl<'a> ChartGraph<'a> {
    /// Completes `values`, and the section of each subchart in it.
    pub(super) fn fill_in(&self, id: NodeId, values: Map<'a>, nulls: Nulls) -> Result<()> {
        self.underlay_defaults(id, values, nulls)?;
        for &child in &self.nodes[id].children {
            let section = self.section(values, self.nodes[child].name)?;
            self.copy_globals(values, section)?;
            self.fill_in(child, section, nulls)?;
        }
        Ok(())
    }

    /// A copy of the chart's defaults that the caller may change.
    pub(super) fn defaults(&self, id: NodeId) -> Result<Map<'a>> {
        let node = &self.nodes[id];
        Ok(match node.merged_defaults {
            Some(merged) => maps::deep_copy(self.cx, merged)?,
            None => {
                let tree = self.store.defaults(node.unit, self.cx.helm())?;
                Value::from_tree(self.cx, tree, 0).as_map().unwrap_or_else(|| Map::new(self.cx))
            }
        })
    }

    fn underlay_defaults(&self, id: NodeId, values: Map<'a>, nulls: Nulls) -> Result<()> {
        let cx = self.cx;
        let drops_nulls = nulls == Nulls::Delete && cx.helm().drops_default_nulls();
        let defaults = self.defaults(id)?;
        cx.spend(1 + defaults.len())?;
        for (key, default) in defaults.iter() {
            let given = values.get(key).map(|value| value.data);
            // A null in a subchart's section is meant for the subchart's defaults, which come later.
            let is_section = matches!(given, Some(Data::Map(_))) && self.has_child(id, key);
            match default.data {
                Data::Nil if drops_nulls && given.is_none() => continue,
                Data::Map(map) if drops_nulls && !is_section => maps::drop_nulls(cx, map)?,
                _ => {}
            }
            let inner_nulls = if is_section { Nulls::Keep } else { nulls };
            maps::underlay_entry(cx, values, key, default, nulls, inner_nulls)?;
        }
        Ok(())
    }

    fn has_child(&self, id: NodeId, name: &[u8]) -> bool {
        let children = &self.nodes[id].children;
        children.iter().any(|&child| self.nodes[child].name.as_bytes() == name)
    }

    fn section(&self, values: Map<'a>, name: &'a str) -> Result<Map<'a>> {
        let Some(section) = values.get(name) else {
            let section = Map::new(self.cx);
            values.insert(name, section.into());
            return Ok(section);
        };
        section.as_map().ok_or_else(|| {
            let message = format!("`{name}` holds the values of a subchart, so it must be a map");
            Error::new(ErrorKind::Values, message)
                .at(self.sources.locate(section.origin))
                .with_help(format!(
                    "write `{name}: {{}}`, or switch the subchart off by its `condition`"
                ))
        })
    }

    /// The parent's globals win, but where only one side has a map the subchart keeps its own.
    ///
    /// Only two levels are copied. Deeper maps are shared, so a subchart's defaults can reach its
    /// parent.
    fn copy_globals(&self, parent: Map<'a>, section: Map<'a>) -> Result<()> {
        let cx = self.cx;
        let globals = |values: Map<'a>| values.get(GLOBAL).unwrap_or_else(|| Map::new(cx).into());
        let own_value = globals(section);
        let (Some(inherited), Some(own)) = (globals(parent).as_map(), own_value.as_map()) else {
            return Ok(());
        };
        cx.spend(inherited.len())?;
        for (key, value) in inherited.entries() {
            match (value.as_map(), own.get(key).map(|existing| existing.as_map())) {
                (Some(_), Some(None)) | (None, Some(Some(_))) => {}
                (None, _) => own.insert(key, value),
                (Some(map), existing) => {
                    let copy = Map::from_entries(cx, map.iter());
                    if let Some(Some(existing)) = existing {
                        maps::underlay(cx, copy, existing, Nulls::Keep)?;
                    }
                    own.insert(key, Value::from(copy).with_origin(value.origin));
                }
            }
        }
        section.insert(GLOBAL, own_value);
        Ok(())
    }
}
