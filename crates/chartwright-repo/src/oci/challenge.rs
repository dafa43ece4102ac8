//! What a registry asks for in `WWW-Authenticate`.

#[derive(Debug, PartialEq)]
pub(super) enum Challenge {
    Basic,
    /// Fetch a token from `realm`.
    Bearer {
        realm: String,
        service: Option<String>,
        scope: Option<String>,
    },
}

impl Challenge {
    pub(super) fn parse(header: &str) -> Option<Self> {
        let (scheme, rest) = header.split_once(' ').unwrap_or((header, ""));
        match scheme.to_ascii_lowercase().as_str() {
            "basic" => Some(Self::Basic),
            "bearer" => Some(Self::Bearer {
                realm: parameter(rest, "realm")?,
                service: parameter(rest, "service"),
                scope: parameter(rest, "scope"),
            }),
            _ => None,
        }
    }
}

fn parameter(mut list: &str, wanted: &str) -> Option<String> {
    loop {
        let (name, rest) = list.split_once('=')?;
        let (value, rest) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => rest.split_once(',').unwrap_or((rest, "")),
        };
        if name.trim_matches([' ', ',']).eq_ignore_ascii_case(wanted) {
            return Some(value.trim().to_owned());
        }
        list = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_may_be_bare_or_hold_commas() {
        let header = r#"bearer scope="repository:a:pull,push", Realm="https://example.test/t?a=b",service=r"#;
        let expected = Challenge::Bearer {
            realm: "https://example.test/t?a=b".into(),
            service: Some("r".into()),
            scope: Some("repository:a:pull,push".into()),
        };
        assert_eq!(Challenge::parse(header), Some(expected));
    }
}
