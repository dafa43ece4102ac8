use chartwright::internal::ValuesInternals;
use chartwright::{HelmVersion, Tree, Values};
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

use crate::{CHART_YAML, chart};

/// Few keys, so that layers collide.
fn map_of(leaf: impl Strategy<Value = Json> + 'static) -> impl Strategy<Value = Json> {
    fn map(inner: impl Strategy<Value = Json>) -> impl Strategy<Value = Json> {
        let key = prop::sample::select(&["a", "b", "c"][..]);
        prop::collection::btree_map(key, inner, 0..4).prop_map(|map| json!(map))
    }
    map(leaf.prop_recursive(3, 16, 3, map))
}

fn leaves() -> impl Strategy<Value = Json> {
    prop::sample::select(vec![
        json!(0),
        json!(7),
        json!(""),
        json!("x"),
        json!(false),
        json!([1, null]),
    ])
}

fn without_nulls() -> impl Strategy<Value = Json> {
    map_of(leaves())
}

fn with_nulls() -> impl Strategy<Value = Json> {
    map_of(prop_oneof![leaves(), Just(Json::Null)])
}

fn helms() -> impl Strategy<Value = HelmVersion> {
    prop::sample::select(&[HelmVersion::V3, HelmVersion::V4][..])
}

fn files(layers: &[&Json]) -> Values {
    layers
        .iter()
        .fold(Values::new(), |values, layer| values.yaml("layer", layer.to_string()).unwrap())
}

fn as_json(values: &Values) -> Json {
    json!(values.as_map().iter().collect::<std::collections::BTreeMap<_, _>>())
}

fn merged(chart_files: &[(&str, &str)], user: &Json, helm: HelmVersion) -> Json {
    let release = chart(chart_files).release("r").helm_version(helm).values(files(&[user]));
    json!(release.merged_values().unwrap().values)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::with_cases(128) })]

    #[test]
    fn a_file_given_twice_counts_once(lower in with_nulls(), upper in with_nulls()) {
        prop_assert_eq!(as_json(&files(&[&lower, &upper, &upper])), as_json(&files(&[&lower, &upper])));
    }

    #[test]
    fn merging_values_is_adding_a_file(lower in with_nulls(), upper in with_nulls()) {
        prop_assert_eq!(as_json(&files(&[&lower]).merge(files(&[&upper]))), as_json(&files(&[&lower, &upper])));
    }

    #[test]
    fn without_nulls_defaults_are_one_more_file(defaults in without_nulls(), user in without_nulls(), helm in helms()) {
        let merged = merged(&[("values.yaml", &defaults.to_string())], &user, helm);
        prop_assert_eq!(merged, as_json(&files(&[&defaults, &user])));
    }

    #[test]
    fn a_null_deletes_one_default_and_no_other(mut defaults in without_nulls(), helm in helms()) {
        defaults["a"] = json!({"b": 1});
        let merged = merged(&[("values.yaml", &defaults.to_string())], &json!({"a": null}), helm);
        defaults.as_object_mut().unwrap().remove("a");
        prop_assert_eq!(merged, defaults);
    }

    #[test]
    fn a_subchart_sees_what_it_would_alone(defaults in without_nulls(), user in without_nulls(), helm in helms()) {
        let defaults = defaults.to_string();
        let parent = format!("{CHART_YAML}dependencies: [{{name: app, version: 1.0.0, alias: db}}]");
        let family = [("Chart.yaml", &*parent), ("charts/a/Chart.yaml", CHART_YAML), ("charts/a/values.yaml", &defaults)];
        let mut alone = merged(&[("values.yaml", &defaults)], &user, helm);
        alone["global"] = json!({});
        prop_assert_eq!(merged(&family, &json!({"db": user}), helm), json!({"db": alone}));
    }

    #[test]
    fn the_listing_of_origins_reads_back_as_the_values(user in with_nulls(), listed in with_nulls()) {
        let values = files(&[&user, &json!({"list": [listed, [listed, "two\nlines"]]})]);
        let merged = chart(&[]).release("r").values(values).merged_values().unwrap();
        let read_back = Values::from_yaml(merged.to_yaml_with_origins()).unwrap();
        prop_assert_eq!(Tree::from(read_back.as_map().clone()), merged.values);
    }
}

#[test]
fn origins_survive_flags_globals_and_imports() {
    let parent = format!(
        "{CHART_YAML}dependencies: [{{name: db, version: 1.0.0, import-values: [shared]}}]"
    );
    let chart = chart(&[
        ("Chart.yaml", &parent),
        ("values.yaml", "# The site.\nglobal: {zone: a}\n"),
        ("charts/db/Chart.yaml", "name: db\nversion: 1.0.0"),
        ("charts/db/values.yaml", "size: 1\nexports:\n  shared:\n    port: 5432\n"),
    ]);
    let dev =
        Values::new().yaml("dev.yaml", "hosts:\n- a\n- b\n").unwrap().set("hosts[1]=c").unwrap();
    let values = Values::new().set_json("db.size=2").unwrap().merge(dev);
    let expected = "\
db:
  exports:
    shared:
      port: 5432  # app/charts/db/values.yaml:4
  global:
    zone: a  # app/values.yaml:2
  size: 2  # --set-json
global:
  zone: a  # app/values.yaml:2
hosts:
- a  # dev.yaml:2
- c  # --set
port: 5432  # app/charts/db/values.yaml:4
";
    assert_eq!(
        chart.release("r").values(values).merged_values().unwrap().to_yaml_with_origins(),
        expected
    );
}
