//! Image references, which the API server takes as any string and the kubelet parses.

use crate::containers::containers;
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

const LONGEST_NAME: usize = 255;
const LONGEST_TAG: usize = 128;
/// Each algorithm, with the number of its hexadecimal digits.
const DIGESTS: [(&str, usize); 3] = [("sha256", 64), ("sha384", 96), ("sha512", 128)];

/// What is wrong with a reference, and what to do about it.
type Fault = (&'static str, &'static str);

pub(super) fn invalid(object: &Object<'_>) -> Vec<Finding> {
    // A custom workload keeps its pods where a Deployment does.
    let spec = super::pod_spec(object).unwrap_or(object.root.at("spec.template.spec"));
    let images = containers(spec).map(|container| container.get("image"));
    // An operator may give its own `image` any meaning, but an empty tag has none.
    let operand = Some(object.root.at("spec.image")).filter(|it| it.text().ends_with(':'));
    images.chain(operand).filter_map(finding).collect()
}

fn finding(image: Field<'_>) -> Option<Finding> {
    // A blank image is left for a controller to fill in.
    let (fault, help) = fault(image.str().filter(|text| !text.trim().is_empty())?)?;
    let message = match image.is_confidential() {
        true => format!("the image {fault}"),
        false => format!("the image {image} {fault}"),
    };
    let finding = Finding::new(Reason::InvalidImage, image, message).help(help);
    Some(finding.note("the pod is created, and waits with `InvalidImageName`"))
}

fn fault(reference: &str) -> Option<Fault> {
    if reference.contains(char::is_whitespace) {
        return Some(("has a space or a line break in it", "remove it"));
    }
    if reference.contains("://") {
        return Some(("starts with a scheme", "start with the registry's host name"));
    }
    let (tagged, digest) = split(reference, reference.find('@'));
    let colon = tagged.rfind([':', '/']).filter(|&at| tagged[at..].starts_with(':'));
    let (name, tag) = split(tagged, colon);
    name_fault(name).or_else(|| tag_fault(tag?)).or_else(|| digest_fault(digest?))
}

/// The text before a separator of one byte, and the text after it.
fn split(text: &str, separator: Option<usize>) -> (&str, Option<&str>) {
    separator.map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

fn name_fault(name: &str) -> Option<Fault> {
    let path = match name.split_once('/') {
        Some((first, path)) if is_registry(first) => path,
        _ => name,
    };
    let last = path.rsplit('/').next().unwrap_or_default();
    Some(if last.is_empty() {
        ("has no repository", "set the repository")
    } else if name.starts_with('/') {
        ("starts with a slash", "set the registry, or print the slash only when there is one")
    } else if name.contains("//") {
        ("has two slashes in a row", "remove one of them")
    } else if last.ends_with(":sha256") || last.ends_with(':') {
        ("has a colon too many", "write `name:tag`, or `name@sha256:…` for a digest")
    } else if last.contains(':') {
        ("has two tags", "take the tag out of the repository")
    } else if path.split('/').all(is_path_segment) {
        return (path.len() > LONGEST_NAME)
            .then_some(("has a name of over 255 characters", "use a shorter repository"));
    } else if path.to_ascii_lowercase().split('/').all(is_path_segment) {
        ("has capitals in its repository", "write the repository in lower case")
    } else {
        ("is not a valid reference", "write `registry/name:tag`, with a-z, 0-9 and inner `-_.`")
    })
}

fn tag_fault(tag: &str) -> Option<Fault> {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '.' | '-');
    let is_spelt = |tag: &str| tag.chars().all(is_allowed) && !tag.starts_with(['.', '-']);
    Some(if tag.is_empty() {
        ("has an empty tag", "set the tag, or give it a `default` such as `.Chart.AppVersion`")
    } else if tag.len() > LONGEST_TAG {
        ("has a tag of over 128 characters", "use a shorter tag")
    } else if is_spelt(tag) {
        return None;
    } else {
        ("has an invalid tag", "use letters, digits and `_.-`, not starting with `.` or `-`")
    })
}

fn digest_fault(digest: &str) -> Option<Fault> {
    let (algorithm, digits) = digest.split_once(':').unwrap_or_default();
    let is_hexadecimal = digits.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
    Some(if is_hexadecimal && DIGESTS.contains(&(algorithm, digits.len())) {
        return None;
    } else if digest.is_empty() || digest == "sha256:" {
        ("has an empty digest", "set the digest, or print the `@` only when there is one")
    } else if digits.starts_with("sha256:") {
        ("has `sha256:` twice", "remove one of them")
    } else {
        ("has an invalid digest", "write `@sha256:` and 64 hexadecimal digits in lower case")
    })
}

/// A host name or a bracketed IPv6 address, with an optional port.
fn is_registry(text: &str) -> bool {
    let (host, port) = split(text, text.rfind(':').filter(|_| !text.ends_with(']')));
    let is_label = |label: &str| {
        let is_inner = |it: char| it.is_ascii_alphanumeric() || it == '-';
        !label.is_empty() && label.chars().all(is_inner) && label.trim_matches('-') == label
    };
    let is_host = match host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(address) => address.parse::<std::net::Ipv6Addr>().is_ok(),
        None => host.split('.').all(is_label),
    };
    is_host && port.is_none_or(|it| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit()))
}

/// Runs of a-z and 0-9, joined by `.`, `_`, `__` or any number of dashes.
fn is_path_segment(segment: &str) -> bool {
    let is_letter = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit();
    let is_joint = |it: &str| matches!(it, "." | "_" | "__") || it.bytes().all(|it| it == b'-');
    segment.starts_with(is_letter)
        && segment.ends_with(is_letter)
        && segment.split(is_letter).all(is_joint)
}

#[cfg(test)]
mod tests {
    use super::fault;

    #[test]
    fn references_that_the_kubelet_reads() {
        let digest = "0123456789abcdef".repeat(4);
        for reference in [
            "a",
            "a:5000",
            "localhost:5000/a",
            "Registry.Example.com/a/b__c.d--e:V1_2.3-x",
            "[2001:db8::1]:5000/a:1",
            "[::1]/a",
            "my_team/a:_1",
            &format!("a@sha256:{digest}"),
            &format!("example.com:443/a:1.0@sha256:{digest}"),
        ] {
            assert_eq!(fault(reference), None, "{reference}");
        }
    }

    #[test]
    fn each_fault_is_named() {
        for (reference, words) in [
            ("a:", "empty tag"),
            ("a:@sha256:1", "empty tag"),
            (":1", "no repository"),
            ("example.com/:1", "no repository"),
            ("/a:1", "starts with a slash"),
            ("example.com//a", "two slashes"),
            ("https://example.com/a", "scheme"),
            ("a:1:2", "two tags"),
            ("a::2", "colon too many"),
            ("a:sha256:12", "colon too many"),
            ("team/Shop:1", "capitals"),
            ("a:1.0+b", "invalid tag"),
            ("a:-alpine", "invalid tag"),
            ("a:é", "invalid tag"),
            ("a@", "empty digest"),
            ("a@sha256:sha256:12", "twice"),
            ("a@sha256:12", "invalid digest"),
            ("a:1\n", "line break"),
            ("a_-b", "not a valid"),
            ("host:port/a", "not a valid"),
            (&"a".repeat(256), "over 255"),
            (&format!("a:{}", "1".repeat(129)), "over 128"),
        ] {
            assert!(fault(reference).is_some_and(|it| it.0.contains(words)), "{reference}");
        }
    }
}
