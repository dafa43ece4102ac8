//! The charts that took part in a release.

use std::collections::HashMap;

use chartwright::{Chart, Release};

/// A chart under one of the names that it goes by.
pub(crate) struct Member {
    pub chart: Chart,
    /// The keys that lead to its values: none for the root.
    pub section: Vec<String>,
    /// A position among the members.
    pub parent: Option<usize>,
}

/// The root, the subcharts of which a template ran, and their libraries. Each comes after its parent.
pub(super) fn of(root: &Chart, release: &Release) -> Vec<Member> {
    let mut members = vec![Member { chart: root.clone(), section: Vec::new(), parent: None }];
    let mut known = HashMap::new();
    for file in release.files() {
        let folder = file.name().split("/templates/").next().unwrap_or_default();
        folder.split("/charts/").skip(1).try_fold(0, |parent, name| {
            *known.entry((parent, name)).or_insert_with(|| {
                let chart = subchart(&members[parent].chart, name)?;
                Some(add(&mut members, parent, name, chart))
            })
        });
    }
    let mut parent = 0;
    while let Some(member) = members.get(parent) {
        let libraries = member.chart.subcharts().filter(|it| it.metadata().is_library());
        for library in libraries.collect::<Vec<_>>() {
            add(&mut members, parent, library.clone().name(), library);
        }
        parent += 1;
    }
    members
}

fn subchart(parent: &Chart, name: &str) -> Option<Chart> {
    let listed = parent.metadata().dependencies.iter().find(|it| it.effective_name() == name);
    let name = listed.map_or(name, |it| &it.name);
    parent.subcharts().find(|it| it.name() == name)
}

fn add(members: &mut Vec<Member>, parent: usize, name: &str, chart: Chart) -> usize {
    let section = [&members[parent].section[..], &[name.to_owned()]].concat();
    members.push(Member { chart, section, parent: Some(parent) });
    members.len() - 1
}
