//! Characters as Go sees them: Unicode 15.0, and case mappings that never change a text's length
//! in characters.

use std::ops::Range;

use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// The first character of `text` and its length in bytes. A byte that starts no character is
/// `None`, and one byte long.
pub fn decode(text: &[u8]) -> (Option<char>, usize) {
    match bstr::decode_utf8(text) {
        (None, length) => (None, length.min(1)),
        found => found,
    }
}

/// Each character with its bytes' place in `text`. Each invalid byte is one U+FFFD.
pub fn char_spans(text: &[u8]) -> impl Iterator<Item = (Range<usize>, char)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (character, length) = decode(&text[start..]);
        let span = start..start + length;
        start = span.end;
        (length > 0).then(|| (span, character.unwrap_or(char::REPLACEMENT_CHARACTER)))
    })
}

/// The characters of `text`. Each invalid byte is one U+FFFD.
pub fn chars(text: &[u8]) -> impl Iterator<Item = char> {
    char_spans(text).map(|(_, character)| character)
}

/// Appends a character as UTF-8.
pub fn push_char(out: &mut Vec<u8>, character: char) {
    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
}

/// A letter of any script.
pub fn is_letter(character: char) -> bool {
    matches!(
        get_general_category(character),
        Category::UppercaseLetter
            | Category::LowercaseLetter
            | Category::TitlecaseLetter
            | Category::ModifierLetter
            | Category::OtherLetter
    )
}

/// An upper-case letter.
pub fn is_upper(character: char) -> bool {
    get_general_category(character) == Category::UppercaseLetter
}

/// A lower-case letter.
pub fn is_lower(character: char) -> bool {
    get_general_category(character) == Category::LowercaseLetter
}

/// A title-case letter, such as `ǅ`.
pub fn is_title(character: char) -> bool {
    get_general_category(character) == Category::TitlecaseLetter
}

/// A decimal digit of any script.
pub fn is_digit(character: char) -> bool {
    get_general_category(character) == Category::DecimalNumber
}

/// A digit, a numeral such as `Ⅳ`, or a fraction.
pub fn is_number(character: char) -> bool {
    matches!(
        get_general_category(character),
        Category::DecimalNumber | Category::LetterNumber | Category::OtherNumber
    )
}

/// Punctuation, which symbols such as `+` and `$` are not.
pub fn is_punctuation(character: char) -> bool {
    matches!(
        get_general_category(character),
        Category::ConnectorPunctuation
            | Category::DashPunctuation
            | Category::OpenPunctuation
            | Category::ClosePunctuation
            | Category::InitialPunctuation
            | Category::FinalPunctuation
            | Category::OtherPunctuation
    )
}

/// Whether quoting leaves the character as it is. Of all spaces, only U+0020 is.
pub fn is_print(character: char) -> bool {
    match get_general_category(character) {
        Category::SpaceSeparator => character == ' ',
        Category::Control
        | Category::Format
        | Category::LineSeparator
        | Category::ParagraphSeparator
        | Category::PrivateUse
        | Category::Surrogate
        | Category::Unassigned => false,
        _ => true,
    }
}

/// The upper case, where that is one character.
pub fn to_upper(character: char) -> char {
    let code = u32::from(character);
    // The full mapping spells out the Greek iota subscript; the simple one keeps it below.
    let with_subscript = match code {
        0x1F80..=0x1FAF => char::from_u32(code | 8),
        0x1FB3 | 0x1FC3 | 0x1FF3 => char::from_u32(code + 9),
        _ => None,
    };
    with_subscript.unwrap_or_else(|| simple_mapping(character, character.to_uppercase()))
}

/// The lower case, whatever the context.
pub fn to_lower(character: char) -> char {
    match character {
        'İ' => 'i',
        _ => simple_mapping(character, character.to_lowercase()),
    }
}

/// The form that begins a word, which is the upper case but for four digraphs and Georgian.
pub fn to_title(character: char) -> char {
    match character {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        '\u{10D0}'..='\u{10FF}' => character,
        _ => to_upper(character),
    }
}

/// Rust's mapping, unless it gives several characters or is newer than Unicode 15.0.
fn simple_mapping(character: char, mut full: impl Iterator<Item = char>) -> char {
    let known = |character| get_general_category(character) != Category::Unassigned;
    match (full.next(), full.next()) {
        (Some(mapped), None) if known(character) && known(mapped) => mapped,
        _ => character,
    }
}
