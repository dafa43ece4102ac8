//! Between arena values and the owned trees that outlive a render.

use chartwright_yaml::{Origin, Tree, TreeData, TreeMap};

use crate::context::with_stack;
use crate::{Context, Data, Error, List, Map, Result, Struct, Value, types};

impl<'a> Value<'a> {
    /// A new value with the content of `tree`, whose sources are numbered from `first_source` on.
    #[inline]
    pub fn from_tree(cx: Context<'a>, tree: &'a Tree, first_source: u32) -> Self {
        Self::from_nested_tree(cx, tree, first_source, 0)
    }

    /// A value that keeps `tree` for the rest of the render. Its origins mean nothing here.
    pub(crate) fn from_owned_tree(cx: Context<'a>, tree: Tree) -> Result<Self> {
        let bytes = size_in_memory(&tree);
        cx.reserve(bytes)?;
        Ok(Self::from_tree(cx, cx.keep(tree, bytes), Origin::NONE.source))
    }

    #[inline]
    fn from_nested_tree(
        cx: Context<'a>,
        tree: &'a Tree,
        first_source: u32,
        lists_around: usize,
    ) -> Self {
        let data = match &tree.data {
            TreeData::Null => Data::Nil,
            TreeData::Bool(truth) => Data::Bool(*truth),
            TreeData::Int(number) => Data::Int(*number, &types::INT64),
            TreeData::Float(number) => Data::Float(*number),
            TreeData::String(text) => Data::Str(text),
            TreeData::List(items) => {
                Data::List(list_from_trees(cx, items, first_source, lists_around + 1))
            }
            TreeData::Map(entries) => Data::Map(Map::from_tree(cx, entries, first_source)),
        };
        let source = tree.origin.source.saturating_add(first_source);
        Self { data, origin: Origin::new(source, tree.origin.offset) }
    }

    /// An owned copy, origins included. A struct becomes a map of its exported fields.
    pub fn to_tree(self, cx: Context<'a>) -> Result<Tree> {
        self.to_tree_counting(cx, &mut 0)
    }

    /// `bytes` adds up the size of the copy, which a list that repeats itself can make huge.
    fn to_tree_counting(self, cx: Context<'a>, bytes: &mut usize) -> Result<Tree> {
        *bytes += size_of::<Tree>() + self.as_str().map_or(0, <[u8]>::len);
        cx.check_room(*bytes)?;
        let data =
            match self.data {
                Data::NoValue | Data::Nil => TreeData::Null,
                Data::Bool(truth) => TreeData::Bool(truth),
                Data::Int(number, _) => TreeData::Int(number),
                Data::Uint(number, _) => {
                    number.try_into().map_or(TreeData::Float(number as f64), TreeData::Int)
                }
                Data::Float(number) => TreeData::Float(number),
                Data::Complex(..) => {
                    return Err(Error::new("a complex number cannot leave the template"));
                }
                Data::Str(text) | Data::Bytes(text) => TreeData::String(text.to_vec()),
                Data::List(list) => TreeData::List(cx.descend(|| {
                    list.iter().map(|item| item.to_tree_counting(cx, bytes)).collect()
                })?),
                Data::Map(map) => map_to_tree(cx, map.iter(), bytes)?,
                Data::Struct(fields, _) => map_to_tree(cx, exported_fields(fields), bytes)?,
            };
        Ok(Tree { data, origin: self.origin })
    }
}

/// About how many bytes a tree takes.
pub fn size_in_memory(tree: &Tree) -> usize {
    let (mut bytes, mut parts) = (0, vec![tree]);
    while let Some(part) = parts.pop() {
        bytes += size_of::<Tree>() + size_of::<String>();
        match &part.data {
            TreeData::String(text) => bytes += text.len(),
            TreeData::List(items) => parts.extend(items),
            TreeData::Map(entries) => parts.extend(entries.values()),
            _ => {}
        }
    }
    bytes
}

#[inline(never)]
fn list_from_trees<'a>(
    cx: Context<'a>,
    items: &'a [Tree],
    first_source: u32,
    depth: usize,
) -> List<'a> {
    let items = items.iter().map(|item| Value::from_nested_tree(cx, item, first_source, depth));
    with_stack(depth, || List::without_asking(cx, &types::LIST, items))
}

fn exported_fields<'a>(fields: &Struct<'a>) -> impl Iterator<Item = (&'a [u8], Value<'a>)> {
    let exported = fields.fields.iter().filter(|field| field.is_exported());
    exported.map(|field| (field.json_name.as_bytes(), field.value))
}

fn map_to_tree<'a>(
    cx: Context<'a>,
    entries: impl Iterator<Item = (&'a [u8], Value<'a>)>,
    bytes: &mut usize,
) -> Result<TreeData> {
    cx.descend(|| {
        let mut map = TreeMap::default();
        for (key, value) in entries {
            *bytes += size_of::<TreeMap>() + key.len();
            map.insert(
                String::from_utf8_lossy(key).into_owned(),
                value.to_tree_counting(cx, bytes)?,
            );
        }
        Ok(TreeData::Map(Box::new(map)))
    })
}
