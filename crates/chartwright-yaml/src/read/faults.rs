//! The ways in which a text can fail to be YAML, in our words and in go-yaml's.

use super::Reader;
use super::cursor::breaks_in;
use crate::{Error, ErrorKind, Position};

pub(super) struct Fault {
    /// Whether the fault lies inside one token, rather than in how tokens follow each other.
    is_lexical: bool,
    /// Whether it shows only once the next token has been reached.
    is_at_token: bool,
    message: &'static str,
    go_message: &'static str,
    help: Option<&'static str>,
    context: Context,
}

/// What to make of the place where the construct with the fault began.
enum Context {
    Ignored,
    Shown(&'static str),
    /// The mistake is there, although it only showed later.
    Blamed,
}

impl Reader<'_> {
    /// The error for `fault` at the cursor, in a construct that began at `context`.
    #[cold]
    pub(super) fn fault(&self, fault: &Fault, context: Option<usize>) -> Error {
        let place = |offset| Position::of(self.bytes(), offset);
        let (offset, context) = match (&fault.context, context) {
            (Context::Blamed, Some(start)) => (start, None),
            (Context::Shown(label), Some(start)) => (self.at.offset, Some((*label, place(start)))),
            _ => (self.at.offset, None),
        };
        let go_message = match self.go_line(fault) {
            0 => format!("yaml: {}", fault.go_message),
            line => format!("yaml: line {line}: {}", fault.go_message),
        };
        Error::new(ErrorKind::Syntax, place(offset), fault.message, go_message)
            .with_help(self.trace_of_pasting(offset).or(fault.help))
            .with_context(context)
    }

    /// What copying from a web page leaves, on the line at `offset` or the one above.
    fn trace_of_pasting(&self, offset: usize) -> Option<&'static str> {
        let (before, after) = self.text.split_at_checked(offset)?;
        let rest = after.lines().next().unwrap_or_default();
        if rest.starts_with("```") {
            return Some("remove the lines of backticks: they are Markdown, not YAML");
        }
        let mut nearby = before.rsplit('\n').take(2).chain([rest]);
        nearby.any(|line| line.contains('\u{A0}')).then_some(
            "this line or the one above has a no-break space (U+00A0): make it a plain space",
        )
    }

    /// go-yaml counts lines from 0, and corrects that only for lexical faults past the first line.
    fn go_line(&self, fault: &Fault) -> usize {
        let mut line = breaks_in(&self.text[..self.at.offset]).count();
        // As a token, the end of the text is on a line of its own.

        line += usize::from(
            fault.is_at_token && self.peek() == 0 && self.at.offset > self.at.line_start,
        );
        line + usize::from(fault.is_lexical && line > 0)
    }
}

impl Fault {
    const fn lexical(message: &'static str, go_message: &'static str) -> Self {
        Self {
            is_lexical: true,
            is_at_token: false,
            message,
            go_message,
            help: None,
            context: Context::Ignored,
        }
    }

    const fn structural(message: &'static str, go_message: &'static str) -> Self {
        Self { is_lexical: false, is_at_token: true, ..Self::lexical(message, go_message) }
    }

    const fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    const fn context(self, context: Context) -> Self {
        Self { context, ..self }
    }
}

pub(super) const QUOTE_IT: &str = "put the value in quotes if it is meant as text";
const USE_SPACES: &str = "indent with spaces";
const NOT_A_DIRECTIVE: &str = "a line that starts with `%` must be a %YAML or %TAG directive";
const NOT_VERSION_1_1: &str = "the only version that Helm reads is 1.1";

pub(super) const NO_VALUE: Fault =
    Fault::structural("expected a value here", "did not find expected node content");
pub(super) const NO_KEY: Fault = Fault::structural(
    "this does not line up with the keys of the map around it",
    "did not find expected key",
)
.help("check the indentation of this line, and any quotes on it")
.context(Context::Shown("the map starts here"));
pub(super) const NO_DASH: Fault = Fault::structural(
    "this does not line up with the items of the list around it",
    "did not find expected '-' indicator",
)
.help("check the indentation of this line, and any quotes on it")
.context(Context::Shown("the list starts here"));
pub(super) const OPEN_LIST: Fault =
    Fault::structural("expected `,` or `]`", "did not find expected ',' or ']'")
        .context(Context::Shown("the list starts here"));
