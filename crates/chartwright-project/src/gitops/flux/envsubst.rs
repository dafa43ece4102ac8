//! The `${NAME}` syntax of `postBuild`, with the forms that Flux takes from the shell.

use globset::Glob;

const DEEPEST_NESTING: usize = 50;
/// The longer operators come before those that they start with.
const OPERATORS: [&str; 18] = [
    ":=", ":-", ":?", ":+", "=", ":", "^^", "^", ",,", ",", "##", "#", "%%", "%", "//", "/#", "/%",
    "/",
];

/// What a variable stands for.
pub(super) enum Value {
    Known(String),
    /// A placeholder, which no operator may change.
    Unknown(String),
}

/// Gives a variable's value. The flag says whether the text has a default for it.
type Lookup<'l> = &'l mut dyn FnMut(&str, bool) -> Value;

/// Replaces every variable. An error is the offset of the `${` that Flux cannot read.
pub(super) fn expand(text: &str, lookup: Lookup<'_>) -> Result<String, usize> {
    let (mut result, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(dollar) = rest.find('$') {
        result.push_str(&rest[..dollar]);
        rest = &rest[dollar..];
        if rest.starts_with("${") {
            let start = text.len() - rest.len();
            result.push_str(&expression(&mut rest, lookup, 0).ok_or(start)?);
        } else {
            result.push('$');
            rest = rest.strip_prefix("$$").unwrap_or(&rest[1..]);
        }
    }
    Ok(result + rest)
}

/// Reads from `${` to the matching `}`.
fn expression(rest: &mut &str, lookup: Lookup<'_>, depth: usize) -> Option<String> {
    *rest = rest.strip_prefix("${").filter(|_| depth < DEEPEST_NESTING)?;
    let is_length = take(rest, "#");
    let end = rest.find(|it: char| !it.is_alphanumeric() && it != '_').filter(|&end| end > 0)?;
    let name = rest.split_at(end).0;
    *rest = &rest[end..];
    let operator = OPERATORS.into_iter().find(|it| !is_length && take(rest, it)).unwrap_or("");
    let has_default = matches!(operator, ":=" | ":-" | ":?" | ":+" | "=");
    let mut argument = |rest: &mut &str, ends| argument(rest, ends, lookup, depth);
    let (first, second) = match operator {
        _ if has_default => (argument(rest, "}")?, None),
        ":" | "#" | "##" | "%" | "%%" if rest.starts_with('}') => return None,
        ":" => {
            let start = argument(rest, ":}")?;
            (start, if take(rest, ":") { Some(argument(rest, "}")?) } else { None })
        }
        "#" | "##" | "%" | "%%" => (argument(rest, "}")?, None),
        "/" | "//" | "/#" | "/%" => {
            let old = argument(rest, "/").filter(|_| take(rest, "/"))?;
            (old, Some(argument(rest, "}")?))
        }
        _ => (String::new(), None),
    };
    take(rest, "}").then(|| match lookup(name, has_default) {
        Value::Unknown(placeholder) => placeholder,
        Value::Known(value) if is_length => value.len().to_string(),
        Value::Known(value) if has_default && value.is_empty() => first,
        Value::Known(value) => apply(operator, &value, &first, second.as_deref()),
    })
}

/// Reads up to one of `ends`. In a pattern that a slash ends, a backslash escapes one.
fn argument(rest: &mut &str, ends: &str, lookup: Lookup<'_>, depth: usize) -> Option<String> {
    let mut text = String::new();
    loop {
        let next = rest.chars().next()?;
        if ends.contains(next) {
            return Some(text);
        } else if rest.starts_with("${") {
            text.push_str(&expression(rest, lookup, depth + 1)?);
        } else if ends == "/" && take(rest, "\\/") {
            text.push('/');
        } else {
            text.push(next);
            *rest = &rest[next.len_utf8()..];
        }
    }
}

fn take(rest: &mut &str, start: &str) -> bool {
    rest.strip_prefix(start).map(|after| *rest = after).is_some()
}

fn apply(operator: &str, value: &str, first: &str, second: Option<&str>) -> String {
    let (head, tail) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    let new = second.unwrap_or_default();
    let changed = match operator {
        "^" => Some(head.to_uppercase() + tail),
        "," => Some(head.to_lowercase() + tail),
        "^^" => Some(value.to_uppercase()),
        ",," => Some(value.to_lowercase()),
        ":" => part(value, first, second).map(Into::into),
        "/" => Some(value.replacen(first, new, 1)),
        "//" => Some(value.replace(first, new)),
        "/#" => value.strip_prefix(first).map(|rest| format!("{new}{rest}")),
        "/%" => value.strip_suffix(first).map(|rest| format!("{rest}{new}")),
        "#" | "##" | "%" | "%%" => trimmed(value, operator, first).map(Into::into),
        _ => None,
    };
    changed.unwrap_or_else(|| value.to_owned())
}

fn part<'v>(value: &'v str, start: &str, length: Option<&str>) -> Option<&'v str> {
    let start = start.parse::<usize>().ok()?.min(value.len());
    let length = length.map_or(Some(usize::MAX), |length| length.parse().ok())?;
    value.get(start..start.saturating_add(length).min(value.len()))
}

