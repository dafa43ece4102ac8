//! Renders Helm charts byte for byte as `helm template` does.
//!
//! Load a [`Chart`] once, then render it any number of times, from any number of threads:
//!
//! ```
//! use chartwright::{Chart, Values};
//!
//! let chart = Chart::from_files([
//!     ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
//!     ("values.yaml", "replicas: 3"),
//!     (
//!         "templates/deployment.yaml",
//!         "kind: Deployment\n\
//!          metadata: {name: {{ .Release.Name }}}\n\
//!          spec: {replicas: {{ .Values.replicas }}}",
//!     ),
//! ])?;
//! let values = Values::new().set("replicas=1")?;
//! let release = chart.release("shop").namespace("dev").values(values).render()?;
//!
//! let manifest = &release.manifests()[0];
//! assert_eq!((manifest.kind(), manifest.name()), ("Deployment", "shop"));
//! let object: serde_json::Value = manifest.parse()?;
//! assert_eq!(object["spec"]["replicas"], 1);
//! # Ok::<(), chartwright::Error>(())
//! ```
//!
//! A render touches no network, environment variable or file. The clock, randomness and `lookup`
//! are the caller's to set, on the [`ReleaseBuilder`], and [`Limits`] bound what a chart may cost.
//!
//! | To | See |
//! |---|---|
//! | Load or pack a chart | [`Chart`], [`Loader`], [`Package`] |
//! | Give it values | [`Values`] |
//! | Do what Helm's other flags do | [`ReleaseBuilder`] |
//! | Read or print the result | [`Release`], [`Manifest`], [`Output`] |
//! | Apply it to a cluster | [`Object`], [`Plan`], [`ReleaseBuilder::secret_key`] |
//! | Find where a value or a byte was written | [`MergedValues`], [`trace`] |
//! | Report a failure | [`Error`], [`Location`] |
//!
//! # Cargo features
//!
//! All are on by default. A call of a function that was left out fails with its feature's name.
//!
//! | Feature | Adds |
//! |---|---|
//! | `crypto` | Keys, certificates, `bcrypt`, `htpasswd`, `derivePassword`, `encryptAES`, `decryptAES` |
//! | `toml` | `fromToml` |
//! | `deep-nesting` | Data more than 100 levels deep, and calls more than 200. It needs a C compiler. |

mod atomic_file;
mod chart;
mod error;
mod glob;
#[doc(hidden)]
pub mod internal;
mod line_names;
mod merge;
mod objects;
mod protected;
mod real_path;
mod release;
mod render;
mod schema;
mod source;
mod stale_files;
mod subprocess;
pub mod trace;
mod values;
mod yaml_fault;

pub use chart::{Chart, ChartFile, Dependency, Loader, Maintainer, Metadata, Package};
pub use chartwright_template::{
    Cancellation, HelmVersion, Limits, LookupQuery, UnknownHelmVersion,
};
pub use chartwright_yaml::{Origin, SerdeError, Tree};
pub use error::{Error, ErrorKind, Note, Result};
pub use objects::KubeVersion;
pub use release::{
    Hook, HookEvent, Manifest, Object, ObjectId, Output, Plan, Release, RenderedFile, Step,
};
pub use render::{KnownObjects, ReleaseBuilder, render_text};
pub use source::{Location, Source, SourceKind, Sources};
pub use values::{MergedValues, Values};
