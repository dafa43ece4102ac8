//! A template keeps a random password by looking up its own Secret, and asks under another name.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

use chartwright::ReleaseBuilder;
use chartwright_kube::Object;
use chartwright_kube::phrases::quoted;
use chartwright_kube::spelling::nearest;

use super::Findings;
use crate::analysis::{Analysis, Rendering, Shape};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Location, Related};
use crate::finding::Finding;

/// Each costs two renders.
const MOST_SUSPECTS: usize = 4;
/// Each costs a pass over the Secrets and the values.
const MOST_QUERIES: usize = 200;

/// The namespace and the name of a Secret.
type Query = (String, String);

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(rendering) = analysis.rendering().filter(|_| analysis.is_complete()) else { return };
    if analysis.argo_options().is_some() {
        return;
    }
    let objects = analysis.objects();
    let secrets = Vec::from_iter(objects.all().iter().filter(|it| it.kind == "Secret"));
    if secrets.is_empty() || !rendering.release.used_randomness() || !has_lookup(rendering) {
        return;
    }
    let templates = secrets.iter().filter_map(|it| template_of(it, rendering));
    let templates: HashSet<_> = templates.map(str::to_owned).collect();
    let settings = rendering.settings.clone().skip_schema_validation(true);
    let settings = settings.only_templates(move |name| templates.contains(name));
    let queries = queries(&settings);
    let is_asked = |it: &Object<'_>| {
        queries.contains(&(objects.namespace_of(it).to_owned(), it.name.to_owned()))
    };
    let suspects = queries.iter().take(MOST_QUERIES).filter(|(namespace, name)| {
        objects.get("", "Secret", namespace, name).is_none()
            && secrets.iter().any(|it| is_alike(name, it.name) && !is_asked(it))
            && (secrets.iter().any(|it| it.name == name) || !is_value(name, rendering))
    });
    let found = suspects.take(MOST_SUSPECTS).filter_map(|query| {
        let (template, location) = call(&settings, query)?;
        let own = secrets.iter().filter(|it| template_of(it, rendering) == Some(&template));
        let missed = own.filter(|it| is_alike(&query.1, it.name) && !is_asked(it));
        let secret = missed.min_by_key(|it| it.name != query.1)?;
        let alone = settings.clone().only_templates(move |name| name == template).render().ok()?;
        alone.used_randomness().then(|| diagnostic(query, location, secret, rendering))
    });
    findings.add_placed(found);
}

fn has_lookup(rendering: &Rendering) -> bool {
    let templates = rendering.charts().iter().flat_map(|it| it.chart.templates());
    let mut sources =
        templates.filter_map(|it| rendering.release.sources().get(it.source_number()));
    sources.any(|it| str::from_utf8(it.text()).is_ok_and(|text| text.contains("lookup ")))
}

fn template_of<'r>(object: &Object<'_>, rendering: &'r Rendering) -> Option<&'r str> {
    Some(rendering.manifest(object.root.span().input)?.source())
}

/// The Secrets that a first install asks for by name.
fn queries(settings: &ReleaseBuilder) -> BTreeSet<Query> {
    let asked = Arc::new(Mutex::new(BTreeSet::new()));
    let record = asked.clone();
    let recording = settings.clone().lookup(move |query| {
        if let (Ok(mut all), "Secret") = (record.lock(), query.kind) {
            all.insert((query.namespace.to_owned(), query.name.to_owned()));
        }
        Ok(None)
    });
    let mut all =
        recording.render().ok().and_then(|_| Some(asked.lock().ok()?.clone())).unwrap_or_default();
    all.retain(|(namespace, name)| !namespace.is_empty() && !name.is_empty());
    all
}

/// The template and the line that ask. Only a failure has a place, so the query is made to fail.
fn call(settings: &ReleaseBuilder, (namespace, name): &Query) -> Option<(String, Location)> {
    let (namespace, name) = (namespace.clone(), name.clone());
    let failing = settings.clone().lookup(move |query| {
        let is_it = query.kind == "Secret" && query.namespace == namespace && query.name == name;
        if is_it { Err("stopped".into()) } else { Ok(None) }
    });
    let error = failing.render().err()?;
    // A library's helper only passes on the name that it is given.
    let places = error
        .location()
        .into_iter()
        .chain(error.notes().iter().filter_map(|it| it.location.as_ref()));
    let place = places.min_by_key(|it| it.file.matches("charts/").count())?;
    Some((error.template()?.to_owned(), Location::from_source(place.clone())))
}

fn is_alike(asked: &str, made: &str) -> bool {
    asked.starts_with(made)
        || made.starts_with(asked)
        || asked.rsplit('-').next() == made.rsplit('-').next()
        || nearest(asked, [made]).is_some()
}

/// A name in the values is that of a Secret which is supplied separately.
fn is_value(name: &str, rendering: &Rendering) -> bool {
    rendering
        .merged()
        .all()
        .iter()
        .any(|it| matches!(&it.shape, Shape::Text(text) if text == name.as_bytes()))
}

fn diagnostic(
    query: &Query,
    location: Location,
    secret: &Object<'_>,
    rendering: &Rendering,
) -> Diagnostic {
    let (asked, key) = match query.1 == secret.name {
        true => (format!("in the namespace {}", quoted(&query.0)), "namespace"),
        false => (format!("for {}", quoted(&query.1)), "name"),
    };
    let message = format!(
        "`lookup` looks {asked} and never finds {}, so each upgrade draws its random values anew",
        secret.id()
    );
    let help = format!("write the {key} as the Secret does");
    let finding = Finding::general(Code::MissedLookup, message).help(help).about(secret);
    let made = rendering.locate(secret.root.get("metadata").get(key).key_span());
    let related = made.map(|it| Related {
        location: it.without_excerpt(),
        note: format!("the Secret gets its {key} here"),
    });
    Diagnostic {
        location: Some(location),
        related: Vec::from_iter(related),
        ..Diagnostic::unplaced(&finding)
    }
}
