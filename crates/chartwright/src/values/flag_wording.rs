//! What a message may quote of a malformed `--set` or its kin.

use chartwright_yaml::secrets::is_secret_name;

/// The key that the argument starts with. Where the `=` is missing or mistyped, it ends before
/// whatever may be the value.
pub(super) fn first_key(argument: &str) -> &str {
    let is_in_key = |it: char| it.is_alphanumeric() || "._-/[]\\".contains(it);
    let key = argument.split(|it| !is_in_key(it)).next().unwrap_or_default();
    if argument[key.len()..].starts_with('=') {
        return key;
    }
    let starts = key.match_indices(['.', '-', '_']).map(|(end, _)| &key[..end]);
    starts.take(30).find(|start| is_secret_name(start)).unwrap_or(key)
}

/// Tells the name of a file from a secret that was given to `--set-file` in its place.
pub(super) fn looks_like_path(text: &str) -> bool {
    let is_extension =
        |it: &str| (1..=4).contains(&it.len()) && it.bytes().all(|byte| byte.is_ascii_lowercase());
    let has_extension = text.rsplit_once('.').is_some_and(|(_, last)| is_extension(last));
    (has_extension || text.starts_with(['.', '/', '~'])) && !text.contains('\n')
}
