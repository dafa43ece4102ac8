//! From nodes to a [`Tree`], with the effects of Helm's detour through JSON.

use crate::{
    Dialect, Entry, Error, ErrorKind, Kind, Node, Origin, Scalar, Tree, TreeData, TreeMap, stack,
};

/// How nodes become a [`Tree`].
#[derive(Clone, Copy, Debug, Default)]
pub struct TreeOptions {
    source: Option<u32>,
    base_offset: u32,
    pub(crate) keep_integers: bool,
}

impl TreeOptions {
    /// Every number is a float, as in Helm's values, and nothing has an origin.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives each value an origin in the source with this number.
    #[must_use]
    pub fn source(mut self, source: u32) -> Self {
        self.source = Some(source);
        self
    }

    /// Says where in that source the parsed text starts.
    #[must_use]
    pub fn base_offset(mut self, offset: u32) -> Self {
        self.base_offset = offset;
        self
    }

    /// Makes integers [`TreeData::Int`] where they fit.
    #[must_use]
    pub fn keep_integers(mut self) -> Self {
        self.keep_integers = true;
        self
    }

    pub(crate) fn origin_at(&self, offset: usize) -> Origin {
        let offset = self.base_offset.saturating_add(offset as u32);
        self.source.map_or(Origin::NONE, |source| Origin::new(source, offset))
    }

    fn data(&self, node: Node<'_>, depth: usize) -> TreeData {
        match node.scalar() {
            Some(Scalar::Null) => TreeData::Null,
            Some(Scalar::Bool(value)) => TreeData::Bool(value),
            Some(Scalar::Int(value)) if self.keep_integers => TreeData::Int(value),
            Some(Scalar::Int(value)) => TreeData::Float(value as f64),
            Some(Scalar::Uint(value)) => TreeData::Float(value as f64),
            Some(Scalar::Float(value)) => TreeData::Float(value),
            Some(Scalar::String(text)) => TreeData::String(text.into()),
            None => stack::guarded_at(depth, || self.collection(node, depth + 1)),
        }
    }

    fn tree(&self, node: Node<'_>, written_at: Node<'_>, depth: usize) -> Tree {
        Tree { data: self.data(node, depth), origin: self.origin_at(written_at.offset()) }
    }

    fn collection(&self, node: Node<'_>, depth: usize) -> TreeData {
        if node.kind() == Kind::List {
            return TreeData::List(node.items().map(|item| self.tree(item, item, depth)).collect());
        }
        let mut map = TreeMap::with_capacity_and_hasher(node.len(), Default::default());
        node.each_assignment(&mut |entry| {
            map.insert(entry.name().into_owned(), self.tree(entry.value, entry.key, depth));
        });
        TreeData::Map(Box::new(map))
    }
}

impl Node<'_> {
    /// The node's data: aliases copied, merges applied, keys made text.
    ///
    /// In [`Dialect::V2`] it fails on what JSON cannot hold: `.inf`, `.nan` and null keys.
    pub fn to_tree(self, options: TreeOptions) -> Result<Tree, Error> {
        if self.dialect() == Dialect::V2 {
            self.check_json()?;
        }
        Ok(options.tree(self, self, 0))
    }

    pub(crate) fn check_json(self) -> Result<(), Error> {
        if !self.document.content.may_not_be_json {
            return Ok(());
        }
        let mut first_bad_number = None;
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            if node.as_f64().is_some_and(|number| !number.is_finite()) {
                first_bad_number.get_or_insert(node);
            }
            let mut entries: Vec<_> = node.entries().collect();
            entries.iter().try_for_each(check_key)?;
            // Go meets the values in the order of their keys.
            entries.sort_by_cached_key(Entry::name);
            let first_child = pending.len();
            pending.extend(node.items().chain(entries.iter().map(|entry| entry.value)));
            pending[first_child..].reverse();
        }
        first_bad_number.map_or(Ok(()), |node| Err(bad_number(node)))
    }

    pub(crate) fn error(self, message: impl Into<String>, go_message: String) -> Error {
        Error::new(ErrorKind::Value, self.position(), message, go_message)
    }
}

fn check_key(entry: &Entry<'_>) -> Result<(), Error> {
    let (message, go_type, go_key) = match entry.key.scalar() {
        Some(Scalar::Null) => ("a key cannot be empty or null", "%!s(<nil>)", "<nil>".to_owned()),
        Some(Scalar::Uint(key)) => {
            ("this number is too large for a key", "uint64", format!("{key:#x}"))
        }
        _ => return Ok(()),
    };
    let value = crate::go_syntax::describe(entry.value);
    let go_message =
        format!("unsupported map key of type: {go_type}, key: {go_key}, value: {value}");
    Err(entry.key.error(message, go_message).with_help(Some("put the key in quotes")))
}

fn bad_number(node: Node<'_>) -> Error {
    let name = crate::go_syntax::describe(node);
    node.error("a number cannot be infinite or NaN", format!("json: unsupported value: {name}"))
        .with_help(Some("put it in quotes if it is meant as text"))
}
