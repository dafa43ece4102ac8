//! Writing `index.yaml`.

use chartwright_repo::IndexBuilder;
use serde_json::{Value, json};

use crate::workspace::{Workspace, package, sha256};

#[test]
fn archives_are_merged_into_an_earlier_index_newest_first() {
    let workspace = Workspace::new();
    workspace.write("site/db-1.2.0.tgz", package("db", "1.2.0"));
    workspace.write("site/new/db-1.10.0.tgz", package("db", "1.10.0"));
    workspace.write("site/junk.tgz", "junk");
    let earlier = "apiVersion: v1\nentries:\n  db: [{version: 1.2.0, urls: [gone]}, {version: 1.3.0, urls: [kept], stars: 5}]";
    let mut builder = IndexBuilder::default();
    builder.merge = Some(workspace.write("site/index.yaml", earlier));
    builder.url = Some("https://example.test/charts/".into());
    builder.json = true;
    let skipped = builder.write(workspace.path("site")).unwrap();

    assert!(matches!(&skipped[..], [reason] if reason.to_string().contains("junk.tgz")));
    let index: Value = serde_json::from_str(&workspace.read("site/index.yaml")).unwrap();
    let db = &index["entries"]["db"];
    assert_eq!(db[0]["urls"], json!(["https://example.test/charts/new/db-1.10.0.tgz"]));
    assert_eq!(db[1], json!({"version": "1.3.0", "urls": ["kept"], "stars": 5}));
    assert_eq!((&db[2]["digest"], &db[3]), (&json!(sha256(package("db", "1.2.0"))), &Value::Null));
}

#[test]
fn an_unreadable_earlier_index_is_not_replaced() {
    let workspace = Workspace::new();
    let mut builder = IndexBuilder::default();
    builder.merge = Some(workspace.write("site/index.yaml", "entries: [\n"));
    assert!(builder.write(workspace.path("site")).is_err());
    assert_eq!(workspace.read("site/index.yaml"), "entries: [\n");
}
