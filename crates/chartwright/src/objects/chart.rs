//! `.Chart`: a struct in Helm 3, and a map of the same fields in Helm 4.

use chartwright_template::internal::RenderingDifferences;
use chartwright_template::{
    Access, Context, Field, GoType, List, Map, Result, Struct, Value, types,
};
use chartwright_yaml::Origin;

use crate::merge::{ChartGraph, ListedDependency, NodeId, import_paths};
use crate::{Maintainer, Metadata};

static CHART: GoType = GoType::new("struct { chart.Metadata; IsRoot bool }");
static METADATA: GoType = GoType::new("chart.Metadata");
static MAINTAINER: GoType = GoType::new("chart.Maintainer");
static MAINTAINERS: GoType = GoType::new("[]*chart.Maintainer");
static DEPENDENCY: GoType = GoType::new("chart.Dependency");
static DEPENDENCIES: GoType = GoType::new("[]*chart.Dependency");

/// What a test shows templates in place of the versions in `Chart.yaml`.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChartOverrides {
    pub version: Option<String>,
    pub app_version: Option<String>,
}

pub(crate) fn chart<'a>(
    cx: Context<'a>,
    graph: &ChartGraph<'a>,
    id: NodeId,
    overrides: Option<&'a ChartOverrides>,
) -> Result<Value<'a>> {
    let node = graph.node(id);
    let dependencies =
        graph.dependencies(id).map(|all| all.map(|listed| dependency(cx, listed)).collect());
    let dependencies = list(cx, &DEPENDENCIES, dependencies.transpose()?)?;
    let mut fields = metadata_fields(cx, &node.unit.metadata, dependencies)?;
    for field in &mut fields {
        let replacement = match field.name {
            "Name" => Some(node.name),
            "Version" => overrides.and_then(|it| it.version.as_deref()),
            "AppVersion" => overrides.and_then(|it| it.app_version.as_deref()),
            _ => None,
        };
        field.value.data = replacement.map_or(field.value, Value::from).data;
    }
    let is_root = Field::new("IsRoot", id == ChartGraph::ROOT);
    if cx.helm().shows_chart_as_map() {
        return Ok(as_map(cx, fields.iter().chain([&is_root])));
    }
    let metadata = Struct::new(cx, &METADATA, &fields).into_value(cx, Access::Copy);
    let fields = [Field { embedded: true, ..Field::new("Metadata", metadata) }, is_root];
    Ok(Struct::new(cx, &CHART, &fields).into_value(cx, Access::Copy))
}

fn metadata_fields<'a>(
    cx: Context<'a>,
    metadata: &'a Metadata,
    dependencies: List<'a>,
) -> Result<[Field<'a>; 17]> {
    let is_written = |key| metadata.origin_of(key).is_some();
    let field = |name, key, value: Value<'a>| {
        Field::optional(
            name,
            key,
            value.with_origin(metadata.origin_of(key).unwrap_or(Origin::NONE)),
        )
    };
    let text = |name, key, text: &'a str| field(name, key, text.into());
    let sources = texts(cx, is_written("sources").then_some(&metadata.sources))?;
    let keywords = texts(cx, is_written("keywords").then_some(&metadata.keywords))?;
    let maintainers = metadata.maintainers.iter().map(|it| maintainer(cx, it));
    let maintainers =
        list(cx, &MAINTAINERS, is_written("maintainers").then(|| maintainers.collect()))?;
    let annotations = match is_written("annotations") {
        true => Map::from_entries(
            cx,
            metadata.annotations.iter().map(|(key, text)| (key, text.as_str().into())),
        ),
        false => Map::nil(cx),
    };
    Ok([
        text("Name", "name", &metadata.name),
        text("Home", "home", &metadata.home),
        field("Sources", "sources", sources.into()),
        text("Version", "version", &metadata.version),
        text("Description", "description", &metadata.description),
        field("Keywords", "keywords", keywords.into()),
        field("Maintainers", "maintainers", maintainers.into()),
        text("Icon", "icon", &metadata.icon),
        text("APIVersion", "apiVersion", &metadata.api_version),
        text("Condition", "condition", &metadata.condition),
        text("Tags", "tags", &metadata.tags),
        text("AppVersion", "appVersion", &metadata.app_version),
        field("Deprecated", "deprecated", metadata.deprecated.into()),
        field("Annotations", "annotations", annotations.as_type(&types::STRING_MAP).into()),
        text("KubeVersion", "kubeVersion", &metadata.kube_version),
        field("Dependencies", "dependencies", dependencies.into()),
        text("Type", "type", &metadata.chart_type),
    ])
}

