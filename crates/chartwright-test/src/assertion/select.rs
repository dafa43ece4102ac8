//! Which templates and documents an assertion is about.

use std::borrow::Cow;
use std::sync::Arc;

use chartwright_yaml::fields::{Field, Fields, Result};
use chartwright_yaml::{Node, Tree, spelling};

use super::keys::Keys;
use super::parameters::read_path;
use crate::mismatch::Mismatch;
use crate::output::{File, Output};
use crate::path::JsonPath;
use crate::suite::{Reader, TemplateName};
use crate::{subcharts, yaml};

#[derive(Clone)]
pub(crate) struct Selection {
    /// Empty for all that were rendered.
    pub(super) templates: Arc<[TemplateName]>,
    index: Option<usize>,
    selector: Option<Arc<Selector>>,
    /// Whether the selector is the job's and not the assertion's.
    inherited: bool,
}

struct Selector {
    path: JsonPath,
    value: Option<Tree>,
    match_many: bool,
    skip_empty_templates: bool,
}

/// A template, and those of its documents that were selected, each with its index.
pub(super) struct Selected<'o> {
    pub file: &'o File<'o>,
    pub documents: Vec<(usize, Node<'o>)>,
}

type Selecting<T> = Result<T, Box<Mismatch>>;

impl Selection {
    pub fn of_job(
        job: &Fields<'_>,
        reader: &Reader<'_>,
        of_suite: &Arc<[TemplateName]>,
    ) -> Result<Self> {
        let mut names = job.texts("templates")?;
        if names.is_empty() {
            names.extend(job.text("template")?);
        }
        let named = names.iter().map(|name| reader.scope().template(name)).collect();
        Ok(Self {
            templates: if names.is_empty() { of_suite.clone() } else { named },
            index: index(job)?,
            selector: job.optional("documentSelector", |it| Selector::read(it, reader))?,
            inherited: true,
        })
    }

    /// The job's index overrides the assertion's; for the rest it is the other way round.
    pub(super) fn of_assertion(item: &Fields<'_>, reader: &Reader<'_>, job: &Self) -> Result<Self> {
        let named = item.text("template")?.map(|name| [reader.scope().template(&name)].into());
        let selector = item.optional("documentSelector", |it| Selector::read(it, reader))?;
        Ok(Self {
            templates: named.unwrap_or_else(|| job.templates.clone()),
            index: job.index.or(index(item)?),
            inherited: selector.is_none(),
            selector: selector.or_else(|| job.selector.clone()),
        })
    }

    /// Whether finding nothing skips the assertion.
    pub(super) fn may_skip(&self) -> bool {
        let skips = |selector: &Selector| selector.skip_empty_templates;
        self.inherited && self.selector.as_deref().is_some_and(skips)
    }

    pub(super) fn choose<'o>(
        &self,
        output: &'o Output<'o>,
        needs_yaml: bool,
    ) -> Selecting<Vec<Selected<'o>>> {
        let mut selected = Vec::new();
        let mut matches = 0;
        for file in self.files(output)? {
            let in_file = |mismatch: Box<Mismatch>| Box::new(mismatch.in_template(file.name));
            if let Some(fault) = file.fault().filter(|_| needs_yaml) {
                return Err(fault.into());
            }
            let documents = self.documents(file).map_err(in_file)?;
            if let Some(selector) = &self.selector {
                if documents.is_empty() && selector.skip_empty_templates {
                    continue;
                }
                matches += documents.len();
                selector.check_count(documents.len(), matches).map_err(in_file)?;
            }
            selected.push(Selected { file, documents });
        }
        Ok(selected)
    }

    fn files<'o>(&self, output: &'o Output<'o>) -> Selecting<Vec<&'o File<'o>>> {
        if self.templates.is_empty() || output.is_merged {
            return Ok(output.files.iter().collect());
        }
        let is_rendered = |name: &&TemplateName| output.files.iter().any(|file| name.is(file.name));
        if let Some(name) = self.templates.iter().find(|name| !is_rendered(name)) {
            return Err(not_rendered(name, output).into());
        }
        let is_named = |file: &&File<'_>| self.templates.iter().any(|name| name.is(file.name));
        Ok(output.files.iter().filter(is_named).collect())
    }

    fn documents<'o>(&self, file: &'o File<'o>) -> Selecting<Vec<(usize, Node<'o>)>> {
        let all = file.documents.iter().map(|it| it.root()).enumerate();
        match (&self.selector, self.index) {
            (Some(selector), _) => {
                let mut matching = Vec::new();
                for (index, root) in all {
                    matching.extend(selector.matches(root)?.then_some((index, root)));
                }
                Ok(matching)
            }
            (None, Some(index)) => match file.documents.get(index) {
                Some(document) => Ok(vec![(index, document.root())]),
                None => Err(Mismatch::new(format!(
                    "document index {index} is out of range: the template has {}",
                    file.documents.len()
                ))
                .into()),
            },
            (None, None) => Ok(all.collect()),
        }
    }
}

