//! YAML as Helm reads and writes it, with positions.

mod origin;
mod tree;

pub use origin::Origin;
pub use tree::{Tree, TreeData, TreeMap};
