//! The formats of names, keys, paths and addresses.

use super::addresses::{Network, ip_address};
use crate::reason::Reason;

/// A rule for how a name, a key, an address or a path is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// At most 63 lower-case letters, digits and inner dashes.
    DnsLabel,
    /// A DNS label that starts with a letter.
    LetterLabel,
    /// DNS labels that are joined by dots.
    DnsName,
    /// A DNS name, perhaps after `*.`.
    WildcardName,
    /// The key of a label or an annotation.
    LabelKey,
    /// The value of a label.
    LabelValue,
    /// A label key whose prefix is not optional.
    PrefixedKey,
    /// A domain and a path, which name a controller.
    PrefixedPath,
    /// A key of a ConfigMap or a Secret.
    ConfigKey,
    /// The name of a container's port.
    PortName,
    /// What a URL's path can hold as one segment.
    PathSegment,
    /// An environment variable's name.
    EnvName,
    /// An environment variable's name before Kubernetes 1.32.
    StrictEnvName,
    /// An HTTP header's name.
    HeaderName,
    /// An IPv4 or IPv6 address.
    Ip,
    /// An address with the length of its prefix.
    Cidr,
    /// A relative path that stays in its folder.
    InnerPath,
    /// Any path without `..`.
    DirectPath,
}

impl Format {
    /// Whether `text` follows the rule.
    pub fn admits(self, text: &str) -> bool {
        text.len() <= self.longest() && self.has_syntax(text)
    }

    /// As `admits`, but a dash may stand last.
    pub(crate) fn admits_prefix(self, text: &str) -> bool {
        text.strip_suffix('-')
            .map_or_else(|| self.admits(text), |start| self.admits(&format!("{start}a")))
    }

    fn longest(self) -> usize {
        match self {
            Format::PortName => 15,
            Format::DnsLabel | Format::LetterLabel | Format::LabelValue => 63,
            Format::DnsName | Format::WildcardName | Format::ConfigKey => 253,
            _ => usize::MAX,
        }
    }

