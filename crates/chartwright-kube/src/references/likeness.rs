//! Whether one name was meant to be another.

use chartwright_yaml::spelling::is_one_edit_apart;

/// Shorter words that differ in one letter, such as `ro` and `rw`, are different words.
const SHORTEST_MISSPELT_WORD: usize = 4;

/// How a name resembles another, the strongest sign first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Misspelt,
    /// One has all the words of the other, and they end alike: `db` and `shop-db`.
    OtherPrefix,
    /// The written name lacks the end of the other: `shop-db` and `shop-db-primary`.
    Shortened,
}

pub(super) fn likeness(written: &str, other: &str) -> Option<Likeness> {
    let has_words_of = |long: &str, short: &str| {
        let mut words = long.split('-');
        short.split('-').all(|word| words.any(|it| it == word))
    };
    if written == other {
        None
    } else if is_misspelt(written, other) {
        Some(Likeness::Misspelt)
    } else if written.rsplit('-').next() == other.rsplit('-').next() {
        (has_words_of(written, other) || has_words_of(other, written))
            .then_some(Likeness::OtherPrefix)
    } else {
        other.strip_prefix(written)?.starts_with('-').then_some(Likeness::Shortened)
    }
}

/// Names that differ in a number are those of two things.
pub(super) fn is_misspelt(written: &str, other: &str) -> bool {
    fn folded(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|it| !b"-_.".contains(it)).map(|it| it.to_ascii_lowercase())
    }
    if written == other || written.len().abs_diff(other.len()) > 2 {
        return false;
    }
    let digits = |name| folded(name).filter(u8::is_ascii_digit);
    let mut words = written.split('-').zip(other.split('-')).filter(|(one, other)| one != other);
    let is_long = |(one, other): (&str, &str)| one.len().max(other.len()) >= SHORTEST_MISSPELT_WORD;
    folded(written).eq(folded(other))
        || words.next().is_some_and(is_long)
            && digits(written).eq(digits(other))
            && is_one_edit_apart(written, other)
}

#[test]
fn names_resemble_each_other_in_three_ways() {
    assert_eq!(likeness("query-frontent", "query-frontend"), Some(Likeness::Misspelt));
    assert_eq!(likeness("db_password", "DB-PASSWORD"), Some(Likeness::Misspelt));
    assert_eq!(likeness("r-server", "r-shop-server"), Some(Likeness::OtherPrefix));
    assert_eq!(likeness("r-db", "r-db-primary"), Some(Likeness::Shortened));
    for (one, other) in [("db-ro", "db-rw"), ("shard1", "shard2"), ("r-shop-ruler", "r-shop")] {
        assert_eq!(likeness(one, other), None);
    }
}
