//! Reads YAML into typed fields as Helm does: keys match in any case, and scalars become text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use chartwright_yaml::{Kind, Node, utf8_form};

use crate::{Error, ErrorKind, Location};

/// A fault in a YAML text, before the text's name is known.
pub(crate) struct Fault {
    pub offset: usize,
    length: usize,
    message: String,
    yaml: Option<chartwright_yaml::Error>,
}

impl Fault {
    pub fn new(node: Node<'_>, message: impl Into<String>) -> Self {
        Self { length: node.span().len(), ..Self::at(node.offset(), message) }
    }

    pub fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, length: 1, message: message.into(), yaml: None }
    }

    /// The error for a document that starts at `start` in the file `text`.
    pub fn into_error(self, kind: ErrorKind, path: &str, text: &[u8], start: usize) -> Error {
        use chartwright_yaml::ErrorKind::{DepthLimit, SizeLimit};

        let text = utf8_form(text);
        let locate = |offset, length| Location::new(path, &text, start + offset, length);
        let cause = self.yaml.as_ref().map(chartwright_yaml::Error::kind);
        let is_limit = matches!(cause, Some(DepthLimit | SizeLimit));
        let mut error = Error::new(if is_limit { ErrorKind::Limit } else { kind }, self.message)
            .at(locate(self.offset, self.length));
        let Some(yaml) = self.yaml else {
            return error;
        };
        if let Some((label, position)) = yaml.context() {
            error = error.with_note(label, Some(locate(position.offset, 1)));
        }
        match yaml.help() {
            _ if cause == Some(DepthLimit) => {
                error.with_help("raise the limit with --max-data-depth or `Limits::data_depth`")
            }
            Some(help) => error.with_help(help),
            None => error,
        }
    }
}

impl From<chartwright_yaml::Error> for Fault {
    fn from(yaml: chartwright_yaml::Error) -> Self {
        let fault = Self::at(yaml.offset(), yaml.message());
        Self { yaml: Some(yaml), ..fault }
    }
}

/// The entries of the map `what` whose keys are among `names`, each under that spelling.
///
/// Where a key is written in several cases, the one that wins comes last.
pub(crate) fn named<'d>(
    node: Node<'d>,
    what: &str,
    names: &[&'static str],
) -> Result<impl Iterator<Item = (&'static str, Node<'d>)> + use<'d>, Fault> {
    expect(node, Kind::Map, what)?;
    let mut found: BTreeMap<Cow<'d, str>, _> = BTreeMap::new();
    node.each_assignment(&mut |entry| {
        let key = entry.key.text().unwrap_or_default();
        if let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(key)) {
            found.insert(entry.name(), (*name, entry.value));
        }
    });
    Ok(found.into_values())
}

/// Stores a scalar as text. A null leaves `field` as it is.
pub(crate) fn set_text(field: &mut String, node: Node<'_>, what: &str) -> Result<(), Fault> {
    if !node.is_null() {
        *field = text(node, what)?.into_owned();
    }
    Ok(())
}

pub(crate) fn text<'d>(node: Node<'d>, what: &str) -> Result<Cow<'d, str>, Fault> {
    expect(node, Kind::Scalar, what)?;
    Ok(node.to_text().unwrap_or_default())
}

pub(crate) fn flag(node: Node<'_>, what: &str) -> Result<bool, Fault> {
    let truth = node.as_bool().or(node.is_null().then_some(false));
    truth.ok_or_else(|| Fault::new(node, format!("`{what}` must be true or false")))
}

pub(crate) fn list<'d, T>(
    node: Node<'d>,
    what: &str,
    item: impl FnMut(Node<'d>) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    expect(node, Kind::List, what)?;
    node.items().map(item).collect()
}

pub(crate) fn texts(node: Node<'_>, what: &str) -> Result<Vec<String>, Fault> {
    list(node, what, |item| Ok(text(item, &format!("{what}[]"))?.into_owned()))
}

pub(crate) type TextEntries<'d> = Vec<(Cow<'d, str>, Cow<'d, str>)>;

/// The entries of a map of text.
pub(crate) fn text_entries<'d>(node: Node<'d>, what: &str) -> Result<TextEntries<'d>, Fault> {
    expect(node, Kind::Map, what)?;
    let read = |entry: chartwright_yaml::Entry<'d>| match entry.value.kind() {
        Kind::Scalar => Ok((entry.name(), entry.value.to_text().unwrap_or_default())),
        _ => Err(mismatch(entry.value, Kind::Scalar, &format!("{what}.{}", entry.name()))),
    };
    node.entries().map(read).collect()
}

/// A null passes for an empty value of any kind.
fn expect(node: Node<'_>, kind: Kind, what: &str) -> Result<(), Fault> {
    if node.kind() == kind || node.is_null() { Ok(()) } else { Err(mismatch(node, kind, what)) }
}

fn mismatch(node: Node<'_>, wanted: Kind, what: &str) -> Fault {
    let describe = |kind| match kind {
        Kind::Scalar => "text",
        Kind::List => "a list",
        Kind::Map => "a map",
    };
    let (wanted, found) = (describe(wanted), describe(node.kind()));
    match what {
        "" => Fault::new(node, format!("the document must be {wanted}, but it is {found}")),
        _ => Fault::new(node, format!("`{what}` must be {wanted}, but it is {found}")),
    }
}
