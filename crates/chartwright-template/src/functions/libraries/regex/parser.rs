//! Reads the structure of a pattern (groups, branches, repetition, flags) into `regex-syntax`'s tree.
//!
//! That crate's own parser accepts much that Go refuses, and reads some patterns differently.

use std::mem;

use regex_syntax::hir::{Capture, Class, ClassUnicode, Hir, Look, Repetition};

use super::class;
use super::escape::{self, Escape};

pub(super) const TOO_LARGE: &str = "expression too large";
const TOO_DEEP: &str = "expression nests too deeply";

/// Go's limit on a count, and on the product of nested counts.
const MAX_COPIES: u32 = 1000;
/// Go's limit on nesting.
const MAX_HEIGHT: usize = chartwright_yaml::stack::allowed_depth(1000, 32);
/// Our limit on the bytes of a pattern.
const MAX_LENGTH: usize = 1 << 16;
/// Our limit on states, which keeps an automaton within tens of megabytes.
const MAX_SIZE: usize = 1 << 20;
/// A search may hold the position of every group in every state.
const MAX_SIZE_TIMES_GROUPS: usize = 1 << 22;

pub(super) type Parse<T> = Result<T, &'static str>;

/// The characters that the text to be searched may hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alphabet {
    Ascii,
    Unicode,
}

pub(super) struct Parsed {
    pub hir: Hir,
    pub group_names: Vec<Option<String>>,
    pub height: usize,
    pub size: usize,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    ungreedy: bool,
}

/// A finished part of the pattern, with the measures that the limits apply to.
struct Piece {
    hir: Hir,
    height: usize,
    copies: u32,
    size: usize,
}

/// A group whose `)` is still to come, or the whole pattern.
#[derive(Default)]
struct Group {
    capture: Option<u32>,
    flags: Flags,
    branches: Vec<Piece>,
    sequence: Vec<Piece>,
}

struct Parser<'p> {
    rest: &'p str,
    alphabet: Alphabet,
    group: Group,
    enclosing: Vec<Group>,
    group_names: Vec<Option<String>>,
    size: usize,
}

pub(super) fn parse(pattern: &str, alphabet: Alphabet) -> Parse<Parsed> {
    if pattern.len() > MAX_LENGTH {
        return Err(TOO_LARGE);
    }
    let mut parser = Parser {
        rest: pattern,
        alphabet,
        group: Group::default(),
        enclosing: Vec::new(),
        group_names: Vec::new(),
        size: 0,
    };
    while !parser.rest.is_empty() {
        parser.read_next()?;
    }
    parser.finish()
}

