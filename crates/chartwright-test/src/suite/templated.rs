//! Suites that another chart writes.

use std::path::Path;

use chartwright::RenderedFile;

use super::read::ChartReader;
use super::{NAMESPACE, Suite};
use crate::error::Result;

/// Renders the chart in `folder` with its own values, and reads each document as a suite.
pub(super) fn suites(folder: &Path, reader: &ChartReader<'_>) -> Result<Vec<Suite>> {
    let (options, files) = (reader.options, reader.inputs.files);
    files.chart().check_links(folder)?;
    let chart = files.chart().subchart_loader().load(folder)?;
    files.note_read(folder);
    let rendered = options
        .release(&chart, "TEST-SUITE-RELEASE")
        .namespace(NAMESPACE)
        .only_templates(|name| name.ends_with(".yaml") || name.ends_with(".yml"))
        .render_files()?;
    let read = |file: &RenderedFile| {
        let in_chart = file.name().split_once('/').map_or(file.name(), |(_, rest)| rest);
        reader.suites(&folder.join(in_chart), file.bytes(), true)
    };
    Ok(rendered.iter().flat_map(read).collect())
}
