//! The example in `docs/testing.md`.

#[test]
fn one_server_fits_a_laptop() -> chartwright::Result<()> {
    let chart = chartwright_charts::consul(); // or `Chart::load("charts/shop")?`
    let values = chartwright::Values::new().set("server.replicas=1")?;
    let rendered = chartwright_test::render(chart.release("kv").values(values));
    rendered
        .object("StatefulSet", "kv-consul-server")
        .assert_eq("spec.replicas", 1)
        .assert_absent("..storageClassName");
    rendered.assert_valid().assert_fits("minikube");
    Ok(())
}

#[test]
fn the_page_shows_that_test() {
    let page = include_str!("../../../../docs/testing.md").replace('\r', "");
    let example = page.split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(include_str!("manual.rs").replace('\r', "").contains(example));
}
