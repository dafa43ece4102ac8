//! Which fields a report must not quote.

use chartwright_yaml::secrets::{has_secret_shape, is_secret_path, is_secret_variable};

use super::Field;

impl Field<'_> {
    /// Whether the value may be a secret: by its path, by its variable's name, by its shape, or
    /// because it is the content of a Secret.
    pub fn is_confidential(self) -> bool {
        self.is_in_confidential_place() || has_secret_shape(self.text())
    }

    /// The same, whatever the value is.
    pub(crate) fn is_in_confidential_place(self) -> bool {
        let Some(parent) = self.parent() else {
            return false;
        };
        let way = std::iter::once(self).chain(self.ancestors());
        let in_maps = way.filter(|field| field.parent().is_some_and(|parent| !parent.is_list()));
        let mut keys = Vec::from_iter(in_maps.map(Field::key));
        keys.reverse();
        let is_header = match keys[..] {
            // `kubectl apply` keeps a copy of the data in an annotation.
            ["metadata", "annotations", ..] => false,
            [first, ..] => {
                matches!(first, "apiVersion" | "kind" | "metadata" | "type" | "immutable")
            }
            [] => false,
        };
        (self.object_kind() == "Secret" && !is_header)
            || is_secret_path(keys)
            || is_secret_variable(parent.get("name").text(), self.key())
    }
}