    fn has_syntax(self, text: &str) -> bool {
        let is_lower = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        let made_of = |others: &[u8]| {
            !text.is_empty()
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || others.contains(&byte))
        };
        match self {
            Format::DnsLabel => is_word(text, is_lower, b"-"),
            Format::LetterLabel => {
                is_word(text, is_lower, b"-") && text.starts_with(char::is_alphabetic)
            }
            Format::DnsName => text.split('.').all(|label| is_word(label, is_lower, b"-")),
            Format::WildcardName => {
                Format::DnsName.has_syntax(text.strip_prefix("*.").unwrap_or(text))
            }
            Format::LabelValue => {
                text.is_empty() || is_word(text, |byte| byte.is_ascii_alphanumeric(), b"-_.")
            }
            Format::LabelKey => match text.split_once('/') {
                Some((prefix, name)) => Format::DnsName.admits(prefix) && is_key_name(name),
                None => is_key_name(text),
            },
            Format::PrefixedKey => text.contains('/') && Format::LabelKey.admits(text),
            Format::PrefixedPath => {
                made_of(b"/-._~%!$&'()*+,;=:")
                    && text.split_once('/').is_some_and(|(domain, path)| {
                        Format::DnsName.admits(domain) && !path.is_empty()
                    })
            }
            Format::ConfigKey => made_of(b"-_.") && text != "." && !text.starts_with(".."),
            Format::PortName => {
                is_word(text, is_lower, b"-")
                    && text.contains(char::is_alphabetic)
                    && !text.contains("--")
            }
            Format::PathSegment => !matches!(text, "." | "..") && !text.contains(['/', '%']),
            Format::EnvName => {
                !text.is_empty()
                    && text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'=')
            }
            Format::StrictEnvName => {
                Format::ConfigKey.has_syntax(text) && !text.starts_with(char::is_numeric)
            }
            Format::HeaderName => made_of(b"-"),
            Format::Ip => ip_address(text).is_some(),
            Format::Cidr => Network::parse(text).is_some(),
            Format::InnerPath => !text.starts_with('/') && Format::DirectPath.has_syntax(text),
            Format::DirectPath => text.split('/').all(|segment| segment != ".."),
        }
    }

    pub(crate) fn code(self) -> Reason {
        match self {
            Format::Ip | Format::Cidr | Format::InnerPath | Format::DirectPath => {
                Reason::InvalidValue
            }
            _ => Reason::InvalidName,
        }
    }

    /// For "is not …".
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Format::DnsLabel | Format::LetterLabel | Format::DnsName | Format::PathSegment => {
                "a valid name"
            }
            Format::WildcardName => "a host name",
            Format::LabelKey | Format::PrefixedKey | Format::ConfigKey => "a valid key",
            Format::PrefixedPath => "the name of a controller",
            Format::LabelValue => "a label value",
            Format::PortName => "a port name",
            Format::EnvName | Format::StrictEnvName => "a variable name",
            Format::HeaderName => "a header name",
            Format::Ip => "an IP address",
            Format::Cidr => "a range of addresses",
            Format::InnerPath | Format::DirectPath => "an allowed path",
        }
    }

    /// How to correct `text`, without quoting it.
    pub(crate) fn advice(self, text: &str) -> String {
        let (length, longest) = (text.len(), self.longest());
        let spelling = self.spelling_advice(text);
        if length <= longest {
            return self.pipeline_for(text).unwrap_or_else(|| spelling.to_owned());
        }
        self.pipeline_for(text).unwrap_or_else(|| {
            format!("{spelling}; it has {length} characters, and {longest} is the most")
        })
    }

    /// The functions that make `text` follow the rule, if the usual ones do.
    fn pipeline_for(self, text: &str) -> Option<String> {
        let (mut fixed, mut reasons, mut steps) = (text.to_owned(), Vec::new(), Vec::new());
        if self == Format::LabelValue {
            if let Some((tag, _)) = text.split_once("@sha") {
                fixed = tag.to_owned();
                reasons.push("a digest is not allowed".to_owned());
                steps.push(r#"splitList "@" | first"#.to_owned());
            }
            if fixed.contains('+') {
                fixed = fixed.replace('+', "_");
                reasons.push("`+` is not allowed".to_owned());
                steps.push(r#"replace "+" "_""#.to_owned());
            }
        }
        let (length, longest) = (fixed.len(), self.longest());
        if length > longest {
            let cut = fixed.get(..longest)?;
            let (trimmed, trim) = match cut.strip_suffix('-').unwrap_or(cut) {
                usual if self.admits(usual) => (usual, r#"trimSuffix "-""#),
                _ => (cut.trim_matches(['-', '_', '.']), r#"trimAll "-_.""#),
            };
            reasons.push(format!("it has {length} characters, and {longest} is the most"));
            steps.push(format!("trunc {longest} | {trim}"));
            fixed = trimmed.to_owned();
        }
        let advice = || format!("{}: `{}`", reasons.join("; "), steps.join(" | "));
        (!steps.is_empty() && self.admits(&fixed)).then(advice)
    }

    fn spelling_advice(self, text: &str) -> &'static str {
        match self {
            Format::PortName if text.parse::<u16>().is_ok() => {
                "a port in quotes is a name: remove the quotes"
            }
            Format::DnsLabel => "use a-z, 0-9 and `-`, with a letter or digit at both ends",
            Format::LetterLabel => {
                "use a-z, 0-9 and `-`, starting with a letter and not ending with `-`"
            }
            Format::DnsName => {
                "use a-z, 0-9, `-` and `.`, with a letter or digit at both ends of each part"
            }
            Format::WildcardName => {
                "use a lower-case DNS name with no scheme, port or path; it may start with `*.`"
            }
            Format::LabelKey => {
                "use up to 63 letters, digits and inner `-_.`, after an optional `example.com/`"
            }
            Format::PrefixedKey | Format::PrefixedPath => {
                "use a domain, `/` and a name, such as `example.com/name`"
            }
            Format::LabelValue => {
                "use letters, digits and `-_.`, with a letter or digit at both ends"
            }
            Format::ConfigKey => "use letters, digits and `-_.`, not starting with `..`",
            Format::PortName => "use a-z, 0-9 and single inner `-`, with at least one letter",
            Format::PathSegment => "it must not hold `/` or `%`, nor be `.` or `..`",
            Format::EnvName => "use printable ASCII other than `=`",
            Format::StrictEnvName => {
                "before Kubernetes 1.32, use letters, digits and `-_.`, not starting with a digit"
            }
            Format::HeaderName => "use letters, digits and `-`",
            Format::Ip => "write one such as 192.0.2.1 or 2001:db8::1",
            Format::Cidr => "write an address and a prefix length, such as 192.0.2.0/24",
            Format::InnerPath => "it must be relative, with no `..`",
            Format::DirectPath => "it must have no `..`",
        }
    }
}

/// Whether `text` is made of letters, with `inner` allowed between them.
fn is_word(text: &str, is_letter: impl Fn(u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    let ends = bytes.first().zip(bytes.last());
    ends.is_some_and(|(&first, &last)| is_letter(first) && is_letter(last))
        && bytes.iter().all(|&byte| is_letter(byte) || inner.contains(&byte))
}

fn is_key_name(name: &str) -> bool {
    !name.is_empty() && Format::LabelValue.admits(name)
}

/// Whether `name` is a DNS name of at least so many labels.
pub(super) fn is_domain(name: &str, labels: usize) -> bool {
    Format::DnsName.admits(name) && name.split('.').count() >= labels
}

#[test]
fn advice_names_only_functions_that_mend_the_text() {
    let advice = |text: &str| Format::LabelValue.advice(text);
    let long = "a".repeat(62);
    assert!(advice(&format!("1.0@sha256:{long}")).ends_with(r#": `splitList "@" | first`"#));
    assert!(advice(&format!("{long}-b")).ends_with(r#": `trunc 63 | trimSuffix "-"`"#));
    assert!(
        advice(&format!("{long}+b")).ends_with(r#"`replace "+" "_" | trunc 63 | trimAll "-_."`"#)
    );
    assert!(!advice(&format!("a/b{long}")).contains("trunc"));
    assert!(!advice("a+b c").contains("replace"));
}
