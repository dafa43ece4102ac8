//! What Kubernetes, or a CRD, says of a field.

use chartwright::Manifest;
use chartwright::internal::ReleaseBuilderInternals;
use chartwright_check::internal::{crds, read_type, served_apis};
use chartwright_kube::Text;
use chartwright_kube::schema::{Form, Resource, Type};
use chartwright_yaml::PathStep;

use super::{Place, places};
use crate::language::Snapshot;
use crate::language::index::paths::is_within;
use crate::language::index::{Body, Index, definitions};
use crate::language::markdown::{block, code, paragraphs};
use crate::language::syntax::outline::ANY;

/// Each action that prints a value costs a render of its file.
const MOST_ACTIONS: usize = 4;

pub struct Field {
    pub name: String,
    /// Such as `a list of Container`.
    pub type_name: String,
    /// Kubernetes' own fields have none.
    pub description: String,
    /// The values that it can have, if they are few.
    pub choices: Vec<String>,
    pub members: Vec<Field>,
}

impl Field {
    fn new(name: &str, of: Type<'_>, with_members: bool) -> Field {
        let schema = if let Type::Custom(schema) = of { Some(schema) } else { None };
        let listed = schema.into_iter().flat_map(|it| it.get("enum").strings());
        let (choices, members) = match of.form() {
            Form::Bool => (vec!["true", "false"], Vec::new()),
            Form::Struct if with_members => (Vec::new(), of.members()),
            Form::Lenient(inner) if with_members => (Vec::new(), inner.members()),
            _ => (listed.collect(), Vec::new()),
        };
        Field {
            name: name.to_owned(),
            type_name: type_name(of),
            description: schema.map_or("", |it| it.get("description").text()).to_owned(),
            choices: choices.into_iter().map(str::to_owned).collect(),
            members: members.into_iter().map(|(name, it)| Field::new(name, it, false)).collect(),
        }
    }

    pub fn to_markdown(&self) -> String {
        let choices = Vec::from_iter(self.choices.iter().map(|it| code(it)));
        let is_listed = !choices.is_empty() && self.choices != ["true", "false"];
        paragraphs([
            if is_listed { format!("One of {}.", choices.join(", ")) } else { String::new() },
            if self.description.is_empty() {
                String::new()
            } else {
                block("text", &self.description)
            },
        ])
    }
}

fn type_name(of: Type<'_>) -> String {
    let name = |of: Type<'_>| match (of, of.form()) {
        (Type::Builtin(shape), Form::Struct) if !shape.name().is_empty() => shape.name(),
        (_, Form::Lenient(Type::Builtin(shape))) if !shape.name().is_empty() => shape.name(),
        (_, form) => form.description(),
    };
    match of.form() {
        Form::List(inner) => format!("a list, each item {}", with_article(name(inner))),
        Form::Map(inner) => format!("a map, each value {}", with_article(name(inner))),
        _ => with_article(name(of)),
    }
}

fn with_article(name: &str) -> String {
    match name.chars().next() {
        Some('A' | 'E' | 'I' | 'O') => format!("an {name}"),
        Some('A'..='Z') => format!("a {name}"),
        _ => name.to_owned(),
    }
}

/// Each API that the cluster serves, as its `apiVersion` and a kind. A stable version is before a beta.
fn served(snapshot: &Snapshot<'_>, crds: &[Text]) -> Vec<(String, String)> {
    let all = served_apis(snapshot.checker, snapshot.release, crds);
    let kinds = all
        .iter()
        .filter_map(|it| it.rsplit_once('/'))
        .filter(|it| it.1.starts_with(char::is_uppercase));
    let mut kinds =
        Vec::from_iter(kinds.map(|(version, kind)| (version.to_owned(), kind.to_owned())));
    kinds.reverse();
    kinds.sort_by_key(|(version, _)| version.contains("alpha") || version.contains("beta"));
    kinds
}

pub fn served_kinds(snapshot: &Snapshot<'_>) -> Vec<(String, String)> {
    served(snapshot, &crds(snapshot.release))
}

