//! From a chart and the settings of a release to rendered files.

mod builder;
mod explain;
mod known_objects;
mod name;
mod plan;
mod randomness;
mod run;
mod watched;

pub use builder::ReleaseBuilder;
pub(crate) use explain::with_frames;
pub use known_objects::KnownObjects;
pub use name::{check_release_name, name_from_template};
pub(crate) use run::Run;
pub use watched::WatchedRender;

use crate::{Chart, Result, Values};

/// Renders one template with no chart around it. It sees `values` as `.Values`.
///
/// ```
/// let values = chartwright::Values::from_yaml("hosts: [a, b]")?;
/// let text = chartwright::render_text(r#"{{ .Values.hosts | join "," | upper }}"#, values)?;
/// assert_eq!(text, "A,B");
/// # Ok::<(), chartwright::Error>(())
/// ```
pub fn render_text(template: &str, values: Values) -> Result<String> {
    let chart = Chart::from_files([
        ("Chart.yaml", "apiVersion: v2\nname: inline\nversion: 0.0.0\n"),
        ("templates/text", template),
    ])?;
    let files = chart.release("release-name").values(values).render_files()?;
    Ok(files.iter().map(|file| String::from_utf8_lossy(file.bytes())).collect())
}
