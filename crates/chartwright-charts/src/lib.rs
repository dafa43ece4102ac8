//! The consul and catalog Helm charts, packaged and embedded.
