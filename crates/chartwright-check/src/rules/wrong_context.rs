//! `.Values` and its kin, where the dot is not the top context.

use chartwright::Sources;
use chartwright::trace::Site;

use super::Findings;
use super::sites::{at_site, distinct, related, replace, text};
use crate::analysis::{Analysis, LostContext};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::edits::actions::dots;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    if let Some(written) = analysis.own_chart() {
        let sources = written.settings.sources();
        let lost = distinct(&written.usage.lost_contexts, |it| it.site);
        lost.for_each(|it| findings.add_written(describe(it, &sources), false, analysis));
    }
}

fn describe(lost: &LostContext, sources: &Sources) -> Diagnostic {
    let (key, is_call) = (&lost.key, lost.site != lost.read);
    let message = match is_call {
        true => format!("the definition reads `.{key}`, which is not in what it is given"),
        false => format!("there is no `.{key}` here: this is not the top context"),
    };
    let context = lost.context_key.as_deref().unwrap_or_default();
    let help = match (lost.block.is_some() && lost.has_root, is_call) {
        (_, true) if !context.is_empty() => format!("give it `.{context}`"),
        (_, false) if !context.is_empty() => format!("write `.{context}.{key}`"),
        (true, true) => "give it `$` in place of `.`".to_owned(),
        (true, false) => format!("write `$.{key}`"),
        (false, true) => "give it the top context where it expects that".to_owned(),
        (false, false) => format!("read `.{key}` from the top context"),
    };
    let finding = Finding::general(Code::WrongContext, message).help(help);
    let mut diagnostic =
        at_site(&finding.label("the render fails when it gets here"), lost.site, sources);
    diagnostic
        .related
        .extend(lost.block.and_then(|it| related(it, "the dot changes here", sources)));
    diagnostic.related.extend(related(lost.read, "it is read here", sources).filter(|_| is_call));
    diagnostic.fix = match text(lost.site, sources) {
        _ if lost.block.is_none() || !lost.has_root => None,
        b"." => replace(lost.site, "$", sources),
        _ if is_call => only_dot(lost.site, sources).and_then(|dot| replace(dot, "$", sources)),
        _ => replace(Site { end: lost.site.start, ..lost.site }, "$", sources),
    }
    .map(|fix| fix.safe(true));
    diagnostic
}

/// The `.` among the arguments of a function, as in `(dict "context" .)`.
fn only_dot(function: Site, sources: &Sources) -> Option<Site> {
    let (text, start) = (sources.get(function.source)?.text(), function.start as usize);
    let length = memchr::memchr3(b')', b'}', b'\n', text.get(start..)?)?;
    let mut dots = dots(text, start..start + length);
    let dot = dots.next().filter(|_| dots.next().is_none())? as u32;
    Some(Site { start: dot, end: dot + 1, ..function })
}
