//! The chart that a suite belongs to, which decides what its names and values mean.

use std::fmt;

use chartwright_yaml::{Tree, TreeMap};

/// The chart under test or one of its subcharts.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    /// How the names of its rendered files start: `shop/charts/db`.
    prefix: String,
    /// The names of the subcharts that lead to it.
    route: Vec<String>,
}

impl Scope {
    pub fn root(chart_name: &str) -> Self {
        Self { prefix: chart_name.to_owned(), route: Vec::new() }
    }

    pub fn subchart(&self, name: &str) -> Self {
        Self {
            prefix: format!("{}/charts/{name}", self.prefix),
            route: [self.route.as_slice(), &[name.to_owned()]].concat(),
        }
    }

    pub fn is_root(&self) -> bool {
        self.route.is_empty()
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The path from the root chart's folder of a file of this chart.
    pub fn path_in_root(&self, file: &str) -> String {
        let folders = self.route.iter().map(|name| format!("charts/{name}/"));
        folders.chain([file.to_owned()]).collect()
    }

    /// The template that a suite means by `name`.
    pub fn template(&self, name: &str) -> TemplateName {
        let first = name.split(['/', '*']).next().unwrap_or_default();
        let is_rooted = matches!(first, "templates" | "charts" | "crds") || name.starts_with("**");
        let mut parts: Vec<_> = self.prefix.split('/').collect();
        parts.extend((!is_rooted).then_some("templates"));
        for part in name.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()),
                part => parts.push(part),
            }
        }
        TemplateName(parts.join("/"))
    }

    /// A subchart's values as the root chart takes them, with `global` lifted to the top.
    pub fn nest(&self, values: Tree) -> Tree {
        self.route.iter().rev().fold(values, |inner, name| {
            let global = inner.get("global").cloned();
            let mut outer = TreeMap::from_iter([(name.clone(), inner)]);
            outer.extend(global.map(|global| ("global".to_owned(), global)));
            outer.into()
        })
    }
}

/// The full name of a rendered file, in which `*` stands for any text.
#[derive(Clone, Debug)]
pub(crate) struct TemplateName(String);

impl TemplateName {
    pub fn has_wildcard(&self) -> bool {
        self.0.contains('*')
    }

    /// Whether this names `file`.
    pub fn is(&self, file: &str) -> bool {
        self.0 == file || self.has_wildcard() && self.occurs_in(file)
    }

    /// Whether this matches any part of `file`, which is how a suite's lists are applied.
    pub fn occurs_in(&self, file: &str) -> bool {
        self.0
            .split('*')
            .try_fold(file, |rest, literal| Some(rest.split_once(literal)?.1))
            .is_some()
    }
}

impl fmt::Display for TemplateName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
