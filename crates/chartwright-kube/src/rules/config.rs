//! Config maps, secrets and leases.

use super::{Audit, Format};
use crate::decode::base64_bytes;
use crate::field::Field;
use crate::object::Object;

const MOST_BYTES: usize = 1024 * 1024;

pub(super) fn config_map(audit: &mut Audit, object: &Object<'_>) {
    let (data, binary) = (object.root.get("data"), object.root.get("binaryData"));
    for (key, entry) in data.entries() {
        audit.ensure(binary.entry(key).is_none(), entry, "not be in `binaryData` too");
    }
    keys_and_size(audit, data, binary);
}

pub(super) fn secret(audit: &mut Audit, object: &Object<'_>) {
    let (data, plain) = (object.root.get("data"), object.root.get("stringData"));
    keys_and_size(audit, plain, data);

    let kind = object.root.get("type").text();
    let reason = format!("in a secret of type `{kind}`");
    let entry = |key| {
        if plain.get(key).is_written() { plain.get(key) } else { data.get(key) }
    };
    let mut needs_key = |key| {
        if !entry(key).is_written() {
            audit.missing(entry(key), &reason);
        }
    };
    match kind {
        "kubernetes.io/tls" => ["tls.crt", "tls.key"].into_iter().for_each(needs_key),
        "kubernetes.io/basic-auth" if !entry("password").is_written() => needs_key("username"),
        "kubernetes.io/dockercfg" => json_object(audit, entry(".dockercfg"), &reason),
        "kubernetes.io/dockerconfigjson" => json_object(audit, entry(".dockerconfigjson"), &reason),
        "kubernetes.io/ssh-auth" => {
            audit.required_when(entry("ssh-privatekey"), &reason);
        }
        "kubernetes.io/service-account-token" => {
            let annotations = object.root.at("metadata.annotations");
            audit.required_when(annotations.get("kubernetes.io/service-account.name"), &reason);
        }
        _ => {}
    }
}

fn keys_and_size(audit: &mut Audit, plain: Field<'_>, encoded: Field<'_>) {
    for (_, entry) in plain.entries().chain(encoded.entries()) {
        audit.key_format(entry, Format::ConfigKey);
    }
    let plain_bytes: usize = plain.entries().map(|(_, entry)| entry.text().len()).sum();
    let is_digit = |byte: &u8| !b"=\r\n".contains(byte);
    let decoded =
        encoded.entries().map(|(_, entry)| entry.text().bytes().filter(is_digit).count() * 3 / 4);
    let decoded_bytes: usize = decoded.sum();
    let larger = if plain_bytes > decoded_bytes { plain } else { encoded };
    audit.ensure(plain_bytes + decoded_bytes <= MOST_BYTES, larger, "hold at most 1 MiB");
}

fn json_object(audit: &mut Audit, entry: Field<'_>, reason: &str) {
    if !audit.required_when(entry, reason) {
        return;
    }
    let is_encoded = entry.parent().is_some_and(|map| map.key() == "data");
    let bytes = if is_encoded {
        base64_bytes(entry.text()).unwrap_or_default()
    } else {
        entry.text().into()
    };
    let parsed = serde_json::from_str::<serde_json::Value>(&String::from_utf8_lossy(&bytes));
    audit.ensure(
        parsed.is_ok_and(|json| json.is_object() || json.is_null()),
        entry,
        "hold a JSON object",
    );
}

pub(super) fn lease(audit: &mut Audit, object: &Object<'_>) {
    audit.at_least(object.root.at("spec.leaseDurationSeconds"), 1);
    audit.at_least(object.root.at("spec.leaseTransitions"), 0);
    for time in ["spec.acquireTime", "spec.renewTime"].map(|path| object.root.at(path)) {
        let fraction = time.str().map(|text| text.bytes().skip(20).take_while(u8::is_ascii_digit));
        audit.ensure(
            fraction.is_none_or(|digits| digits.count() == 6),
            time,
            "have six digits after its seconds",
        );
    }
}
