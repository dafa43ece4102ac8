//! Watching a render: where each byte came from, which branches ran, which values were read.

mod tracer;

pub use tracer::{Site, Tracer, Untraced};
