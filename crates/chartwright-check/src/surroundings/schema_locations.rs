//! Schemas of custom resources that lie in a folder or on a server, one JSON file for each kind.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fmt, fs, io};

use chartwright_kube::schema::crd_of_json_schema;
use chartwright_kube::{Object, Text};
use chartwright_project::Bounds;
use chartwright_yaml::secrets::mask_url;

/// What is added to a location that names no file.
const USUAL_LAYOUT: &str = "/{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json";
const VARIABLES: [&str; 6] = [
    "Group",
    "ResourceKind",
    "ResourceAPIVersion",
    "KindSuffix",
    "StrictSuffix",
    "NormalizedKubernetesVersion",
];

type Download = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;
/// A CRD, or none if no location has the kind, or why a file cannot be used.
type Answer = Result<Option<Text>, String>;

/// Where the JSON Schemas of custom resources are, as kubeconform's `-schema-location` says it.
///
/// Each file is read once, however many releases the checker and its clones check.
///
/// ```
/// use chartwright_check::{Checker, SchemaLocations};
///
/// let template = "schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
/// let checker = Checker::new().schema_locations(SchemaLocations::new([template])?);
/// # Ok::<(), chartwright_check::BadSchemaLocation>(())
/// ```
#[derive(Default)]
pub struct SchemaLocations {
    /// One that a repository's settings name has the bounds of that repository.
    templates: Vec<(Vec<Part>, Option<Bounds>)>,
    download: Option<Arc<Download>>,
    /// By API version and kind.
    answers: Mutex<HashMap<[String; 2], Arc<OnceLock<Answer>>>>,
}

#[derive(Clone)]
enum Part {
    Text(String),
    /// A position in [`VARIABLES`].
    Variable(usize),
}

/// A schema location that cannot be understood.
#[derive(Debug)]
pub struct BadSchemaLocation(String);

impl SchemaLocations {
    /// The first location that has a kind is used. `default` stands for the built-in schemas.
    pub fn new(
        templates: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<SchemaLocations, BadSchemaLocation> {
        let templates = templates.into_iter().filter(|it| it.as_ref() != "default");
        let templates = templates.map(|it| Ok((parse(it.as_ref())?, None)));
        Ok(SchemaLocations { templates: templates.collect::<Result<_, _>>()?, ..Self::default() })
    }

    /// The same with one more location.
    pub(crate) fn and(&self, template: &str, bounds: &Bounds) -> Result<Self, BadSchemaLocation> {
        let more =
            Self::new([template])?.templates.into_iter().map(|it| (it.0, Some(bounds.clone())));
        let templates = self.templates.iter().cloned().chain(more).collect();
        Ok(SchemaLocations { templates, download: self.download.clone(), ..Self::default() })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.templates.is_empty()
    }

    /// Says how a URL is read. An error of the kind [`NotFound`](io::ErrorKind::NotFound) means
    /// that the location lacks the kind, and any other is reported. Without this, URLs are skipped.
    #[must_use]
    pub fn download(
        self,
        download: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> SchemaLocations {
        SchemaLocations { download: Some(Arc::new(download)), ..self }
    }

    /// The CRD that stands for the schema of an object's kind.
    pub(crate) fn crd_for(&self, object: &Object<'_>) -> Answer {
        let key = [object.api_version, object.kind].map(str::to_owned);
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = answers.entry(key).or_default().clone();
        drop(answers);
        answer.get_or_init(|| self.search(object)).clone()
    }

    fn search(&self, object: &Object<'_>) -> Answer {
        let (group, version, kind) = (object.group(), object.version(), object.kind.to_lowercase());
        // A chart chooses these, and they become part of a path.
        if ![group, version, &kind].into_iter().all(is_plain_name) {
            return Ok(None);
        }
        let suffix = format!("-{}-{version}", group.split('.').next().unwrap_or_default());
        let values = [group, &kind, version, &suffix, "-strict", "master"];
        for (template, bounds) in &self.templates {
            let location = String::from_iter(template.iter().map(|part| match part {
                Part::Text(text) => text,
                Part::Variable(at) => values[*at],
            }));
            let crd = match self.read(&location, bounds.as_ref()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(error) => Err(error.to_string()),
                Ok(json) => crd_of_json_schema(object, &json),
            };
            let failure = |why| format!("cannot use the schema {}: {why}", mask_url(&location));
            return crd.map(Some).map_err(failure);
        }
        Ok(None)
    }

    fn read(&self, location: &str, bounds: Option<&Bounds>) -> io::Result<Vec<u8>> {
        if location.contains("://") {
            let absent = || Err(io::ErrorKind::NotFound.into());
            return self.download.as_ref().map_or_else(absent, |download| download(location));
        }
        bounds.iter().try_for_each(|it| it.check(location.as_ref())).map_err(io::Error::other)?;
        fs::read(location)
    }
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphanumeric())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '.' | '-'))
}

fn parse(given: &str) -> Result<Vec<Part>, BadSchemaLocation> {
    let template = if given.ends_with("json") || given.contains("{{") {
        given.to_owned()
    } else {
        given.trim_end_matches('/').to_owned() + USUAL_LAYOUT
    };
    let refusal = || {
        BadSchemaLocation(format!(
            "the schema location {} can have only these between `{{{{` and `}}}}`: .{}",
            mask_url(given),
            VARIABLES.join(", .")
        ))
    };
    let mut pieces = template.split("{{");
    let mut parts = Vec::from_iter(pieces.next().map(|it| Part::Text(it.to_owned())));
    for piece in pieces {
        let (action, text) = piece.split_once("}}").ok_or_else(refusal)?;
        let name = action.trim().strip_prefix('.');
        let variable = VARIABLES.iter().position(|it| Some(*it) == name).ok_or_else(refusal)?;
        parts.extend([Part::Variable(variable), Part::Text(text.to_owned())]);
    }
    Ok(parts)
}

/// Leaves the locations out, since a URL may hold credentials.
impl fmt::Debug for SchemaLocations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SchemaLocations").finish_non_exhaustive()
    }
}

impl fmt::Display for BadSchemaLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadSchemaLocation {}
