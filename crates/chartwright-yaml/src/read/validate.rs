//! The checks that need a whole document: tags, keys, merges, and what aliases add up to.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::PAD;

use super::Result;
use crate::document::Shape;
use crate::scalar::CORE_TAGS;
use crate::{
    Dialect, Document, Entry, Error, ErrorKind, Kind, Node, ReadOptions, Scalar, go_syntax, stack,
    utf8,
};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));

/// Checks `document`, decodes its `!!binary` scalars, and takes its aliases off the allowance.
pub(super) fn validate(document: &mut Document<'_>, options: &mut ReadOptions) -> Result<()> {
    let mut validator = Validator {
        options: *options,
        sizes: vec![Size::default(); document.content.records.len()],
        nodes: 1,
        aliased: Size::default(),
        binaries: Vec::new(),
    };
    validator.visit(document.root(), 0)?;
    validator.check_alias_share(document.root())?;
    options.max_alias_bytes -= validator.aliased.bytes;

    let content = &mut document.content;
    content.may_not_be_json |= !content.tags.is_empty() || validator.aliased.nodes > 0;
    for (index, text) in validator.binaries {
        if let Shape::Scalar { decoded, from, to, .. } = &mut content.records[index].shape {
            (*decoded, *from) = (true, content.decoded.len() as u32);
            content.decoded.push_str(&text);
            *to = content.decoded.len() as u32;
        }
    }
    Ok(())
}

/// What a node amounts to with its aliases written out.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    levels: usize,
}

impl Size {
    fn add(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.levels = self.levels.max(other.levels);
    }
}

struct Validator {
    options: ReadOptions,
    /// By record.
    sizes: Vec<Size>,
    /// All nodes so far, those that aliases stand for included.
    nodes: usize,
    aliased: Size,
    binaries: Vec<(usize, String)>,
}

impl Validator {
    fn visit(&mut self, node: Node<'_>, depth: usize) -> Result<Size> {
        self.nodes += 1;
        let mut size = if node.is_alias() {
            self.alias(node, depth)?
        } else if let Some(text) = node.text() {
            self.check_tag(node, text)?;
            Size { bytes: text.len(), ..Size::default() }
        } else {
            stack::guarded_at(depth, || self.collection(node, depth + 1))?
        };
        size.nodes += 1;
        if !node.is_alias() {
            self.sizes[node.index()] = size;
        }
        Ok(size)
    }

    fn collection(&mut self, node: Node<'_>, depth: usize) -> Result<Size> {
        let mut size = Size::default();
        for item in node.items() {
            size.add(self.visit(item, depth)?);
        }
        if self.options.dialect == Dialect::V3 {
            check_unique_keys(node)?;
        }
        for entry in node.raw_entries() {
            if entry.is_merge() {
                check_merge(entry)?;
                self.sizes[entry.key.index()].nodes = 1;
            } else {
                size.add(self.visit(entry.key, depth)?);
                check_key(entry.key)?;
            }
            size.add(self.visit(entry.value, depth)?);
        }
        size.levels += 1;
        Ok(size)
    }

    fn alias(&mut self, alias: Node<'_>, depth: usize) -> Result<Size> {
        let size = self.sizes[alias.index()];
        self.nodes += size.nodes;
        self.aliased.add(size);
        self.check_alias_share(alias)?;
        if self.aliased.bytes > self.options.max_alias_bytes {
            let limit = self.options.max_alias_bytes;
            return Err(excessive(
                ErrorKind::SizeLimit,
                alias,
                format!("aliases stand for more than {limit} bytes of text"),
            ));
        }
        if depth + size.levels > self.options.max_depth {
            return Err(Error::too_deep(alias.position(), self.options.max_depth));
        }
        Ok(size)
    }

    /// Helm lets aliases make up 99% of a small document, falling to 10% of a huge one.
    fn check_alias_share(&self, at: Node<'_>) -> Result<()> {
        let (nodes, aliased) = (self.nodes as f64, self.aliased.nodes as f64);
        let hugeness = ((nodes - 400_000.0) / 3_600_000.0).clamp(0.0, 1.0);
        if self.nodes > 1000 && aliased / nodes > 0.99 - 0.89 * hugeness {
            return Err(excessive(
                ErrorKind::AliasLimit,
                at,
                "aliases multiply the document more than Helm allows".into(),
            ));
        }
        Ok(())
    }

    fn check_tag(&mut self, node: Node<'_>, text: &str) -> Result<()> {
        let Some((tag, name)) =
            node.tag().and_then(|tag| Some((tag, tag.strip_prefix(CORE_TAGS)?)))
        else {
            return Ok(());
        };
        if name == "binary" {
            let bytes = BASE64.decode(text.replace(['\r', '\n'], "")).map_err(|_| {
                let go_message = "yaml: !!binary value contains invalid base64 data";
                node.error("this !!binary value is not base64", go_message.into())
            })?;
            self.binaries.push((node.index(), utf8::repaired(&bytes).into_owned()));
        } else if Scalar::tagged(text, tag, self.options.dialect).is_none() {
            let found = Scalar::resolve(text, self.options.dialect).tag_name();
            let go_message = format!("yaml: cannot decode !!{found} `{text}` as a !!{name}");
            return Err(node.error(format!("this value does not fit its tag !!{name}"), go_message));
        }
        Ok(())
    }
}

fn excessive(kind: ErrorKind, at: Node<'_>, message: String) -> Error {
    let go_message = "yaml: document contains excessive aliasing".into();
    Error::new(kind, at.position(), message, go_message)
}

fn check_key(key: Node<'_>) -> Result<()> {
    if key.kind() == Kind::Scalar {
        return Ok(());
    }
    let go_message = format!("yaml: invalid map key: {}", go_syntax::describe(key));
    let follows_brace = key.document.source[..key.offset()].ends_with('{');
    let help = follows_brace.then_some("a value that starts with `{{` needs quotes around it");
    Err(key.error("a list or a map cannot be a key", go_message).with_help(help))
}

fn check_merge(Entry { value, .. }: Entry<'_>) -> Result<()> {
    let is_map = |node: Node<'_>| node.kind() == Kind::Map;
    if is_map(value)
        || (value.kind() == Kind::List && !value.is_alias() && value.items().all(is_map))
    {
        return Ok(());
    }
    let go_message = "yaml: map merge requires map or sequence of maps as the value";
    Err(value.error("`<<` takes a map or a list of maps", go_message.into()))
}

fn check_unique_keys(map: Node<'_>) -> Result<()> {
    let mut seen: HashMap<&str, Node<'_>, foldhash::fast::RandomState> = HashMap::default();
    for Entry { key, .. } in map.raw_entries() {
        let Some((text, first)) = key.text().and_then(|text| Some((text, seen.insert(text, key)?)))
        else {
            continue;
        };
        let (name, first) = (go_syntax::quoted(text), first.position());
        let go_message = format!(
            "yaml: unmarshal errors:\n  line {}: mapping key {name} already defined at line {}",
            key.position().line,
            first.line
        );
        let error = key.error(format!("the key {name} is given twice"), go_message);
        return Err(error.with_context(Some(("it is first given here", first))));
    }
    Ok(())
}
