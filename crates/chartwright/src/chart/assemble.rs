//! Sorts a chart's files by their role, and finds its subcharts.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::allowance::Allowance;
use super::loader::{RawChart, RawFile};
use super::parses::{Parse, Parses};
use super::{Store, TemplateFile, Unit, archive, read_metadata};
use crate::schema::Schema;
use crate::{Chart, Error, ErrorKind, Limits, Metadata, Result, Source, SourceKind};

const MAX_NESTING: usize = 64;

struct Assembly {
    store: Store,
    allowance: Allowance,
    parses: Parses,
    /// By source number, the parses that began while the files were read.
    early_parses: Vec<Option<Arc<Parse>>>,
}

pub(super) fn chart(
    chart: RawChart,
    allowance: Allowance,
    parses: Parses,
    limits: &Limits,
    loaded_from: Option<PathBuf>,
) -> Result<Chart> {
    let store = Store { sources: Vec::new(), units: Vec::new(), limits: *limits, loaded_from };
    let mut assembly = Assembly { store, allowance, parses, early_parses: Vec::new() };
    let unit = assembly.add_with_dependencies(chart, 0)?;
    Ok(Chart { store: Arc::new(assembly.store), unit })
}

impl Assembly {
    fn number(&mut self, prefix: &str, files: Vec<RawFile>) -> Vec<u32> {
        let sources = &mut self.store.sources;
        let first = sources.len() as u32;
        let source = |file: RawFile| {
            self.early_parses.push(file.parse);
            Source::new(SourceKind::Chart, [prefix, &file.name].concat(), file.bytes)
        };
        sources.extend(files.into_iter().map(source));
        (first..sources.len() as u32).collect()
    }

    fn add_with_dependencies(&mut self, chart: RawChart, depth: usize) -> Result<usize> {
        let files = self.number(&chart.prefix, chart.files);
        let dependencies = chart.dependencies.into_iter();
        let dependencies = dependencies.map(|it| self.add_with_dependencies(it, depth + 1));
        let dependencies = dependencies.collect::<Result<Vec<_>>>()?;
        let unit = self.add_chart(chart.prefix, files, depth)?;
        self.store.units[unit].subcharts.extend(dependencies);
        Ok(unit)
    }

    fn add_chart(&mut self, prefix: String, files: Vec<u32>, depth: usize) -> Result<usize> {
        if depth > MAX_NESTING {
            let message = format!("subcharts nest more than {MAX_NESTING} deep");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        for &number in &files {
            let source = &mut self.store.sources[number as usize];
            let name = &source.path()[prefix.len()..];
            if matches!(name, "Chart.yaml" | "requirements.yaml" | "values.yaml") {
                source.decode_as_yaml();
            }
        }
        let mut unit = Unit { prefix, files, ..Unit::default() };
        unit.metadata = self.read_metadata(&unit)?;
        for (entry, files) in self.sort_files(&mut unit)? {
            if !entry.starts_with(['_', '.']) {
                let prefix = format!("{}charts/{entry}/", unit.prefix);
                let files = self.subchart_files(&prefix, files)?;
                unit.subcharts.push(self.add_chart(prefix, files, depth + 1)?);
            }
        }
        self.store.units.push(unit);
        Ok(self.store.units.len() - 1)
    }

    /// `requirements.yaml` is read over `Chart.yaml`, whatever the chart's format.
    fn read_metadata(&self, unit: &Unit) -> Result<Metadata> {
        let files = unit.files.iter().map(|&number| self.store.file(unit, number));
        let named = |name: &'static str| files.clone().filter(move |file| file.name == name);
        let chart_file =
            named("Chart.yaml").next_back().ok_or_else(|| missing_chart_file(&unit.prefix))?;
        let mut metadata = Metadata::default();
        for file in named("Chart.yaml").chain(named("requirements.yaml")) {
            metadata.read(file.path(), file.bytes(), file.number)?;
        }
        if metadata.api_version.is_empty() {
            metadata.api_version = "v1".into();
        }
        metadata.validate().map_err(|(message, origin)| {
            let place = origin.and_then(|origin| self.store.locate(origin));
            Error::new(ErrorKind::Chart, message)
                .at(place.unwrap_or_else(|| chart_file.source.locate(0, 0)))
        })?;
        Ok(metadata)
    }

    /// Sorts the unit's own files by role, and returns the others by their entry in `charts/`.
    fn sort_files(&mut self, unit: &mut Unit) -> Result<BTreeMap<String, Vec<u32>>> {
        let mut nested = BTreeMap::<&str, Vec<u32>>::new();
        for &number in &unit.files {
            let file = self.store.file(unit, number);
            if matches!(file.name, "Chart.lock" | "requirements.lock") {
                read_metadata::check_lock(file.path(), file.bytes())?;
            }
            match file.name.split_once('/').unwrap_or(("", file.name)) {
                ("", "Chart.yaml" | "Chart.lock") => {}
                ("", "requirements.yaml" | "requirements.lock")
                    if unit.metadata.api_version != "v1" => {}
                ("", "values.yaml") => unit.values_file = Some(number),
                ("", "values.schema.json") => unit.schema = Some(Schema::new(number)),
                ("templates", _) => {
                    let text = file.source.shared_text();
                    let early = self.early_parses[number as usize].take();
                    let parsed = early.unwrap_or_else(|| self.parses.of(text, || text.clone()));
                    unit.templates.push(TemplateFile { source: number, parsed });
                }
                ("charts", rest) if !rest.ends_with(".prov") => {
                    let entry = rest.split('/').next().unwrap_or(rest);
                    nested.entry(entry).or_default().push(number);
                }
                _ => unit.plain_files.push(number),
            }
        }
        Ok(nested.into_iter().map(|(entry, files)| (entry.to_owned(), files)).collect())
    }

    /// The files of the subchart at `prefix`, which is unpacked if it is an archive.
    fn subchart_files(&mut self, prefix: &str, mut files: Vec<u32>) -> Result<Vec<u32>> {
        let path = &prefix[..prefix.len() - 1];
        let source = |number: u32| &self.store.sources[number as usize];
        if !path.ends_with(".tgz") {
            files.retain(|&number| source(number).path() != path);
            return Ok(files);
        }
        let first = source(files[0]);
        if first.path() != path {
            return Err(Error::new(
                ErrorKind::Chart,
                format!("{path} is a folder with the name of an archive"),
            ));
        }
        let unpacked = archive::read(path, first.text(), &mut self.allowance)?;
        Ok(self.number(prefix, unpacked))
    }
}

fn missing_chart_file(prefix: &str) -> Error {
    let error = Error::new(ErrorKind::Chart, format!("{prefix}Chart.yaml is missing"));
    match prefix.trim_end_matches('/').rsplit('/').nth(1) {
        Some("charts") => error.with_help(
            "within a chart, each entry of charts/ is a subchart unless its name starts with `_` or `.`",
        ),
        _ => error.with_help("a chart is a folder or a .tgz with a Chart.yaml that .helmignore does not match"),
    }
}
