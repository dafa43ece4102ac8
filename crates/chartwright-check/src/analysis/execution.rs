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
        execution
    }

    /// Whether a site ran, or an action around it.
    pub fn has_run(&self, site: Site) -> bool {
        let overlaps =
            |it: &Site| it.source == site.source && it.start < site.end && site.start < it.end;
        self.sites.contains(&site) || self.sites.iter().any(overlaps)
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
                let is_scalar =
                    matches!(given.data, Data::Bool(_) | Data::Int(..) | Data::Float(_));
                let means_the_same = matches!(result.as_str(), Some(b"0" | b"false"));
                if is_scalar && !given.is_true() && result.is_true() && !means_the_same {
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
