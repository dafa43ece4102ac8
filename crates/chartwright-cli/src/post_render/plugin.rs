//! Finds a post-renderer among the installed plugins of Helm 4.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, ensure};
use chartwright_yaml::{Document, Node};

const MANIFEST: &str = "plugin.yaml";

/// The command of the post-renderer plugin called `name`, if one is installed.
pub fn command(name: &str) -> anyhow::Result<Option<Command>> {
    for folder in installed() {
        let path = folder.join(MANIFEST);
        // A folder that is no plugin, or a broken plugin of another name, is of no concern here.
        let text = fs::read(&path).unwrap_or_default();
        let Ok(document) = Document::parse(&text) else {
            continue;
        };
        let root = document.root();
        if text_at(root, "name") == name && text_at(root, "type") == "postrenderer/v1" {
            let command = read_command(root, name, &folder);
            return command.map(Some).with_context(|| format!("cannot use {}", path.display()));
        }
    }
    Ok(None)
}

fn installed() -> Vec<PathBuf> {
    let homes = match env::var_os("HELM_PLUGINS").filter(|list| !list.is_empty()) {
        Some(list) => env::split_paths(&list).collect(),
        None => vec![chartwright_repo::internal::data_folder().join("plugins")],
    };
    let in_home = |home: PathBuf| {
        let entries = fs::read_dir(home).into_iter().flatten().flatten();
        let mut folders: Vec<_> = entries.map(|entry| entry.path()).collect();
        folders.sort();
        folders
    };
    homes.into_iter().flat_map(in_home).collect()
}

fn read_command(plugin: Node<'_>, name: &str, folder: &Path) -> anyhow::Result<Command> {
    ensure!(text_at(plugin, "runtime") == "subprocess", "only the runtime `subprocess` is known");
    let choices = plugin.get("runtimeConfig").and_then(|config| config.get("platformCommand"));
    let choice =
        choices.and_then(for_this_platform).context("it has no command for this system")?;
    let value_of = |variable: &str| match variable {
        "HELM_PLUGIN_NAME" => Some(name.to_owned()),
        "HELM_PLUGIN_DIR" => Some(folder.display().to_string()),
        _ => Some(env::var(variable).unwrap_or_default()),
    };
    let arguments = choice.get("args").into_iter().flat_map(Node::items).filter_map(Node::text);
    let words = text_at(choice, "command").split(' ').chain(arguments);
    let mut words = words.map(|word| shellexpand::env_with_context_no_errors(word, value_of));
    let mut command = Command::new(&*words.next().unwrap_or_default());
    command
        .args(words.map(String::from))
        .env("HELM_PLUGIN_NAME", name)
        .env("HELM_PLUGIN_DIR", folder);
    Ok(command)
}

/// The first entry that names this system and processor, or else the system, or else neither.
fn for_this_platform(choices: Node<'_>) -> Option<Node<'_>> {
    let os = match env::consts::OS {
        "macos" => "darwin",
        other => other,
    };
    let arch = match env::consts::ARCH {
        "x86_64" => "amd64",
        "x86" => "386",
        "aarch64" => "arm64",
        other => other,
    };
    [(os, arch), (os, ""), ("", arch), ("", "")].into_iter().find_map(|(os, arch)| {
        choices.items().find(|&choice| {
            text_at(choice, "os").eq_ignore_ascii_case(os)
                && text_at(choice, "arch").eq_ignore_ascii_case(arch)
        })
    })
}

fn text_at<'d>(map: Node<'d>, key: &str) -> &'d str {
    map.get(key).and_then(Node::as_str).unwrap_or_default()
}
