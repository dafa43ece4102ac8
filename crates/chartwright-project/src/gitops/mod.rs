//! The releases of Flux and Argo CD repositories, read as their controllers read them.

mod artifact;
mod files;
pub mod kustomize;
mod object;
mod trees;

pub use self::artifact::Artifact;
pub use self::files::{File, Files};
pub use self::object::{Field, Object};
