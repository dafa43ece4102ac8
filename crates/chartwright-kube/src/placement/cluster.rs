//! The description of a cluster: kubectl's output, or a preset.

use std::fmt;
use std::sync::Arc;

use chartwright_yaml::{Position, line_ends};
use self_cell::self_cell;

use super::model::Node;
use crate::content::Content;
use crate::encoding::{NotText, decode};
use crate::field::Field;
use crate::object::Object;

const EXPECTED: &str = "expected what `kubectl get nodes,storageclasses,pv -o yaml` prints";
/// No finding points into a cluster's description, so it needs no place among the inputs.
const NO_INPUT: usize = usize::MAX;

self_cell!(
    struct Description {
        owner: String,
        #[covariant]
        dependent: Content,
    }
);

/// The nodes, storage classes and volumes that a release is placed on, with any pods and claims
/// that are there already. It is cheap to clone.
#[derive(Clone)]
pub struct Cluster(Arc<Description>);

/// Why a text does not describe a cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClusterError {
    /// The line at fault, from 1.
    pub line: usize,
    /// What is wrong, and what was expected.
    pub message: String,
}

impl Cluster {
    /// The names that [`Cluster::preset`] knows.
    pub const PRESETS: &[&str] = &["minikube", "kind", "cloud"];

    /// A new `minikube` or `kind` cluster of one node, or a `cloud` with a node in each of three zones.
    pub fn preset(name: &str) -> Option<Cluster> {
        let text = match name {
            "minikube" => include_str!("presets/minikube.yaml"),
            "kind" => include_str!("presets/kind.yaml"),
            "cloud" => include_str!("presets/cloud.yaml"),
            _ => return None,
        };
        Cluster::from_yaml(text).ok()
    }

    /// Reads what `kubectl get nodes,storageclasses,pv -o yaml` or `-o json` prints, as a List or as
    /// several documents. Pods, claims, namespaces, limit ranges, and priority and runtime classes
    /// count if they are there.
    pub fn from_yaml(text: impl AsRef<[u8]>) -> Result<Cluster, ClusterError> {
        let text = decode(text.as_ref()).map_err(|NotText { lossy, offset }| ClusterError {
            line: Position::of(lossy.as_bytes(), offset).line,
            message: format!("{}: {}", NotText::MESSAGE, NotText::HELP),
        })?;
        Cluster::read(text.to_string()).map_err(|error| ClusterError {
            message: line_ends::explained(error.message, text.as_bytes()),
            ..error
        })
    }

    fn read(text: String) -> Result<Cluster, ClusterError> {
        let description = Description::try_new(text, |text| Content::read(NO_INPUT, text));
        let cluster = Cluster(Arc::new(description.map_err(|error| ClusterError {
            line: error.line(),
            message: format!("not YAML or JSON ({}): {EXPECTED}", error.message()),
        })?));
        refuse_repeated_keys(cluster.0.borrow_dependent())?;
        validate(&cluster.objects())?;
        Ok(cluster)
    }

    pub(crate) fn objects(&self) -> Vec<Object<'_>> {
        self.0.borrow_dependent().objects()
    }
}

/// The later of two equal keys would replace the earlier, with all the objects under it.
fn refuse_repeated_keys(content: &Content<'_>) -> Result<(), ClusterError> {
    let Some(repeat) = content.first_repeats().into_iter().next() else {
        return Ok(());
    };
    let line = Position::of(content.text().as_bytes(), repeat.span.unwrap_or_default().start).line;
    let help = "keep one of the two, or put a line with `---` between two objects or Lists";
    Err(ClusterError { line, message: format!("{}: {help}", repeat.message) })
}

fn validate(objects: &[Object<'_>]) -> Result<(), ClusterError> {
    for object in objects {
        if object.kind == "Config" {
            return Err(ClusterError::at(object.root.get("kind"), "this is a kubeconfig"));
        }
        if object.kind.is_empty() || object.api_version.is_empty() || object.name.is_empty() {
            return Err(ClusterError::at(
                object.root,
                "this has no `apiVersion`, `kind` or `metadata.name`",
            ));
        }
        let amounts = [Node::allocatable_field(object), object.root.at("spec.capacity")];
        let mut amounts = amounts.into_iter().flat_map(Field::entries);
        if matches!(object.kind, "Node" | "PersistentVolume")
            && let Some((_, amount)) = amounts.find(|(_, amount)| amount.quantity().is_none())
        {
            return Err(ClusterError::at(amount, &format!("{amount} is not a quantity")));
        }
    }
    let mut nodes = objects.iter().filter(|object| object.kind == "Node");
    let Some(first) = nodes.clone().next() else {
        return Err(ClusterError {
            line: 1,
            message: format!("there is no Node here: {EXPECTED}"),
        });
    };
    if nodes.all(|node| !Node::allocatable_field(node).get("pods").is_present()) {
        return Err(ClusterError::at(first.root, "no Node has `status.allocatable.pods`"));
    }
    Ok(())
}

impl ClusterError {
    fn at(field: Field<'_>, fault: &str) -> ClusterError {
        let line = Position::of(field.content().text().as_bytes(), field.span().start).line;
        ClusterError { line, message: format!("{fault}: {EXPECTED}") }
    }
}

impl fmt::Display for ClusterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ClusterError {}

/// Only names: the description of a pod may hold secrets.
impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.objects().iter().map(Object::id)).finish()
    }
}
