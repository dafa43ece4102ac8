//! The steps of a render.

use chartwright_template::{Arena, Context, Engine, Map, Tracer, Value};

use super::explain::explain;
use super::plan::{Planned, plan};
use crate::internal::check_release_name;
use crate::merge::{self, ChartGraph, ChartInstance};
use crate::{MergedValues, Release, ReleaseBuilder, RenderedFile, Result, Sources, schema};

/// What a render has made, while it is still in the arena.
pub(crate) struct Run<'a> {
    pub graph: ChartGraph<'a>,
    /// Each template that ran with its output, in the order of their names.
    pub outputs: Vec<(Planned<'a>, Value<'a>)>,
    cx: Context<'a>,
}

/// Rendering.
impl ReleaseBuilder {
    /// Does all that `helm template` does.
    pub fn render(&self) -> Result<Release> {
        self.check_installable()?;
        self.run_and_diagnose(|run, sources| self.finish(run, sources))
    }

    /// The text of every template that ran, in the order of their names: `NOTES.txt` and empty ones
    /// too. Nothing is read as YAML, and it is not asked whether the chart could be installed.
    pub fn render_files(&self) -> Result<Vec<RenderedFile>> {
        self.run_and_diagnose(|run, _| Ok(run.files()))
    }

    /// The values as templates would see them. No template runs, and no schema is checked.
    pub fn merged_values(&self) -> Result<MergedValues> {
        self.in_arena(|this, cx, sources| {
            let (_, values) = merge::merge(cx, &this.chart, &this.values, sources)?;
            Ok(MergedValues { values: Value::from(values).to_tree(cx)?, sources: sources.clone() })
        })
    }

    pub(crate) fn stored_values(&self) -> Result<MergedValues> {
        self.in_arena(|this, cx, sources| {
            let values = merge::stored(cx, &this.chart, &this.values, sources)?;
            Ok(MergedValues { values: Value::from(values).to_tree(cx)?, sources: sources.clone() })
        })
    }

    /// The paths, such as `app/charts/db`, of the subcharts that these values leave switched on.
    pub fn enabled_subcharts(&self) -> Result<Vec<String>> {
        Ok(self.enabled_charts()?.into_iter().skip(1).map(|instance| instance.path).collect())
    }

    pub(crate) fn enabled_charts(&self) -> Result<Vec<ChartInstance>> {
        self.in_arena(|this, cx, sources| {
            merge::merge(cx, &this.chart, &this.values, sources)?.0.instances(&this.chart)
        })
    }

    pub(crate) fn all_charts(&self) -> Result<Vec<ChartInstance>> {
        self.in_arena(|this, cx, sources| {
            merge::all_charts(cx, &this.chart, sources)?.instances(&this.chart)
        })
    }

    pub(crate) fn check_own_schema(&self) -> Result<()> {
        self.in_arena(|this, cx, sources| {
            let values = merge::over_own_defaults(cx, &this.chart, &this.values)?;
            let subjects = [(this.chart.name(), this.chart.unit(), values)];
            schema::check(cx, subjects, sources, this.schema_loader.as_ref())
        })
    }

