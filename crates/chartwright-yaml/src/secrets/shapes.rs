//! Secrets that show by their form, in any text.

use std::ops::Range;

use memchr::memmem;

use super::ranges::SecretRanges;
use super::scope::can_be_secret;
use super::{MASK, is_secret_name};

/// How the tokens of well-known services start. `eyJ` is `{"` in base64, as in a JWT.
const TOKEN_PREFIXES: [&str; 12] = [
    "eyJ",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "sk_live_",
    "hvs.",
    "AKIA",
    "AGE-SECRET-KEY-",
];
const SHORTEST_TOKEN: usize = 20;
/// The bound keeps one line of many keys linear.
const LONGEST_KEY: usize = 32 << 10;

/// Whether a text holds a URL with credentials, a private key, a token of a well-known form, or a
/// pair such as `password=hunter2`.
pub fn has_secret_shape(text: &str) -> bool {
    !find(text.as_bytes()).is_empty()
}

/// Any text, such as a message, with what [`has_secret_shape`] finds left out.
pub fn mask_text(text: &str) -> String {
    SecretRanges::new(find(text.as_bytes())).mask(text.as_bytes(), 0..text.len())
}

/// An address without its user, password and query, any of which may be a secret. A path stays.
///
/// ```
/// use chartwright_yaml::secrets::mask_url;
///
/// assert_eq!(mask_url("https://ci:pw@example.com/charts?sig=1"), "https://example.com/charts");
/// ```
pub fn mask_url(address: &str) -> String {
    let (scheme, rest) = address.split_at(address.find("://").map_or(0, |at| at + "://".len()));
    let user = user_length(rest.as_bytes());
    match user {
        None if scheme.is_empty() => address.to_owned(),
        // Without a scheme, only `user:password@host` is no path.
        Some(length) if scheme.is_empty() && !rest[..length].contains(':') => address.to_owned(),
        _ => {
            let rest = &rest[user.map_or(0, |length| length + 1)..];
            format!("{scheme}{}", rest.split('?').next().unwrap_or(MASK))
        }
    }
}

/// The length of `user:password` before the `@`, in what follows a scheme.
fn user_length(rest: &[u8]) -> Option<usize> {
    let authority = &rest[..memchr::memchr3(b'/', b'?', b'#', rest).unwrap_or(rest.len())];
    let host = authority.rsplit(|&byte| byte == b'@' || byte == b']').next().unwrap_or_default();
    let port = memchr::memchr(b':', host).map(|colon| &host[colon + 1..]);
    // What is no port is the start of a password with a slash in it.
    let is_malformed = port.is_some_and(|it| it.is_empty() || !it.iter().all(u8::is_ascii_digit));
    memchr::memrchr(b'@', if is_malformed { rest } else { authority })
}

pub(super) fn find(text: &[u8]) -> Vec<Range<usize>> {
    let mut found = private_keys(text);
    let mut at = 0;
    while at < text.len() {
        let end = end_of(text, at, |byte| !byte.is_ascii_alphanumeric() && !b"_-.".contains(&byte));
        let secret = (end > at).then(|| secret_at_word(text, at..end)).flatten();
        at = secret.as_ref().map_or(end + 1, |secret| secret.end.max(end));
        found.extend(secret.filter(|it| !it.is_empty() && &text[it.clone()] != MASK.as_bytes()));
    }
    found
}

/// The secret that a word is, or introduces.
fn secret_at_word(text: &[u8], word: Range<usize>) -> Option<Range<usize>> {
    let name = str::from_utf8(&text[word.clone()]).ok()?;
    let rest = &text[word.end..];
    if name.len() >= SHORTEST_TOKEN && TOKEN_PREFIXES.iter().any(|it| name.starts_with(it)) {
        return Some(word);
    }
    if rest.starts_with(b"://") {
        let start = word.end + "://".len();
        // The bound keeps a line of many URLs linear.
        let near = &text[..text.len().min(start + 2048)];
        let end = end_of(near, start, |byte| byte.is_ascii_whitespace() || byte == b'"');
        return Some(start..start + user_length(&text[start..end])?);
    }
    if let Some(value) = value_of_variable(text, word.clone()).filter(|_| is_secret_name(name)) {
        return str::from_utf8(&text[value.clone()]).is_ok_and(can_be_secret).then_some(value);
    }
    let separators: [&[u8]; 6] = [b"=", b" = ", b"\":", b"\\\":", b"':", b" "];
    let separator = separators.into_iter().find(|it| rest.starts_with(it))?;
    let start = end_of(text, word.end + separator.len(), |byte| byte != b' ');
    let is_secret = match separator {
        b" " if name == "Bearer" => true,
        b" " => {
            let is_flag = name.starts_with("--") && !text[start..].starts_with(b"-");
            is_flag && !name.ends_with("stdin") && is_secret_name(name)
        }
        _ => name == "sig" || name.ends_with("Signature") || is_secret_name(name),
    };
    let value = is_secret.then(|| value_at(text, start))?;
    (!is_placeholder(&text[value.clone()])).then_some(value)
}

