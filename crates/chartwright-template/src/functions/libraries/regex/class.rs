//! Character classes: `[a-z]`, `\d`, `[[:alpha:]]` and `\p{Greek}`.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::escape::{self, Escape, eat, take_char};
use super::parser::Parse;
use super::unicode;

const UNCLOSED: &str = "missing closing ]";
const UNKNOWN: &str = "unknown character class";

/// A class from the two ends of each of its ranges: `"09az"`.
fn from_pairs(ends: &str) -> ClassUnicode {
    let pairs = ends.as_bytes().chunks_exact(2);
    ClassUnicode::new(pairs.map(|pair| ClassUnicodeRange::new(pair[0].into(), pair[1].into())))
}

/// Case is folded first, so `(?i)[^a]` excludes `A` too.
fn adjust(mut class: ClassUnicode, negated: bool, ignore_case: bool) -> ClassUnicode {
    if ignore_case {
        class.union(&unicode::other_cases(&class));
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
    let class = unicode::class(name).ok_or(UNKNOWN)?;
    Ok(adjust(class, negated, ignore_case))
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
