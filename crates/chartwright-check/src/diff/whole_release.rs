//! A release that is installed for the first time, or removed.

use chartwright::internal::ReleaseBuilderInternals;
use chartwright::internal::upgrade::{with_chart, with_draw};
use chartwright::{Chart, ReleaseBuilder, Values};
use chartwright_kube::Object;

use super::{Action, Change, Diff, Upgrade, ValueReuse, failures};
use crate::analysis::Analysis;
use crate::checker::Checker;
use crate::code::Code;
use crate::report::{ObjectCounts, Report};

impl Checker {
    /// Names the objects of a new release. Whether they are valid is for a check to say.
    pub(crate) fn install(&self, release: &ReleaseBuilder) -> Diff {
        let analysis = Analysis::of_install(&self.options, &with_draw(release.clone(), 0));
        if let Some(report) = failures::report(&analysis, failures::NEW) {
            return Diff::of_report(report);
        }
        let (secrets, objects) = (release.secret_values(), analysis.objects());
        let created = |object: &Object<'_>| Change {
            action: Action::Create,
            object: secrets.mask(&format!("{}/{}", object.kind, object.name)),
            namespace: Some(object.root.at("metadata.namespace").text())
                .filter(|it| !it.is_empty() && *it != objects.namespace())
                .map(|it| secrets.mask(it)),
            is_hook: object.hook.is_some(),
            restart: None,
            cause: None,
            fields: Vec::new(),
        };
        let report = Report { objects: ObjectCounts::of(&analysis), ..Report::default() };
        let changes = objects.all().iter().map(created).collect();
        Diff { changes, is_compared: true, ..Diff::of_report(report) }
    }

    /// An uninstall deletes and keeps what an upgrade to a chart without templates does.
    pub(crate) fn uninstall(&self, release: &ReleaseBuilder) -> Diff {
        let metadata = "apiVersion: v2\nname: removed\nversion: 0.0.0";
        let nothing = match Chart::from_files([("Chart.yaml", metadata)]) {
            Ok(chart) => with_chart(release.clone(), chart).values(Values::new()),
            Err(error) => return Diff::of_report(Report::from(&error)),
        };
        let mut removal = Upgrade::new(release.clone(), nothing).reuse(ValueReuse::Reset);
        removal.is_removal = true;
        removal.old_post_rendering.clone_from(&self.options.post_rendering);
        let mut diff = self.upgrade(&removal);
        diff.report.diagnostics.retain(|it| it.is_failure || it.code == Code::DataLoss);
        diff.report.files.clear();
        diff.changes.iter_mut().for_each(|change| change.cause = None);
        diff.defaults.clear();
        diff
    }
}
