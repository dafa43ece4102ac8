//! A call that fails, or does not do what it seems to, for the arguments that it is given.

use chartwright::Sources;
use chartwright::trace::Site;
use chartwright_kube::phrases::quoted;

use super::Findings;
use super::sites::{at_site, distinct, replace, text};
use super::values::is_set;
use crate::analysis::{Analysis, DefaultKind, PathId, Wanted, Written, WrongCall};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart() else {
        return;
    };
    let (paths, sources) = (&written.usage.paths, written.settings.sources());
    let is_given = |id| written.value(&paths.keys(id)).is_some_and(is_set);
    for &(site, call) in distinct(&written.usage.wrong_calls, |it| it.0) {
        let plain = |code, message: String, help: &str| {
            at_site(&Finding::general(code, message).help(help), site, &sources)
        };
        let (diagnostic, matters) = match call {
            // Such a template allows for several types.
            WrongCall::Type(id, _) if paths[id].is_kind_tested || paths[id].is_changed => continue,
            WrongCall::Type(id, wanted) => (wrong_type(site, id, wanted, written, &sources), false),
            WrongCall::OddDict => {
                let message = "`dict` has an odd number of arguments, so its last key has no value";
                let help = "give each key one value, and wrap several in `(list …)`";
                (plain(Code::WrongArgument, message.to_owned(), help), true)
            }
            WrongCall::SwappedDefault(id) => {
                let path = quoted(&paths.dotted(id));
                let message =
                    format!("{path} is never used: it is the fallback of what is always set");
                let help = "swap the arguments: `default` takes the fallback first";
                (plain(Code::WrongArgument, message, help), is_given(id))
            }
            WrongCall::AlreadyQuoted(id) => {
                let path = quoted(&paths.dotted(id));
                let message =
                    format!("{path} is never empty here: `quote` has put quotes around it");
                (plain(Code::WrongArgument, message, "move `quote` to the end"), !is_given(id))
            }
            WrongCall::LeakingMerge => {
                let message =
                    "`merge` changes this map, so later items get what the first put there";
                let help = "merge into a new map: put `(dict)` before this argument";
                let mut diagnostic = plain(Code::LeakingMerge, message.to_owned(), help);
                diagnostic.fix = replace(Site { end: site.start, ..site }, "(dict) ", &sources);
                (diagnostic, false)
            }
        };
        findings.add_written(diagnostic, matters && analysis.has_run(site), analysis);
    }
}

fn wrong_type(
    site: Site,
    id: PathId,
    wanted: Wanted,
    written: Written<'_>,
    sources: &Sources,
) -> Diagnostic {
    let paths = &written.usage.paths;
    let given = match paths[id].default {
        DefaultKind::Number => "a number, which Helm reads from a file as a float",
        DefaultKind::Bool => "a boolean",
        DefaultKind::List => "a list",
        DefaultKind::Map => "a map",
        _ => "a string",
    };
    let operand = String::from_utf8_lossy(text(site, sources));
    let (wanted, cured) = match wanted {
        Wanted::Integer => ("an integer", format!("(int {operand})")),
        Wanted::Text => ("a string", format!("(toString {operand})")),
        Wanted::Bool => ("a boolean", format!("(not (empty {operand}))")),
    };
    let message = format!("{wanted} is needed here, but {} is {given}", quoted(&paths.dotted(id)));
    let finding = Finding::general(Code::WrongArgument, message)
        .label("the render fails when it gets here")
        .help(format!("write `{cured}`"));
    Diagnostic { fix: replace(site, &cured, sources), ..at_site(&finding, site, sources) }
}
