//! A range of a file, with the text of its line.

use std::fmt;
use std::ops::Range;

use chartwright_yaml::secrets::MASK;
use serde::Serialize;

/// A range of a file. One that runs over several lines is cut at the end of the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The path, as the user would open it from the working folder, or a flag such as `--set`.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The column after the range's last character.
    #[serde(rename = "endColumn")]
    pub end_column: usize,
    #[serde(skip)]
    pub(crate) excerpt: Option<Excerpt>,
    /// Whether `file` is the name of a flag, such as `--set`.
    #[serde(skip)]
    pub(crate) is_flag: bool,
    /// Whether `line` is really several lines that end in CR alone. None of them is quoted.
    #[serde(skip)]
    pub(crate) is_miscounted: bool,
}

/// The text of a location's line, and the bytes of it to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    pub underline: Range<usize>,
}

impl Location {
    /// A place that the renderer found.
    pub(crate) fn from_source(place: chartwright::Location) -> Location {
        let is_flag = place.file.starts_with("--set");
        let is_miscounted = !is_flag && place.excerpt.contains('\r');
        let width = place.excerpt.get(place.highlight.clone()).map_or(0, |it| it.chars().count());
        let excerpt = Excerpt { text: place.excerpt, underline: place.highlight };
        Location {
            is_flag,
            is_miscounted,
            file: place.file,
            line: place.line,
            column: place.column,
            end_column: place.column + width,
            excerpt: (!is_miscounted).then_some(excerpt),
        }
    }

    /// The same, with what follows the line's key left out.
    pub(crate) fn masked(place: chartwright::Location) -> Location {
        match Location::from_source(place.clone()) {
            location if location.is_miscounted => location,
            Location { end_column, .. } => {
                Location { end_column, ..Location::from_source(place.masked()) }
            }
        }
    }

    /// Some bytes on one line of a file. Nothing is quoted, so no secret has to be looked for.
    pub(crate) fn of_bytes(file: &str, text: &[u8], bytes: Range<usize>) -> Option<Location> {
        let width = |text: &[u8]| String::from_utf8_lossy(text).chars().count();
        let before = text.get(..bytes.start)?;
        let column = 1 + width(before.rsplit(|&byte| byte == b'\n').next()?);
        Some(Location {
            file: file.to_owned(),
            line: 1 + memchr::memchr_iter(b'\n', before).count(),
            column,
            end_column: column + width(text.get(bytes)?),
            excerpt: None,
            is_flag: false,
            is_miscounted: false,
        })
    }

    /// The place of a secret. Its line is quoted only if it cannot hold the value: it has a key
    /// alone, is masked already, or is the action that prints the value.
    pub(crate) fn without_value(self) -> Location {
        let is_safe = self.excerpt.as_ref().is_some_and(|Excerpt { text, .. }| {
            text.ends_with(':')
                || text.ends_with(MASK)
                || (text.contains("{{") && self.file.contains("templates"))
        });
        if is_safe { self } else { self.without_excerpt() }
    }

    /// The same place, with nothing quoted from the file.
    pub(crate) fn without_excerpt(self) -> Location {
        Location { excerpt: None, ..self }
    }
}

/// `file:line`, or the name of a flag.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_flag {
            f.write_str(&self.file)
        } else {
            write!(f, "{}:{}", self.file, self.line)
        }
    }
}
