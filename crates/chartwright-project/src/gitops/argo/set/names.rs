//! The two ways in which an ApplicationSet makes a name fit for Kubernetes.

const LONGEST_NAME: usize = 253;

/// Lower case, with a hyphen for each character that a DNS name cannot have.
pub(super) fn normalize(name: &str) -> String {
    let fit = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
    let name: String = name.to_lowercase().chars().map(fit).take(LONGEST_NAME).collect();
    name.trim_matches(['-', '.']).to_owned()
}

/// The words of a name with hyphens between them, cut to `length` unless that is 0.
pub(super) fn slugify(name: &str, length: usize, keeps_words: bool) -> String {
    let name = normalize(name);
    let words = Vec::from_iter(name.split(['-', '.']).filter(|word| !word.is_empty()));
    let slug = words.join("-");
    if length == 0 || slug.len() <= length {
        return slug;
    }
    let between_words = slug[..=length].rfind('-').filter(|_| keeps_words);
    slug[..between_words.unwrap_or(length)].trim_end_matches('-').to_owned()
}

#[test]
fn names_are_made_fit() {
    assert_eq!(normalize("_Feature/v1.2_"), "feature-v1.2");
    assert_eq!(slugify("feat/a really+long name", 15, true), "feat-a-really");
    assert_eq!(slugify("feat/a really+long name", 15, false), "feat-a-really-l");
}
