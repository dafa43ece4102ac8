//! What ran in a render, and the calls that silently made something of nothing, or the reverse.

use std::ops::Range;

use chartwright::internal::ReleaseBuilderInternals;
use chartwright::trace::Site;
use chartwright::{Origin, ReleaseBuilder};
use chartwright_template::{Data, Map, Tracer, Value};
use foldhash::HashSet;

#[derive(Default)]
pub(crate) struct Execution {
    /// The texts, actions, conditions and operands that ran.
    sites: HashSet<Site>,
    /// The same in order, with those that overlap made one.
    stretches: Vec<Site>,
    /// Each `default` or `coalesce` that replaced a `false` or a `0`, with where that was written.
    pub replaced: HashSet<(Site, Origin)>,
    /// Each call of a method of `.Files` for a file that is not there, with its name.
    pub absent_files: HashSet<(Site, String)>,
}

impl Execution {
    /// Renders once more.
    pub fn of(settings: &ReleaseBuilder) -> Execution {
        let mut execution = Execution::default();
        settings.clone().skip_schema_validation(true).watched(|it| _ = it.run(&mut execution));
        let mut sites = Vec::from_iter(execution.sites.drain());
        sites.sort_unstable_by_key(|it| it.origin());
        sites.dedup_by(|next, last| {
            let overlaps = next.source == last.source && next.start < last.end;
            if overlaps {
                last.end = last.end.max(next.end);
            }
            overlaps
        });
        Execution { stretches: sites, ..execution }
    }

    /// Whether a site ran, or an action around it.
    pub fn has_run(&self, site: Site) -> bool {
        let end = (site.source, site.end);
        let before = self.stretches.partition_point(|it| (it.source, it.start) < end);
        self.stretches[..before]
            .last()
            .is_some_and(|it| it.source == site.source && site.start < it.end)
    }
}

impl<'a> Tracer<'a> for Execution {
    fn branched(&mut self, condition: Site, _: u32, _: Value<'a>, _: bool) {
        self.sites.insert(condition);
    }

    fn read(&mut self, chain: Site, _: Map<'a>, _: &'a [u8], _: Option<Value<'a>>) {
        self.sites.insert(chain);
    }

    fn called_template(&mut self, action: Site, _: usize) {
        self.sites.insert(action);
    }

    fn wrote_text(&mut self, text: Site, _: usize) {
        self.sites.insert(text);
    }

    fn printed(&mut self, action: Site, _: Value<'a>, _: Range<usize>) {
        self.sites.insert(action);
    }

    fn called(
        &mut self,
        call: Site,
        name: &'a [u8],
        arguments: &[Value<'a>],
        result: Value<'a>,
    ) -> Origin {
        self.sites.insert(call);
        match (name, arguments) {
            (b"default", [_, given]) | (b"coalesce", [given, _, ..]) => {
                let is_scalar = |it: Value<'_>| {
                    matches!(it.data, Data::Bool(_) | Data::Int(..) | Data::Float(_))
                };
                let means_the_same = matches!(result.as_str(), Some(b"0" | b"false"));
                let is_replaced =
                    result.is_true() && (is_scalar(result) || result.as_str().is_some());
                if is_scalar(*given) && !given.is_true() && is_replaced && !means_the_same {
                    self.replaced.insert((call, given.origin));
                }
            }
            (b"Get" | b"GetBytes" | b"Lines", [files, name]) => {
                if let (Some(files), Some(name)) = (files.as_map(), name.as_str())
                    && files.get(name).is_none()
                {
                    self.absent_files.insert((call, String::from_utf8_lossy(name).into_owned()));
                }
            }
            _ => {}
        }
        result.origin
    }
}
