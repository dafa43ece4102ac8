//! Kubernetes' library of named formats, such as `format.dns1123Label()`.

use super::{Answer, url};
use crate::cel::CelValue::{self, Bool, Opaque, Optional, Text};
use crate::custom::has_format;
use crate::rules::Format;

const NAMES: &str = "dns1123Label dns1123Subdomain dns1035Label qualifiedName dns1123LabelPrefix \
    dns1123SubdomainPrefix dns1035LabelPrefix labelValue uri uuid byte date datetime";

fn named(name: &str) -> Option<CelValue> {
    NAMES.split(' ').find(|known| *known == name).map(CelValue::Format)
}

pub(super) fn call(function: &str, arguments: &[CelValue]) -> Answer {
    Some(Ok(match (function, arguments) {
        ("format.named", [Text(name)]) => named(name).map_or(Optional(None), CelValue::optional),
        (_, []) => named(function.strip_prefix("format.")?)?,
        ("validate", [CelValue::Format(name), Text(text)]) => match admits(name, text)? {
            true => Optional(None),
            false => CelValue::list([Opaque("the server's words for a wrong format")]).optional(),
        },
        _ => return None,
    }))
}

fn admits(name: &str, text: &str) -> Option<bool> {
    let format = match name.trim_end_matches("Prefix") {
        "dns1123Label" => Format::DnsLabel,
        "dns1123Subdomain" => Format::DnsName,
        "dns1035Label" => Format::LetterLabel,
        "qualifiedName" => Format::LabelKey,
        "labelValue" => Format::LabelValue,
        "uri" => {
            return Some(matches!(url::call("isURL", &[CelValue::text(text)])?, Ok(Bool(true))));
        }
        "byte" if text.is_empty() => return Some(false),
        _ => return has_format(name, text),
    };
    // The server puts one letter in the place of a final dash and of the character before it.
    let start = text.strip_suffix('-').filter(|it| name.ends_with("Prefix") && !it.is_empty());
    Some(match start {
        Some(start) => {
            format.admits(&format!("{}a", &start[..start.floor_char_boundary(start.len() - 1)]))
        }
        None => format.admits(text),
    })
}
