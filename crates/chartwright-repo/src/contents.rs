//! Checks that a download is a whole chart archive, and of the chart that was asked for.
//!
//! The chart is not loaded, so that `pull` can save one that is beyond the loader's limits.

use std::io::{self, Read};

use chartwright::Metadata;
use flate2::bufread::{GzDecoder, MultiGzDecoder};

use crate::http::MIB;
use crate::{Error, ErrorKind, Result, versions};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
pub(crate) const MAX_UNPACKED: u64 = 1024 * MIB;
const MAX_CHART_YAML: u64 = 5 * MIB;

/// Which chart an archive holds.
#[derive(Clone, Debug)]
pub(crate) struct ChartId {
    pub name: String,
    pub version: String,
}

impl ChartId {
    /// Reads the archive to its end. `source` names it in messages.
    pub(crate) fn of_archive(bytes: &[u8], source: &str) -> Result<Self> {
        if !bytes.starts_with(&GZIP_MAGIC) {
            return Err(Error::invalid(format!("{source} is not a packaged chart")));
        }
        let damaged = |cause| Error::invalid(format!("{source} is cut short or damaged: {cause}"));
        if unpacked_size(bytes).map_err(damaged)? > MAX_UNPACKED {
            let limit = MAX_UNPACKED / MIB;
            return Err(Error::invalid(format!("{source} unpacks to more than {limit} MiB")));
        }
        let Some(text) = chart_yaml(bytes).map_err(damaged)? else {
            let message = format!("{source} is not a packaged chart: it has no Chart.yaml");
            return Err(Error::invalid(message));
        };
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let metadata = Metadata::from_yaml(text).map_err(|it| Error::from(it).within(source))?;
        Ok(Self { name: metadata.name, version: metadata.version })
    }

    /// Ignores letter case, because a registry's paths have no capitals.
    pub(crate) fn require_name(&self, name: &str, source: &str) -> Result<()> {
        match self.name.eq_ignore_ascii_case(name) {
            true => Ok(()),
            false => Err(self.mismatch(source, &format!("the chart {name}"))),
        }
    }

    pub(crate) fn require_version(&self, version: &str, source: &str) -> Result<()> {
        match versions::is_same(version, &self.version) {
            true => Ok(()),
            false => Err(self.mismatch(source, &format!("version {version}"))),
        }
    }

    /// For an archive that was named by a URL, a digest or a moving tag, and a constraint besides.
    pub(crate) fn require_allowed(&self, wanted: Option<&str>, source: &str) -> Result<()> {
        match wanted.filter(|it| matches!(versions::allows(it, &self.version), Ok(false))) {
            Some(wanted) => Err(self.mismatch(source, &format!("version {wanted}"))),
            None => Ok(()),
        }
    }

    fn mismatch(&self, source: &str, expected: &str) -> Error {
        let Self { name, version } = self;
        let message = format!("{source} holds {name} {version}, but {expected} was asked for");
        Error::new(ErrorKind::WrongChart, message)
    }
}

/// Verifies the checksum of each gzip member. Some `tar` programs pad the file after the last.
fn unpacked_size(mut rest: &[u8]) -> io::Result<u64> {
    let mut size = 0;
    while rest.starts_with(&GZIP_MAGIC) && size <= MAX_UNPACKED {
        let mut member = GzDecoder::new(&mut rest).take(MAX_UNPACKED + 1 - size);
        size += io::copy(&mut member, &mut io::sink())?;
    }
    Ok(size)
}

/// The last Chart.yaml directly below the top folder, which is the one that the loader takes.
fn chart_yaml(bytes: &[u8]) -> io::Result<Option<Vec<u8>>> {
    let mut found = None;
    for entry in tar::Archive::new(MultiGzDecoder::new(bytes)).entries()? {
        let entry = entry?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let parts = path.split(['/', '\\']).skip(1).filter(|part| !matches!(*part, "" | "."));
        if parts.eq(["Chart.yaml"]) {
            entry.take(MAX_CHART_YAML).read_to_end(found.insert(Vec::new()))?;
        }
    }
    Ok(found)
}
