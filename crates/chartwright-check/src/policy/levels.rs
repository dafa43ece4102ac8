//! The levels that the settings give to codes.

use std::path::Path;
use std::sync::Arc;

use chartwright_project::{Level, LevelSetting, Problem};

use crate::code::{Code, Severity, checked_name};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, Default)]
pub(crate) struct Levels(Arc<[LevelSetting]>);

impl Levels {
    pub fn new(settings: &[LevelSetting]) -> Result<Levels, Problem> {
        let read = |setting: &LevelSetting| {
            let refuse = |message: String| Problem::at(setting.place.clone(), message);
            let code = checked_name(&setting.code).map_err(|it| refuse(it.to_string()))?;
            let is_failure = matches!(code.parse(), Ok(Code::BadInput | Code::RenderFailed));
            if is_failure && setting.level != Level::Error {
                let message = format!("`{code}` is always an error, since nothing was checked");
                let help = Some("to pass over a chart, list it under `exclude`".to_owned());
                return Err(Problem { help, ..refuse(message) });
            }
            Ok(setting.clone())
        };
        settings.iter().map(read).collect::<Result<_, _>>().map(Levels)
    }

    /// There is none if the finding is switched off. One that has no file counts as in `main_file`.
    pub fn severity(&self, diagnostic: &Diagnostic, main_file: Option<&str>) -> Option<Severity> {
        let location = diagnostic.location.as_ref().filter(|it| !it.is_flag);
        let file = location.map(|it| it.file.as_str()).or(main_file).map(Path::new);
        let fits = |setting: &&LevelSetting| {
            let paths = setting.paths.as_ref();
            setting.code == diagnostic.code.name()
                && paths.is_none_or(|it| file.is_some_and(|file| it.matches(file)))
        };
        let severity = match self.0.iter().rfind(fits).map(|setting| setting.level) {
            None => return Some(diagnostic.severity),
            Some(Level::Off) => return None,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
        };
        // A finding that its rule has made milder than its code is not sure enough to be raised.
        let is_milder = diagnostic.severity > diagnostic.code.severity();
        Some(if is_milder { severity.max(diagnostic.severity) } else { severity })
    }
}