pub(super) const OPEN_MAP: Fault =
    Fault::structural("expected `,` or `}`", "did not find expected ',' or '}'")
        .context(Context::Shown("the map starts here"));
pub(super) const SECOND_PROPERTY: Fault =
    Fault::structural("a value has at most one anchor and one tag", "did not find expected key");
pub(super) const TEXT_AFTER_KEY: Fault =
    Fault::structural("expected `:` after the key", "did not find expected key")
        .help("put the whole key in one pair of quotes");
pub(super) const NO_COLON: Fault = Fault::lexical(
    "this line is indented like a key, but has no `:` after one",
    "could not find expected ':'",
)
.help("add the `:` and a space, or indent the line further if it continues a value")
.context(Context::Blamed);
pub(super) const NO_COLON_BEFORE_TOKEN: Fault = Fault { is_at_token: true, ..NO_COLON };
pub(super) const MISPLACED_COLON: Fault = Fault::lexical(
    "this `:` does not follow a key",
    "mapping values are not allowed in this context",
)
.help(
    "check the indentation of this line and the one above, or put text that holds `: ` in quotes",
);
pub(super) const MISPLACED_DASH: Fault = Fault::lexical(
    "a list item cannot start in the middle of a line",
    "block sequence entries are not allowed in this context",
)
.help("start the item on a new line, or put the text in quotes");
pub(super) const MISPLACED_QUESTION: Fault = Fault::lexical(
    "`?` cannot start a key in the middle of a line",
    "mapping keys are not allowed in this context",
)
.help(QUOTE_IT);
pub(super) const RESERVED_CHARACTER: Fault = Fault::lexical(
    "a value cannot start with this character",
    "found character that cannot start any token",
)
.help(QUOTE_IT);
pub(super) const TAB_INDENT: Fault = Fault::lexical(
    "a tab cannot be used for indentation",
    "found character that cannot start any token",
)
.help(USE_SPACES);
pub(super) const TAB_AFTER_PLAIN: Fault = Fault::lexical(
    "a tab cannot be used for indentation",
    "found a tab character that violates indentation",
)
.help(USE_SPACES);
pub(super) const TAB_IN_BLOCK_SCALAR: Fault = Fault::lexical(
    "a tab cannot be used for indentation",
    "found a tab character where an indentation space is expected",
)
.help(USE_SPACES)
.context(Context::Shown("the text starts here"));
pub(super) const ZERO_INDENT: Fault = Fault::lexical(
    "the indentation of a block of text must be from 1 to 9",
    "found an indentation indicator equal to 0",
)
.help(QUOTE_IT);
pub(super) const TEXT_AFTER_HEADER: Fault = Fault::lexical(
    "the text after `|` or `>` must start on the next line",
    "did not find expected comment or line break",
)
.help(QUOTE_IT);
pub(super) const UNCLOSED_QUOTE: Fault =
    Fault::lexical("this quote is never closed", "found unexpected end of stream")
        .context(Context::Blamed);
pub(super) const MARKER_IN_QUOTES: Fault = Fault::lexical(
    "this quote is not closed before the document ends",
    "found unexpected document indicator",
)
.context(Context::Blamed);
pub(super) const UNKNOWN_ESCAPE: Fault =
    Fault::lexical("unknown escape sequence", "found unknown escape character")
        .help("double the backslash, or use single quotes")
        .context(Context::Shown("the text starts here"));
