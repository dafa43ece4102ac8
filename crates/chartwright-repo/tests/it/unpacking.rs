//! Archives that try to leave their folder.

use std::path::PathBuf;

use chartwright_repo::{Access, ChartQuery, Result};
use flate2::write::GzEncoder;
use tar::{EntryType, Header};

use crate::server::{Reply, Server};
use crate::workspace::{Workspace, chart_yaml, package};

/// A chart with further entries, whose names the `tar` crate would refuse to write.
fn archive(name: &str, more: &[(&str, EntryType)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Default::default()));
    for &(path, kind) in [("top/Chart.yaml", EntryType::Regular)].iter().chain(more) {
        let content = if kind.is_file() { chart_yaml(name, "1.0.0") } else { String::new() };
        let mut header = Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_entry_type(kind);
        header.set_link_name("../..").unwrap();
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

fn unpack(workspace: &Workspace, bytes: Vec<u8>) -> Result<PathBuf> {
    let server = Server::start(move |_| Reply::ok(&bytes));
    let query = ChartQuery::new(format!("{}/db.tgz", server.url));
    workspace
        .client()
        .fetch_chart(&query, &Access::default())?
        .unpack_in(workspace.path("deep/out"))
}

#[test]
fn a_chart_is_unpacked_under_its_name_but_not_over_another() {
    let workspace = Workspace::new();
    let bytes = archive("db", &[("top/files/a", EntryType::Regular)]);
    assert_eq!(unpack(&workspace, bytes).unwrap(), workspace.path("deep/out/db"));
    let error = unpack(&workspace, package("db", "2.0.0")).unwrap_err();
    assert!(error.to_string().contains("already exists"), "{error}");
    assert_eq!(workspace.names("deep/out"), ["db", "db/Chart.yaml", "db/files", "db/files/a"]);
}

#[test]
fn nothing_is_written_outside_or_left_behind() {
    for bytes in [
        archive("db", &[("top/../../escaped", EntryType::Regular)]),
        archive(
            "db",
            &[("top/link", EntryType::Symlink), ("top/link/escaped", EntryType::Regular)],
        ),
        archive("'..'", &[]),
        b"not an archive".to_vec(),
    ] {
        let workspace = Workspace::new();
        assert!(unpack(&workspace, bytes).is_err());
        assert!(
            workspace.names("").iter().all(|name| name == "deep" || name == "deep/out"),
            "{:?}",
            workspace.names("")
        );
    }
}

#[test]
fn a_servers_file_name_cannot_leave_the_destination() {
    let (server, workspace) =
        (Server::start(|_| Reply::ok(package("db", "1.0.0"))), Workspace::new());
    let query = ChartQuery::new(format!("{}/..%2F..%2Fdb.tgz", server.url));
    let archive = workspace.client().fetch_chart(&query, &Access::default()).unwrap();
    assert_eq!(archive.save_in(workspace.path("a/b")).unwrap(), workspace.path("a/b/db.tgz"));
}

#[test]
fn a_web_page_is_not_saved_as_a_chart() {
    let (server, workspace) = (Server::start(|_| Reply::ok("<html>")), Workspace::new());
    let query = ChartQuery::new(format!("{}/db.tgz", server.url));
    let error = workspace.client().fetch_chart(&query, &Access::default()).unwrap_err();
    assert_eq!(error.to_string(), format!("{}/db.tgz is not a packaged chart", server.url));
}
