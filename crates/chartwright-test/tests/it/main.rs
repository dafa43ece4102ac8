//! The tests of chartwright-test.

mod coverage;
mod faults;
mod rendered;
mod reports;
mod running;
mod scratch;
mod snapshots;
mod verdicts;
