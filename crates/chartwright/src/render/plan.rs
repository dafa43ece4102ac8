//! Which templates a render has, what each sees as `.`, and their order.

use std::cmp::Reverse;
use std::sync::LazyLock;

use chartwright_template::{Context, Map, Result, Value};

use crate::chart::{Parse, TemplateFile};
use crate::merge::{ChartGraph, NodeId, descend_path};
use crate::objects::{self, VALUES};
use crate::{Origin, ReleaseBuilder};

static EMPTY_TEMPLATE: LazyLock<TemplateFile> =
    LazyLock::new(|| TemplateFile { source: Origin::NONE.source, parsed: Parse::new([].into()) });

/// A template under the name that it has in one render.
pub(crate) struct Planned<'a> {
    /// Such as `app/charts/db/templates/pod.yaml`.
    pub name: &'a str,
    pub file: &'a TemplateFile,
    pub text: &'a [u8],
    pub is_run: bool,
    base_path: &'a str,
    /// Shared by all templates of a chart.
    dot: Map<'a>,
}

struct Planner<'a, 'f> {
    cx: Context<'a>,
    settings: &'a ReleaseBuilder,
    graph: &'f ChartGraph<'a>,
    release: Value<'a>,
    capabilities: Value<'a>,
    planned: Vec<Planned<'a>>,
}

/// The templates in the order in which they are defined and run: the deepest first, and then
/// backwards by name. So the parent's definitions win, and among those the first by name.
pub(super) fn plan<'a>(
    cx: Context<'a>,
    settings: &'a ReleaseBuilder,
    graph: &ChartGraph<'a>,
    values: Map<'a>,
) -> Result<Vec<Planned<'a>>> {
    let mut planner = Planner {
        cx,
        settings,
        graph,
        release: release(cx, settings),
        capabilities: objects::capabilities(cx, &settings.cluster)?,
        planned: Vec::new(),
    };
    planner.add_chart(ChartGraph::ROOT, values, 0)?;
    let mut planned = planner.planned;
    // Of two with one name, the later stays.
    planned.reverse();
    planned.sort_by_cached_key(|it| {
        Reverse((it.name.bytes().filter(|&byte| byte == b'/').count(), it.name))
    });
    planned.dedup_by_key(|it| it.name);
    Ok(planned)
}

impl<'a> Planned<'a> {
    /// `.` with `.Template` set for this file.
    pub(super) fn enter(&self, cx: Context<'a>) -> Value<'a> {
        let template = Map::from_entries(
            cx,
            [("Name", self.name.into()), ("BasePath", self.base_path.into())],
        );
        self.dot.insert_per_file("Template", template.as_type(&VALUES));
        self.dot.as_type(&VALUES).into()
    }
}

impl<'a> Planner<'a, '_> {
    /// Returns the chart's `.`.
    fn add_chart(&mut self, id: NodeId, values: Map<'a>, depth: usize) -> Result<Map<'a>> {
        let (cx, node) = (self.cx, self.graph.node(id));
        let subcharts = Map::new(cx);
        for &child in &node.children {
            // The name is taken for a path, so a subchart with a dot in its name finds no values.
            let name = self.graph.node(child).name;
            let section =
                descend_path(values, name.split('.')).and_then(|section| section.as_map());
            let dot = self.add_chart(child, section.unwrap_or_else(|| Map::new(cx)), depth + 1)?;
            subcharts.insert(name, dot.into());
        }
        let overrides = (depth <= 1).then_some(&self.settings.overrides);
        let objects = [
            ("Values", values.as_type(&VALUES).into()),
            ("Release", self.release),
            ("Chart", objects::chart(cx, self.graph, id, overrides)?),
            ("Capabilities", self.capabilities),
            ("Files", objects::files(cx, self.settings.chart.store(), node.unit)),
            ("Subcharts", subcharts.into()),
        ];
        let dot = Map::from_entries(cx, objects);
        self.add_templates(id, dot)?;
        Ok(dot)
    }

    fn add_templates(&mut self, id: NodeId, dot: Map<'a>) -> Result<()> {
        let (cx, settings) = (self.cx, self.settings);
        let unit = self.graph.node(id).unit;
        cx.spend(16 * (1 + unit.templates.len()))?;
        let path = self.graph.path(id);
        let in_chart = |name: &str| &*cx.bump().alloc_str(&[&path, "/", name].concat());
        let base_path = in_chart("templates");
        for file in &unit.templates {
            let source = settings.chart.store().file(unit, file.source);
            let is_partial =
                source.name().rsplit('/').next().is_some_and(|base| base.starts_with('_'));
            if is_partial || !unit.metadata.is_library() {
                let name = in_chart(source.name());
                let is_left_out = settings.left_out.iter().any(|it| it == name);
                let is_wanted =
                    settings.filter.as_ref().is_none_or(|it| cx.passes_filter(name, &**it));
                let is_run = is_wanted && !is_partial && !is_left_out;
                // Other templates may include it, so its name stays.
                let (file, text) = match is_left_out && file.parse().is_err() {
                    true => (&*EMPTY_TEMPLATE, &[][..]),
                    false => (file, source.bytes()),
                };
                self.planned.push(Planned { name, file, text, is_run, base_path, dot });
            }
        }
        for (source, file) in &settings.extra_templates {
            let name = &*cx.bump().alloc_str(&[settings.chart.name(), "/", source.path()].concat());
            if name.strip_prefix(base_path).is_some_and(|rest| rest.starts_with('/')) {
                self.planned.push(Planned {
                    name,
                    file,
                    text: source.text(),
                    is_run: true,
                    base_path,
                    dot,
                });
            }
        }
        Ok(())
    }
}

fn release<'a>(cx: Context<'a>, settings: &'a ReleaseBuilder) -> Value<'a> {
    // `helm lint` renders for neither an install nor an upgrade.
    let is_install = !settings.is_upgrade && !settings.host.ignores_failures;
    let entries = [
        ("Name", settings.name.as_str().into()),
        ("Namespace", settings.namespace.as_str().into()),
        ("Service", "Helm".into()),
        ("Revision", Value::int(settings.revision)),
        ("IsInstall", is_install.into()),
        ("IsUpgrade", settings.is_upgrade.into()),
    ];
    Map::from_entries(cx, entries).into()
}
