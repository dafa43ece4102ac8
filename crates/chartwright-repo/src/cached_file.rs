//! Files that many runs ask for and that seldom change, such as the schemas of custom resources.

use std::fs;
use std::path::Path;
use std::time::Duration;

use chartwright_yaml::secrets::mask_url;

use crate::digest::Digest;
use crate::{Access, Client, Error, ErrorKind, Result, files};

/// How long an answer is used without asking the server again.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

impl Client {
    /// As [`fetch_file`](Self::fetch_file), but the answer is kept for a day, also if it is that
    /// there is no such file. An older answer serves offline, and when the server cannot be reached.
    pub fn fetch_cached_file(&self, url: &str, access: &Access) -> Result<Vec<u8>> {
        let path = self.settings.content_cache.join("files").join(Digest::of(url.as_bytes()).hex());
        let bytes = match files::read_optional(&path)? {
            Some(kept) if is_fresh(&path) => kept,
            kept => match self.fetch_file(url, access) {
                Ok(bytes) => keep(&path, bytes),
                // An empty file stands for one that the server lacks.
                Err(error) if error.kind() == ErrorKind::NotFound => keep(&path, Vec::new()),
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::Network | ErrorKind::Timeout | ErrorKind::Offline
                    ) =>
                {
                    kept.ok_or(error)?
                }
                Err(error) => return Err(error),
            },
        };
        if bytes.is_empty() {
            return Err(Error::not_found(format!("there is nothing at {}", mask_url(url))));
        }
        Ok(bytes)
    }
}

fn is_fresh(path: &Path) -> bool {
    let written = fs::metadata(path).and_then(|it| it.modified());
    written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < LIFETIME))
}

/// A cache that cannot be written only costs another download.
fn keep(path: &Path, bytes: Vec<u8>) -> Vec<u8> {
    files::write(path, &bytes).ok();
    bytes
}
