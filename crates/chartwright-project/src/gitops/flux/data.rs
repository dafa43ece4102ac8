//! What ConfigMaps and Secrets hold, and what SOPS has encrypted.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Tree, TreeData};

use super::placeholders::Placeholders;
use crate::gitops::trees::{at, each_node};
use crate::gitops::{Field, Object};

const ENCRYPTED: &str = "ENC[AES256_GCM,";

pub(super) enum Content {
    Plain(Vec<u8>),
    Encrypted,
}

/// Each key of a ConfigMap or a Secret. Of two equal keys, the later counts.
pub(super) fn entries(holder: &Object) -> impl Iterator<Item = (&str, Field<'_>, Content)> {
    let is_secret = holder.kind() == "Secret";
    let data = holder.get("data").entries().map(move |entry| (entry, is_secret));
    let plain = holder.get("stringData").entries().map(|entry| (entry, false));
    data.chain(plain).map(|((key, field), is_encoded)| {
        let text = field.to_text().unwrap_or_default();
        let decoded = is_encoded.then(|| STANDARD.decode(text.replace(['\n', '\r'], "")).ok());
        let bytes = decoded.flatten().unwrap_or(text.into_bytes());
        let is_encrypted = String::from_utf8_lossy(&bytes).contains(ENCRYPTED);
        (key, field, if is_encrypted { Content::Encrypted } else { Content::Plain(bytes) })
    })
}

/// Makes an object look as it will once it is decrypted, with placeholders for its values.
pub(super) fn without_encryption(object: &Object, unknown: &mut Placeholders) -> Object {
    let mut plain = object.clone();
    if matches!(object.kind(), "Secret" | "ConfigMap") {
        // Their keys are all that other objects need. An empty map is valid JSON and YAML.
        for (key, ..) in entries(object).filter(|it| matches!(it.2, Content::Encrypted)) {
            let data = if object.kind() == "Secret" { "e30=" } else { "{}" };
            for (part, text) in [("data", data), ("stringData", "{}")] {
                if let Some(value) = plain.tree.get_mut(part).and_then(|it| it.get_mut(key)) {
                    *value = at(value.origin, text);
                }
            }
        }
    }
    if plain.tree.as_map_mut().and_then(|fields| fields.shift_remove("sops")).is_some() {
        let name = format!("{} {}", object.kind(), object.name());
        each_node(&mut plain.tree, |node: &mut Tree| {
            if node.as_str().is_some_and(|text| text.starts_with(ENCRYPTED)) {
                let message = format!("{object} is encrypted, so not all of its values are known");
                let text = unknown.add(&name, message, || object.files.place(node.origin));
                node.data = TreeData::String(text.into());
            }
        });
    }
    plain
}
