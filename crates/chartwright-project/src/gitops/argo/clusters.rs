//! Tells the clusters of a repository's Applications apart.
//!
//! A destination names a cluster, except for `in-cluster`, which is wherever that Argo CD runs.
//! Folders are taken to belong to different installations of it if they lie side by side in
//! `clusters/`, or if they declare an Application or a release of one name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright_yaml::secrets::mask_url;

use super::graph::{Graph, Node, Root};
use crate::{Cluster, Found, Settings};

/// All that the graph's roots lead to, each with its cluster.
pub(super) fn assign(graph: &Graph, settings: &Settings) -> Found {
    let roots = graph.roots(&settings.repository);
    let own = settings.clusters.iter().find(|it| is_own_server(&it.server));
    let own: Arc<str> = own.map_or(Cluster::OWN_NAME, |it| &it.name).into();
    let (mut found, mut visited, mut emitted) = (Found::default(), HashSet::new(), HashSet::new());
    let (mut problems, mut gaps) = (HashSet::new(), HashSet::new());
    for (root, home) in roots.iter().zip(installations(graph, &roots, &settings.clusters)) {
        let home = home.map_or(own.clone(), Arc::from);
        let mut pending = Vec::from_iter(root.nodes.iter().rev().map(|&it| (it, home.clone())));
        while let Some((number, home)) = pending.pop() {
            if !visited.insert((number, home.clone())) {
                continue;
            }
            let node = &graph.nodes[number];
            let cluster = destination(node, &settings.clusters).map_or(home, Arc::from);
            pending.extend(node.children.iter().rev().map(|&it| (it, cluster.clone())));
            if !emitted.insert((&node.content, cluster.clone())) {
                continue;
            }
            let mut own = node.found.clone();
            own.releases.iter_mut().for_each(|it| it.cluster = Some(cluster.clone()));
            own.manifests.iter_mut().for_each(|it| it.cluster = Some(cluster.clone()));
            // The Applications of a set share their template's faults.
            own.problems.retain(|it| problems.insert((it.place.clone(), it.message.clone())));
            own.gaps.retain(|it| gaps.insert((it.place.clone(), it.message.clone())));
            found.extend(own);
        }
    }
    found.problems.extend(graph.cycles(roots.iter().flat_map(|it| it.reached.iter().copied())));
    found
}

/// The name of the cluster that an Application's objects go to, unless it is Argo CD's own.
fn destination(node: &Node, known: &[Cluster]) -> Option<String> {
    let destination = node.declared.object.get("spec.destination");
    let (server, name) = (destination.get("server").text(), destination.get("name").text());
    let is_it = |it: &&Cluster| match server {
        Some(server) => it.server.trim_end_matches('/') == server.trim_end_matches('/'),
        None => name == Some(&it.name),
    };
    match (known.iter().find(is_it), server) {
        (Some(cluster), _) => (!is_own_server(&cluster.server)).then(|| cluster.name.clone()),
        (None, Some(server)) if is_own_server(server) => None,
        (None, Some(server)) => {
            let server = mask_url(server);
            Some(server.rsplit("://").next()?.trim_end_matches('/').to_owned())
        }
        (None, None) => name.filter(|name| *name != Cluster::OWN_NAME).map(str::to_owned),
    }
}

fn is_own_server(server: &str) -> bool {
    let host = server.rsplit("://").next().and_then(|it| it.split([':', '/']).next());
    matches!(host, Some("kubernetes.default.svc" | "kubernetes.default.svc.cluster.local"))
}

/// For each root, the name of its installation of Argo CD, if there are several.
fn installations(graph: &Graph, roots: &[Root<'_>], known: &[Cluster]) -> Vec<Option<String>> {
    let in_clusters = |root: &Root<'_>| {
        let mut folders = root.path.ancestors().filter(|it| it.is_dir());
        folders
            .find(|it| it.parent().is_some_and(|it| it.ends_with("clusters")))
            .map(Path::to_owned)
    };
    let mut folders: HashSet<PathBuf> = roots.iter().filter_map(in_clusters).collect();
    let name_all = |folders: &HashSet<PathBuf>, name: fn(&Path) -> Option<&std::ffi::OsStr>| {
        let folder = |root: &Root<'_>| {
            root.path
                .ancestors()
                .find(|it| folders.contains(*it))
                .and_then(name)
                .map(|it| it.to_string_lossy().into_owned())
        };
        Vec::from_iter(roots.iter().map(folder))
    };
    loop {
        let (names, before) = (name_all(&folders, |it| Some(it.as_os_str())), folders.len());
        for pair in clashes(graph, roots, &names, known) {
            let shared =
                pair[0].iter().zip(pair[1]).take_while(|(one, other)| one == other).count();
            folders.extend(pair.map(|path| PathBuf::from_iter(path.iter().take(shared + 1))));
        }
        if folders.len() == before {
            // `web/prod` and `db/prod` are one cluster, unless they clash.
            let short = name_all(&folders, Path::file_stem);
            return if clashes(graph, roots, &short, known).is_empty() { short } else { names };
        }
    }
}

/// Pairs of roots that cannot be in one installation, though `names` puts them there.
fn clashes<'g>(
    graph: &Graph,
    roots: &[Root<'g>],
    names: &[Option<String>],
    known: &[Cluster],
) -> Vec<[&'g Path; 2]> {
    let (mut first, mut pairs) = (HashMap::new(), Vec::new());
    for (root, name) in roots.iter().zip(names) {
        for &number in &root.reached {
            let (node, object) = (&graph.nodes[number], &graph.nodes[number].declared.object);
            let is_home = destination(node, known).is_none();
            let releases = node.found.releases.iter().filter(|_| is_home);
            let releases =
                releases.map(|it| ("release", it.namespace.as_deref(), it.name.as_str()));
            for key in releases.chain([(object.kind(), object.namespace(), object.name())]) {
                let (other, path) = *first.entry((name, key)).or_insert((number, root.path));
                pairs.extend((other != number && path != root.path).then_some([path, root.path]));
            }
        }
    }
    pairs
}
