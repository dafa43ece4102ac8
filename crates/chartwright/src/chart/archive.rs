//! Reads a chart's `.tgz`.

use std::io::{self, BufRead, Read};

use chartwright_template::Limit;
use flate2::bufread::MultiGzDecoder;

use super::allowance::Allowance;
use super::loader::RawFile;
use crate::{Error, ErrorKind, Result};

/// The files of the archive at `path`, without their top folder, in the archive's order.
// Inlined, the decoder's state would make the stack frame of every load many pages long.
#[inline(never)]
pub(super) fn read(
    path: &str,
    bytes: impl BufRead,
    allowance: &mut Allowance,
) -> Result<Vec<RawFile>> {
    // The cap also stops what is no file: endless names, headers and folders.
    let mut unpacked = MultiGzDecoder::new(bytes).take(allowance.remaining());
    let files = read_entries(path, &mut unpacked, allowance);
    if unpacked.limit() == 0 {
        return Err(allowance.exceeded(Limit::ArchiveSize, path));
    }
    files
}

fn read_entries(
    path: &str,
    unpacked: impl Read,
    allowance: &mut Allowance,
) -> Result<Vec<RawFile>> {
    let broken = |cause: io::Error| {
        Error::new(ErrorKind::Chart, format!("{path} is not a chart archive: {cause}"))
    };
    let mut files = Vec::new();
    for entry in tar::Archive::new(unpacked).entries().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        let kind = entry.header().entry_type();
        let written_name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let size = usize::try_from(entry.size()).unwrap_or(usize::MAX);
        if kind.is_dir() || kind.is_pax_global_extensions() {
            allowance.spend(path, size.saturating_add(written_name.len()))?;
            continue;
        }
        let name = name_in_chart(&written_name).ok_or_else(|| {
            let message =
                format!("{path} holds {written_name:.200}, which is outside the chart's folder");
            Error::new(ErrorKind::Chart, message)
        })?;
        let shown = format!("{path}/{name:.200}");
        let file = RawFile::new(name, allowance.read(&shown, Ok(&mut entry))?);
        allowance.spend(&shown, file.name.len() + file.bytes.len())?;
        files.push(file);
    }
    Ok(files)
}

/// Drops the top folder, whatever it is called. Archives made on Windows may use backslashes.
fn name_in_chart(written: &str) -> Option<String> {
    let separator = if written.contains('\\') { '\\' } else { '/' };
    let (top, rest) = written.split_once(separator)?;
    clean_name(&rest.replace('\\', "/")).filter(|_| top != "Chart.yaml")
}

/// `name` without `.`, `..` and doubled slashes, unless it would lead out of its folder.
pub(super) fn clean_name(name: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    let clean = parts.join("/");
    let has_drive =
        matches!(clean.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    let escapes = name.starts_with('/') || clean.starts_with("..") || has_drive;
    (!escapes && !clean.is_empty()).then_some(clean)
}