/// The field at a path in the object of a place.
pub fn field(snapshot: &Snapshot<'_>, place: &Place, path: &[PathStep]) -> Option<Field> {
    let descend = |root: Type<'_>| {
        let found = path.iter().try_fold(root, |outer, step| match (outer.form(), step.key()) {
            (Form::List(_), Some(_)) => None,
            (_, key) => outer.child(key.unwrap_or_default()),
        });
        Some(Field::new(path.last().and_then(PathStep::key).unwrap_or_default(), found?, true))
    };
    let among = |crds: &[Text]| {
        let read = |version: &str| {
            read_type(snapshot.checker, snapshot.release, crds, (version, &place.kind), descend)
        };
        // For a version that is computed, or that the cluster no longer serves, the usual one is taken.
        let is_open = !place.api_version.contains(|it: char| it.is_ascii_digit())
            || Resource::find(&place.api_version, &place.kind).is_some();
        let usual = || served(snapshot, crds).into_iter().find(|it| is_open && it.1 == place.kind);
        read(&place.api_version).or_else(|| read(&usual()?.0))
    };
    // The metadata of every kind is the same.
    if path.first().and_then(PathStep::key) == Some("metadata") {
        return read_type(snapshot.checker, snapshot.release, &[], ("v1", "Pod"), descend)?;
    }
    if !place.kind.starts_with(char::is_uppercase) {
        return None;
    }
    among(&[])
        .or_else(|| among(&crds(snapshot.release)))
        .or_else(|| among(&rendered_crds(snapshot)))?
}

/// Some charts keep their CRDs among their templates.
fn rendered_crds(snapshot: &Snapshot<'_>) -> Vec<Text> {
    let sources = snapshot.release.sources();
    let is_crd = |text: &[u8]| {
        str::from_utf8(text).is_ok_and(|it| it.contains("kind: CustomResourceDefinition"))
    };
    let all = (0..).map_while(|number| sources.get(number));
    let names = all
        .filter(|it| is_crd(it.text()))
        .filter_map(|it| Some(it.path().rsplit_once("/templates/")?.1));
    let names = Vec::from_iter(names.map(str::to_owned));
    if names.is_empty() {
        return Vec::new();
    }
    let mut release = snapshot.release.clone().quick_secrets().skip_schema_validation(true);
    // The file that is being typed may not parse.
    if let Some((_, name)) = snapshot.path.rsplit_once("/templates/") {
        let name = format!("{}/templates/{name}", release.chart().name());
        chartwright::internal::leave_out(&mut release, &name);
    }
    let release =
        release.only_templates(move |name| names.iter().any(|it| name.ends_with(it))).render();
    let texts = release.iter().flat_map(|it| it.manifests()).map(Manifest::text);
    texts.map(|it| Text::parse(0, "", it.to_owned())).collect()
}

/// The places that a cursor in the text of the current template lands at.
pub fn places_of_text<'a>(
    snapshot: &'a Snapshot<'a>,
    index: &'a Index,
    cursor: usize,
) -> impl Iterator<Item = Place> + 'a {
    let template = index.templates.iter().position(|it| it.file == index.current);
    let body = template.map(|template| {
        let (text, mended) = (&index.file().text, &index.templates[template].mended);
        let around = definitions(text).into_iter().rfind(|it| it.extent.contains(&cursor));
        let mut defined = mended.template.defined_statements(mended.text.as_bytes());
        let definition = around
            .and_then(|it| defined.position(|(name, _)| name == text[it.name.clone()].as_bytes()));
        Body { template, definition }
    });
    body.into_iter().flat_map(move |body| places(snapshot, index, body, cursor, ""))
}

/// The field that a value becomes, because it is printed as it is, or a value around it is.
pub fn field_of_value(snapshot: &Snapshot<'_>, index: &Index, path: &[PathStep]) -> Option<Field> {
    let paths = &index.facts.paths;
    let printed = index
        .facts
        .printed
        .iter()
        .filter(|it| !paths[it.0].is_empty() && is_within(path, &paths[it.0]));
    let mut printed = Vec::from_iter(printed);
    // A helper that prints whatever it is given is called from anywhere.
    let count = |span| index.facts.printed.iter().filter(|it| it.1 == span).count();
    printed.sort_by_cached_key(|it| count(it.1));
    printed.into_iter().take(MOST_ACTIONS).find_map(|&(outer, action, body)| {
        let below = &path[paths[outer].len()..];
        let (lead, below) = below.strip_prefix(&[ANY]).map_or(("", below), |rest| ("- ", rest));
        let is_shared = body.definition.is_some() && count(action) > MOST_ACTIONS;
        places(snapshot, index, body, action.start, lead)
            .take(if is_shared { 0 } else { 2 })
            .find_map(|place| {
                let own = place.is_in_value.then(|| PathStep::Key(place.key.clone()));
                field(snapshot, &place, &place.parent.join(own.as_slice()).join(below))
            })
    })
}
