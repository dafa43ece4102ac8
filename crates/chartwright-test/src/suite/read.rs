//! From the text of a suite file to its suites.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use chartwright::Values;
use chartwright_template::semver::Version;
use chartwright_yaml::Document;
use chartwright_yaml::fields::{Field, FieldError, Fields, Result};

use super::keys::required_list;
use super::{
    Inputs, Job, Plan, Scope, Setup, Source, Subject, Suite, TemplateName, Templates, Test,
};
use crate::assertion::{Assertion, Selection};
use crate::error::Error;
use crate::snapshot::SnapshotFile;
use crate::{Options, yaml};

/// The release of helm-unittest whose format this is, for `skip.minimumVersion`.
const FORMAT_VERSION: (u64, u64, u64) = (1, 1, 0);

/// What the suites of one chart or subchart share.
pub(crate) struct ChartReader<'r> {
    pub scope: Scope,
    pub options: &'r Options,
    pub inputs: &'r Inputs<'r>,
    /// The files of `--values`.
    pub extra_values: Vec<Values>,
}

/// Reads one suite.
pub(crate) struct Reader<'r> {
    pub chart: &'r ChartReader<'r>,
    pub source: &'r Arc<Source>,
    warnings: RefCell<Vec<FieldError>>,
}

/// What the jobs of a suite start from.
struct Defaults {
    setup: Setup,
    rendered: Arc<Templates>,
    asserted: Arc<[TemplateName]>,
}

impl Suite {
    pub(super) fn unreadable(file: &Path, error: Error) -> Self {
        Self {
            name: String::new(),
            source: Arc::new(Source::new(file, "")),
            snapshot_file: SnapshotFile::path_for(file, None),
            jobs: Err(error),
            warnings: Vec::new(),
        }
    }
}

impl ChartReader<'_> {
    /// The suites in `text`. Those that a template wrote need a name, and are numbered.
    pub(super) fn suites(&self, file: &Path, text: &[u8], is_templated: bool) -> Vec<Suite> {
        let text = yaml::keep_stray_backslashes(text);
        let documents = match yaml::documents_of_file(file, &text) {
            Ok(documents) => documents,
            Err(error) => return vec![Suite::unreadable(file, error)],
        };
        let Some(first) = documents.first() else {
            // A file may be commented out, but a template that writes nothing has gone wrong.
            let error = || Error::in_file(file, "this template writes no suite");
            return Vec::from_iter(is_templated.then(|| Suite::unreadable(file, error())));
        };
        let source = Arc::new(Source::new(file, first.source()));
        let read = |(position, document): (usize, &Document<'_>)| {
            let reader = Reader { chart: self, source: &source, warnings: RefCell::default() };
            let root = Field::root("suite", document.root());
            let suite = reader.suite(root, is_templated.then_some(position));
            suite.unwrap_or_else(|error| Suite::unreadable(file, source.locate(error)))
        };
        documents.iter().enumerate().map(read).collect()
    }
}

