//! Groups of flags that several commands share.
//!
//! Those of `template` have `#[group(skip)]`: clap would make a group of each at every start.

mod checker;
mod comma_list;
mod custom_resources;
mod fix;
mod gate;
mod global;
mod install_only;
mod limits;
mod manifests;
mod own;
mod release;
mod values;
mod world;

pub use checker::CheckerFlags;
pub use fix::FixFlags;
pub use gate::GateFlags;
pub use global::GlobalFlags;
pub use install_only::InstallOnlyFlags;
pub use limits::LimitFlags;
pub use manifests::{read_manifest_files, read_manifests};
pub use own::OwnFlags;
pub use release::{ChartArguments, DEFAULT_NAME, ReleaseFlags, kube_version};
pub use values::{OldValuesFlags, ValuesFlags};
