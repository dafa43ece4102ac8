//! Output that runs into what is before it, in any branch: a line, a `---`, or a whole object.

mod edges;
mod walk;

use chartwright::Sources;
use chartwright::trace::Site;
use memchr::memmem;

use self::edges::{End, Start};
use self::walk::{Joint, Walk};
use super::Findings;
use super::sites::{at_site, distinct, related, replace, text};
use crate::analysis::{Analysis, Templates};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Fix};
use crate::edits::{in_source, insert, line_at};
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart() else {
        return;
    };
    let walked = analysis.once_per_chart("joined-lines", || {
        let templates = Templates::of(written.family)?;
        let Walk { joints, loops, .. } = Walk::through(&templates);
        Some((joints, loops))
    });
    let Some((joints, loops)) = &*walked else {
        return;
    };
    let sources = written.settings.sources();
    for joint in distinct(joints, |it| it.start.1) {
        // A loop may run only once.
        let matters =
            !joint.is_in_loop && analysis.has_run(joint.end.1) && analysis.has_run(joint.start.1);
        findings.add_written(describe(joint, &sources), matters, analysis);
    }
    for &site in distinct(loops, |it| *it) {
        let message = "this loop prints objects with no `---` between them";
        let finding = Finding::general(Code::MissingSeparator, message)
            .label("with two items, the second replaces the first")
            .help("start its body with a line `---`");
        let fix = separate(site, &sources);
        findings.add_written(
            Diagnostic { fix, ..at_site(&finding, site, &sources) },
            false,
            analysis,
        );
    }
}

/// Puts a `---` before the first line of text in a loop, or else after the action that starts it.
fn separate(action: Site, sources: &Sources) -> Option<Fix> {
    let text = sources.get(action.source)?.text();
    let end = line_at(text, action.start as usize).end;
    let starts = memchr::memchr_iter(b'\n', &text[end..]).map(|at| end + at + 1);
    let mut lines = starts.map(|start| (start, text[line_at(text, start)].trim_ascii()));
    let prints = |line: &[u8]| !line.starts_with(b"{{") || memmem::find(line, b"end").is_some();
    let change = match lines.find(|(_, line)| !line.is_empty() && prints(line)) {
        Some((start, line)) if !line.starts_with(b"{{") => insert(start, "---\n"),
        _ => insert(end, "\n---"),
    };
    Fix::in_sources(&in_source(action.source, vec![change]), sources, true)
}

fn describe(joint: &Joint, sources: &Sources) -> Diagnostic {
    let ((end, before), (start, after)) = (joint.end, joint.start);
    let message = match (end, start) {
        _ if text(after, sources).starts_with(b"---") => "`---` is joined to the line before it",
        (End::Separator, _) => "the start of a document is joined to the `---` before it",
        (End::Key, Start::Word) => "a value is joined to the colon of its key",
        _ if joint.is_in_loop => {
            "each item of this loop is joined to the last line of the one before"
        }
        _ => "a line is joined to the one before it",
    };
    let (site, help, fix) = cure(joint, sources);
    let finding = Finding::general(Code::JoinedLines, message).help(help);
    // A loop's body is fixed at its end as often as at its start.
    let (site, other, note) = match joint.is_in_loop {
        true => (before, after, "the next item starts here"),
        false => (site, before, "the output before it ends here"),
    };
    let fix = fix.map(|it| it.safe(true));
    let mut diagnostic = Diagnostic { fix, ..at_site(&finding, site, sources) };
    diagnostic.related.extend(related(other, note, sources));
    diagnostic
}

/// Where to put white space back, and how.
fn cure(joint: &Joint, sources: &Sources) -> (Site, &'static str, Option<Fix>) {
    let site = joint.start.1;
    let part = |start: usize, length: usize| Site {
        start: start as u32,
        end: (start + length) as u32,
        ..site
    };
    let (own, before) =
        (text(site, sources), text(Site { start: 0, end: site.start, ..site }, sources));
    if let Some(at) = memmem::find(own, b"indent ").filter(|_| own.starts_with(b"{{")) {
        let fix = replace(part(site.start as usize + at, 0), "n", sources);
        return (site, "write `nindent`, which starts a new line", fix);
    }
    let (end, end_site) = joint.end;
    let rest = text(Site { start: end_site.end, ..site }, sources);
    let next = rest.trim_ascii_start();
    if end == End::Separator && own.starts_with(b"{{") && next.starts_with(b"{{-") {
        let at = end_site.end as usize + rest.len() - next.len();
        let help = "write `{{` for the `{{-` after the `---`, to keep the line break";
        return (part(at, 3), help, replace(part(at + 2, 1), "", sources));
    }
    match before.trim_ascii_end().strip_suffix(b"-}}") {
        Some(kept) if !own.starts_with(b"{{-") => {
            let fix = replace(part(kept.len(), 1), "", sources);
            (part(kept.len(), 3), "write `}}` for the `-}}` before it, to keep the line break", fix)
        }
        _ if own.starts_with(b"{{-") && joint.start.0 == Start::Word && joint.end.0 == End::Key => {
            (
                site,
                "write `{{` for `{{-`, to keep the space",
                replace(part(site.start as usize + 2, 1), "", sources),
            )
        }
        _ => (
            site,
            "start a new line: end the action with `| nindent N`, or drop the `-` that trims the line break",
            None,
        ),
    }
}
