//! Archives that an update takes out of `charts/`.

use std::fs;
use std::sync::mpsc;

use chartwright_repo::{Access, ErrorKind, Event, Refresh};

use crate::dependencies::{declare, update};
use crate::server::Server;
use crate::workspace::{Workspace, package, repository};

/// The name of each archive that an update removes, and the content of its copy.
fn removed_by_update(workspace: &Workspace) -> Vec<(String, Option<Vec<u8>>)> {
    let (sender, receiver) = mpsc::channel();
    let client = workspace.client().observed_by(move |event| {
        if let Event::Removed { path, copy, .. } = event {
            let name = path.file_name().unwrap().to_str().unwrap().to_owned();
            sender.send((name, copy.map(|copy| fs::read(copy).unwrap()))).unwrap();
        }
    });
    client.update_dependencies(workspace.path("app"), &Access::default(), Refresh::Always).unwrap();
    receiver.try_iter().collect()
}

#[test]
fn each_is_named_and_those_that_no_lock_listed_are_kept() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    declare(&workspace, &[("db", "1.0.0", &server.url)]);
    assert_eq!(removed_by_update(&workspace), []);
    workspace.write("app/charts/own-1.0.0.tgz", package("own", "1.0.0"));
    workspace.write("app/charts/db-1.2.0.tgz", "patched by hand");
    declare(&workspace, &[("db", "1.2.0", &server.url)]);
    let expected = [
        ("db-1.0.0.tgz".to_owned(), None),
        ("db-1.2.0.tgz".to_owned(), Some(b"patched by hand".to_vec())),
        ("own-1.0.0.tgz".to_owned(), Some(package("own", "1.0.0"))),
    ];
    assert_eq!(removed_by_update(&workspace), expected);
    assert_eq!(workspace.names("app/charts"), ["db-1.2.0.tgz"]);
    assert_eq!(removed_by_update(&workspace), []);
}

#[test]
fn nothing_changes_if_a_copy_cannot_be_kept() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    workspace.write("cache", "a file where the folder should be");
    workspace.write("app/charts/own-1.0.0.tgz", package("own", "1.0.0"));
    declare(&workspace, &[("db", "1.0.0", &server.url)]);
    let before = workspace.contents("app");
    assert_eq!(update(&workspace).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(workspace.contents("app"), before);
}
