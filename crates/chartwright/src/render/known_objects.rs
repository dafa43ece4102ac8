//! Answers `lookup` from objects that are at hand.

use chartwright_yaml::fields::Field;
use chartwright_yaml::{Document, Kind, Node, ReadOptions, TreeOptions};

use crate::yaml_fault::Fault;
use crate::{ErrorKind, LookupQuery, Result, Tree};

/// Kubernetes objects for `lookup` to find.
///
/// ```
/// use chartwright::{Chart, KnownObjects};
///
/// # let chart = Chart::from_files([("Chart.yaml", "name: app\nversion: 1.0.0")])?;
/// let secret = "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: dev}}";
/// let objects = KnownObjects::new().yaml("cluster.yaml", secret)?;
/// let release = chart.release("shop").lookup(move |query| Ok(objects.find(query))).render()?;
/// # Ok::<(), chartwright::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct KnownObjects(Vec<Tree>);

impl KnownObjects {
    /// No objects.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the objects in `text`, as `kubectl get -o yaml` prints them: single ones or lists, in
    /// any number of documents. Messages call the text `name`.
    ///
    /// A key that is written twice is an error, as when two lists are joined without a `---`.
    pub fn yaml(mut self, name: &str, text: impl AsRef<[u8]>) -> Result<Self> {
        let text = text.as_ref();
        self.read(text).map_err(|fault| fault.into_error(ErrorKind::Values, name, text, 0))?;
        Ok(self)
    }

    fn read(&mut self, text: &[u8]) -> Result<(), Fault> {
        for document in Document::parse_all(text, ReadOptions::new())? {
            let root = document.root();
            Field::root("", root).refuse_repeated_keys()?;
            let kind = root.get("kind").and_then(Node::as_str).unwrap_or_default();
            match root.get("items") {
                Some(items) if kind.ends_with("List") => {
                    if !items.is_null() && items.kind() != Kind::List {
                        return Err(Fault::new(items, "`items` must be a list"));
                    }
                    items.items().try_for_each(|item| self.add(item))?;
                }
                _ if root.is_null() => {}
                _ => self.add(root)?,
            }
        }
        Ok(())
    }

    fn add(&mut self, node: Node<'_>) -> Result<(), Fault> {
        let object = node.to_tree(TreeOptions::new().keep_integers())?;
        let lacks = |path| text_at(&object, path).is_empty();
        if lacks("apiVersion") || lacks("kind") || lacks("metadata.name") {
            let message = "an object needs `apiVersion`, `kind` and `metadata.name`";
            return Err(Fault::new(node, message));
        }
        self.0.push(object);
        Ok(())
    }

    /// The object that `query` names or, if it has no name, the list of all that fit.
    ///
    /// An object with no namespace is found in every one, as an object of the whole cluster is.
    pub fn find(&self, query: LookupQuery<'_>) -> Option<Tree> {
        let mut candidates = self.0.iter().filter(|object| {
            let namespace = text_at(object, "metadata.namespace");
            let spans_namespaces = query.namespace.is_empty() && query.name.is_empty();
            text_at(object, "apiVersion") == query.api_version
                && text_at(object, "kind") == query.kind
                && (namespace.is_empty() || namespace == query.namespace || spans_namespaces)
        });
        if !query.name.is_empty() {
            return candidates
                .rfind(|object| text_at(object, "metadata.name") == query.name)
                .cloned();
        }
        Some(Tree::from_iter([
            ("apiVersion", query.api_version.into()),
            ("kind", format!("{}List", query.kind).into()),
            ("metadata", Tree::empty_map()),
            ("items", Vec::from_iter(candidates.cloned()).into()),
        ]))
    }
}

/// Leaves the objects out, since Secrets are what charts most often look up.
impl std::fmt::Debug for KnownObjects {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "KnownObjects({})", self.0.len())
    }
}

fn text_at<'t>(object: &'t Tree, path: &str) -> &'t str {
    object.get_path(path.split('.')).and_then(Tree::as_str).unwrap_or_default()
}