fn not_rendered(name: &TemplateName, output: &Output<'_>) -> Mismatch {
    let name = name.to_string();
    let hint = match subcharts::missing_dependencies(output.chart) {
        Some(why) if name.contains("/charts/") => format!("; {why}"),
        _ => {
            let (folder, file) = name.rsplit_once('/').unwrap_or_default();
            let beside = output
                .files
                .iter()
                .filter_map(|it| it.name.strip_prefix(folder)?.strip_prefix('/'));
            spelling::suggestion(file, beside)
        }
    };
    Mismatch::new(format!(
        "template \"{name}\" does not exist or is not selected in the suite{hint}"
    ))
}

/// A negative index means all documents.
fn index(fields: &Fields<'_>) -> Result<Option<usize>> {
    let index = fields.optional("documentIndex", Field::integer)?;
    Ok(index.and_then(|index| index.try_into().ok()))
}

impl Selector {
    const KEYS: Keys =
        Keys { main: &["path", "value"], other: &["matchMany", "skipEmptyTemplates"] };

    fn read(field: Field<'_>, reader: &Reader<'_>) -> Result<Arc<Self>> {
        let fields = field.fields()?;
        let known = Self::KEYS.all();
        let mistake = |field| Self::KEYS.mistaken_for(field, &fields);
        fields.unknown(&known).into_iter().find_map(mistake).map_or(Ok(()), Err)?;
        reader.warn_of_unknown_keys(&fields, &known);
        Ok(Arc::new(Self {
            path: read_path(fields.required("path")?)?,
            value: fields.get("value").map(|value| yaml::typed(value.node)),
            match_many: fields.flag("matchMany")?,
            skip_empty_templates: fields.flag("skipEmptyTemplates")?,
        }))
    }

    fn matches(&self, root: Node<'_>) -> Selecting<bool> {
        let results = self.path.find(root).map_err(Mismatch::new)?;
        let is_wanted = |node| {
            self.value.as_ref().is_none_or(|wanted| {
                let actual = yaml::typed(node);
                *wanted == actual || *wanted == yaml::with_whole_floats_as_integers(actual)
            })
        };
        Ok(results.iter().any(|found| is_wanted(found.value)))
    }

    fn check_count(&self, in_template: usize, so_far: usize) -> Selecting<()> {
        let headline = match (in_template, so_far) {
            (0, _) => "document not found for the selector",
            (_, 2..) if !self.match_many => "multiple documents found, without `matchMany`, for",
            _ => return Ok(()),
        };
        let mut mismatch = Mismatch::new(headline).at_path(&self.path);
        mismatch.expected = self.value.as_ref().map(yaml::show);
        Err(mismatch.into())
    }
}

impl<'o> Selected<'o> {
    /// What was rendered: all of it, or just the selected documents.
    pub fn text(&self) -> Cow<'o, [u8]> {
        if self.documents.len() == self.file.documents.len() {
            return self.file.text.into();
        }
        let text = |(_, root): &(usize, Node<'_>)| self.file.text.get(root.span());
        let texts: Vec<_> = self.documents.iter().filter_map(text).collect();
        texts.join(b"\n---\n".as_slice()).into()
    }

    pub fn each_document(&self, mut check: impl FnMut(Node<'o>) -> Vec<Mismatch>) -> Vec<Mismatch> {
        let check = |&(index, root): &(usize, Node<'o>)| {
            let mismatches = check(root).into_iter();
            mismatches.map(move |mismatch| mismatch.in_document(index))
        };
        self.documents.iter().flat_map(check).collect()
    }
}
