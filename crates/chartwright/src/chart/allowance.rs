//! How many more bytes one load may take in.

use std::io::{self, Read};

use chartwright_template::Limit;

use crate::{Error, ErrorKind, Limits, Result};

const BOM: &[u8] = b"\xEF\xBB\xBF";
/// What an entry costs besides its content, as in a tar header: empty files are not free.
const ENTRY_COST: usize = 512;
/// Room for most files, and small enough for the allocator to reuse.
const USUAL_FILE_SIZE: usize = 64 << 10;

/// Shared by a chart and all archives nested in it, so that nesting multiplies nothing.
pub(super) struct Allowance {
    limits: Limits,
    spent: usize,
    /// Reading into one buffer saves asking for each file's size.
    buffer: Vec<u8>,
}

impl Allowance {
    pub fn new(limits: &Limits) -> Self {
        Self { limits: *limits, spent: 0, buffer: Vec::with_capacity(USUAL_FILE_SIZE) }
    }

    /// The content of the chart file at `path`, without a BOM.
    pub fn read(&mut self, path: &str, reader: io::Result<impl Read>) -> Result<&[u8]> {
        self.buffer.clear();
        reader
            .and_then(|reader| {
                let mut reader = reader.take(self.limits.file_size.saturating_add(1) as u64);
                reader.read_to_end(&mut self.buffer)
            })
            .map_err(|cause| Error::io("read", path, cause))?;
        if self.buffer.len() > self.limits.file_size {
            return Err(self.exceeded(Limit::FileSize, path));
        }
        Ok(without_bom(&self.buffer))
    }

    /// Counts an entry of a folder or an archive.
    pub fn spend(&mut self, path: &str, size: usize) -> Result<()> {
        self.spend_bytes(path, size.saturating_add(ENTRY_COST))
    }

    /// Counts the content of an entry that is counted already.
    pub fn spend_bytes(&mut self, path: &str, size: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(size);
        if self.spent > self.limits.archive_size {
            return Err(self.exceeded(Limit::ArchiveSize, path));
        }
        Ok(())
    }

    pub fn remaining(&self) -> u64 {
        self.limits.archive_size.saturating_sub(self.spent) as u64
    }

    pub fn exceeded(&self, limit: Limit, path: &str) -> Error {
        Error::new(ErrorKind::Limit, format!("{path}: {}", limit.refusal(&self.limits)))
    }
}

pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BOM).unwrap_or(bytes)
}
