//! Which fields a report must not quote.

use super::Field;

impl Field<'_> {
    /// Whether the value may be a secret: it is in a Secret, or is named like a credential.
    pub fn is_confidential(self) -> bool {
        if self.parent().is_none() {
            return false;
        }

        let is_public =
            || matches!(self.path().as_str(), "apiVersion" | "kind" | "type" | "metadata.name");
        names_a_credential(self.own_name()) || (self.is_in_secret() && !is_public())
    }

    /// Whether the field's line may hold a secret. In flow style, any line of a Secret may.
    pub fn is_near_secret(self) -> bool {
        self.is_confidential() || self.is_in_secret()
    }

    fn is_in_secret(self) -> bool {
        self.object_kind() == "Secret"
    }
}

fn names_a_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    let endings = ["password", "passwd", "passphrase", "secretkey", "apikey", "accesskey", "token"];
    endings.iter().any(|ending| name.ends_with(ending)) && name != "automountserviceaccounttoken"
}
