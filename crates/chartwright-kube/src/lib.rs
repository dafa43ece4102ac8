//! What Kubernetes makes of a set of objects: whether the API server creates and admits them, and
//! whether their pods are placed and their claims bound.
//!
//! It knows no chart, file or setting, and names the field at fault. It serves `chartwright-check`,
//! which is the crate to import: only what that crate exports is promised to stay.

pub mod admission;
mod cel;
pub mod containers;
mod content;
mod custom;
pub mod decode;
pub mod encoding;
mod field;
mod finding;
mod object;
mod object_set;
pub mod phrases;
pub mod placement;
mod quantity;
mod reason;
pub mod references;
mod rules;
pub mod runtime;
pub mod schema;
mod selector;
pub mod spelling;
pub mod update;
pub mod validate;

pub use content::Content;
pub use field::Field;
pub use finding::{Cure, Finding, Remark, SourceOfFault, Span};
pub use object::{Hook, Object};
pub use object_set::{ObjectSet, Text};
pub use quantity::Quantity;
pub use reason::Reason;
pub use rules::Format;
