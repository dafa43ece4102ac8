//! Finding the names of Services in commands, variables and files.

use super::index::Index;
use crate::field::Field;
use crate::object::Object;

/// What follows these is a bucket, a file or an identity, and no host.
const HOSTLESS_SCHEMES: [&str; 12] = [
    "s3://",
    "s3a://",
    "gs://",
    "gcs://",
    "az://",
    "azblob://",
    "oss://",
    "swift://",
    "hdfs://",
    "file://",
    "unix://",
    "spiffe://",
];
/// A smaller number after a colon is a version or a count.
const LOWEST_PORT: i64 = 21;
const LONGEST_PASSWORD: usize = 256;

/// A name within the cluster. Its parts are slices of the text that it is in.
pub(super) struct Address<'t, 'a> {
    /// The StatefulSet of the pod whose name comes before the Service's.
    pub set: Option<&'a Object<'a>>,
    pub service: &'t str,
    pub namespace: Option<&'t str>,
    pub port: Option<i64>,
}

/// A word is a host if it has `.svc`, is in a URL, has a port, or is all of a `DB_HOST`.
pub(super) fn addresses<'t, 'a>(
    index: &Index<'a>,
    field: Field<'_>,
    text: &'t str,
) -> Vec<Address<'t, 'a>> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
    let words = match text.chars().all(is_in_host) {
        true => vec![text],
        false => lines.flat_map(marked_words).collect(),
    };
    let found = words.into_iter().filter(|it| !it.is_empty()).filter_map(|word| {
        let start = offset_in(text, word);
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        let port = port_at(after);
        let is_host = match before.ends_with("://") {
            true => !HOSTLESS_SCHEMES.iter().any(|it| before.ends_with(it)) && !is_user(after),
            false if word.len() == text.len() => is_host_field(field),
            false => port.is_some() && !before.ends_with(['/', ':']) && !is_user(after),
        };
        let address = Address { port, ..parse(index, word, is_host)? };
        // A shell or another program may print a part of the name.
        let is_joined = before.ends_with(['$', '}', ')', '%', '{'])
            && word.starts_with(address.service)
            || after.starts_with(['$', '{', '%']) && !word.contains(".svc");
        let is_label = address.service.starts_with(|it: char| it.is_ascii_lowercase())
            && !address.service.contains('_');
        (is_label && !is_joined).then_some(address)
    });
    found.collect()
}

/// The words that have `.svc` in them, `://` before them, or a colon and a digit after them.
fn marked_words(line: &str) -> Vec<&str> {
    let at_colon = |(at, _): (usize, _)| match line.as_bytes()[at + 1..] {
        [b'/', b'/', ..] => Some(at + "://".len()),
        [b'0'..=b'9', ..] => Some(at),
        _ => None,
    };
    let mut marks = Vec::from_iter(line.match_indices(':').filter_map(at_colon));
    if line.contains(".svc") {
        marks.extend(line.match_indices(".svc").map(|(at, _)| at));
        marks.sort_unstable();
    }
    let (mut words, mut end) = (Vec::new(), None);
    for at in marks {
        if end < Some(at) {
            let start = line[..at].trim_end_matches(is_in_host).len();
            let length = line[start..].find(|it| !is_in_host(it)).unwrap_or(line.len() - start);
            words.push(&line[start..start + length]);
            end = Some(start + length);
        }
    }
    words
}

/// Where a slice of a text starts.
pub(super) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

fn parse<'t, 'a>(index: &Index<'a>, word: &'t str, is_host: bool) -> Option<Address<'t, 'a>> {
    let set_of = |pod: &str| {
        let (set, _) = pod.rsplit_once('-').filter(|it| it.1.parse::<u32>().is_ok())?;
        index.objects.named("apps", "StatefulSet", set).next()
    };
    if let Some(full) = word.strip_suffix(".svc").or_else(|| Some(word.split_once(".svc.")?.0)) {
        let mut labels = full.rsplit('.');
        let (namespace, service) = (labels.next(), labels.next()?);
        return Some(Address {
            set: labels.next().and_then(set_of),
            service,
            namespace,
            port: None,
        });
    }
    let mut labels = is_host.then(|| word.split('.').peekable())?;
    let set = labels.peek().and_then(|it| set_of(it));
    let service = labels.nth(usize::from(set.is_some()))?;
    let namespace = labels.next();
    let is_local = labels.next().is_none() && namespace.is_none_or(|it| index.has_namespace(it));
    is_local.then_some(Address { set, service, namespace, port: None })
}

pub(super) fn is_in_host(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '.' | '_')
}

fn port_at(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(':')?.split(|it| !is_in_host(it)).next()?;
    digits.parse().ok().filter(|port| (LOWEST_PORT..=i64::from(u16::MAX)).contains(port))
}

/// Whether `after` follows the user's name in `user:password@host`.
fn is_user(after: &str) -> bool {
    let mut authority =
        after.bytes().take(LONGEST_PASSWORD).take_while(|it| !b"/ \n,".contains(it));
    after.starts_with([':', '@']) && authority.any(|it| it == b'@')
}

/// A bare `HOST` or `HOSTNAME` is the program's own name, and a `VHOST` is no host at all.
fn is_host_field(field: Field<'_>) -> bool {
    let name = field.own_name().to_ascii_uppercase();
    let is_qualified = |end: &&str| name.len() > end.len() && name.ends_with(end);
    field.parent().is_some_and(|it| it.key() == "destination")
        || ["HOST", "HOSTNAME", "ADDR", "ADDRESS"].iter().any(is_qualified)
            && !["VHOST", "VIRTUAL"].iter().any(|it| name.contains(it))
}
