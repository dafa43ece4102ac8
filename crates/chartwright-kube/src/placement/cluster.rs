//! The description of a cluster: kubectl's output, or a preset.

use std::fmt;
use std::sync::{Arc, OnceLock};

use chartwright_yaml::{Position, line_ends};

use super::model::Node;
use crate::admission::faults_of_description;
use crate::content::Content;
use crate::encoding::{NotText, decode};
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::object_set::{ObjectSet, Text};

const EXPECTED: &str = "expected what `kubectl get nodes,storageclasses,pv -o yaml` prints";
/// The number of the description among the inputs of a check.
const INPUT: usize = usize::MAX;

/// The nodes, storage classes and volumes that a release is placed on, with any pods and claims
/// that are there already, and the policies that admit it. It is cheap to clone.
#[derive(Clone)]
pub struct Cluster {
    objects: ObjectSet,
    has_nodes: bool,
    faults: Arc<OnceLock<Vec<Finding>>>,
}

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
    /// several documents. Pods, claims, namespaces, CRDs, priority and runtime classes, limit ranges,
    /// quotas, and admission policies with their bindings and parameters count if they are there.
    /// Without nodes, nothing is placed.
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
        let text = Text::parse(INPUT, "cluster", text);
        refuse_repeated_keys(text.content().map_err(|error| ClusterError {
            line: error.line(),
            message: format!("not YAML or JSON ({}): {EXPECTED}", error.message()),
        })?)?;
        let objects = ObjectSet::new(vec![text], "default");
        validate(objects.all())?;
        let has_nodes = objects.all().iter().any(|object| object.kind == "Node");
        Ok(Cluster { objects, has_nodes, faults: Arc::default() })
    }

    /// Sets the name of the file, for the findings that point into it. It is `cluster` by default.
    #[must_use]
    pub fn named(self, file: &str) -> Cluster {
        let texts = self.objects.texts().iter().map(|text| text.named(file)).collect();
        Cluster { objects: ObjectSet::new(texts, "default"), ..self }
    }

    /// Whether it has nodes to place pods on.
    pub fn has_nodes(&self) -> bool {
        self.has_nodes
    }

    pub(crate) fn set(&self) -> &ObjectSet {
        &self.objects
    }

    pub(crate) fn objects(&self) -> Vec<Object<'_>> {
        self.objects.all().to_vec()
    }

    /// The mistakes in its rules of admission.
    pub(crate) fn faults(&self) -> &[Finding] {
        self.faults.get_or_init(|| faults_of_description(self.objects.all()))
    }
}

/// The objects that describe a cluster.
pub fn description(cluster: &Cluster) -> &ObjectSet {
    cluster.set()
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
    if objects.is_empty() {
        let message = format!("there is no object here: {EXPECTED}");
        return Err(ClusterError { line: 1, message });
    }
    let mut nodes = objects.iter().filter(|object| object.kind == "Node");
    if let Some(first) = nodes.clone().next()
        && nodes.all(|node| !Node::allocatable_field(node).get("pods").is_present())
    {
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
