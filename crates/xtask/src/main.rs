//! Generates chartwright's tables and reproduces its published figures.

fn main() {}
