//! The functions with which Helm reaches outside the chart.

use crate::{Context, Function, LookupQuery, Result, Str, Value, function};

pub(super) static FUNCTIONS: &[Function] =
    &[function!("getHostByName", get_host_by_name), function!("lookup", lookup)];

fn lookup<'a>(
    cx: Context<'a>,
    api_version: Str<'_>,
    kind: Str<'_>,
    namespace: Str<'_>,
    name: Str<'_>,
) -> Result<Value<'a>> {
    cx.spend_characters(api_version.len() + kind.len() + namespace.len() + name.len())?;
    let [api_version, kind, namespace, name] =
        &[api_version, kind, namespace, name].map(String::from_utf8_lossy);
    cx.look_up(LookupQuery { api_version, kind, namespace, name })
}

/// Helm, too, resolves no names unless it is told to.
fn get_host_by_name(_name: Str<'_>) -> &'static str {
    ""
}
