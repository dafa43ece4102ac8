//! Renders past broken templates, so that one does not hide the next.

use chartwright::{Error, ErrorKind, Release, ReleaseBuilder, internal};

/// Each broken template costs another render. A chart with more has one cause, or is unfinished.
const MOST_LEFT_OUT: usize = 16;

/// The release without the templates that fail, with settings that render it again, and their errors.
///
/// There is no release if its objects would show only what follows from those errors.
pub(super) fn render_what_works(
    settings: &ReleaseBuilder,
) -> (Option<(ReleaseBuilder, Release)>, Vec<Error>) {
    let mut settings = match settings.clone().count_faults_with(count_faults).repeatable() {
        Ok(settings) => settings,
        Err(error) => return (None, vec![error]),
    };
    let mut failures = Vec::<Error>::new();
    let mut has_lost_definitions = false;
    for _ in 0..=MOST_LEFT_OUT {
        let error = match settings.render() {
            Err(error) if !has_lost_definitions || error.kind() == ErrorKind::Syntax => error,
            // Values that the chart refuses are not expected to give good objects.
            Ok(release) if !has_lost_definitions && !failures.iter().any(is_refusal) => {
                return (Some((settings, release)), failures);
            }
            _ => break,
        };
        let template = error.template().filter(|_| is_one_templates(&error)).map(str::to_owned);
        has_lost_definitions |= breaks_definitions(&error, &settings);
        // Several templates may call one broken helper.
        if failures.iter().all(|known| known.location() != error.location()) {
            failures.push(error);
        }
        match template {
            Some(template) => internal::leave_out(&mut settings, &template),
            None => break,
        }
    }
    (None, failures)
}

fn is_refusal(error: &Error) -> bool {
    error.kind() == ErrorKind::Refused
}

fn is_one_templates(error: &Error) -> bool {
    use ErrorKind::{Manifest, Refused, Syntax, Template};
    matches!(error.kind(), Syntax | Template | Refused | Manifest)
}

/// Whether the error is that a file with named templates in it does not parse.
fn breaks_definitions(error: &Error, settings: &ReleaseBuilder) -> bool {
    let Some(place) = error.location().filter(|_| error.kind() == ErrorKind::Syntax) else {
        return false;
    };
    let sources = settings.sources();
    let mut files = (0..).map_while(|number| sources.get(number));
    files.find(|file| file.path() == place.file).is_some_and(|file| {
        let text = String::from_utf8_lossy(file.text());
        text.contains("define") || text.contains("block")
    })
}

/// How far a document is from an object that a cluster of that version takes.
fn count_faults(text: &[u8], version: &chartwright::KubeVersion) -> usize {
    use chartwright_kube::{Content, schema::Catalog, validate};

    let Some(content) = str::from_utf8(text).ok().and_then(|it| Content::read(0, it).ok()) else {
        return usize::MAX;
    };
    let (objects, catalog) =
        (content.objects(), Catalog::new(version.major(), version.minor(), &[]));
    if objects.is_empty() {
        return usize::MAX;
    }
    // A fault at an earlier step of the server outweighs all at later ones.
    let weight = |finding: &chartwright_kube::Finding| match finding.code {
        reason if reason.is_unknown_kind() => 1 << 16,
        reason if reason.is_undecodable() => 1 << 8,
        reason => usize::from(reason.is_refusal()),
    };
    validate::objects(&objects, &catalog).iter().map(weight).sum()
}
