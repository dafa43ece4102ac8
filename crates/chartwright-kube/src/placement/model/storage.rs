//! Storage classes, volumes and claims.

use std::collections::BTreeSet;

use super::entries::Entry;
use super::node::NodeTerm;
use super::{Labels, Node, ZONE};
use crate::field::Field;
use crate::object::Object;
use crate::quantity::Quantity;
use crate::selector::{LabelSelector, Requirement};

pub(crate) const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const DEFAULT_ANNOTATIONS: [&str; 2] = [
    "storageclass.kubernetes.io/is-default-class",
    "storageclass.beta.kubernetes.io/is-default-class",
];
/// The `kubernetes.io/` provisioners that were migrated to a CSI driver. The others provision nothing.
const MIGRATED_PROVISIONERS: [&str; 7] = [
    "aws-ebs",
    "azure-disk",
    "azure-file",
    "cinder",
    "gce-pd",
    "portworx-volume",
    "vsphere-volume",
];
const REGION: &str = "topology.kubernetes.io/region";
/// The labels that tie a volume to nodes, each with the node label that may stand in for it.
const PLACE_LABELS: [(&str, &str); 4] = [
    (ZONE, ZONE),
    (REGION, REGION),
    ("failure-domain.beta.kubernetes.io/zone", ZONE),
    ("failure-domain.beta.kubernetes.io/region", REGION),
];

pub(crate) struct Class<'a> {
    pub name: &'a str,
    pub root: Field<'a>,
    pub in_release: bool,
    pub provisioner: &'a str,
    pub waits_for_pod: bool,
    /// Alternatives. With none, any node will do.
    allowed_topologies: Vec<Vec<Requirement<'a>>>,
}

impl<'a> Class<'a> {
    pub fn new(object: &Object<'a>, in_release: bool) -> Class<'a> {
        let root = object.root;
        let requirement = |rule| Requirement { operator: "In", ..Requirement::new(rule) };
        let topologies = root.get("allowedTopologies").items();
        Class {
            name: object.name,
            root,
            in_release,
            provisioner: root.get("provisioner").text(),
            waits_for_pod: root.get("volumeBindingMode").text() == "WaitForFirstConsumer",
            allowed_topologies: topologies
                .map(|term| term.get("matchLabelExpressions").items().map(requirement).collect())
                .collect(),
        }
    }

    pub fn is_default(&self) -> bool {
        let annotations = self.root.at("metadata.annotations");
        DEFAULT_ANNOTATIONS.iter().any(|key| annotations.get(key).text() == "true")
    }

    pub fn provisions(&self) -> bool {
        let built_in = self.provisioner.strip_prefix("kubernetes.io/");
        built_in.is_none_or(|name| MIGRATED_PROVISIONERS.contains(&name))
    }

    pub fn allows(&self, node: &Node<'_>) -> bool {
        self.allowed_topologies.is_empty()
            || self.allowed_topologies.iter().any(|term| node.meets(term))
    }
}

/// Where a claim or a volume names its class. The annotation wins over the field.
pub(crate) fn class_field(root: Field<'_>) -> Field<'_> {
    let annotation = root.at("metadata.annotations").get(CLASS_ANNOTATION);
    if annotation.is_present() { annotation } else { root.at("spec.storageClassName") }
}

/// A claim, or the template of several.
pub(crate) struct ClaimSpec<'a> {
    /// The claim itself, or the workload that has the template.
    pub object: &'a Object<'a>,
    pub in_release: bool,
    pub namespace: &'a str,
    pub spec: Field<'a>,
    /// Absent or null takes the default class, and `""` is no class.
    pub class: Field<'a>,
    pub size: Quantity,
    pub access_modes: BTreeSet<&'a str>,
    selector: LabelSelector<'a>,
    properties: StorageProperties<'a>,
}

/// What must be equal on a claim and its volume.
struct StorageProperties<'a> {
    volume_mode: &'a str,
    attributes_class: Option<&'a str>,
}

impl<'a> StorageProperties<'a> {
    fn new(spec: Field<'a>) -> StorageProperties<'a> {
        StorageProperties {
            volume_mode: spec.get("volumeMode").text_or("Filesystem"),
            attributes_class: spec.get("volumeAttributesClassName").non_empty(),
        }
    }
}

impl<'a> ClaimSpec<'a> {
    /// `root` has the claim's `metadata` and `spec`.
    pub(super) fn new(entry: Entry<'a>, root: Field<'a>) -> ClaimSpec<'a> {
        let Entry { object, namespace, in_release } = entry;
        let spec = root.get("spec");
        ClaimSpec {
            object,
            in_release,
            namespace,
            spec,
            class: class_field(root),
            size: spec.at("resources.requests.storage").quantity().unwrap_or_default(),
            access_modes: spec.get("accessModes").strings().collect(),
            selector: LabelSelector::new(spec.get("selector")),
            properties: StorageProperties::new(spec),
        }
    }

