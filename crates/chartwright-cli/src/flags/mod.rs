//! Groups of flags that several commands share.

mod checker;
mod comma_list;
mod global;
mod install_only;
mod limits;
mod own;
mod release;
mod values;
mod world;

pub use checker::{CheckerFlags, read_manifests};
pub use global::GlobalFlags;
pub use install_only::InstallOnlyFlags;
pub use limits::LimitFlags;
pub use own::OwnFlags;
pub use release::{ChartArguments, DEFAULT_NAME, ReleaseFlags, kube_version};
pub use values::{OldValuesFlags, ValuesFlags};
