//! A block that was copied, and in which one path was not changed.

mod guards;
mod unread;

use chartwright::trace::Site;
use chartwright::{Sources, Tree};
use chartwright_kube::spelling::did_you_mean;

use super::Findings;
use super::sites::{at_site, replace_path, text};
use super::values::is_set;
use crate::analysis::{Analysis, Read, Written};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Related};
use crate::finding::Finding;

/// Each suspect costs a pass over all reads.
const MOST_EXAMINED: usize = 200;

/// A read, and the path that it should have.
struct Mistake<'w> {
    read: &'w Read,
    meant: Vec<&'w str>,
    message: String,
    /// What shows that the other path was meant.
    evidence: Option<Related>,
    /// Where the render must get for the mistake to matter.
    entrance: Site,
}

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.written() else {
        return;
    };
    let (paths, sources) = (&written.usage.paths, written.settings.sources());
    let mistakes = guards::find(written, &sources).into_iter();
    for mistake in mistakes.chain(unread::find(written, &sources)) {
        let Mistake { read, meant, message, evidence, entrance } = mistake;
        let matters = differ(&paths.keys(read.path), &meant, written) && analysis.has_run(entrance);
        let meant = meant.join(".");
        let finding = Finding::general(Code::WrongValue, message).help(did_you_mean(&meant));
        let diagnostic = Diagnostic {
            related: Vec::from_iter(evidence),
            fix: replace_path(read.site, &paths.dotted(read.path), &meant, &sources),
            ..at_site(&finding, read.site, &sources)
        };
        findings.add_written(diagnostic, matters, analysis);
    }
}

fn differ(one: &[&str], other: &[&str], written: Written<'_>) -> bool {
    let value = |keys| written.value(keys).filter(|it: &&Tree| is_set(it));
    value(one) != value(other)
}

/// The key in the template's text whose value is printed at a site: on its line, or alone above it.
fn key_at(site: Site, sources: &Sources) -> Option<&str> {
    let before = text(Site { start: 0, end: site.start, ..site }, sources);
    let lines = before.rsplit(|&byte| byte == b'\n').take(3).map(<[u8]>::trim_ascii);
    let (number, line) = lines.enumerate().find(|(_, line)| !line.starts_with(b"{{"))?;
    let (key, rest) = str::from_utf8(line).ok()?.trim_start_matches("- ").split_once(':')?;
    let is_plain = key.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let rest = rest.trim_start_matches([' ', '"']);
    (is_plain && if number == 0 { rest.starts_with("{{") } else { rest.is_empty() }).then_some(key)
}

/// Whether a key of the values is named after a field, as `podAnnotations` after `annotations`.
/// Too many keys end in a short word such as `Name`.
fn is_named_after(key: &str, field: &str) -> bool {
    let start = key.len().saturating_sub(field.len());
    let end = key
        .get(start..)
        .filter(|it| start == 0 || it.len() > 5 && it.starts_with(char::is_uppercase));
    end.is_some_and(|it| it.eq_ignore_ascii_case(field))
}