    pub fn volume_name(&self) -> Option<&'a str> {
        self.spec.get("volumeName").non_empty()
    }

    /// Where the claim asks for what a volume lacks.
    pub fn demand(&self, mismatch: Mismatch) -> Field<'a> {
        match mismatch {
            Mismatch::Size => self.spec.at("resources.requests.storage"),
            Mismatch::AccessModes => self.spec.get("accessModes"),
            Mismatch::VolumeMode => self.spec.get("volumeMode"),
            Mismatch::AttributesClass => self.spec.get("volumeAttributesClassName"),
            Mismatch::Selector => self.spec.get("selector"),
            Mismatch::Class => self.class,
        }
    }
}

/// A way in which a volume is not what a claim asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mismatch {
    Size,
    AccessModes,
    VolumeMode,
    AttributesClass,
    Selector,
    Class,
}

pub(crate) struct Volume<'a> {
    /// Its position in the inventory.
    pub id: usize,
    pub name: &'a str,
    pub object: &'a Object<'a>,
    pub in_release: bool,
    pub class: &'a str,
    pub capacity: Quantity,
    pub access_modes: BTreeSet<&'a str>,
    /// The namespace and name in `claimRef`.
    pub reserved_for: Option<(&'a str, &'a str)>,
    /// Whether the claim in `claimRef` exists and has the volume.
    pub is_bound: bool,
    /// Whether the claim in `claimRef` had the volume and is gone.
    pub is_released: bool,
    labels: Labels<'a>,
    properties: StorageProperties<'a>,
    affinity: Vec<NodeTerm<'a>>,
}

impl<'a> Volume<'a> {
    pub fn new(id: usize, object: &'a Object<'a>, in_release: bool) -> Volume<'a> {
        let (root, spec) = (object.root, object.root.get("spec"));
        let claim = spec.get("claimRef");
        let is_bound = !in_release && root.at("status.phase").text() == "Bound";
        Volume {
            id,
            name: object.name,
            object,
            in_release,
            class: class_field(root).text(),
            capacity: spec.at("capacity.storage").quantity().unwrap_or_default(),
            access_modes: spec.get("accessModes").strings().collect(),
            reserved_for: claim
                .is_present()
                .then(|| (claim.get("namespace").text(), claim.get("name").text())),
            is_bound,
            is_released: !is_bound && claim.get("uid").is_set(),
            labels: Labels::of(root),
            properties: StorageProperties::new(spec),
            affinity: spec
                .at("nodeAffinity.required.nodeSelectorTerms")
                .items()
                .map(NodeTerm::new)
                .collect(),
        }
    }

    /// The claim that has the volume already, with its namespace and name.
    pub fn implied_claim(&self) -> Option<((&'a str, &'a str), ClaimSpec<'a>)> {
        let (namespace, name) = self.reserved_for.filter(|_| self.is_bound)?;
        let entry = Entry { object: self.object, namespace, in_release: false };
        Some(((namespace, name), ClaimSpec::new(entry, self.object.root)))
    }

    pub fn is_reserved_for(&self, namespace: &str, name: &str) -> bool {
        !self.is_released && self.reserved_for == Some((namespace, name))
    }

    /// `class` is the claim's, after defaulting.
    pub fn mismatches(&self, claim: &ClaimSpec<'_>, class: &str) -> impl Iterator<Item = Mismatch> {
        use Mismatch::{AccessModes, AttributesClass, Class, Selector, Size, VolumeMode};
        let kinds = [Class, Size, AccessModes, VolumeMode, AttributesClass, Selector];
        kinds.into_iter().filter(move |kind| match kind {
            Class => self.class != class,
            Size => self.capacity < claim.size,
            AccessModes => !self.access_modes.is_superset(&claim.access_modes),
            VolumeMode => self.properties.volume_mode != claim.properties.volume_mode,
            AttributesClass => {
                self.properties.attributes_class != claim.properties.attributes_class
            }
            Selector => !claim.selector.matches(|key| self.labels.get(key)),
        })
    }

    /// A volume's node affinity sees only labels: `matchFields` holds for every node.
    pub fn affinity_selects(&self, node: &Node<'_>) -> bool {
        self.affinity.is_empty() || self.affinity.iter().any(|term| node.meets(&term.labels))
    }

    /// Whether a pod on `node` can mount the volume once it is bound.
    pub fn reaches(&self, node: &Node<'_>) -> bool {
        let agrees = |(key, stand_in): &(&str, &str)| {
            self.labels.get(key).is_none_or(|places| {
                let place = node.label(key).or_else(|| node.label(stand_in));
                places.split("__").any(|listed| Some(listed) == place)
            })
        };
        let is_nowhere = || PLACE_LABELS.iter().all(|(key, _)| node.label(key).is_none());
        self.affinity_selects(node) && (PLACE_LABELS.iter().all(agrees) || is_nowhere())
    }

    /// What ties the volume to some nodes.
    pub fn node_constraint(&self) -> Field<'a> {
        let key = if self.affinity.is_empty() { "metadata.labels" } else { "spec.nodeAffinity" };
        self.object.root.at(key)
    }
}
