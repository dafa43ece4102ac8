//! What a line of a template allows of the line after it.

use chartwright::trace::Site;
use memchr::memmem;

/// What holds for the next line, whichever branches led here.
#[derive(Clone, Copy, Default)]
pub(super) struct Room {
    /// A key that has no value yet: its column and its line.
    pub open_key: Option<(usize, Site)>,
    /// An entry that has its value, so that nothing can be deeper: its column and its line.
    pub complete: Option<(usize, Site)>,
    /// The same for the entry that is written last, which only some branches print.
    pub last: Option<(usize, Site)>,
    /// The column of a key whose block scalar this may be in.
    pub text_key: Option<usize>,
    /// Whether it is in that scalar in all branches.
    pub is_text: bool,
}

impl Room {
    /// What holds after either of two branches.
    pub fn or(self, other: Room) -> Room {
        let both = |one: Option<(usize, Site)>, other: Option<_>| {
            one.zip(other).into_iter().flat_map(<[_; 2]>::from)
        };
        Room {
            open_key: both(self.open_key, other.open_key).min_by_key(|it| it.0),
            complete: both(self.complete, other.complete).max_by_key(|it| it.0),
            last: self.complete.or(self.last),
            text_key: self.text_key.into_iter().chain(other.text_key).min(),
            is_text: self.is_text && other.is_text,
        }
    }

    /// What holds after output of which nothing is known.
    pub fn forgotten(self) -> Room {
        Room { open_key: None, complete: None, last: None, ..self }
    }

    pub fn is_in_text(self, column: usize) -> bool {
        self.text_key.is_some_and(|key| column > key)
    }

    /// What holds after a line that is in no block scalar. `line` starts at `column`, and has its
    /// actions.
    pub fn after(line: &[u8], column: usize, site: Site) -> Room {
        let item = line.strip_prefix(b"- ").map(<[u8]>::trim_ascii_start);
        let entry = item.unwrap_or(line);
        let (column, value) = match value_of(entry) {
            Some(value) => (column + line.len() - entry.len(), value),
            None if item.is_some() && !has(entry, ": ") && !entry.ends_with(b":") => {
                (column, entry)
            }
            None if is_block_header(line) => return Room::in_text(column, None),
            None => return Room::default(),
        };
        let is_laid_out = value.starts_with(b"{{") && has(value, "indent ");
        match value {
            _ if is_block_header(value) || value.starts_with(b"|") => {
                Room::in_text(column, Some(site))
            }
            [] | [b'#', ..] => Room { open_key: Some((column, site)), ..Room::default() },
            _ if is_laid_out => Room { open_key: Some((column, site)), ..Room::default() },
            _ if is_scalar(value) => Room { complete: Some((column, site)), ..Room::default() },
            _ => Room::default(),
        }
    }

    fn in_text(column: usize, key: Option<Site>) -> Room {
        let open_key = key.map(|site| (column, site));
        Room { open_key, text_key: Some(column), is_text: true, ..Room::default() }
    }
}

/// Whether a line starts an entry of a map or a list.
pub(super) fn is_entry(line: &[u8]) -> bool {
    line.starts_with(b"- ") || value_of(line).is_some()
}

/// Whether a line can only be prose or a program.
pub(super) fn is_no_yaml(line: &[u8]) -> bool {
    line[0].is_ascii_alphabetic() && !line.contains(&b':')
}

pub(super) fn is_block_header(line: &[u8]) -> bool {
    let end = line.iter().rfind(|it| !it.is_ascii_digit() && !b"+-".contains(it));
    matches!(end, Some(b'|' | b'>'))
        && line.rsplit(|&it| it == b' ').next().is_some_and(|it| it.len() < 4)
}

/// What follows a plain key.
fn value_of(entry: &[u8]) -> Option<&[u8]> {
    let is_key = |it: &&u8| it.is_ascii_alphanumeric() || b"_-./".contains(it);
    let length = entry.iter().take_while(is_key).count();
    match &entry[length..] {
        [b':', rest @ ..] if length > 0 && rest.first().is_none_or(|&it| it == b' ') => {
            Some(rest.trim_ascii_start())
        }
        _ => None,
    }
}

/// Whether a value ends on its line, and is not empty.
fn is_scalar(value: &[u8]) -> bool {
    let may_be_more = ["include", "template", "tpl", "toYaml", "if ", "with ", "range ", "end"];
    match value {
        _ if has(value, "{{") && may_be_more.iter().any(|it| has(value, it)) => false,
        [b'{', b'{', .., b'}', b'}'] => true,
        [quote @ (b'"' | b'\''), .., last] => quote == last,
        [first, ..] => first.is_ascii_alphanumeric() || b"/-".contains(first),
        [] => false,
    }
}

pub(super) fn has(text: &[u8], word: &str) -> bool {
    memmem::find(text, word.as_bytes()).is_some()
}
