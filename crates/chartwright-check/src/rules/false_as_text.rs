//! A condition on a definition that prints `false`, which is a string and so true.

use chartwright::trace::Site;
use chartwright_kube::phrases::quoted;
use chartwright_template::trace::statements::{StatementKind, Statements};
use foldhash::HashMap;

use super::Findings;
use super::sites::{at_site, distinct, related};
use crate::analysis::{Analysis, Body, Templates};
use crate::code::Code;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart().filter(|it| !it.usage.tested_outputs.is_empty())
    else {
        return;
    };
    let Some(templates) = Templates::of(written.family) else {
        return;
    };
    let sources = written.settings.sources();
    let mut verdicts = HashMap::default();
    for (site, name) in distinct(&written.usage.tested_outputs, |it| it.0) {
        let judge = || printed_false(templates.definitions.get(name.as_bytes())?);
        let Some(printed) = *verdicts.entry(name).or_insert_with(judge) else {
            continue;
        };
        let message = format!("this is true even when {} prints `false`", quoted(name));
        let finding = Finding::general(Code::FalseAsText, message)
            .label("any text that is not empty is true")
            .help("compare it with `eq … \"true\"`, or print nothing in place of `false`");
        let mut diagnostic = at_site(&finding, *site, &sources);
        diagnostic.related.extend(related(printed, "it is printed here", &sources));
        let matters = analysis.has_run(*site) && analysis.has_run(printed);
        findings.add_written(diagnostic, matters, analysis);
    }
}

/// Where a definition prints `false`, if it prints nothing but booleans.
fn printed_false(body: &Body<'_>) -> Option<Site> {
    let (mut found, mut pending): (_, Vec<Statements<'_>>) = (None, vec![body.statements.clone()]);
    while let Some(statements) = pending.pop() {
        for statement in statements {
            let written = match statement.kind {
                StatementKind::Text(text) => text.trim_ascii(),
                StatementKind::Action(pipeline) if pipeline.targets()[0].is_some() => continue,
                StatementKind::Action(pipeline) => &body.text[pipeline.bytes()],
                StatementKind::Block(block) => {
                    pending.extend([block.body, block.otherwise]);
                    continue;
                }
                _ => return None,
            };
            let printed = written.strip_prefix(b"print ").or(written.strip_prefix(b"printf "));
            let printed = printed.unwrap_or(written);
            let is_switch = printed.starts_with(b".Values.")
                && printed.ends_with(b".enabled")
                && !printed.contains(&b' ');
            match printed {
                b"" | b"true" | b"\"true\"" => {}
                b"false" | b"\"false\"" => found = Some(body.site(statement.bytes)),
                _ if is_switch => found = Some(body.site(statement.bytes)),
                _ => return None,
            }
        }
    }
    found
}
