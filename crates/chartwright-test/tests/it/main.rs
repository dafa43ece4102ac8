//! The tests of chartwright-test.

mod coverage;
mod faults;
mod helm_unittest;
mod keys;
mod outside;
mod rendered;
mod reports;
mod running;
mod scratch;
mod secrets;
mod snapshots;
mod verdicts;
