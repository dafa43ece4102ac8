//! Suites that another chart writes.

use std::path::Path;

use chartwright::RenderedFile;

use super::read::Reader;
use super::{NAMESPACE, Suite};
use crate::Options;
use crate::error::{Error, Result};

/// Renders the chart in `folder` with its own values, and reads each document as a suite.
pub(super) fn suites(folder: &Path, reader: &Reader, options: &Options) -> Result<Vec<Suite>> {
    let chart = options.loader.load(folder).map_err(Error::new)?;
    let rendered = options
        .release(&chart, "TEST-SUITE-RELEASE")
        .namespace(NAMESPACE)
        .only_templates(|name| name.ends_with(".yaml") || name.ends_with(".yml"))
        .render_files()
        .map_err(Error::new)?;
    let read = |file: &RenderedFile| {
        let in_chart = file.name().split_once('/').map_or(file.name(), |(_, rest)| rest);
        reader.suites(&folder.join(in_chart), file.bytes(), true)
    };
    Ok(rendered.iter().flat_map(read).collect())
}
