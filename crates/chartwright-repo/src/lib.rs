//! Helm chart repositories and OCI registries.
