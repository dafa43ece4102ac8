//! The charts that are kept loaded, with the editor's texts in them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use chartwright::Chart;
use chartwright::internal::{ChartInternals, real_path};
use chartwright_project::{ChartSource, Failure};

use super::stamps::Stamps;

#[derive(Default)]
pub(super) struct Charts(Mutex<HashMap<ChartSource, Loaded>>);

struct Loaded {
    chart: Result<Chart, Failure>,
    /// The folders of the chart and of its dependencies.
    folders: Vec<PathBuf>,
    /// The source numbers of each real path. Links may give a file several.
    sources: HashMap<PathBuf, Vec<u32>>,
    stamps: Stamps,
}

impl Charts {
    pub fn get(
        &self,
        source: &ChartSource,
        load: impl FnOnce() -> Result<Chart, Failure>,
    ) -> Result<Chart, Failure> {
        if let Some(loaded) = self.lock().get(source) {
            return loaded.chart.clone();
        }
        let started = SystemTime::now();
        let chart = load();
        let loaded = Loaded::new(&source.path, chart.clone(), started);
        self.lock().insert(source.clone(), loaded);
        chart
    }

    /// Whether the chart in this folder is loaded, and has this file.
    pub fn has_source(&self, chart: &Path, file: &Path) -> bool {
        self.lock().get(&ChartSource::folder(chart)).is_some_and(|it| it.sources.contains_key(file))
    }

    /// A template is replaced in its charts. For any other file they are loaded again.
    pub fn update(&self, file: &Path, text: &[u8]) {
        self.lock().retain(|_, loaded| {
            // One that failed may have done so for a dependency, whose folder is not known.
            loaded.chart.is_ok() && (!loaded.reads(file) || loaded.replace(file, text).is_some())
        });
    }

    /// Says whether there were any.
    pub fn forget_changed(&self) -> bool {
        let mut charts = self.lock();
        charts.extract_if(|_, loaded| loaded.stamps.have_changed()).count() > 0
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<ChartSource, Loaded>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Loaded {
    fn new(path: &Path, chart: Result<Chart, Failure>, started: SystemTime) -> Loaded {
        let mut folders = vec![path.to_owned()];
        let (mut sources, mut stamps) = (HashMap::<_, Vec<_>>::new(), Stamps::default());
        let mut family = Vec::from_iter(chart.clone());
        while let Some(chart) = family.pop() {
            folders.push(chart.path().into());
            family.extend(chart.subcharts());
        }
        folders.retain(|folder| folder.is_absolute());
        for folder in &folders {
            for name in ["", "Chart.yaml", ".helmignore", "charts", "templates", "crds"] {
                stamps.add(&folder.join(name), started);
            }
        }
        stamps.add(path, started);
        let all = chart.as_ref().map(|it| it.release("").sources()).unwrap_or_default();
        for (number, source) in (0..).map_while(|number| Some((number, all.get(number)?))) {
            let file = Path::new(source.path());
            sources.entry(real_path(file)).or_default().push(number);
            let is_in_chart = |it: &&Path| folders.iter().any(|folder| it.starts_with(folder));
            file.ancestors().take_while(is_in_chart).for_each(|it| stamps.add(it, started));
        }
        let folders = folders.iter().map(|folder| real_path(folder)).collect();
        Loaded { chart, folders, sources, stamps }
    }

    fn reads(&self, file: &Path) -> bool {
        self.sources.contains_key(file) || self.folders.iter().any(|it| file.starts_with(it))
    }

    fn replace(&mut self, file: &Path, text: &[u8]) -> Option<()> {
        let chart = self.chart.as_mut().ok()?;
        for &number in self.sources.get(file)? {
            *chart = chart.with_template_text(number, text)?;
        }
        Some(())
    }
}
