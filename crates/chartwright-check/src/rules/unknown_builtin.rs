//! A field that the top context, `.Release` or `.Chart` does not have.

use chartwright_kube::phrases::quoted;
use chartwright_kube::spelling::{did_you_mean, nearest};

use super::Findings;
use super::sites::{at_site, distinct, replace, text};
use crate::analysis::{Analysis, UnknownField};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart() else {
        return;
    };
    let sources = written.settings.sources();
    let unknown = distinct(&written.usage.unknown_fields, |it| it.site);
    for &UnknownField { site, owner, keys } in unknown {
        let key = String::from_utf8_lossy(text(site, &sources));
        let is_value = owner.is_empty() && written.defaults.get(&key).is_some();
        let meant = match is_value {
            true => Some(format!("Values.{key}")),
            false => nearest(&key, keys.iter().copied()).map(str::to_owned),
        };
        if owner.is_empty() && meant.is_none() {
            continue;
        }
        let message = format!("Helm has no {}", quoted(&format!("{owner}.{key}")));
        let help = match &meant {
            Some(meant) => did_you_mean(&format!("{owner}.{meant}")),
            None => format!("`{owner}` has {}", keys.join(", ")),
        };
        let finding = Finding::general(Code::UnknownBuiltin, message).help(help);
        let fix = meant.and_then(|it| replace(site, &it, &sources));
        let diagnostic = Diagnostic { fix, ..at_site(&finding, site, &sources) };
        findings.add_written(diagnostic, analysis.has_run(site), analysis);
    }
}