    fn in_arena<R>(
        &self,
        work: impl for<'a> FnOnce(&'a Self, Context<'a>, &'a Sources) -> Result<R>,
    ) -> Result<R> {
        let sources = self.sources();
        let arena = Arena::new(self.host.clone());
        let result = work(self, arena.context(), &sources)?;
        arena.context().check_cancellation()?;
        Ok(result)
    }

    pub(crate) fn check_installable(&self) -> Result<()> {
        self.chart.check_identity(self.host.helm)?;
        self.chart.check_installable()?;
        self.chart.check_dependencies()?;
        check_release_name(&self.name)?;
        self.chart.check_kube_version(&self.cluster.kube_version(self.host.helm))
    }

    /// Merges the values, checks the schemas and runs the templates.
    pub(crate) fn run<'a>(
        &'a self,
        cx: Context<'a>,
        sources: &'a Sources,
        tracer: &mut impl Tracer<'a>,
    ) -> Result<Run<'a>> {
        let (graph, values) = merge::merge(cx, &self.chart, &self.values, sources)?;
        tracer.values_merged(values);
        if self.validates_schemas {
            schema::check(cx, sections(&graph, values), sources, self.schema_loader.as_ref())?;
        }
        let planned = plan(cx, self, &graph, values)?;
        let texts = execute(cx, self, &planned, tracer)
            .map_err(|(error, template)| explain(&error, template, &planned, sources))?;
        let mut outputs: Vec<_> = planned.into_iter().filter(|it| it.is_run).zip(texts).collect();
        outputs.sort_unstable_by_key(|(template, _)| template.name);
        cx.check_cancellation()?;
        Ok(Run { graph, outputs, cx })
    }

    /// Splits and sorts what the templates wrote.
    pub(crate) fn finish(&self, run: &Run<'_>, sources: &Sources) -> Result<Release> {
        let crds = self.crds_of(&run.graph, sources);
        let release = Release::new(self, run.files(), crds, sources.clone(), run.cx.variability())?;
        run.cx.check_cancellation()?;
        Ok(release)
    }

    /// The files of `crds/` that the release will have. No template runs.
    pub(crate) fn crd_files(&self) -> Result<Vec<RenderedFile>> {
        self.in_arena(|this, cx, sources| {
            let (graph, _) = merge::merge(cx, &this.chart, &this.values, sources)?;
            Ok(this.crds_of(&graph, sources))
        })
    }

    fn crds_of(&self, graph: &ChartGraph<'_>, sources: &Sources) -> Vec<RenderedFile> {
        let store = self.chart.store();
        let crds = graph.preorder().into_iter().flat_map(|id| {
            store.crds(graph.node(id).unit).filter_map(move |file| {
                let name = format!("{}/{}", graph.path(id), file.name());
                let text = sources.get(file.source_number())?.shared_text().clone();
                Some(RenderedFile::new(&name, file.source_number(), text))
            })
        });
        crds.collect()
    }
}

impl Run<'_> {
    pub fn files(&self) -> Vec<RenderedFile> {
        let file = |(template, text): &(Planned<'_>, Value<'_>)| {
            RenderedFile::new(
                template.name,
                template.file.source,
                text.as_str().unwrap_or_default().into(),
            )
        };
        self.outputs.iter().map(file).collect()
    }
}

/// Each chart with its part of `values`.
fn sections<'a>(graph: &ChartGraph<'a>, values: Map<'a>) -> Vec<schema::Subject<'a>> {
    let (mut sections, mut pending) = (Vec::new(), vec![(ChartGraph::ROOT, values)]);
    while let Some((id, values)) = pending.pop() {
        let node = graph.node(id);
        sections.push((node.name, node.unit, values));
        let section = |&child| Some((child, values.get(graph.node(child).name)?.as_map()?));
        pending.extend(node.children.iter().rev().filter_map(section));
    }
    sections
}

/// The output of each template that is run, or an error with the name of the template at fault.
fn execute<'a>(
    cx: Context<'a>,
    settings: &'a ReleaseBuilder,
    planned: &[Planned<'a>],
    tracer: &mut impl Tracer<'a>,
) -> Result<Vec<Value<'a>>, (chartwright_template::Error, &'a str)> {
    // First what the loader's thread has not begun, so that this one does not wait for it.
    planned.iter().for_each(|it| it.file.parsed.prepare());
    let mut engine = Engine::new(cx, tracer).for_release(&settings.namespace, &settings.name);
    for &Planned { name, file, text, .. } in planned {
        file.parse()
            .and_then(|template| engine.add(name.as_bytes(), file.source, text, template))
            .map_err(|error| (error, name))?;
    }
    let run = |it: &Planned<'a>| {
        engine.run(it.name.as_bytes(), it.enter(cx)).map_err(|error| (error, it.name))
    };
    planned.iter().filter(|it| it.is_run).map(run).collect()
}
