//! Any text is searched for or refused as the path of an assertion, and as a pattern of file paths.
#![no_main]

use chartwright::Values;
use chartwright_fuzz::release_of;
use chartwright_yaml::Document;

// The module is private to its crate.
#[allow(dead_code, unused_imports)]
#[path = "../../crates/chartwright-test/src/path/mod.rs"]
mod path;

const OBJECT: &str = "
metadata: {name: web, labels: {app.kubernetes.io/name: web}}
spec: {containers: [{name: a, ports: [{port: 80}, {port: 1.5}]}, {name: b, args: [x, true, null]}]}";

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(path) = path::JsonPath::parse(text) {
        let document = Document::parse(OBJECT).unwrap();
        _ = path.find(document.root());
        path.nearest(document.root());
    }
    let values = Values::new().set_literal(&format!("glob={text}")).expect("any text is a value");
    let release = release_of(b"n: {{ .Files.Glob .Values.glob | len }}", b"").values(values);
    if let Ok(release) = release.render() {
        _ = release.output().show_only([text]).to_bytes();
    }
});
