//! What counts as a secret, and how it is kept out of messages. Every crate asks here.
//!
//! | A value is a secret by | Test | To hide it |
//! |---|---|---|
//! | its key, its path or its variable's name | [`is_secret_name`], [`is_secret_path`], [`is_secret_variable`] | [`mask_yaml`], [`mask_tree`] |
//! | its shape | [`has_secret_shape`] | [`mask_text`], [`mask_url`] |
//! | being one of the values that the above find | | [`SecretValues`] |
//!
//! ```
//! use chartwright_yaml::secrets::mask_yaml;
//!
//! let values = "db: {user: app, password: hunter2}\nexistingSecret: db\n";
//! assert_eq!(mask_yaml(values), "db: {user: app, password: …}\nexistingSecret: db\n");
//! ```

mod names;
mod outline;
mod ranges;
mod scope;
mod shapes;
mod values;

pub use names::is_secret_name;
pub use ranges::{SecretRanges, mask_yaml};
pub use scope::{is_secret_path, is_secret_variable};
pub use shapes::{has_secret_shape, mask_text, mask_url};
pub use values::{SecretValues, mask_tree};

/// What stands in the place of a secret.
pub const MASK: &str = "…";
