//! The assertions for `cargo test`.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use chartwright::{Chart, Values};
use chartwright_test::{Rendered, render};

use crate::scratch::{Scratch, in_repository};

fn shop(values: &str) -> Rendered {
    let chart = Chart::load(in_repository("testdata/suites/shop")).unwrap();
    let release = chart.release("r").only_templates(|name| name.ends_with("objects.yaml"));
    render(release.values(Values::from_yaml(values).unwrap()))
}

fn complaint<T>(assertion: impl FnOnce() -> T) -> String {
    let panic = catch_unwind(AssertUnwindSafe(assertion)).err().expect("it should fail");
    *panic.downcast().unwrap()
}

#[test]
fn objects_are_picked_and_read() {
    let rendered = shop("");
    assert_eq!(rendered.objects("Service").len(), 2);
    let deployment = rendered
        .object("Deployment", "r-shop")
        .assert_eq("spec.replicas", 2)
        .assert_eq("..matchLabels", BTreeMap::from([("app", "shop")]))
        .assert_contains(
            "..containers",
            BTreeMap::from([("name", "web"), ("image", "example.test/shop")]),
        )
        .assert_absent("..nodeSelector");
    assert_eq!(deployment.get::<String>("..containers[0].name"), "web");
}

#[test]
fn each_wrong_assertion_panics_and_says_why() {
    let rendered = shop("");
    let deployment = rendered.object("Deployment", "r-shop");
    let wrong_value = complaint(|| deployment.assert_eq("spec.replicas", "2"));
    assert!(
        wrong_value.contains("-\"2\"\n\t+2") && wrong_value.contains("objects.yaml:10"),
        "{wrong_value}"
    );
    assert!(complaint(|| deployment.assert_absent("spec")).contains("NOT to exist"));
    assert!(complaint(|| deployment.assert_contains("..containers", 1)).contains("to contain"));
    assert!(
        complaint(|| deployment.get::<u8>("spec.replica")).contains("has only replicas, selector")
    );
    assert!(complaint(|| deployment.get::<String>("..app")).contains("2 results"));
    assert!(complaint(|| rendered.object("Service", "web")).contains("Service/host-1"));
    assert!(complaint(|| shop("replicas: many")).contains("replicas"));
}

#[test]
fn a_golden_file_must_exist_and_match() {
    let (rendered, scratch) = (shop(""), Scratch::new("", ""));
    let golden = scratch.path("golden.yaml");
    assert!(complaint(|| rendered.assert_golden(&golden)).contains("UPDATE_GOLDEN=1"));
    scratch.write("golden.yaml", rendered.release().to_string().replace('\n', "\r\n"));
    rendered.assert_golden(&golden);
    assert!(
        complaint(|| _ = shop("replicas: 3").assert_golden(&golden)).contains("+  replicas: 3")
    );
}

fn release_of(name: &str, text: &str) -> chartwright::ReleaseBuilder {
    let files = [("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"), (name, text)];
    Chart::from_files(files).unwrap().release("r")
}

#[test]
fn a_golden_file_that_differs_only_by_chance_asks_for_a_seed_or_a_time() {
    let (scratch, name) = (Scratch::new("", ""), "templates/a.yaml");
    let advice = |before: &str, after: chartwright::ReleaseBuilder| {
        scratch.write("golden.yaml", release_of(name, before).render().unwrap().to_string());
        complaint(|| _ = render(after).assert_golden(scratch.path("golden.yaml")))
    };
    let random = "a: 1\nb: 2\nc: {{ randAlpha 20 }}";
    assert!(advice(random, release_of(name, random)).contains("set a seed"));
    assert!(!advice(random, release_of(name, random).seed(1)).contains("set a seed"));
    for edited in [random.replace("a: 1", "a: 0"), random.replace("a: 1\n", "")] {
        assert!(!advice(random, release_of(name, &edited)).contains("set a seed"));
    }
    assert!(
        advice("a: 0", release_of(name, "a: {{ now | unixEpoch }}")).contains("only in the time")
    );
}

#[test]
fn the_files_of_crds_are_objects_too() {
    let crds = "# Kinds.\n---\nkind: CustomResourceDefinition\nmetadata: {name: a}\nspec: {scope: Cluster}";
    let rendered = render(release_of("crds/all.yaml", crds));
    let crd = rendered.object("CustomResourceDefinition", "a").assert_eq("spec.scope", "Cluster");
    assert!(
        complaint(|| crd.assert_eq("spec.scope", "Namespaced")).contains("app/crds/all.yaml:5")
    );
}

#[test]
fn the_callers_checker_judges() {
    use chartwright_check::{Checker, Code};

    shop("replicas: -1").with_checker(Checker::new().allow(Code::InvalidValue)).assert_valid();
}

#[test]
fn validity_and_placement_are_asserted() {
    let cluster = in_repository("testdata/suites/shop/tests/data/cluster.yaml");
    shop("zone: north").assert_valid().assert_fits(&cluster);
    assert!(complaint(|| _ = shop("replicas: -1").assert_valid()).contains("must be at least 0"));
    assert!(
        complaint(|| _ = shop("zone: south").assert_fits(&cluster)).contains("unschedulable-pod")
    );
}

#[test]
fn a_chart_must_upgrade_from_its_last_package() {
    let chart = |kind: &str| {
        let secret = format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\ntype: {kind}");
        let metadata = "apiVersion: v2\nname: shop\nversion: 1.0.0";
        Chart::from_files([("Chart.yaml", metadata), ("templates/a.yaml", &secret)]).unwrap()
    };
    let scratch = Scratch::new("", "");
    let package = scratch.path("shop-1.0.0.tgz");
    std::fs::write(&package, chart("one").package().to_bytes().unwrap()).unwrap();
    render(chart("one").release("r")).assert_upgrades_from(&package);
    let changed = render(chart("other").release("r"));
    assert!(complaint(|| changed.assert_upgrades_from(&package)).contains("immutable-field"));
}
