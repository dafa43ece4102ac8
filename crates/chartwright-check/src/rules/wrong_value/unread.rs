//! A default that nothing reads, because another value is read in its place.

use chartwright::{Sources, Tree};
use chartwright_kube::phrases::quoted;

use super::{MOST_EXAMINED, Mistake, is_named_after, key_at};
use crate::analysis::{DefaultKind, PathId, Read, Role, Usage, Written};
use crate::rules::documented::{is_shared, text_of};
use crate::rules::sites::related_key;

/// For one default. Each costs a pass over all reads.
const MOST_CANDIDATES: usize = 50;
/// How many other values on each side of a read tell what that part of a template is about.
const NEIGHBOURS: usize = 3;
/// Reads of one value that are nearer than this, in bytes, belong to one block.
const BLOCK_SIZE: u32 = 300;

pub(super) fn find<'w>(written: Written<'w>, sources: &Sources) -> Vec<Mistake<'w>> {
    let (usage, paths) = (written.usage, &written.usage.paths);
    let mistakes = unread_defaults(written).filter_map(|(meant, default)| {
        let (key, (map, _)) = (*meant.last()?, paths.follow(&meant));
        let read = namesake(key, map, usage).or_else(|| sibling(key, map, usage, sources))?;
        let (old, new) = (paths.dotted(read.path), meant.join("."));
        let message =
            format!("this reads {}, and no template reads {}", quoted(&old), quoted(&new));
        let evidence = related_key(default.origin, "the unread value is declared here", sources);
        Some(Mistake { read, meant, message, evidence, entrance: read.site })
    });
    mistakes.collect()
}

/// The chart's own defaults that neither a template nor a string for `tpl` names.
fn unread_defaults(written: Written<'_>) -> impl Iterator<Item = (Vec<&str>, &Tree)> {
    let unnamed = written.usage.paths.unnamed(written.defaults).into_iter().take(MOST_EXAMINED);
    let text = text_of(written.chart, "values.yaml");
    unnamed.filter(move |(keys, _)| {
        !is_shared(written.chart, keys[0]) && !text.contains(&format!("Values.{}", keys.join(".")))
    })
}

/// A read of the key in another map, among reads of its own map.
fn namesake<'u>(key: &str, map: PathId, usage: &'u Usage) -> Option<&'u Read> {
    let paths = &usage.paths;
    let is_namesake = |it: &Read| paths[it.path].key == key && is_declared(it, usage);
    let reads = usage.reads.iter().enumerate().filter(|(_, it)| is_namesake(it));
    let is_out_of_place = |&(at, read): &(usize, &Read)| {
        let Some(other) = paths[read.path].parent.filter(|&it| !paths.is_within(it, map)) else {
            return false;
        };
        let is_neighbour =
            |it: &&Read| it.frame == read.frame && it.path != PathId::ROOT && it.path != read.path;
        let before = usage.reads[..at].iter().rev().filter(is_neighbour);
        let after = usage.reads[at..].iter().filter(is_neighbour);
        let sides = [first_paths(before), first_paths(after)];
        let near = || sides.iter().flatten().copied();
        let is_in = |map, id: PathId| paths[id].parent == Some(map);
        let count = |map| near().filter(|&it| is_in(map, it)).count();
        let is_enclosed = sides.iter().all(|side| side.first().is_some_and(|&it| is_in(map, it)));
        let is_about_other =
            !is_enclosed && count(other) > 0 || near().any(|it| paths.is_within(it, read.path));
        // A feature may need another one to be on.
        let is_precondition = key == "enabled" && !usage.guards.iter().any(|it| it.read == at);
        count(map) >= 2 && !is_about_other && !is_precondition && has_another_place(read, usage)
    };
    let mut reads = reads.take(MOST_CANDIDATES).filter(|_| map != PathId::ROOT);
    reads.find(is_out_of_place).map(|(_, read)| read)
}

fn first_paths<'u>(reads: impl Iterator<Item = &'u Read>) -> Vec<PathId> {
    let mut paths = Vec::new();
    for read in reads {
        if paths.len() == NEIGHBOURS {
            break;
        }
        paths.extend(Some(read.path).filter(|it| !paths.contains(it)));
    }
    paths
}

/// A read of another key of the map, for a field that has this key's name.
fn sibling<'u>(key: &str, map: PathId, usage: &'u Usage, sources: &Sources) -> Option<&'u Read> {
    let paths = &usage.paths;
    let is_sibling = |it: &&Read| paths[it.path].parent == Some(map) && is_declared(it, usage);
    let reads = usage.reads.iter().filter(is_sibling).filter(|it| it.role != Role::Optional);
    let is_for = |read: &Read, key: &str| {
        key_at(read.site, sources).is_some_and(|it| is_named_after(key, it))
    };
    let is_at_home = |read: &Read| is_for(read, &paths[read.path].key);
    let mut strays = reads.filter(|it| is_for(it, key) && !is_at_home(it)).take(MOST_CANDIDATES);
    let read =
        strays.find(|read| usage.reads.iter().any(|it| it.path == read.path && is_at_home(it)))?;
    // The dot of a `with` is fixed in its condition.
    let is_named = |it: &&Read| it.path == read.path && it.site.end - it.site.start > 1;
    let earlier = usage.reads.iter().filter(|it| it.frame == read.frame);
    earlier.filter(|it| it.site.start <= read.site.start).rfind(is_named)
}

fn is_declared(read: &Read, usage: &Usage) -> bool {
    !read.is_in_subchart && usage.paths[read.path].default != DefaultKind::Undeclared
}

/// Whether the value would still be read if this block were fixed.
fn has_another_place(read: &Read, usage: &Usage) -> bool {
    let is_apart = |it: &Read| {
        let is_other_output = it.role == Role::Printed && read.role == Role::Printed;
        let least = if is_other_output { 0 } else { BLOCK_SIZE };
        it.site.source != read.site.source || it.site.start.abs_diff(read.site.start) > least
    };
    usage.reads.iter().any(|it| it.path == read.path && is_apart(it))
}
