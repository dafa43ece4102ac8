//! The commands that fill `charts/`, and `registry login`.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::{fs, io, thread};

use crate::project::Project;

const COMMANDS: [&str; 4] = [
    "dependency update app",
    "dependency build app",
    "template app --dependency-update",
    "package app -u",
];

fn with_local_dependency(repository: &str) -> Project {
    let project = Project::new();
    project.write("lib/Chart.yaml", "apiVersion: v2\nname: lib\nversion: 1.0.0\n");
    let list = format!("dependencies: [{{name: lib, version: 1.x, repository: {repository}}}]\n");
    project.write("app/Chart.yaml", &(project.read("app/Chart.yaml") + &list));
    project
}

#[test]
fn every_command_applies_its_link_flags_to_a_local_dependency() {
    for command in COMMANDS {
        let project = with_local_dependency("file://../lib");
        project.refuses(&format!("{command} --confine-links"), "leaves the chart");
        project.write("outside", "content");
        symlink("../outside", project.path("lib/file")).unwrap();
        project.refuses(command, "lib/file is a symbolic link");
        assert!(!project.path("app/charts").exists());
        project.prints(&format!("{command} --follow-links"));
    }
}

#[test]
fn every_command_says_where_it_moved_an_archive() {
    for command in COMMANDS {
        let project = with_local_dependency("file://../lib");
        project.write("own/Chart.yaml", "apiVersion: v2\nname: own\nversion: 1.0.0\n");
        project.prints("package own -d app/charts");
        let (status, _, errors) = project.run(&format!("{command} --content-cache cache"));
        let copy = errors.strip_prefix("Moved app/charts/own-1.0.0.tgz, which no lock lists, to ");
        assert!(status == 0 && project.path(copy.unwrap().trim_end()).is_file(), "{errors}");
    }
}

#[test]
fn a_list_escapes_control_characters() {
    let project = Project::new();
    project.write("repositories.yaml", r#"repositories: [{name: "a\e[2J", url: x}]"#);
    assert!(project.prints("repo list").contains(r"a\u{1b}[2J"));
}

#[test]
fn every_repository_is_removed_though_nobody_reads_the_output() {
    let project = Project::new();
    project.write("repositories.yaml", "repositories: [{name: a, url: x}, {name: b, url: x}]");
    let (_, closed) = io::pipe().unwrap();
    let mut command = project.render("repo remove a b --repository-cache cache");
    assert!(command.stdout(closed).status().unwrap().success());
    assert_eq!(project.prints("repo list -o json"), "[]\n");
}

/// The address of a registry that accepts everyone.
fn open_registry() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            BufReader::new(&socket).lines().map_while(Result::ok).find(String::is_empty);
            socket.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n").unwrap();
        }
    });
    host
}

#[test]
fn only_a_first_login_goes_to_the_platforms_credential_helper() {
    let host = open_registry();
    for (config, script, in_helper, in_file) in [
        ("", "/bin/cat >kept", true, false),
        ("", "/bin/cat; exit 1", false, false),
        (r#"{"auths": {"example.test": {}}}"#, "/bin/cat >kept", false, true),
    ] {
        let project = Project::new();
        project.write("config.json", config);
        for name in ["secretservice", "osxkeychain"] {
            let name = format!("bin/docker-credential-{name}");
            project.write(&name, &format!("#!/bin/sh\n{script}\n"));
            fs::set_permissions(project.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let flags = "-u ci -p hunter2 --plain-http --registry-config config.json";
        let mut command = project.render(&format!("registry login {host} {flags}"));
        let ended = command.env("PATH", project.path("bin")).output().unwrap();
        assert_eq!(ended.status.success(), in_helper || in_file);
        assert!(!String::from_utf8_lossy(&ended.stderr).contains("hunter2"));
        assert_eq!(project.path("kept").exists(), in_helper);
        assert_eq!(project.read("config.json").contains("credsStore"), in_helper);
        assert_eq!(project.read("config.json").contains("Y2k6aHVudGVyMg=="), in_file);
    }
}
