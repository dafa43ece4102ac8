//! Character classes: `[a-z]`, `\d`, `[[:alpha:]]` and `\p{Greek}`.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::escape::{self, Escape, eat, take_char};
use super::parser::Parse;

const UNCLOSED: &str = "missing closing ]";
const UNKNOWN: &str = "unknown character class";

/// Scripts by name, from the Unicode version that Helm was built with. Go fails to find the
/// scripts whose names have two words, so those are not here.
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

/// Every letter that has another case is here. Folding visits each member of a class, which for
/// the whole of Unicode would take milliseconds.
const CASED: [(char, char); 6] = [
    ('A', '\u{2dff}'),
    ('\u{a640}', '\u{abff}'),
    ('\u{fb00}', '\u{ff5a}'),
    ('\u{10400}', '\u{118ff}'),
    ('\u{16e40}', '\u{16eff}'),
    ('\u{1e900}', '\u{1e9ff}'),
];

/// A class from the two ends of each of its ranges: `"09az"`.
fn from_pairs(ends: &str) -> ClassUnicode {
    let pairs = ends.as_bytes().chunks_exact(2);
    ClassUnicode::new(pairs.map(|pair| ClassUnicodeRange::new(pair[0].into(), pair[1].into())))
}

/// Case is folded first, so `(?i)[^a]` excludes `A` too.
fn adjust(mut class: ClassUnicode, negated: bool, ignore_case: bool) -> ClassUnicode {
    if ignore_case {
        let mut cased =
            ClassUnicode::new(CASED.map(|(low, high)| ClassUnicodeRange::new(low, high)));
        cased.intersect(&class);
        cased.case_fold_simple();
        class.union(&cased);
    }
    if negated {
        class.negate();
    }
    class
}

/// The characters among these code points, which may start or end on a surrogate.
fn code_range(low: u32, high: u32) -> Option<ClassUnicodeRange> {
    let low = char::from_u32(low).unwrap_or('\u{e000}');
    let high = char::from_u32(high).unwrap_or('\u{d7ff}');
    (low <= high).then(|| ClassUnicodeRange::new(low, high))
}

pub(super) fn ascii() -> ClassUnicode {
    from_pairs("\0\x7f")
}

pub(super) fn dot(matches_newline: bool) -> ClassUnicode {
    let excluded = if matches_newline { "" } else { "\n\n" };
    adjust(from_pairs(excluded), true, false)
}

pub(super) fn code(code: u32, ignore_case: bool) -> ClassUnicode {
    let class = ClassUnicode::new(code_range(code, code));
    adjust(class, false, ignore_case)
}

/// `\d`, `\s`, `\w` and their opposites. They are ASCII, and `\s` lacks the vertical tab.
pub(super) fn perl(letter: char, ignore_case: bool) -> ClassUnicode {
    let ends = match letter {
        'd' | 'D' => "09",
        's' | 'S' => "\t\n\x0c\r  ",
        _ => "09AZ__az",
    };
    adjust(from_pairs(ends), letter.is_ascii_uppercase(), ignore_case)
}

fn posix(name: &str, ignore_case: bool) -> Parse<ClassUnicode> {
    let ends = match name.strip_prefix('^').unwrap_or(name) {
        "alnum" => "09AZaz",
        "alpha" => "AZaz",
        "ascii" => "\0\x7f",
        "blank" => "\t\t  ",
        "cntrl" => "\0\x1f\x7f\x7f",
        "digit" => "09",
        "graph" => "!~",
        "lower" => "az",
        "print" => " ~",
        "punct" => "!/:@[`{~",
        "space" => "\t\r  ",
        "upper" => "AZ",
        "word" => "09AZ__az",
        "xdigit" => "09AFaf",
        _ => return Err(UNKNOWN),
    };
    Ok(adjust(from_pairs(ends), name.starts_with('^'), ignore_case))
}

/// Reads what follows `\p` or `\P`.
pub(super) fn read_unicode(
    rest: &mut &str,
    negated: bool,
    ignore_case: bool,
) -> Parse<ClassUnicode> {
    let split = match rest.strip_prefix('{') {
        Some(braced) => braced.split_once('}'),
        None => rest.split_at_checked(1),
    };
    let (mut name, after) = split.ok_or(UNKNOWN)?;
    *rest = after;
    let negated = negated != eat(&mut name, "^");
    let class = unicode(name).ok_or(UNKNOWN)?;
    Ok(adjust(class, negated, ignore_case))
}

/// A general category or a script.
fn unicode(name: &str) -> Option<ClassUnicode> {
    let name = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    if name.starts_with("is") || !name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let property = match name.as_str() {
        "cs" | "surrogate" => return Some(ClassUnicode::empty()),
        name if SCRIPTS.split(' ').any(|script| script == name) => "sc",
        _ => "gc",
    };
    let hir = regex_syntax::parse(&format!(r"\p{{{property}={name}}}")).ok()?;
    match hir.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        // A category with one member, such as the line separator.
        HirKind::Literal(literal) => {
            let member = str::from_utf8(&literal.0).ok()?.chars().next()?;
            Some(code(member.into(), false))
        }
        _ => None,
    }
}

/// Reads what follows `[`.
pub(super) fn read_bracketed(rest: &mut &str, ignore_case: bool) -> Parse<ClassUnicode> {
    let negated = eat(rest, "^");
    let mut listed = Vec::new();
    let mut named = ClassUnicode::empty();
    // The first member may be `]`.
    loop {
        match read_member(rest, ignore_case)? {
            Escape::Code(low) => {
                let high = read_range_end(rest)?.unwrap_or(low);
                if high < low {
                    return Err("invalid character class range");
                }
                listed.extend(code_range(low, high));
            }
            Escape::Class(class) => named.union(&class),
            Escape::Look(_) => return Err(escape::INVALID),
        }
        if eat(rest, "]") {
            named.union(&adjust(ClassUnicode::new(listed), false, ignore_case));
            return Ok(adjust(named, negated, false));
        }
    }
}

fn read_member(rest: &mut &str, ignore_case: bool) -> Parse<Escape> {
    if let Some(after) = rest.strip_prefix("[:")
        && let Some(end) = memchr::memmem::find(after.as_bytes(), b":]")
    {
        *rest = &after[end + 2..];
        return posix(&after[..end], ignore_case).map(Escape::Class);
    }
    read_char_or_escape(rest, ignore_case)
}

fn read_char_or_escape(rest: &mut &str, ignore_case: bool) -> Parse<Escape> {
    match take_char(rest).ok_or(UNCLOSED)? {
        '\\' => escape::read(rest, ignore_case),
        literal => Ok(Escape::Code(literal.into())),
    }
}

fn read_range_end(rest: &mut &str) -> Parse<Option<u32>> {
    if rest.starts_with("-]") || !eat(rest, "-") {
        return Ok(None);
    }
    match read_char_or_escape(rest, false)? {
        Escape::Code(high) => Ok(Some(high)),
        _ => Err(escape::INVALID),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_letter_with_another_case_is_missing() {
        let mut others =
            ClassUnicode::new(CASED.map(|(low, high)| ClassUnicodeRange::new(low, high)));
        others.negate();
        for other in others.iter().flat_map(|range| range.start()..=range.end()) {
            assert!(other.to_lowercase().eq([other]), "{other:?}");
            assert!(other.to_uppercase().eq([other]), "{other:?}");
        }
    }
}
