//! The charts of many releases: each is loaded for its first release and dropped after its last.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use chartwright::Chart;
use chartwright_project::{ChartSource, Failure, Inputs, ReleaseSpec};

use crate::analysis::Memo;

pub(crate) struct Charts<'f>(HashMap<&'f ChartSource, Mutex<Slot>>);

#[derive(Default)]
struct Slot {
    releases_to_come: usize,
    loaded: Option<Result<Memo, Failure>>,
}

impl<'f> Charts<'f> {
    pub(crate) fn of(releases: impl Iterator<Item = &'f ReleaseSpec>) -> Self {
        let mut slots = HashMap::<_, Slot>::new();
        for spec in releases {
            slots.entry(&*spec.chart).or_default().releases_to_come += 1;
        }
        Self(slots.into_iter().map(|(source, slot)| (source, Mutex::new(slot))).collect())
    }

    /// These need not be loaded again.
    pub(crate) fn with_loaded(mut self, loaded: HashMap<&ChartSource, Chart>) -> Self {
        for (source, slot) in &mut self.0 {
            let slot = slot.get_mut().unwrap_or_else(PoisonError::into_inner);
            slot.loaded = loaded.get(source).cloned().map(Memo::new).map(Ok);
        }
        self
    }

    /// To be called once for each release.
    pub(crate) fn take(&self, source: &ChartSource, inputs: &dyn Inputs) -> Result<Chart, Failure> {
        self.take_with_memo(source, inputs).map(|memo| memo.chart().clone())
    }

    /// The same, with what the checks of its other releases have worked out.
    pub(crate) fn take_with_memo(
        &self,
        source: &ChartSource,
        inputs: &dyn Inputs,
    ) -> Result<Memo, Failure> {
        let mut slot = self.0[source].lock().unwrap_or_else(PoisonError::into_inner);
        let chart = slot.loaded.take().unwrap_or_else(|| inputs.chart(source).map(Memo::new));
        slot.releases_to_come -= 1;
        slot.loaded = (slot.releases_to_come > 0).then(|| chart.clone());
        chart
    }
}
