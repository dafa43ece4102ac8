//! What a job rendered, read as documents.

use std::collections::BTreeMap;

use chartwright::internal::TreeInternals;
use chartwright::{Chart, KubeVersion};
use chartwright_yaml::{Dialect, Document, Kind, Node, Tree, TreeMap};

use crate::assertion::RenderError;
use crate::mismatch::Mismatch;
use crate::suite::Setup;
use crate::yaml;

/// The text of each file, by a name such as `shop/templates/service.yaml`.
pub(crate) type Texts = BTreeMap<String, Vec<u8>>;

/// All that assertions see.
pub(crate) struct Output<'o> {
    /// In the order of their names; none if the render failed.
    pub files: Vec<File<'o>>,
    pub error: Option<&'o RenderError>,
    /// Whether there is one stream in place of the templates, so that their names mean nothing.
    pub is_merged: bool,
    pub chart: &'o Chart,
    pub setup: &'o Setup,
    pub kube_version: &'o KubeVersion,
}

pub(crate) struct File<'o> {
    pub name: &'o str,
    pub text: &'o [u8],
    /// Without the empty ones.
    pub documents: Vec<Document<'o>>,
    syntax_error: Option<chartwright_yaml::Error>,
}

/// For each text file, the YAML of the one document that it counts as: a map with the key `raw`.
pub(crate) fn wrap_raw(texts: &Texts) -> BTreeMap<&str, String> {
    let wrap =
        |text: &[u8]| Tree::from(TreeMap::from_iter([("raw".to_owned(), yaml::string(text))]));
    let raw = texts.iter().filter(|(name, _)| is_raw(name));
    raw.map(|(name, text)| (name.as_str(), wrap(text).to_yaml(Dialect::V3))).collect()
}

pub(crate) fn is_raw(name: &str) -> bool {
    name.ends_with(".txt")
}

/// Whether suites see the output of the template with this name.
pub(crate) fn is_loaded(name: &str) -> bool {
    is_raw(name) || [".yaml", ".yml", ".tpl"].iter().any(|it| name.ends_with(it))
}

impl Output<'_> {
    /// The root of the document that `mismatch` is about.
    pub fn document_of(&self, mismatch: &Mismatch) -> Option<Node<'_>> {
        let name = mismatch.template.as_deref()?;
        let file = &self.files[self.files.binary_search_by_key(&name, |file| file.name).ok()?];
        Some(file.documents.get(mismatch.document?)?.root())
    }
}

impl<'o> File<'o> {
    pub fn read(name: &'o str, text: &'o [u8], wrapped: Option<&'o String>) -> Self {
        let (documents, syntax_error) =
            match yaml::documents(wrapped.map_or(text, String::as_bytes)) {
                Ok(documents) => (documents, None),
                Err(error) => (Vec::new(), Some(error)),
            };
        Self { name, text, documents, syntax_error }
    }

    /// Why the text is not YAML.
    pub fn fault(&self) -> Option<Mismatch> {
        let error = self.syntax_error.as_ref()?;
        let why = format!("yaml: line {}: {}", error.line(), error.message());
        Some(self.fault_at(error.offset(), "Expected YAML", &why))
    }

    /// Why the text is not a series of YAML maps, as the output of a template must be.
    pub fn manifest_fault(&self) -> Option<Mismatch> {
        let mut roots = self.documents.iter().map(Document::root);
        let Some(root) = roots.find(|root| root.kind() != Kind::Map) else {
            return self.fault();
        };
        let why = format!("a document is {}", yaml::typed(root).describe());
        Some(self.fault_at(root.offset(), "Expected every document to be a map", &why))
    }

    fn fault_at(&self, offset: usize, headline: &str, why: &str) -> Mismatch {
        Mismatch::new(headline).actual(why).in_template(self.name).at_offset(offset)
    }
}
