//! A block that was copied, and in which one path was not changed.

mod guards;
mod unread;

use chartwright::trace::Site;
use chartwright::{Sources, Tree};
use chartwright_kube::spelling::did_you_mean;

use super::Findings;
use super::sites::{at_site, replace_path, text};
use super::values::is_set;
use crate::analysis::{Analysis, PathId, Read, Written};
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

/// A [`Mistake`] as all releases of the chart share it.
struct Described {
    diagnostic: Diagnostic,
    path: PathId,
    meant: Vec<String>,
    entrance: Site,
}

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart() else {
        return;
    };
    for found in analysis.once_per_chart("wrong-value", || find(written)).iter() {
        let meant = Vec::from_iter(found.meant.iter().map(String::as_str));
        let matters = differ(&written.usage.paths.keys(found.path), &meant, written)
            && analysis.has_run(found.entrance);
        findings.add_written(found.diagnostic.clone(), matters, analysis);
    }
}

fn find(written: Written<'_>) -> Vec<Described> {
    let (paths, sources) = (&written.usage.paths, written.settings.sources());
    let describe = |Mistake { read, meant, message, evidence, entrance }| {
        let dotted = meant.join(".");
        let finding = Finding::general(Code::WrongValue, message).help(did_you_mean(&dotted));
        let diagnostic = Diagnostic {
            related: Vec::from_iter(evidence),
            fix: replace_path(read.site, &paths.dotted(read.path), &dotted, &sources),
            ..at_site(&finding, read.site, &sources)
        };
        let meant = meant.into_iter().map(str::to_owned).collect();
        Described { diagnostic, path: read.path, meant, entrance }
    };
    let mistakes = guards::find(written, &sources).into_iter();
    mistakes.chain(unread::find(written, &sources)).map(describe).collect()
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