/// Without the shortest or the longest start (`#`, `##`) or end (`%`, `%%`) that a pattern matches.
fn trimmed<'v>(value: &'v str, operator: &str, pattern: &str) -> Option<&'v str> {
    let pattern = Glob::new(pattern).ok()?.compile_matcher();
    let cuts = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
    let cuts = cuts
        .map(|(start, end)| if operator.starts_with('#') { (start, end) } else { (end, start) });
    let mut matching = cuts.filter(|(removed, _)| !removed.is_empty() && pattern.is_match(removed));
    let cut = if matches!(operator, "#" | "%%") { matching.next() } else { matching.next_back() };
    cut.map(|(_, kept)| kept)
}

#[cfg(test)]
mod tests {
    use super::{Value, expand};

    fn expanded(text: &str) -> Result<String, usize> {
        expand(text, &mut |name, _| match name {
            "A" => Value::Known("abcab".into()),
            "SECRET" => Value::Unknown("unknown".into()),
            _ => Value::Known(String::new()),
        })
    }

    /// The answers are those of `flux envsubst` 2.8.8.
    #[test]
    fn every_form_gives_what_flux_gives() {
        for (text, answer) in [
            (r"$$ $$$ $$A $${A} $$${A} a\\b \/ \$A", r"$ $$ $A ${A} $abcab a\\b \/ \$A"),
            ("${A:1}|${A:1:2}|${A: -2}|${A:9}|${A:x:y}", "bcab|bc|abcab||abcab"),
            ("${E=x}|${U:=${A}-y}|${U:=}|${U:={a}}|${A:-x}", "x|abcab-y||{a}|abcab"),
            ("${A:?x}|${U:?x}|${A:+x}|${U:+x}", "abcab|x|abcab|x"),
            ("${#A}|${A^}|${A^^}|${A,}|${é}", "5|Abcab|ABCAB|abcab|"),
            ("${A#a*}|${A##a*b}|${A%b}|${A%%b*}", "bcab||abca|a"),
            ("${A/a/x}|${A//a/x}|${A/#a/x}|${A/%b/x}|${A/a/}", "xbcab|xbcxb|xbcab|abcax|bcab"),
            (r"${U:=a$$b\}c}|${A/a*/x}|${A//\//-}", r"a$$b\c}|abcab|abcab"),
        ] {
            assert_eq!(expanded(text).as_deref(), Ok(answer), "{text}");
        }
    }

    #[test]
    fn what_flux_refuses_is_an_error_at_its_start() {
        let refused =
            ["${A", "${}", "${a.b}", "${U-x}", "${A/a}", "${ A}", "${A[0]}", "${A#}", "${A:}"];
        for text in refused {
            assert_eq!(expanded(&format!("${{A}} {text}")), Err(5), "{text}");
        }
        assert_eq!(expanded(&"${A:=".repeat(100_000)), Err(0));
    }

    #[test]
    fn a_placeholder_stays_whole() {
        assert_eq!(expanded("${SECRET:0:2} ${SECRET/n/-}").as_deref(), Ok("unknown unknown"));
    }
}
