//! `.Capabilities`.

use std::sync::Arc;

use chartwright_template::internal::RenderingDifferences;
use chartwright_template::{
    Access, Context, Data, Element, Field, GoType, List, Result, Str, Struct, Value, function,
};

use super::api_versions;
use crate::{HelmVersion, KubeVersion};

static CAPABILITIES: GoType = GoType::new("common.Capabilities")
    .in_helm3("chartutil.Capabilities")
    .with_pointer_methods(&[function!("Copy", itself)]);
static KUBE_VERSION: GoType =
    GoType::new("common.KubeVersion").in_helm3("chartutil.KubeVersion").with_pointer_methods(&[
        function!("String", without_suffix),
        function!("GitVersion", git_version),
    ]);
static VERSION_SET: GoType = GoType::new("common.VersionSet")
    .in_helm3("chartutil.VersionSet")
    .holding(Element::String)
    .with_methods(&[function!("Has", has)]);
static BUILD_INFO: GoType = GoType::new("version.BuildInfo");

const BARE_VERSION: &str = "normalizedVersion";

/// What the caller says of the cluster.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cluster {
    pub kube_version: Option<KubeVersion>,
    /// Takes the place of the list that Helm has when it is offline.
    pub served_apis: Option<Arc<[String]>>,
    /// Added to either list.
    pub api_versions: Vec<String>,
}

impl Cluster {
    pub fn kube_version(&self, helm: HelmVersion) -> KubeVersion {
        self.kube_version.clone().unwrap_or_else(|| KubeVersion::default_for(helm))
    }
}

pub(crate) fn capabilities<'a>(cx: Context<'a>, cluster: &'a Cluster) -> Result<Value<'a>> {
    let built_in = api_versions::built_in(cx.helm()).filter(|_| cluster.served_apis.is_none());
    let served = cluster.served_apis.as_deref().unwrap_or_default();
    let given = served.iter().chain(&cluster.api_versions).map(|name| name.as_str().into());
    let names: Vec<Value<'a>> = built_in.map(|name| name.into()).chain(given).collect();
    let fields = [
        Field::new("KubeVersion", kube_version(cx, &cluster.kube_version(cx.helm()))),
        Field::new("APIVersions", List::typed(cx, &VERSION_SET, names)?),
        Field::new("HelmVersion", build_info(cx)),
    ];
    Ok(Struct::new(cx, &CAPABILITIES, &fields).into_value(cx, Access::Pointer))
}

fn kube_version<'a>(cx: Context<'a>, version: &KubeVersion) -> Value<'a> {
    let numbers =
        || [version.to_string(), version.major().to_string(), version.minor().to_string()];
    let [bare, major, minor] = version.verbatim().unwrap_or_else(numbers).map(|it| cx.copy(it));
    let mut fields = if cx.helm().keeps_kube_version_suffix() {
        vec![Field::new("Version", cx.copy(version.with_suffix())), Field::new(BARE_VERSION, bare)]
    } else {
        vec![Field::new("Version", bare)]
    };
    fields.push(Field::new("Major", major));
    fields.push(Field::new("Minor", minor));
    Struct::new(cx, &KUBE_VERSION, &fields).into_value(cx, Access::Addressable)
}

/// The release that is matched. No commit is named, because this is no build of it.
fn build_info(cx: Context<'_>) -> Value<'_> {
    let helm = cx.helm();
    let mut fields = vec![
        Field::optional("Version", "version", helm.full_version()),
        Field::optional("GitCommit", "git_commit", ""),
        Field::optional("GitTreeState", "git_tree_state", "clean"),
        Field::optional("GoVersion", "go_version", helm.go_version()),
    ];
    if helm.reports_kube_client() {
        let client = cx.copy(format!("v1.{}", helm.kubernetes_minor()));
        fields.push(Field::optional("KubeClientVersion", "kube_client_version", client));
    }
    Struct::new(cx, &BUILD_INFO, &fields).into_value(cx, Access::Addressable)
}

fn itself(capabilities: Value<'_>) -> Value<'_> {
    capabilities
}

/// `deepCopy` empties unexported fields.
fn without_suffix(version: Value<'_>) -> Value<'_> {
    field(version, BARE_VERSION).filter(Value::is_true).unwrap_or_else(|| git_version(version))
}

fn git_version(version: Value<'_>) -> Value<'_> {
    field(version, "Version").unwrap_or(Value::NIL)
}

/// Finds unexported fields too.
fn field<'a>(value: Value<'a>, name: &str) -> Option<Value<'a>> {
    let Data::Struct(fields, _) = value.data else {
        return None;
    };
    Some(fields.fields.iter().find(|field| field.name == name)?.value)
}

fn has<'a>(versions: Value<'a>, wanted: Str<'a>) -> bool {
    versions.as_list().is_some_and(|list| list.iter().any(|name| name.as_str() == Some(wanted)))
}
