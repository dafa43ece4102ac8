//! Test suites, snapshots and coverage for Helm charts.
