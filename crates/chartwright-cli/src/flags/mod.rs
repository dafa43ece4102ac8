//! Groups of flags that several commands share.

mod checker;
mod comma_list;
mod global;
mod install_only;
mod limits;
mod release;
mod values;

pub use checker::{CheckerFlags, read_manifests};
pub use global::GlobalFlags;
pub use install_only::InstallOnlyFlags;
pub use limits::LimitFlags;
pub use release::{ChartArguments, ReleaseFlags};
pub use values::ValuesFlags;
