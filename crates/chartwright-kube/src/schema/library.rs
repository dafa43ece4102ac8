//! The CRDs of many releases. One is parsed in full only when an object of its kind appears.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::Catalog;
use super::outline::{Document, documents};
use crate::object::Object;
use crate::object_set::Text;
use crate::validate;

/// CRDs by their group and kind. Releases may disagree on one, so there can be several.
#[derive(Clone, Default)]
pub struct CrdLibrary {
    by_kind: HashMap<(String, String), Vec<Arc<LazyCrd>>>,
    served_apis: BTreeSet<String>,
}

/// A document with CRDs in it, of which only the outline has been read.
pub struct LazyCrd {
    file: String,
    first_line: usize,
    text: String,
    kinds: Vec<(String, String)>,
    served_apis: Vec<String>,
    parsed: OnceLock<Text>,
}

impl LazyCrd {
    /// Those in a YAML or JSON file. What does not parse is left out: its own release reports it.
    pub fn all_in(file: &str, text: &str) -> Vec<Arc<LazyCrd>> {
        let read = |Document { first_line, text, outline }: Document<'_>| {
            let outline = Text::parse(0, file, outline);
            let mut catalog = Catalog::new(1, 0, &[]);
            catalog.add_crds(&outline.objects());
            let kinds = catalog.crds.keys().map(|&(group, kind)| (group.into(), kind.into()));
            (!catalog.crds.is_empty()).then(|| LazyCrd {
                file: file.to_owned(),
                first_line,
                text: text.to_owned(),
                kinds: kinds.collect(),
                served_apis: catalog.custom_apis(),
                parsed: OnceLock::new(),
            })
        };
        documents(text).into_iter().filter_map(read).map(Arc::new).collect()
    }

    /// Empty lines in front keep the line numbers of the file.
    fn parsed(&self) -> &Text {
        let padded = || "\n".repeat(self.first_line) + &self.text;
        self.parsed.get_or_init(|| Text::shared(&self.file, padded()))
    }
}

impl CrdLibrary {
    /// Adds a CRD, unless there is one with the same text.
    pub fn add(&mut self, crd: &Arc<LazyCrd>) {
        for kind in &crd.kinds {
            let known = self.by_kind.entry(kind.clone()).or_default();
            if known.iter().all(|it| it.text != crd.text) {
                // A later version of a schema is nearly always longer.
                let at = known.partition_point(|it| it.text.len() >= crd.text.len());
                known.insert(at, crd.clone());
                self.served_apis.extend(crd.served_apis.iter().cloned());
            }
        }
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.by_kind.is_empty()
    }

    /// Each `group/version` and `group/version/Kind` that they serve.
    pub fn served_apis(&self) -> impl Iterator<Item = &String> {
        self.served_apis.iter()
    }

    /// The CRD for `objects`, which are of one kind. Of several, it is the first that accepts them
    /// all, since the cluster may have any; if none does, the one with the fewest objections.
    pub fn for_objects(&self, objects: &[Object<'_>], minor: u32) -> Option<Text> {
        let first = objects.first()?;
        let known = self.by_kind.get(&(first.group().to_owned(), first.kind.to_owned()))?;
        if let [only] = &known[..] {
            return Some(only.parsed().clone());
        }
        let mut best = None::<(usize, &Text)>;
        for text in known.iter().map(|it| it.parsed()) {
            let mut catalog = Catalog::new(1, minor.into(), &[]);
            catalog.add_crds(&text.objects());
            let findings = validate::objects(objects, &catalog);
            let weight = |it: &crate::Finding| match it.code {
                reason if reason.is_unknown_kind() => 1 << 16,
                reason => usize::from(reason.is_refusal()),
            };
            let objections = findings.iter().map(weight).sum();
            if best.is_none_or(|(fewest, _)| objections < fewest) {
                best = Some((objections, text));
            }
            if objections == 0 {
                break;
            }
        }
        best.map(|(_, text)| text.clone())
    }
}

impl fmt::Debug for CrdLibrary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.by_kind.keys()).finish()
    }
}
