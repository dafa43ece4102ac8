//! Renders past broken templates, so that one does not hide the next.

use chartwright::internal::{self, Explanation, ReleaseBuilderInternals, SourceEdit};
use chartwright::{Error, ErrorKind, Release, ReleaseBuilder};
use chartwright_kube::schema::Catalog;
use chartwright_kube::{Content, Finding, validate};

/// Each broken template costs another render. A chart with more has one cause, or is unfinished.
const MOST_LEFT_OUT: usize = 16;

/// Why a template, or the whole release, does not render.
pub(crate) struct Failure {
    pub error: Error,
    /// For output that is not YAML, the edits of each likely cause, the likeliest first.
    pub repairs: Vec<Vec<SourceEdit>>,
}

/// What follows when a chart refuses its values with `fail` or `required`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Refusals {
    /// Values that the chart refuses are not expected to give good objects.
    #[default]
    Stop,
    /// The other templates still count.
    LeaveOut,
}

/// The release without the templates that fail, with settings that render it again, and their errors.
///
/// There is no release if its objects would show only what follows from those errors.
pub(super) fn render_what_works(
    settings: &ReleaseBuilder,
    refusals: Refusals,
) -> (Option<(ReleaseBuilder, Release)>, Vec<Failure>) {
    let mut settings = match settings.clone().pinned() {
        Ok(settings) => settings,
        Err(error) => return (None, vec![Failure { error, repairs: Vec::new() }]),
    };
    let mut failures = Vec::<Failure>::new();
    let mut has_lost_definitions = false;
    for _ in 0..=MOST_LEFT_OUT {
        let error = match settings.render() {
            Err(error) if !has_lost_definitions || error.kind() == ErrorKind::Syntax => error,
            Ok(_) if refusals == Refusals::Stop && failures.iter().any(is_refusal) => break,
            Ok(release) if !has_lost_definitions => {
                return (Some((settings, release)), failures);
            }
            _ => break,
        };
        let template = error.template().filter(|_| is_one_templates(&error)).map(str::to_owned);
        has_lost_definitions |= breaks_definitions(&error, &settings);
        let failure = explained(error, &settings);
        // Several templates may call one broken helper.
        if failures.iter().all(|known| known.error.location() != failure.error.location()) {
            failures.push(failure);
        }
        match template {
            Some(template) => internal::leave_out(&mut settings, &template),
            None => break,
        }
    }
    (None, failures)
}

fn is_refusal(failure: &Failure) -> bool {
    failure.error.kind() == ErrorKind::Refused
}

fn is_one_templates(error: &Error) -> bool {
    use ErrorKind::{Caller, Manifest, Refused, Syntax, Template};
    matches!(error.kind(), Syntax | Template | Refused | Manifest | Caller)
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

/// Of the edits that would make broken output YAML, the one that leaves the best objects is the cure.
fn explained(error: Error, settings: &ReleaseBuilder) -> Failure {
    let version = settings.effective_kube_version();
    let catalog = Catalog::new(version.major(), version.minor(), &[]);
    let faults =
        |it: &Explanation| it.repaired.as_ref().map_or(0, |text| count_faults(text, &catalog));
    let causes = (error.kind() == ErrorKind::Manifest).then(|| internal::explain_output(settings));
    let mut causes = causes.unwrap_or_default();
    causes.sort_by_cached_key(faults);
    let error = causes.first().map_or(error, |cause| cause.error.clone());
    Failure { error, repairs: causes.into_iter().map(|cause| cause.edits).collect() }
}

/// How far a document is from objects that the cluster takes.
fn count_faults(text: &[u8], catalog: &Catalog<'_>) -> usize {
    let content = str::from_utf8(text).ok().and_then(|it| Content::read(0, it).ok());
    let Some(objects) = content.as_ref().map(Content::objects).filter(|it| !it.is_empty()) else {
        return usize::MAX;
    };
    // A fault at an earlier step of the server outweighs all at later ones.
    let weight = |finding: &Finding| match finding.code {
        reason if reason.is_unknown_kind() => 1 << 16,
        reason if reason.is_undecodable() => 1 << 8,
        reason => usize::from(reason.is_refusal()),
    };
    validate::objects(&objects, catalog).iter().map(weight).sum()
}
