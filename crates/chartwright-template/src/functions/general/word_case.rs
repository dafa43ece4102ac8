//! Between `CamelCase`, `snake_case` and `kebab-case`.

use crate::format::unicode::{
    char_spans, chars, is_letter, is_number, is_punctuation, is_upper, push_char, to_lower,
    to_upper,
};
use crate::{Context, Function, Result, Str, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("camelcase", camel_case),
    function!("kebabcase", kebab_case),
    function!("snakecase", snake_case),
];

const STEPS_PER_BYTE: usize = 4;

fn is_connector(character: char) -> bool {
    character == '-' || character == '_' || character.is_whitespace()
}

/// Drops the one connector before each word but the first. Capitals that begin a word become one.
fn camel_case<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    cx.spend(text.len() * STEPS_PER_BYTE)?;
    cx.build_string(|out| {
        let mut characters = chars(text).peekable();
        let mut has_word = false;
        let mut starts_word = true;
        while let Some(character) = characters.next() {
            if is_connector(character) {
                let copies = match characters.peek() {
                    Some(&next) if has_word && !is_connector(next) => 0,
                    // Sprig repeats the last connector of a text that has no word.
                    None if !has_word => 2,
                    _ => 1,
                };
                (0..copies).for_each(|_| push_char(out, character));
            } else if starts_word {
                push_char(out, to_upper(character));
                while let Some(next) = characters.next_if(|&c| is_upper(character) && is_upper(c)) {
                    push_char(out, to_lower(next));
                }
                has_word = true;
            } else {
                push_char(out, character);
            }
            starts_word = is_connector(character);
        }
        Ok(())
    })
}

fn snake_case<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    connect_words(cx, text, '_')
}

fn kebab_case<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Str<'a>> {
    connect_words(cx, text, '-')
}

/// A number belongs to the small letters after it (`retry_5xx`), or else to the word before it.
fn connect_words<'a>(cx: Context<'a>, text: Str<'a>, connector: char) -> Result<Str<'a>> {
    cx.spend(text.len() * STEPS_PER_BYTE)?;
    cx.build_string(|out| {
        let mut words = words(text).peekable();
        let mut before = Class::Connector;
        let mut follows_number = false;
        while let Some((class, word)) = words.next() {
            let letters_follow = matches!(words.peek(), Some((Class::Small, _)));
            let is_apart = match (before, class) {
                (Class::Connector | Class::Punctuation, _) => false,
                (_, Class::Connector | Class::Punctuation) => false,
                (_, Class::Number) => !follows_number && letters_follow,
                (_, Class::Small) => !follows_number,
                _ => true,
            };
            out.extend(is_apart.then_some(connector as u8));
            push_word(out, class, word, connector);
            follows_number = class == Class::Number || (follows_number && class == Class::Small);
            before = class;
        }
        Ok(())
    })
}

fn push_word(out: &mut Vec<u8>, class: Class, word: &[u8], connector: char) {
    if !matches!(class, Class::Capital | Class::Connector) {
        return out.extend_from_slice(word);
    }
    for character in chars(word) {
        match Class::of(character) {
            Class::Connector => push_char(out, connector),
            Class::Capital => push_char(out, to_lower(character)),
            _ => push_char(out, character),
        }
    }
}

/// The class of a character, and of the word that it begins.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Connector,
    Punctuation,
    Capital,
    /// Any other letter but a Chinese one.
    Small,
    Number,
    Other,
}

impl Class {
    fn of(character: char) -> Self {
        match character {
            '\u{3400}'..='\u{4D85}' | '\u{4E00}'..='\u{9FCC}' | '\u{20000}'..='\u{2B81D}' => {
                Self::Other
            }
            _ if is_connector(character) => Self::Connector,
            _ if is_punctuation(character) => Self::Punctuation,
            _ if is_upper(character) => Self::Capital,
            _ if is_letter(character) => Self::Small,
            _ if is_number(character) => Self::Number,
            _ => Self::Other,
        }
    }
}

fn words(mut text: &[u8]) -> impl Iterator<Item = (Class, &[u8])> {
    std::iter::from_fn(move || {
        let (class, length) = first_word(text);
        let word = text.split_off(..length).filter(|word| !word.is_empty())?;
        Some((class, word))
    })
}

/// The class and the length of the word that `text` begins with. Invalid bytes go with the
/// character after them.
fn first_word(text: &[u8]) -> (Class, usize) {
    let mut valid = char_spans(text).filter(|&(_, c)| c != char::REPLACEMENT_CHARACTER).peekable();
    let Some((first, character)) = valid.next() else {
        return (Class::Other, text.len());
    };
    let class = Class::of(character);
    let second = valid.peek().map(|&(_, character)| Class::of(character));
    let body =
        if class == Class::Capital && second == Some(Class::Small) { Class::Small } else { class };
    let (mut last_start, mut end) = (0, first.end);
    for (span, character) in valid {
        match (body, Class::of(character)) {
            // The last capital of `TLSCert` begins the next word.
            (Class::Capital, Class::Small) => return (class, last_start),
            (Class::Punctuation, _) if is_punctuation(character) => {}
            (_, next) if next == body => {}
            _ => return (class, end),
        }
        (last_start, end) = (end, span.end);
    }
    (class, text.len())
}
