//! The bundled charts, against golden files and against the types of Kubernetes.

mod embedding;
mod golden;
mod manual;
mod matrix;
mod stories;
mod typed;