/// The value in `name: WORD, value: x`, whatever marks stand between the words.
fn value_of_variable(text: &[u8], word: Range<usize>) -> Option<Range<usize>> {
    let before = &text[word.start.saturating_sub(16)..word.start];
    before[..=before.iter().rposition(u8::is_ascii_alphanumeric)?].strip_suffix(b"name")?;
    let key = end_of(text, word.end, |byte| byte.is_ascii_alphanumeric());
    let after_key = &text[key..].strip_prefix(b"value")?;
    let marks = after_key.iter().take_while(|byte| b"\\\": ".contains(byte)).count();
    let start = key + "value".len() + marks;
    let ends: &[u8] = if text[start - 1] == b'"' { b"\"\r\n" } else { b"}\r\n" };
    (marks > 0).then(|| start..end_of(text, start, |byte| ends.contains(&byte)))
}

/// A switch, the start of a collection, or what instructions put for a secret: `$TOKEN`, `<token>`.
fn is_placeholder(value: &[u8]) -> bool {
    match value {
        b"true" | b"false" | b"null" | [b'{' | b'['] | [b'$', b'(', ..] | [b'<', .., b'>'] => true,
        [b'$', name @ ..] => name.iter().all(|it| it.is_ascii_uppercase() || b"_{}".contains(it)),
        _ => false,
    }
}

/// The inside of a quoted value, or a bare one up to the next space or quote.
fn value_at(text: &[u8], start: usize) -> Range<usize> {
    let (start, quote) = match text[start..] {
        [b'\\', b'"', ..] => (start + 2, b'"'),
        [quote @ (b'"' | b'\''), ..] => (start + 1, quote),
        _ => {
            let ends = |byte: u8| byte.is_ascii_whitespace() || b"\"'`".contains(&byte);
            return start..end_of(text, start, ends);
        }
    };
    start..end_of(text, start, |byte| byte == quote || byte == b'\n')
}

/// What stands between the `BEGIN` and the `END` of each private key.
fn private_keys(text: &[u8]) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(begin) = memmem::find(&text[at..], b"-----BEGIN ") {
        let label = at + begin + "-----BEGIN ".len();
        at = end_of(text, label, |byte| byte == b'-' || byte == b'\n');
        if memmem::find(&text[label..at], b"PRIVATE KEY").is_some() {
            let start = end_of(text, at, |byte| byte != b'-');
            at = start + key_length(&text[start..]);
            found.push(start..at);
        }
    }
    found
}

/// Without an `END`, as in a shortened example, a key ends before the next line with a YAML key.
fn key_length(text: &[u8]) -> usize {
    let mut length = 0;
    for line in text[..text.len().min(LONGEST_KEY)].split_inclusive(|&byte| byte == b'\n') {
        if let Some(end) = memmem::find(line, b"-----END") {
            return length + end;
        }
        // The headers of an encrypted key start with a capital.
        let is_header = line.trim_ascii_start().first().is_some_and(u8::is_ascii_uppercase);
        if length > 0 && line.contains(&b':') && !is_header {
            break;
        }
        length += line.len();
    }
    length
}

/// The offset of the first byte from `start` on that `ends`, or the text's length.
pub(super) fn end_of(text: &[u8], start: usize, ends: impl Fn(u8) -> bool) -> usize {
    text[start..].iter().position(|&byte| ends(byte)).map_or(text.len(), |length| start + length)
}
