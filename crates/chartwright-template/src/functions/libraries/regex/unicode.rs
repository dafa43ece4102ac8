//! Unicode's categories, scripts and letter cases, in the version that Helm was built with.
//!
//! They are worked out on first need. The tables of `regex-syntax` hold thousands of pointers, which
//! every process would have to relocate as it starts.

use std::sync::LazyLock;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_script::{Script, UnicodeScript};

/// Go fails to find the scripts whose names have two words, so those are not here.
const SCRIPTS: &str = "adlam ahom arabic armenian avestan balinese bamum batak bengali bhaiksuki \
    bopomofo brahmi braille buginese buhid carian chakma cham cherokee chorasmian common coptic \
    cuneiform cypriot cyrillic deseret devanagari dogra duployan elbasan elymaic ethiopic georgian \
    glagolitic gothic grantha greek gujarati gurmukhi han hangul hanunoo hatran hebrew hiragana \
    inherited javanese kaithi kannada katakana kawi kharoshthi khmer khojki khudawadi lao latin \
    lepcha limbu lisu lycian lydian mahajani makasar malayalam mandaic manichaean marchen \
    medefaidrin miao modi mongolian mro multani myanmar nabataean nandinagari newa nko nushu ogham \
    oriya osage osmanya palmyrene phoenician rejang runic samaritan saurashtra sharada shavian \
    siddham sinhala sogdian soyombo sundanese syriac tagalog tagbanwa takri tamil tangsa tangut \
    telugu thaana thai tibetan tifinagh tirhuta toto ugaritic vai vithkuqi wancho yezidi yi";

/// Each category's abbreviation, and then its other names.
const CATEGORIES: &str = "c other, cc control cntrl, cf format, cn unassigned, co privateuse, \
    cs surrogate, l letter, lc casedletter, ll lowercaseletter, lm modifierletter, lo otherletter, \
    lt titlecaseletter, lu uppercaseletter, m mark combiningmark, mc spacingmark, me enclosingmark, \
    mn nonspacingmark, n number, nd decimalnumber digit, nl letternumber, no othernumber, \
    p punctuation punct, pc connectorpunctuation, pd dashpunctuation, pe closepunctuation, \
    pf finalpunctuation, pi initialpunctuation, po otherpunctuation, ps openpunctuation, s symbol, \
    sc currencysymbol, sk modifiersymbol, sm mathsymbol, so othersymbol, z separator, \
    zl lineseparator, zp paragraphseparator, zs spaceseparator";

/// Every letter that has another case is in one of these ranges.
const CASED: [(char, char); 6] = [
    ('A', '\u{2dff}'),
    ('\u{a640}', '\u{abff}'),
    ('\u{fb00}', '\u{ff5a}'),
    ('\u{10400}', '\u{118ff}'),
    ('\u{16e40}', '\u{16eff}'),
    ('\u{1e900}', '\u{1e9ff}'),
];

/// The general category or the script of this name.
pub(super) fn class(name: &str) -> Option<ClassUnicode> {
    let name = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    match name.as_str() {
        "any" => Some(in_categories(|_| true)),
        "assigned" => Some(in_categories(|it| it != "cn")),
        "ascii" => Some(super::class::ascii()),
        name if SCRIPTS.split(' ').any(|it| it == name) => script(name),
        name => category(name),
    }
}

fn category(name: &str) -> Option<ClassUnicode> {
    let names = CATEGORIES.split(", ").find(|names| names.split(' ').any(|it| it == name))?;
    Some(match names.split(' ').next()? {
        "lc" => in_categories(|it| matches!(it, "lu" | "ll" | "lt")),
        short => in_categories(|it| it.starts_with(short)),
    })
}

fn in_categories(is_wanted: impl Fn(&str) -> bool) -> ClassUnicode {
    static RUNS: LazyLock<Vec<(ClassUnicodeRange, GeneralCategory)>> =
        LazyLock::new(|| runs('\0'..=char::MAX, get_general_category));
    ClassUnicode::new(RUNS.iter().filter(|run| is_wanted(abbreviation(run.1))).map(|run| run.0))
}

fn abbreviation(category: GeneralCategory) -> &'static str {
    use GeneralCategory::*;
    match category {
        UppercaseLetter => "lu",
        LowercaseLetter => "ll",
        TitlecaseLetter => "lt",
        ModifierLetter => "lm",
        OtherLetter => "lo",
        NonspacingMark => "mn",
        SpacingMark => "mc",
        EnclosingMark => "me",
        DecimalNumber => "nd",
        LetterNumber => "nl",
        OtherNumber => "no",
        ConnectorPunctuation => "pc",
        DashPunctuation => "pd",
        OpenPunctuation => "ps",
        ClosePunctuation => "pe",
        InitialPunctuation => "pi",
        FinalPunctuation => "pf",
        OtherPunctuation => "po",
        MathSymbol => "sm",
        CurrencySymbol => "sc",
        ModifierSymbol => "sk",
        OtherSymbol => "so",
        SpaceSeparator => "zs",
        LineSeparator => "zl",
        ParagraphSeparator => "zp",
        Control => "cc",
        Format => "cf",
        Surrogate => "cs",
        PrivateUse => "co",
        Unassigned => "cn",
    }
}

fn script(name: &str) -> Option<ClassUnicode> {
    static RUNS: LazyLock<Vec<(ClassUnicodeRange, Script)>> = LazyLock::new(|| {
        let assigned = in_categories(|it| !matches!(it, "cn" | "co"));
        runs(assigned.iter().flat_map(|it| it.start()..=it.end()), |it| it.script())
    });
    let script = Script::from_full_name(&(name[..1].to_ascii_uppercase() + &name[1..]))?;
    Some(ClassUnicode::new(RUNS.iter().filter(|run| run.1 == script).map(|run| run.0)))
}

