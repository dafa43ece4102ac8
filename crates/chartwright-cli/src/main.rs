//! The render command: renders, checks and tests Helm charts.

fn main() {}
