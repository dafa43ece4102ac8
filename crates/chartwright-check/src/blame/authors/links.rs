//! The blame for a name, a label or a port that does not fit another object.

use chartwright::trace::{Author, Site};

use super::Case;
use crate::analysis::condition_around;
use crate::blame::Blame;
use crate::code::Code;

impl Case<'_> {
    /// The template's line, unless a value is misspelt or is printed with its key.
    pub(super) fn link(&self, holder: usize) -> Blame {
        let parts = self.traced.stretches(self.range.clone()).filter(|it| !it.range().is_empty());
        let mut parts = parts.filter(|it| !matches!(self.traced.text(it.range()), b"\"" | b"'"));
        let value = parts.next().filter(|it| self.traced.author(it) != Author::Template);
        let is_misspelt = self.finding.cure.is_some() && parts.next().is_none();
        match value.filter(|it| {
            is_misspelt || it.is_serialized() && !self.traced.is_chart_metadata(it.origin())
        }) {
            Some(value) => Blame::at(self.traced.site_of(&value)),
            None => Blame::at(self.traced.site_under(self.span, holder)),
        }
    }

    /// `volumes` is printed under a list of reasons, which leaves out the volume that is mounted.
    pub(super) fn unprinted_volumes(&self) -> Option<Blame> {
        let field = self.finding.field.as_deref()?;
        let is_mount = field.ends_with("].name") && field.contains(".volumeMounts[");
        if !is_mount || !matches!(self.finding.code, Code::UnknownReference | Code::PodsRefused) {
            return None;
        }
        let output = str::from_utf8(self.traced.text(self.traced.document.clone())).ok()?;
        let mount = self.traced.site(self.span);
        let template =
            str::from_utf8(self.traced.trace.sources().get(mount.source)?.text()).ok()?;
        let volumes = template.find(" volumes:").filter(|_| !output.contains(" volumes:"))?;
        let name = str::from_utf8(self.traced.text(self.range.clone())).ok()?;
        let volume = volumes + template[volumes..].find(&format!("name: {name}"))?;
        let condition = condition_around(template, volumes)?;
        let is_at_fault = template[condition.clone()].contains("if or ")
            && condition_around(template, volume)? == condition;
        let site = Site { start: condition.start as u32, end: condition.end as u32, ..mount };
        let help = "print `volumes` whenever this volume is mounted";
        is_at_fault.then(|| Blame::at(site).help(help).remark(mount, "it is mounted here"))
    }
}