pub(super) const SHORT_ESCAPE: Fault = Fault::lexical(
    "this escape sequence has too few hexadecimal digits",
    "did not find expected hexdecimal number",
)
.help("double the backslash, or use single quotes")
.context(Context::Shown("the text starts here"));
pub(super) const INVALID_CODE: Fault = Fault::lexical(
    "this escape sequence is not a Unicode character",
    "found invalid Unicode character escape code",
)
.help("write a surrogate pair as one escape, such as \\U0001F600")
.context(Context::Shown("the text starts here"));
pub(super) const BAD_ANCHOR: Fault = Fault::lexical(
    "a name of letters, digits, `-` and `_` must follow `&` or `*`",
    "did not find expected alphabetic or numeric character",
)
.help(QUOTE_IT);
pub(super) const EMPTY_TAG: Fault =
    Fault::lexical("this tag has no name", "did not find expected tag URI").help(QUOTE_IT);
pub(super) const UNCLOSED_TAG: Fault =
    Fault::lexical("this tag lacks its closing `>`", "did not find the expected '>'")
        .help(QUOTE_IT);
pub(super) const TEXT_AFTER_TAG: Fault = Fault::lexical(
    "a tag cannot hold this character",
    "did not find expected whitespace or line break",
)
.help(QUOTE_IT);
pub(super) const BAD_URI_ESCAPE: Fault = Fault::lexical(
    "in a tag, two hexadecimal digits must follow `%`",
    "did not find URI escaped octet",
)
.help(QUOTE_IT);
pub(super) const BAD_LEADING_OCTET: Fault = Fault::lexical(
    "the escapes in this tag are not UTF-8",
    "found an incorrect leading UTF-8 octet",
)
.help(QUOTE_IT);
pub(super) const BAD_TRAILING_OCTET: Fault = Fault::lexical(
    "the escapes in this tag are not UTF-8",
    "found an incorrect trailing UTF-8 octet",
)
.help(QUOTE_IT);
pub(super) const UNKNOWN_HANDLE: Fault = Fault::structural(
    "no %TAG directive defines the prefix of this tag",
    "found undefined tag handle",
)
.help(QUOTE_IT);
pub(super) const LONG_TAGS: Fault = Fault::structural(
    "the tags of this document expand to too much text",
    "document contains excessive aliasing",
);
pub(super) const NO_DOCUMENT_START: Fault =
    Fault::structural("expected `---` here", "did not find expected <document start>")
        .help("check the indentation, if this belongs to the document above");
pub(super) const NO_DIRECTIVE_NAME: Fault =
    Fault::lexical(NOT_A_DIRECTIVE, "could not find expected directive name").help(QUOTE_IT);
pub(super) const BAD_DIRECTIVE_NAME: Fault =
    Fault::lexical(NOT_A_DIRECTIVE, "found unexpected non-alphabetical character").help(QUOTE_IT);
pub(super) const UNKNOWN_DIRECTIVE: Fault =
    Fault::lexical(NOT_A_DIRECTIVE, "found unknown directive name").help(QUOTE_IT);
pub(super) const TEXT_AFTER_DIRECTIVE: Fault = Fault::lexical(
    "a directive must be alone on its line",
    "did not find expected comment or line break",
);
pub(super) const NO_VERSION: Fault =
    Fault::lexical(NOT_VERSION_1_1, "did not find expected version number");
pub(super) const NO_VERSION_POINT: Fault =
    Fault::lexical(NOT_VERSION_1_1, "did not find expected digit or '.' character");
pub(super) const LONG_VERSION: Fault =
    Fault::lexical(NOT_VERSION_1_1, "found extremely long version number");
pub(super) const OTHER_VERSION: Fault =
    Fault::structural(NOT_VERSION_1_1, "found incompatible YAML document");
pub(super) const SECOND_VERSION: Fault =
    Fault::structural("the version is given twice", "found duplicate %YAML directive");
pub(super) const BAD_HANDLE: Fault =
    Fault::lexical("expected a tag handle, such as `!name!`", "did not find expected '!'");
pub(super) const TEXT_AFTER_HANDLE: Fault = Fault::lexical(
    "expected a space and a prefix after the tag handle",
    "did not find expected whitespace",
);
pub(super) const SECOND_HANDLE: Fault =
    Fault::structural("this tag handle is defined twice", "found duplicate %TAG directive");
