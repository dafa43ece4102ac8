//! Quantities that are valid, and a million times off because of their unit.

use crate::field::Field;
use crate::finding::{Cure, Finding};
use crate::quantity::Quantity;
use crate::reason::Reason;

const MEBIBYTE: i64 = 1 << 20;
/// A smaller request in bytes is a way to ask for next to nothing.
const LEAST_MEANT_MEBIBYTES: i64 = 16;
/// Hardly a node has so many cores.
const LEAST_MEANT_MILLICORES: i64 = 200;

pub(super) fn wrong_unit(field: Field<'_>) -> Option<Finding> {
    let is_cpu = field.key() == "cpu";
    if !is_cpu && !matches!(field.key(), "memory" | "storage" | "ephemeral-storage" | "sizeLimit") {
        return None;
    }
    let side = field.parent()?;
    let is_resource =
        matches!(side.key(), "requests" | "limits") && side.parent()?.key() == "resources";
    if !is_resource && !matches!(side.key(), "emptyDir" | "capacity") {
        return None;
    }
    let amount = field.quantity().filter(|&amount| amount > Quantity::ZERO)?;
    let written = field.str().unwrap_or(field.source());
    let number = written.trim_end_matches(char::is_alphabetic);
    let is_at_least = |units| amount >= Quantity::whole(units);
    let is_request = side.key() == "requests";
    let (meaning, unit) = match (field.key(), &written[number.len()..]) {
        ("cpu", "M" | "Mi") => ("millions of cores", "m"),
        ("cpu", "") if is_request && is_at_least(LEAST_MEANT_MILLICORES) => ("whole cores", "m"),
        // The server itself prints `1.2Gi` as `1288490188800m`.
        _ if is_cpu || is_at_least(MEBIBYTE) => return None,
        (_, "m") => ("thousandths of a byte", "Mi"),
        ("memory", "") if is_resource && (!is_request || is_at_least(LEAST_MEANT_MEBIBYTES)) => {
            ("bytes", if is_at_least(LEAST_MEANT_MEBIBYTES) { "Mi" } else { "Gi" })
        }
        _ => return None,
    };
    let message = format!("{} counts {meaning}", field.stated("which"));
    let finding = Finding::new(Reason::WrongUnit, field, message);
    Some(match field.is_confidential() {
        true => finding.help(format!("write the unit `{unit}`")),
        false => {
            let meant = format!("{number}{unit}");
            finding.help(format!("write `{meant}`")).cure(Cure::Replace(meant))
        }
    })
}
