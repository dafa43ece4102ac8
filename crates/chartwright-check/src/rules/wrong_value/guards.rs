//! A condition that tests one value, around a body that prints another.

use chartwright::Sources;
use chartwright::trace::Site;
use chartwright_kube::phrases::quoted;

use super::{MOST_EXAMINED, Mistake, is_named_after, key_at};
use crate::analysis::{DefaultKind, Guard, PathId, Read, Role, Usage, Written};
use crate::rules::documented::is_documented;
use crate::rules::sites::{related, text};

/// A block that prints one value has few reads. This also bounds the work on nested blocks.
const MOST_READS_IN_BODY: usize = 40;

/// Keys that end in so many equal letters name the same kind of thing.
const VARIANT_END: usize = 11;

pub(super) fn find<'w>(written: Written<'w>, sources: &Sources) -> Vec<Mistake<'w>> {
    let usage = written.usage;
    let pairs = usage.guards.iter().filter_map(|guard| mismatch(guard, usage, sources));
    let pairs = pairs.take(MOST_EXAMINED);
    pairs.map(|(tested, printed)| describe(tested, printed, written, sources)).collect()
}

/// The read of a guard, and that of the only value in its body, if they should be the same.
fn mismatch<'u>(
    guard: &Guard,
    usage: &'u Usage,
    sources: &Sources,
) -> Option<(&'u Read, &'u Read)> {
    let (paths, tested) = (&usage.paths, &usage.reads[guard.read]);
    let body = usage.reads.get(guard.body.clone()).filter(|it| it.len() <= MOST_READS_IN_BODY)?;
    let mut own = body.iter().filter(|it| it.frame == tested.frame && it.path != PathId::ROOT);
    let printed = own.next()?;
    let (one, other) = (&paths[tested.path], &paths[printed.path]);
    let is_alone = own.all(|it| paths.is_within(it.path, printed.path))
        && matches!(printed.role, Role::Printed | Role::Passed)
        && !paths.is_within(tested.path, printed.path)
        && !body.iter().any(|it| paths.is_within(it.path, tested.path));
    let is_switch = one.default == DefaultKind::Bool && !guard.tests_kind;
    if !is_alone || is_switch || one.key.is_empty() || other.key.is_empty() {
        return None;
    }
    let is_namesake = one.key == other.key && one.key != "enabled";
    // What is empty too needs a guard of its own.
    let is_sibling = || {
        let between = text(Site { start: tested.site.end, ..printed.site }, sources);
        let is_whole_body = between.iter().filter(|&&byte| byte == b'\n').count() <= 2;
        let is_collection = matches!(other.default, DefaultKind::List | DefaultKind::Map);
        let is_field = || {
            let field = key_at(printed.site, sources);
            field.is_some_and(|it| is_named_after(&one.key, it) || is_named_after(&other.key, it))
        };
        let are_alike = one.is_empty && other.is_empty && one.default == other.default;
        is_whole_body
            && (guard.tests_kind || are_alike && (is_collection || other.key.len() > 8))
            && (is_field() || are_alike && is_collection)
            && (is_collection || !is_companion(&one.key, &other.key))
    };
    // As `cpuUtilization` and `memoryUtilization`: one setting for two things.
    let same_end = one.key.bytes().rev().zip(other.key.bytes().rev()).take_while(|it| it.0 == it.1);
    let is_variant = (VARIANT_END..one.key.len().min(other.key.len())).contains(&same_end.count());
    (is_namesake || one.parent == other.parent && (is_variant || is_sibling()))
        .then_some((tested, printed))
}

/// Whether two keys share a word, as `existingSecret` and `secretKey` do.
fn is_companion(one: &str, other: &str) -> bool {
    let lower = other.to_lowercase();
    let starts = one.char_indices().filter(|(at, it)| *at == 0 || it.is_uppercase());
    let mut words = starts.map(|(at, first)| {
        let rest = one[at + first.len_utf8()..].chars().take_while(|it| it.is_lowercase());
        first.to_lowercase().chain(rest).collect::<String>()
    });
    words.any(|word| word.len() > 2 && !matches!(&*word, "class" | "name") && lower.contains(&word))
}

fn describe<'u>(
    tested: &'u Read,
    printed: &'u Read,
    written: Written<'u>,
    sources: &Sources,
) -> Mistake<'u> {
    let (usage, paths) = (written.usage, &written.usage.paths);
    let (one, other) = (paths.dotted(tested.path), paths.dotted(printed.path));
    let message =
        format!("the condition tests {}, but its body prints {}", quoted(&one), quoted(&other));
    // This block is for the value that is declared, has the field's name, and has no other use.
    let field = key_at(printed.site, sources).unwrap_or("?");
    let are_siblings = paths[tested.path].parent == paths[printed.path].parent;
    let claim = |read: &Read| {
        let uses = usage.reads.iter().filter(|it| it.path == read.path && it.site != read.site);
        let path = &paths[read.path];
        let is_real = path.default != DefaultKind::Undeclared
            || are_siblings
                && is_documented(written.chart, written.defaults, &paths.keys(read.path));
        (is_real, is_named_after(&path.key, field), std::cmp::Reverse(uses.count()))
    };
    let (read, right, note) = match claim(tested) > claim(printed) {
        true => (printed, tested, "the other is tested here"),
        false => (tested, printed, "the other is printed here"),
    };
    let (meant, evidence) = (paths.keys(right.path), related(right.site, note, sources));
    Mistake { read, meant, message, evidence, entrance: tested.site }
}
