//! The name of a release.

use chartwright_template::{Arena, Data, Engine, Host, Template, Untraced};

use crate::{Error, ErrorKind, Location, Result};

/// Leaves room for a suffix within Kubernetes' 63 characters.
const LONGEST_NAME: usize = 53;

/// Fails unless `name` is a lower-case DNS name of at most 53 characters.
pub fn check_release_name(name: &str) -> Result<()> {
    let is_label = |label: &str| {
        let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        !label.is_empty() && label.trim_matches('-') == label && label.bytes().all(is_allowed)
    };
    if name.len() <= LONGEST_NAME && name.split('.').all(is_label) {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Release, format!("invalid release name \"{name:.100}\"")).with_help(format!(
        "use at most {LONGEST_NAME} lower-case letters, digits, `-` and `.`, with a letter or digit at each end"
    )))
}

/// Runs the template of `--name-template`, which has Sprig's functions and no data.
pub fn name_from_template(text: &str) -> Result<String> {
    const FLAG: &str = "--name-template";
    let run = || {
        let template = Template::parse(text.as_bytes()).map_err(|error| error.in_source(0))?;
        let arena = Arena::new(Host { system_time_zone: true, ..Host::default() });
        let mut tracer = Untraced;
        let mut engine = Engine::new(arena.context(), &mut tracer).sprig_only();
        engine.add(FLAG.as_bytes(), 0, text.as_bytes(), &template)?;
        let name = engine.run(FLAG.as_bytes(), Data::NoValue.into())?;
        Ok(String::from_utf8_lossy(name.as_str().unwrap_or_default()).into_owned())
    };
    run().map_err(|error: chartwright_template::Error| {
        let span = error.frames().first().map(|frame| frame.span.clone());
        Error::from(error)
            .at(span
                .map(|span| Location::in_template(FLAG, text.as_bytes(), span.start, span.len())))
    })
}
