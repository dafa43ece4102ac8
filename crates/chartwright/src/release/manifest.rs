//! One document of a release.

use std::ops::Range;

use chartwright_yaml::fields::{Field, TextEntries};
use chartwright_yaml::{Document, Node, ReadOptions, TreeOptions};
use serde::de::DeserializeOwned;

use crate::yaml_fault::Fault;
use crate::{Error, ErrorKind, Hook, Limits, RenderedFile, Result};

/// The root, `metadata` and `annotations`.
const HEAD_DEPTH: usize = 3;

/// One YAML document of a release: as a rule, one Kubernetes object.
#[derive(Clone, Debug)]
pub struct Manifest {
    file: RenderedFile,
    file_index: usize,
    range: Range<usize>,
    head: Head,
    hook: Option<Hook>,
    /// Whether it names a hook event that Helm does not know, and so is left out of the release.
    pub(super) is_dropped: bool,
}

#[derive(Clone, Debug, Default)]
struct Head {
    is_empty: bool,
    api_version: String,
    kind: String,
    name: String,
    namespace: Option<String>,
}

impl Manifest {
    pub(super) fn read(
        file: &RenderedFile,
        file_index: usize,
        range: Range<usize>,
        limits: &Limits,
    ) -> Result<Self> {
        let refuse = |fault| rendered_error(fault, file, range.start);
        let options = ReadOptions::new().keep_depth(HEAD_DEPTH).max_depth(limits.data_depth);
        let document = Document::parse_with(&file.bytes()[range.clone()], options)
            .and_then(|document| document.check_json().map(|()| document))
            .map_err(|error| refuse(error.into()))?;
        let (head, annotations) = read_head(document.root()).map_err(refuse)?;
        let annotation =
            |name: &str| annotations.iter().rfind(|(key, _)| key == name).map(|(_, text)| &**text);
        let hook = annotation(Hook::ANNOTATION).map(|_| Hook::read(annotation));
        let is_dropped = matches!(hook, Some(None));
        Ok(Self { file: file.clone(), file_index, range, head, hook: hook.flatten(), is_dropped })
    }

    /// Whether Helm would take this text for a manifest.
    pub(crate) fn is_readable(text: &[u8]) -> bool {
        let document = Document::parse_with(text, ReadOptions::new().keep_depth(HEAD_DEPTH));
        document.is_ok_and(|it| it.check_json().is_ok() && read_head(it.root()).is_ok())
    }

    /// The template that wrote it, as in `app/templates/service.yaml`.
    pub fn source(&self) -> &str {
        self.file.name()
    }

    /// The `apiVersion`, or an empty string.
    pub fn api_version(&self) -> &str {
        &self.head.api_version
    }

    /// The `kind`, or an empty string.
    pub fn kind(&self) -> &str {
        &self.head.kind
    }

    /// `metadata.name`, or an empty string.
    pub fn name(&self) -> &str {
        &self.head.name
    }

    /// `metadata.namespace`, if the document has one.
    pub fn namespace(&self) -> Option<&str> {
        self.head.namespace.as_deref()
    }

    /// When it is applied, if it is a hook.
    pub fn hook(&self) -> Option<&Hook> {
        self.hook.as_ref()
    }

    /// Whether the document holds no object, only comments or a null.
    pub fn is_empty(&self) -> bool {
        self.head.is_empty
    }

    /// The YAML.
    pub fn text(&self) -> &str {
        // Only what the YAML reader leaves unread, after a `...`, can be anything but UTF-8.
        let valid_start = |_| self.bytes().utf8_chunks().next().map_or("", |chunk| chunk.valid());
        str::from_utf8(self.bytes()).unwrap_or_else(valid_start)
    }

    /// Reads the YAML into any type, as the API server would: `yes` is a boolean, and `0644` octal.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let parse = || {
            let document = Document::parse(self.bytes())?;
            let tree = document.root().to_tree(TreeOptions::new().source(0).keep_integers())?;
            tree.parse()
                .map_err(|cause| Fault::at(cause.origin().offset as usize, cause.to_string()))
        };
        parse().map_err(|fault| rendered_error(fault, &self.file, self.range.start))
    }

    /// Its file's position in [`Release::files`](crate::Release::files).
    pub fn file_index(&self) -> usize {
        self.file_index
    }

    /// Its bytes in that file.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    pub(super) fn file(&self) -> &RenderedFile {
        &self.file
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.file.bytes()[self.range()]
    }
}

fn read_head(root: Node<'_>) -> Result<(Head, TextEntries<'_>), Fault> {
    let mut head = Head { is_empty: root.is_null(), ..Head::default() };
    let mut annotations = Vec::new();
    for (key, field) in Field::root("", root).helm_fields(&["apiVersion", "kind", "metadata"])? {
        match key {
            "apiVersion" => field.store_helm_text(&mut head.api_version)?,
            "kind" => field.store_helm_text(&mut head.kind)?,
            _ => read_metadata(field, &mut head, &mut annotations)?,
        }
    }
    Ok((head, annotations))
}

fn read_metadata<'d>(
    metadata: Field<'d>,
    head: &mut Head,
    annotations: &mut TextEntries<'d>,
) -> Result<(), Fault> {
    if metadata.node.is_null() {
        annotations.clear();
    }
    for (key, field) in metadata.helm_fields(&["name", "namespace", "annotations"])? {
        match key {
            "name" => field.named("metadata.name").store_helm_text(&mut head.name)?,
            "namespace" => {
                head.namespace = field.node.as_str().filter(|it| !it.is_empty()).map(Into::into)
            }
            _ if field.node.is_null() => annotations.clear(),
            _ => annotations.extend(field.named("metadata.annotations").helm_text_entries()?),
        }
    }
    Ok(())
}

/// The lines of this error are those of the template's output, not of the template.
fn rendered_error(fault: Fault, file: &RenderedFile, start: usize) -> Error {
    let offset = start + fault.offset;
    fault
        .into_error(ErrorKind::Manifest, &format!("output of {}", file.name()), file.bytes(), start)
        .in_template(file.name())
        .at_output(offset)
}
