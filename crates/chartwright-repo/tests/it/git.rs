//! Git sources, from a plain web server. Without the `git` program, the tests that need it pass.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use chartwright_repo::{Client, ErrorKind, Revision};

use crate::server::{Reply, Server};
use crate::workspace::Workspace;

struct Remote {
    workspace: Workspace,
    server: Server,
}

impl Remote {
    /// `version.txt` is `one` at v1.0.0, `two` at v1.1.0 and `three` on main.
    fn new() -> Option<Self> {
        Command::new("git").arg("--version").output().ok()?;
        let workspace = Workspace::new();
        let folder = workspace.path("remote/.git");
        let server = Server::start(move |request| {
            let path = folder.join(request.path().trim_start_matches("/charts.git/"));
            fs::read(path).map_or(Reply::status(404), Reply::ok)
        });
        let remote = Self { workspace, server };
        remote.workspace.write("remote/.gitattributes", "* text eol=crlf export-ignore\n");
        remote.git("init --quiet --initial-branch=main");
        remote.commit("one", "tag v1.0.0");
        remote.commit("two", "tag --annotate --message=two v1.1.0");
        remote.commit("three", "tag stable");
        Some(remote)
    }

    fn git(&self, arguments: &str) -> String {
        let mut command = Command::new("git");
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.args(["-c", "user.name=test", "-c", "user.email=test@example.test"]);
        let output = command.args(arguments.split(' ')).current_dir(self.root()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn root(&self) -> PathBuf {
        self.workspace.path("remote")
    }

    fn commit(&self, text: &str, then: &str) {
        self.workspace.write("remote/version.txt", format!("{text}\n"));
        for arguments in ["add --all", "commit --quiet --message=next", then, "update-server-info"]
        {
            self.git(arguments);
        }
    }

    fn url(&self) -> String {
        format!("{}/charts.git", self.server.url)
    }

    fn read(&self, revision: &Revision) -> String {
        version_in(&self.workspace.client().fetch_git(&self.url(), revision).unwrap())
    }
}

fn version_in(folder: &Path) -> String {
    fs::read_to_string(folder.join("version.txt")).unwrap().replace('\n', "")
}

#[test]
fn each_kind_of_revision_is_found_and_only_pinned_ones_are_not_asked_for_again() {
    let Some(remote) = Remote::new() else { return };
    let first = remote.git("rev-parse v1.0.0");
    for (revision, text, is_pinned) in [
        (Revision::Any(first[..8].into()), "one", true),
        (Revision::Commit(first.clone()), "one", true),
        (Revision::Tag("v1.1.0".into()), "two", true),
        (Revision::Any("refs/tags/v1.1.0".into()), "two", true),
        (Revision::Any("v1.0.0".into()), "one", true),
        (Revision::Any("1.*".into()), "two", false),
        (Revision::Constraint("<1.1".into()), "one", false),
        (Revision::Any("HEAD".into()), "three", false),
        (Revision::Any("stable".into()), "three", false),
        (Revision::Branch("main".into()), "three", false),
    ] {
        assert_eq!(remote.read(&revision), text, "{revision:?}");
        let asked = remote.server.requests().len();
        assert_eq!(remote.read(&revision), text, "{revision:?}");
        assert_eq!(remote.server.requests().len() == asked, is_pinned, "{revision:?}");
    }
}

#[test]
fn a_branch_moves_unless_the_client_is_offline() {
    let Some(remote) = Remote::new() else { return };
    let main = Revision::Branch("main".into());
    let mut settings = remote.workspace.settings.clone();
    settings.offline = true;
    let offline = || Client::new(settings.clone()).fetch_git(&remote.url(), &main);
    assert_eq!(offline().unwrap_err().kind(), ErrorKind::Offline);
    assert_eq!(remote.read(&main), "three");
    remote.commit("four", "status");
    assert_eq!(version_in(&offline().unwrap()), "three");
    assert_eq!(remote.read(&main), "four");
}

#[test]
fn a_revision_is_never_an_option_or_a_refspec() {
    let Some(remote) = Remote::new() else { return };
    for name in ["--all", "refs/heads/*:refs/heads/*", "main:other", "absent", "0000000"] {
        for revision in [Revision::Any, Revision::Branch, Revision::Tag, Revision::Commit] {
            let fetched =
                remote.workspace.client().fetch_git(&remote.url(), &revision(name.into()));
            assert_eq!(fetched.unwrap_err().kind(), ErrorKind::NotFound, "{name}");
        }
    }
}

#[test]
fn only_the_caller_can_name_a_local_clone() {
    let Some(remote) = Remote::new() else { return };
    let (client, tag) = (remote.workspace.client(), Revision::Tag("v1.0.0".into()));
    let path = remote.root().display().to_string();
    for url in [format!("file://{path}"), path] {
        assert_eq!(client.fetch_git(&url, &tag).unwrap_err().kind(), ErrorKind::Invalid);
    }
    assert_eq!(version_in(&client.export_revision(&remote.root(), &tag).unwrap()), "one");
}

#[cfg(unix)]
#[test]
fn links_that_leave_a_checkout_are_dropped() {
    let Some(remote) = Remote::new() else { return };
    let outside = remote.workspace.write("outside.txt", "private");
    std::os::unix::fs::symlink(outside, remote.root().join("leaves")).unwrap();
    std::os::unix::fs::symlink("version.txt", remote.root().join("stays")).unwrap();
    remote.commit("four", "status");
    let head = Revision::Any("HEAD".into());
    let folder = remote.workspace.client().fetch_git(&remote.url(), &head).unwrap();
    assert!(folder.join("stays").is_file() && !folder.join("leaves").is_symlink());
}

#[test]
fn a_server_that_wants_a_password_is_an_error_without_prompt_or_password() {
    let Some(remote) = Remote::new() else { return };
    let server = Server::start(|_| Reply::status(401).header("WWW-Authenticate", "Basic realm=x"));
    for user in ["", "ci:hunter2@"] {
        let url = format!("http://{user}{}/charts.git", server.host);
        let error = remote.workspace.client().fetch_git(&url, &Revision::Any("HEAD".into()));
        let error = error.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unauthorized, "{error}");
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
}
