//! Which text of a side comes from random numbers or the clock.
//!
//! The side is rendered again with other random numbers, and again at another time, if it used
//! them. What differs then is generated, through whatever functions it has passed.

use std::cell::OnceCell;
use std::time::Duration;

use chartwright::internal::upgrade::{time_of, with_draw};
use chartwright::{Release, ReleaseBuilder};
use chartwright_kube::{Field, Text};
use serde_json::Value;

use super::sides::Side;
use crate::analysis::Analysis;

/// What stands in the place of generated text.
pub(super) const GENERATED: &str = "(generated)";
/// 400 days, 13 hours, 7 minutes and 11 seconds, so that every part of a date differs.
const MUCH_LATER: Duration = Duration::new(((400 * 24 + 13) * 60 + 7) * 60 + 11, 123_456_789);

pub(super) struct Reruns {
    draw: u8,
    redrawn: OnceCell<Option<Rerun>>,
    later: OnceCell<Option<Rerun>>,
    without_lookup: OnceCell<Option<Rerun>>,
}

struct Rerun {
    release: Release,
    /// The manifests, parsed on first need.
    texts: Vec<OnceCell<Text>>,
    post_rendered: OnceCell<Vec<Text>>,
}

impl Reruns {
    /// `draw` is a number of [`with_draw`] that neither side has used.
    pub fn new(draw: u8) -> Reruns {
        let (redrawn, later, without_lookup) = Default::default();
        Reruns { draw, redrawn, later, without_lookup }
    }
}

impl Side {
    /// Whether this side's render used random numbers.
    pub fn has_randomness(&self) -> bool {
        self.analysis.rendering().is_some_and(|it| it.release.used_randomness())
    }

    /// The field as it is with other random numbers, if it is different then.
    pub fn redrawn<'s>(&'s self, field: Field<'_>) -> Option<Field<'s>> {
        let settings = &self.analysis.rendering().filter(|_| self.has_randomness())?.settings;
        let rerun = || Rerun::of(with_draw(settings.clone(), self.reruns.draw));
        self.reruns.redrawn.get_or_init(rerun).as_ref()?.differing(field, self)
    }

    /// Whether the field would be different if `lookup` found nothing.
    pub fn is_looked_up(&self, field: Field<'_>) -> bool {
        let rerun = || Rerun::of(self.analysis.rendering()?.settings.clone().lookup(|_| Ok(None)));
        let rerun = self.reruns.without_lookup.get_or_init(rerun).as_ref();
        rerun.is_some_and(|it| it.differing(field, self).is_some())
    }

    /// The field as it is with other random numbers or at another time, if it is different then.
    pub fn regenerated<'s>(&'s self, field: Field<'_>) -> Option<Field<'s>> {
        self.redrawn(field).or_else(|| {
            let rendering = self.analysis.rendering().filter(|it| it.release.used_clock())?;
            let later = time_of(&rendering.settings)?.checked_add(MUCH_LATER)?;
            let rerun = || Rerun::of(rendering.settings.clone().now(later));
            self.reruns.later.get_or_init(rerun).as_ref()?.differing(field, self)
        })
    }
}

impl Rerun {
    fn of(settings: ReleaseBuilder) -> Option<Rerun> {
        let release = settings.skip_schema_validation(true).render().ok()?;
        Some(Rerun {
            texts: vec![OnceCell::new(); release.manifests().len()],
            post_rendered: OnceCell::new(),
            release,
        })
    }

