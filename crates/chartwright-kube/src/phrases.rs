//! How messages quote, count and list things.

/// Longer values are cut short in messages.
const LONGEST_QUOTE: usize = 70;
const MOST_LISTED: usize = 3;

/// Text in backticks, on one line and of bounded length.
pub fn quoted(text: &str) -> String {
    if text.is_empty() {
        return "an empty string".to_owned();
    }
    let mut shown = String::from("`");
    for character in text.chars().take(LONGEST_QUOTE) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.chars().nth(LONGEST_QUOTE).is_some() {
        shown.push('…');
    }
    shown + "`"
}

/// "1 pod" or "2 pods".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// "`a`, `b`, `c` and 2 more".
pub fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let mut names = names.into_iter();
    let mut parts: Vec<_> = names.by_ref().take(MOST_LISTED).map(quoted).collect();
    let others = names.count();
    if others > 0 {
        parts.push(format!("{others} more"));
    }
    match parts.pop() {
        None => "none".to_owned(),
        Some(only) if parts.is_empty() => only,
        Some(last) => format!("{} and {last}", parts.join(", ")),
    }
}

/// Such as "`a`, `b` or `c`".
pub fn alternatives(options: &[&str]) -> String {
    let options: Vec<_> = options.iter().map(|option| quoted(option)).collect();
    match options.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => options.concat(),
    }
}