impl Reader<'_> {
    pub fn scope(&self) -> &Scope {
        &self.chart.scope
    }

    pub fn warn(&self, warning: FieldError) {
        self.warnings.borrow_mut().push(warning);
    }

    /// In the order of the file, and once each even if aliases repeat them.
    fn take_warnings(&self) -> Vec<Error> {
        let mut warnings = self.warnings.take();
        warnings.sort_by_key(|warning| warning.span().start);
        warnings.dedup_by_key(|warning| warning.span().start);
        warnings.into_iter().map(|warning| self.source.locate(warning)).collect()
    }

    fn suite(&self, root: Field<'_>, position: Option<usize>) -> Result<Suite> {
        let fields = root.fields()?;
        if position.is_some() && fields.get("suite").is_none() {
            return Err(root.error("a templated suite needs a name in `suite`"));
        }
        let id = fields.optional("snapshotId", snapshot_id)?;
        let id = id.or(position.map(|position| position.to_string()));
        Ok(Suite {
            name: fields.text("suite")?.unwrap_or_default(),
            source: self.source.clone(),
            snapshot_file: SnapshotFile::path_for(&self.source.file, id.as_deref()),
            jobs: self.jobs(&fields).map_err(|error| self.source.locate(error)),
            warnings: self.take_warnings(),
        })
    }

    fn jobs(&self, suite: &Fields<'_>) -> Result<Vec<Job>> {
        self.check_suite_keys(suite)?;
        let jobs = required_list(suite, "tests", Field::fields)?;
        let defaults = match self.skip_reason(suite)? {
            Some(reason) => Err(reason),
            None => Ok(self.defaults(suite)?),
        };
        let malformed = |error| Plan::Malformed(self.source.locate(error));
        let read = |job: &Fields<'_>| {
            let plan = match &defaults {
                Ok(defaults) => self.plan(job, defaults).unwrap_or_else(malformed),
                Err(reason) => Plan::Skip(reason.clone()),
            };
            let name = job.text("it")?.unwrap_or_default();
            let first_key = ["it", "asserts"].into_iter().find_map(|key| job.written(key));
            Ok(Job { name, offset: first_key.map_or(0, Field::offset), plan })
        };
        jobs.iter().map(read).collect()
    }

    fn defaults(&self, suite: &Fields<'_>) -> Result<Defaults> {
        let names = |key| suite.list(key, |name| Ok(self.scope().template(name.text()?)));
        let mut included = names("templates")?;
        if included.is_empty() {
            included.push(self.scope().template("**"));
        }
        let is_open = included.iter().any(TemplateName::has_wildcard);
        let mut setup = self.setup(suite, Setup::default())?;
        setup.files.extend(self.chart.extra_values.iter().cloned());
        Ok(Defaults {
            setup,
            asserted: if is_open { [].into() } else { included.as_slice().into() },
            rendered: Arc::new(Templates {
                included,
                excluded: names("excludeTemplates")?,
                with_crds: suite.flag("includeCrds")?,
            }),
        })
    }

    fn plan(&self, job: &Fields<'_>, defaults: &Defaults) -> Result<Plan> {
        self.check_job_keys(job)?;
        if let Some(reason) = self.skip_reason(job)? {
            return Ok(Plan::Skip(reason));
        }
        let inline = self.inline(job)?;
        let asserted = match inline {
            Some(_) => &[].into(),
            None => &defaults.asserted,
        };
        let selection = Selection::of_job(job, self, asserted)?;
        let assertion = |item| Assertion::read(item, self, &selection);
        Ok(Plan::Run(Box::new(Test {
            subject: inline.unwrap_or_else(|| Subject::Templates(defaults.rendered.clone())),
            setup: self.setup(job, defaults.setup.clone())?,
            assertions: required_list(job, "asserts", assertion)?,
        })))
    }

    fn inline(&self, job: &Fields<'_>) -> Result<Option<Subject>> {
        job.refuse_both("helper", "inline")?;
        let call = job.text("helper")?.map(|name| format!("{{{{ include {name:?} . }}}}"));
        Ok(call.or(job.text("inline")?).map(|text| Subject::Inline {
            name: self.scope().path_in_root("templates/<inline>"),
            text,
        }))
    }

    fn skip_reason(&self, fields: &Fields<'_>) -> Result<Option<String>> {
        let Some(skip) = self.section(fields, "skip", &["reason", "minimumVersion"])? else {
            return Ok(None);
        };
        let version =
            |field: Field<'_>| Version::parse(field.text()?).map_err(|it| field.error(it));
        let (major, minor, patch) = FORMAT_VERSION;
        let too_new = skip
            .optional("minimumVersion", version)?
            .filter(|minimum| *minimum > Version::new(major, minor, patch))
            .map(|minimum| format!("it needs helm-unittest {minimum}"));
        Ok(skip.text("reason")?.or(too_new))
    }
}

fn snapshot_id(field: Field<'_>) -> Result<String> {
    let id = field.text()?;
    if id.contains(['/', '\\']) {
        return Err(field.error("`snapshotId` is part of a file's name and cannot hold a slash"));
    }
    Ok(id.to_owned())
}