impl Parser<'_> {
    fn read_next(&mut self) -> Parse<()> {
        if let Some((min, max, rest)) = split_count(self.rest) {
            self.rest = rest;
            return self.repeat(min, max);
        }
        let flags = self.group.flags;
        match escape::take_char(&mut self.rest).ok_or("unexpected end")? {
            '(' => self.open_group(),
            ')' => self.close_group(),
            '|' => {
                self.group.end_branch();
                self.grow(1)
            }
            '^' if flags.multi_line => self.push(Hir::look(Look::StartLF), 1),
            '$' if flags.multi_line => self.push(Hir::look(Look::EndLF), 1),
            '^' => self.push(Hir::look(Look::Start), 1),
            '$' => self.push(Hir::look(Look::End), 1),
            '.' => self.push_class(class::dot(flags.dot_matches_newline)),
            '[' => {
                let class = class::read_bracketed(&mut self.rest, flags.ignore_case)?;
                self.push_class(class)
            }
            '\\' if self.eat("Q") => self.read_quoted(),
            '\\' => match escape::read(&mut self.rest, flags.ignore_case)? {
                Escape::Code(code) => self.push_code(code),
                Escape::Class(class) => self.push_class(class),
                Escape::Look(look) => self.push(Hir::look(look), 1),
            },
            literal => self.push_code(literal.into()),
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        escape::eat(&mut self.rest, prefix)
    }

    fn read_quoted(&mut self) -> Parse<()> {
        let (text, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
        self.rest = rest;
        text.chars().try_for_each(|c| self.push_code(c.into()))
    }

    fn push_code(&mut self, code: u32) -> Parse<()> {
        let ignore_case = self.group.flags.ignore_case;
        match char::from_u32(code) {
            Some(c) if !ignore_case => {
                self.push(Hir::literal(c.encode_utf8(&mut [0; 4]).as_bytes()), 1)
            }
            _ => self.push_class(class::code(code, ignore_case)),
        }
    }

    fn push_class(&mut self, mut class: ClassUnicode) -> Parse<()> {
        let size = class.ranges().len().max(1);
        if self.alphabet == Alphabet::Ascii {
            class.intersect(&class::ascii());
        }
        self.push(Hir::class(Class::Unicode(class)), size)
    }

    fn push(&mut self, hir: Hir, size: usize) -> Parse<()> {
        self.group.sequence.push(Piece { hir, height: 1, copies: 1, size });
        self.grow(size)
    }

    fn grow(&mut self, states: usize) -> Parse<()> {
        self.size += states;
        if self.size > MAX_SIZE || self.size * self.group_names.len() > MAX_SIZE_TIMES_GROUPS {
            return Err(TOO_LARGE);
        }
        Ok(())
    }

    fn repeat(&mut self, min: u32, max: Option<u32>) -> Parse<()> {
        let greedy = self.eat("?") == self.group.flags.ungreedy;
        if split_count(self.rest).is_some() {
            return Err("invalid nested repetition operator");
        }
        let piece = self.group.sequence.pop();
        let piece = piece.ok_or("missing argument to repetition operator")?;
        let count = max.unwrap_or(min.max(1));
        let copies = piece.copies.saturating_mul(count).max(1);
        if copies > MAX_COPIES || count < min {
            return Err("invalid repeat count");
        }
        let added = piece.size * count.saturating_sub(1) as usize + 1;
        let sub = Box::new(piece.hir);
        self.push_nested(Piece {
            hir: Hir::repetition(Repetition { min, max, greedy, sub }),
            height: piece.height + 1,
            copies,
            size: piece.size + added,
        })?;
        self.grow(added)
    }

    fn push_nested(&mut self, piece: Piece) -> Parse<()> {
        if piece.height > MAX_HEIGHT {
            return Err(TOO_DEEP);
        }
        self.group.sequence.push(piece);
        Ok(())
    }

    fn open_group(&mut self) -> Parse<()> {
        let mut group = Group { flags: self.group.flags, ..Group::default() };
        if self.eat("?P<") || self.eat("?<") {
            let name = self.read_group_name()?;
            group.capture = Some(self.add_capture(Some(name))?);
        } else if self.eat("?") {
            group.flags = self.read_flags()?;
            if self.eat(")") {
                self.group.flags = group.flags;
                return Ok(());
            }
            self.eat(":");
        } else {
            group.capture = Some(self.add_capture(None)?);
        }
        if self.enclosing.len() >= MAX_HEIGHT {
            return Err(TOO_DEEP);
        }
        self.enclosing.push(mem::replace(&mut self.group, group));
        Ok(())
    }

    fn add_capture(&mut self, name: Option<String>) -> Parse<u32> {
        self.group_names.push(name);
        self.grow(2)?;
        Ok(self.group_names.len() as u32)
    }

    fn read_group_name(&mut self) -> Parse<String> {
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let (name, rest) = (self.rest.split_once('>'))
            .filter(|(name, _)| !name.is_empty() && name.bytes().all(is_name_byte))
            .ok_or("invalid named capture (lookbehind is not supported)")?;
        self.rest = rest;
        Ok(name.to_owned())
    }

    /// Reads `i-s` in `(?i-s)` or `(?i-s:`.
    fn read_flags(&mut self) -> Parse<Flags> {
        const UNSUPPORTED: &str = "invalid or unsupported Perl syntax, such as lookahead";
        let end = self.rest.find([':', ')']).ok_or(UNSUPPORTED)?;
        let (letters, rest) = self.rest.split_at(end);
        self.rest = rest;
        let mut flags = self.group.flags;
        let mut value = true;
        for letter in letters.chars() {
            match letter {
                'i' => flags.ignore_case = value,
                'm' => flags.multi_line = value,
                's' => flags.dot_matches_newline = value,
                'U' => flags.ungreedy = value,
                '-' if value && !letters.ends_with('-') => value = false,
                _ => return Err(UNSUPPORTED),
            }
        }
        Ok(flags)
    }

    fn close_group(&mut self) -> Parse<()> {
        let outer = self.enclosing.pop().ok_or("unexpected )")?;
        let piece = mem::replace(&mut self.group, outer).into_piece();
        self.push_nested(piece)
    }

    fn finish(self) -> Parse<Parsed> {
        if !self.enclosing.is_empty() {
            return Err("missing closing )");
        }
        let Piece { hir, height, .. } = self.group.into_piece();
        Ok(Parsed { hir, group_names: self.group_names, height, size: self.size })
    }
}

impl Group {
    fn end_branch(&mut self) {
        let sequence = mem::take(&mut self.sequence);
        self.branches.push(join(sequence, Hir::concat));
    }

    fn into_piece(mut self) -> Piece {
        self.end_branch();
        let mut piece = join(self.branches, Hir::alternation);
        if let Some(index) = self.capture {
            let (name, sub) = (None, Box::new(piece.hir));
            piece.hir = Hir::capture(Capture { index, name, sub });
            piece.height += 1;
            piece.size += 2;
        }
        piece
    }
}

fn join(pieces: Vec<Piece>, combine: fn(Vec<Hir>) -> Hir) -> Piece {
    let height = pieces.iter().map(|piece| piece.height).max().unwrap_or(1);
    Piece {
        height: height + usize::from(pieces.len() > 1),
        copies: pieces.iter().map(|piece| piece.copies).max().unwrap_or(1),
        size: pieces.iter().map(|piece| piece.size).sum::<usize>().max(1),
        hir: combine(pieces.into_iter().map(|piece| piece.hir).collect()),
    }
}

/// The bounds of a leading `*`, `+`, `?`, `{n}`, `{n,}` or `{n,m}`, and what follows.
fn split_count(text: &str) -> Option<(u32, Option<u32>, &str)> {
    let (sign, rest) = text.split_at_checked(1)?;
    match sign {
        "*" => Some((0, None, rest)),
        "+" => Some((1, None, rest)),
        "?" => Some((0, Some(1), rest)),
        "{" => {
            let (min, rest) = split_number(rest)?;
            let (max, rest) = match rest.strip_prefix(',') {
                None => (Some(min), rest),
                Some(rest) => split_number(rest).map_or((None, rest), |(n, rest)| (Some(n), rest)),
            };
            Some((min, max, rest.strip_prefix('}')?))
        }
        _ => None,
    }
}

fn split_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let is_number = digits == "0" || !(digits.is_empty() || digits.starts_with('0'));
    is_number.then(|| (digits.parse().unwrap_or(u32::MAX), rest))
}
