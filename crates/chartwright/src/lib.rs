//! Renders Helm charts byte for byte as Helm does.