/// Joins neighbouring characters that have the same property.
fn runs<P: PartialEq>(
    characters: impl Iterator<Item = char>,
    property: impl Fn(char) -> P,
) -> Vec<(ClassUnicodeRange, P)> {
    let mut runs = Vec::<(char, char, P)>::new();
    for character in characters {
        let found = property(character);
        match runs.last_mut() {
            Some((_, end, known)) if *known == found && *end as u32 + 1 == character as u32 => {
                *end = character;
            }
            _ => runs.push((character, character, found)),
        }
    }
    runs.into_iter().map(|(start, end, it)| (ClassUnicodeRange::new(start, end), it)).collect()
}

/// The characters that differ from one in `class` only by their case.
pub(super) fn other_cases(class: &ClassUnicode) -> ClassUnicode {
    // The long s and the sign for kelvin are cases of ASCII letters.
    static OF_ASCII: LazyLock<Vec<(char, char)>> =
        LazyLock::new(|| case_pairs(('A'..='z').chain(['\u{17f}', '\u{212a}'])));
    static OF_ALL: LazyLock<Vec<(char, char)>> =
        LazyLock::new(|| case_pairs(CASED.into_iter().flat_map(|(low, high)| low..=high)));
    let pairs = if class.is_ascii() { &*OF_ASCII } else { &*OF_ALL };
    let within = |range: &ClassUnicodeRange| {
        let (start, end) = (range.start(), range.end());
        pairs[pairs.partition_point(|it| it.0 < start)..].iter().take_while(move |it| it.0 <= end)
    };
    ClassUnicode::new(class.iter().flat_map(within).map(|it| ClassUnicodeRange::new(it.1, it.1)))
}

/// Each letter with each of its other cases, sorted.
fn case_pairs(characters: impl Iterator<Item = char>) -> Vec<(char, char)> {
    let assigned = characters.filter(|&it| get_general_category(it) != GeneralCategory::Unassigned);
    let mut folded = Vec::from_iter(assigned.map(|it| (fold(it), it)));
    folded.sort_unstable();
    let mut pairs = Vec::new();
    for cases in folded.chunk_by(|one, other| one.0 == other.0) {
        for &(_, one) in cases {
            pairs.extend(cases.iter().filter(|other| other.1 != one).map(|other| (one, other.1)));
        }
    }
    pairs.sort_unstable();
    pairs
}

/// The same character for all cases of a letter.
fn fold(character: char) -> char {
    fn single(mut mapped: impl ExactSizeIterator<Item = char>) -> Option<char> {
        mapped.next().filter(|_| mapped.len() == 0)
    }
    // The dotless i is a case of `I` only in Turkish.
    if character == '\u{131}' {
        return character;
    }
    let upper = single(character.to_uppercase()).unwrap_or(character);
    single(upper.to_lowercase()).unwrap_or(upper)
}

#[cfg(test)]
mod tests {
    use regex_syntax::hir::{Class, HirKind};

    use super::*;

    fn of(character: char) -> ClassUnicode {
        ClassUnicode::new([ClassUnicodeRange::new(character, character)])
    }

    /// `regex-syntax` has a later Unicode, so only what both versions know is compared.
    fn known(mut class: ClassUnicode) -> ClassUnicode {
        static KNOWN: LazyLock<ClassUnicode> = LazyLock::new(|| {
            let mut known = super::class("assigned").unwrap();
            // Later versions gave these another category, or a case.
            "\u{1171e}\u{295}\u{390}\u{3b0}\u{1fd3}\u{1fe3}\u{fb05}\u{fb06}"
                .chars()
                .for_each(|it| known.difference(&of(it)));
            known
        });
        class.intersect(&KNOWN);
        class
    }

    #[test]
    fn categories_and_scripts_are_those_of_another_library() {
        let categories =
            CATEGORIES.split([' ', ',']).filter(|it| !["", "cs", "surrogate"].contains(it));
        let scripts = SCRIPTS.split(' ').map(|it| ("sc", it));
        for (property, name) in categories.map(|it| ("gc", it)).chain(scripts) {
            let hir = regex_syntax::parse(&format!(r"[\p{{{property}={name}}}\u{{378}}]")).unwrap();
            let HirKind::Class(Class::Unicode(expected)) = hir.into_kind() else {
                panic!("{name}")
            };
            assert_eq!(known(class(name).unwrap()), known(expected), "{name}");
        }
        assert_eq!(class("Cs"), Some(ClassUnicode::empty()));
        assert_eq!(class("Old_Italic"), None);
    }

    #[test]
    fn cases_are_those_of_another_library() {
        for letter in ('\0'..='\u{1ffff}').filter(|it| it.is_lowercase() || it.is_uppercase()) {
            let (mut ours, mut expected) = (known(of(letter)), known(of(letter)));
            ours.union(&other_cases(&ours));
            expected.case_fold_simple();
            assert_eq!(known(ours), known(expected), "{letter:?}");
        }
    }

    #[test]
    fn no_letter_with_another_case_is_missing() {
        let is_listed = |it| CASED.iter().any(|&(low, high)| (low..=high).contains(&it));
        for other in ('\0'..=char::MAX).filter(|&it| !is_listed(it)) {
            assert!(other.to_lowercase().eq([other]), "{other:?}");
            assert!(other.to_uppercase().eq([other]), "{other:?}");
        }
    }
}