    /// Objects are paired by their positions, since a name may be generated too.
    fn differing(&self, field: Field<'_>, side: &Side) -> Option<Field<'_>> {
        let root = field.root().span();
        let own = side.analysis.texts().get(root.input).filter(|_| field.is_written())?;
        let text = self.text_like(own, &side.analysis).filter(|it| it.as_str() != own.as_str())?;
        let position = own.objects().iter().position(|it| it.root.span() == root)?;
        let object = text.objects().get(position)?.root;
        let other = same_place(field, object)?;
        (other.source() != field.source()).then_some(other)
    }

    /// What this render has in the place of one of the analysis' texts.
    fn text_like(&self, own: &Text, analysis: &Analysis) -> Option<&Text> {
        if analysis.post_rendering().is_some() {
            let texts = self.post_rendered.get_or_init(|| analysis.post_rendered(&self.release));
            return texts.iter().find(|it| it.number() == own.number() && it.name() == own.name());
        }
        let manifest = self.release.manifests().get(own.number())?;
        let is_other = manifest.source() == own.name() && manifest.text() != own.as_str();
        let parse = || Text::parse(own.number(), own.name(), manifest.text().to_owned());
        is_other.then(|| self.texts[own.number()].get_or_init(parse))
    }
}

/// The field of another object that has the same keys and indexes on its way.
fn same_place<'o>(field: Field<'_>, object: Field<'o>) -> Option<Field<'o>> {
    let way = Vec::from_iter([field].into_iter().chain(field.ancestors()));
    way.windows(2).rev().try_fold(object, |other, pair| match pair[1].is_list() {
        true => other.items().nth(pair[1].items().position(|it| it.span() == pair[0].span())?),
        false => other.entry(pair[0].key()),
    })
}

/// A text with [`GENERATED`] for the words in which `other`, from another render, differs.
pub(super) fn masked(text: &str, other: &str) -> String {
    let parts = parts(text, other).into_iter().map(|part| match part {
        (line, None) => line.to_owned(),
        (before, Some(after)) => [before, GENERATED, after].concat(),
    });
    Vec::from_iter(parts).join("\n")
}

/// The same for each string and number in a value.
pub(super) fn mask_value(value: &mut Value, other: &Value) {
    match (value, other) {
        (Value::String(text), Value::String(other)) => *text = masked(text, other),
        (Value::Array(items), Value::Array(others)) => {
            items.iter_mut().zip(others).for_each(|(item, other)| mask_value(item, other));
        }
        (Value::Object(entries), Value::Object(others)) => {
            for (key, entry) in entries {
                mask_value(entry, others.get(key).unwrap_or(&Value::Null));
            }
        }
        (value, other) if value != other => *value = GENERATED.into(),
        _ => {}
    }
}

/// Whether `old` differs from `text` only where `other`, from another render, does too.
pub(super) fn is_same_but_generated(old: &str, text: &str, other: &str) -> bool {
    let fits = |old: &str, part: &Part<'_>| match *part {
        (line, None) => old == line,
        (before, Some(after)) => old.strip_prefix(before).is_some_and(|it| it.ends_with(after)),
    };
    match &parts(text, other)[..] {
        [whole] => fits(old, whole),
        lines => {
            old.split('\n').count() == lines.len()
                && old.split('\n').zip(lines).all(|(old, part)| fits(old, part))
        }
    }
}

/// A line that is not generated, or what stands before and after its generated words.
type Part<'t> = (&'t str, Option<&'t str>);

/// One part for each line or, if the number of lines is generated too, one for the whole text.
fn parts<'t>(text: &'t str, other: &str) -> Vec<Part<'t>> {
    match text.split('\n').count() == other.split('\n').count() {
        true => {
            text.split('\n').zip(other.split('\n')).map(|(one, other)| part(one, other)).collect()
        }
        false => vec![part(text, other)],
    }
}

fn part<'t>(text: &'t str, other: &str) -> Part<'t> {
    if text == other {
        return (text, None);
    }
    // Two draws may start or end alike by chance, so whole words count, those of base64 too.
    let is_in_word = |it: char| it.is_alphanumeric() || "+/".contains(it);
    let shared = text.bytes().zip(other.bytes()).take_while(|(one, other)| one == other).count();
    let before = text[..text.floor_char_boundary(shared)].trim_end_matches(is_in_word);
    let (rest, other) = (&text[before.len()..], &other[before.len()..]);
    let shared = rest.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    let after = &rest[rest.ceil_char_boundary(rest.len() - shared)..];
    (before, Some(after.trim_start_matches(|it| is_in_word(it) || it == '=')))
}

#[test]
fn generated_words_are_found_whole() {
    assert_eq!(masked("a: 1\nid=abc9 # x\n", "a: 1\nid=axy9 # x\n"), "a: 1\nid=(generated) # x\n");
    assert_eq!(masked("é-éa", "é-éb"), "é-(generated)");
    assert!(is_same_but_generated("job-zzzzz", "job-abcde", "job-axcde"));
    assert!(!is_same_but_generated("a: 2\nid=q", "a: 1\nid=r", "a: 1\nid=s"));
}