fn maintainer<'a>(cx: Context<'a>, maintainer: &'a Maintainer) -> Value<'a> {
    let fields = [
        Field::optional("Name", "name", maintainer.name.as_str()),
        Field::optional("Email", "email", maintainer.email.as_str()),
        Field::optional("URL", "url", maintainer.url.as_str()),
    ];
    record(cx, &MAINTAINER, &fields)
}

fn dependency<'a>(cx: Context<'a>, listed: ListedDependency<'a>) -> Result<Value<'a>> {
    let declared = listed.declared;
    let always = |field| Field { omit_empty: false, ..field };
    let tags = texts(cx, Some(&declared.tags).filter(|tags| !tags.is_empty()))?;
    let imports = list(cx, &types::LIST, Some(imports(cx, listed)).filter(|all| !all.is_empty()))?;
    let fields = [
        always(Field::optional("Name", "name", listed.name)),
        Field::optional("Version", "version", declared.version.as_str()),
        always(Field::optional("Repository", "repository", declared.repository.as_str())),
        Field::optional("Condition", "condition", declared.condition.as_str()),
        Field::optional("Tags", "tags", tags),
        Field::optional("Enabled", "enabled", listed.enabled),
        Field::optional("ImportValues", "import-values", imports),
        Field::optional("Alias", "alias", declared.alias.as_str()),
    ];
    Ok(record(cx, &DEPENDENCY, &fields))
}

/// Importing rewrites the entries into one form, and importing them again loses them.
fn imports<'a>(cx: Context<'a>, listed: ListedDependency<'a>) -> Vec<Value<'a>> {
    let resolved = |(child, parent)| {
        let paths = [("child", cx.copy(child).into()), ("parent", cx.copy(parent).into())];
        Map::from_entries(cx, paths).as_type(&types::STRING_MAP).into()
    };
    match listed.imports {
        0 => {
            listed.declared.import_values.iter().map(|tree| Value::from_tree(cx, tree, 0)).collect()
        }
        1 => import_paths(listed.declared).map(resolved).collect(),
        _ => Vec::new(),
    }
}

fn record<'a>(cx: Context<'a>, go_type: &'static GoType, fields: &[Field<'a>]) -> Value<'a> {
    if cx.helm().shows_chart_as_map() {
        as_map(cx, fields.iter())
    } else {
        Struct::new(cx, go_type, fields).into_value(cx, Access::Pointer)
    }
}

fn as_map<'a: 'f, 'f>(cx: Context<'a>, fields: impl Iterator<Item = &'f Field<'a>>) -> Value<'a> {
    Map::from_entries(cx, fields.map(|field| (field.name, field.value))).into()
}

fn texts<'a>(cx: Context<'a>, texts: Option<&'a Vec<String>>) -> Result<List<'a>> {
    let values = texts.map(|texts| texts.iter().map(|text| text.as_str().into()).collect());
    list(cx, &types::STRING_LIST, values)
}

/// In the map form every list is a plain one, and none is nil.
fn list<'a>(
    cx: Context<'a>,
    go_type: &'static GoType,
    items: Option<Vec<Value<'a>>>,
) -> Result<List<'a>> {
    match items {
        _ if cx.helm().shows_chart_as_map() => List::new(cx, items.unwrap_or_default()),
        Some(items) => List::typed(cx, go_type, items),
        None => Ok(List::nil(cx, go_type)),
    }
}
