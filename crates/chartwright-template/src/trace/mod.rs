//! Watching a render: where each byte came from, which branches ran, which values were read.
//!
//! Every value carries an origin. For a string that the render itself made, the origin names a
//! list of pieces, each of which points into a real source. Functions know nothing of this: the
//! [`Recorder`] works out from a call's arguments and result which piece went where.

mod align;
mod calls;
mod definitions;
mod failure;
mod hits;
mod pieces;
mod provenance;
mod reach;
mod reads;
mod record;
mod recorder;
mod serialized;
pub mod statements;
mod tracer;

pub use definitions::Definition;
pub use failure::Failure;
pub use hits::{BranchHits, FileHits, StatementHits};
pub use reach::{Reach, UnreadValue};
pub use reads::Read;
pub use record::{Guard, Hop, HopKind, Stretch, Trace};
pub use recorder::{Detail, Recorder, SourceTexts};
pub use tracer::{Site, Tracer, Untraced};

pub use crate::syntax::Keyword;
