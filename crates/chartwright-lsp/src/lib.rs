//! A language server for Helm charts.
