//! Placement: agreement with the real scheduler, and what the findings say.

mod recorded;
