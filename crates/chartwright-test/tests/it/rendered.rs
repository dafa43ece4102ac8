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
