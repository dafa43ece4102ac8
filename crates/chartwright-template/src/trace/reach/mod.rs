//! Which of some values a chart's templates could read, whichever way their conditions go.
//!
//! Nothing is rendered. Every branch is walked with, for each expression, the set of values that it
//! may stand for. Where the walk cannot follow a value, all of that value counts as read.

mod functions;
mod holders;
mod walk;

use chartwright_yaml::TreeMap;
use foldhash::{HashMap, HashSet};
pub use holders::UnreadValue;
use holders::{Holders, Set};

use crate::Template;
use crate::syntax::Span;

/// Far more than any real chart takes. A walk that runs out reports nothing.
const MOST_STEPS: usize = 4 << 20;

/// A search for the values that no template can read.
pub struct Reach<'t> {
    holders: Holders,
    charts: Vec<Scope>,
    definitions: HashMap<&'t [u8], Vec<Body<'t>>>,
    /// The definitions that were walked: their name, chart and dot.
    walked: HashSet<(&'t [u8], usize, Set)>,
    /// Text that a computed key may be taken from.
    words: HashSet<Vec<u8>>,
    steps_left: usize,
    depth: usize,
}

/// What the templates of one chart see.
#[derive(Default)]
struct Scope {
    values: Set,
    /// Those under its own name, without the globals of the charts above.
    section: Set,
    globals: Set,
    subcharts: Vec<(Box<[u8]>, Set)>,
    computes_keys: bool,
    computes_names: bool,
}

#[derive(Clone, Copy)]
struct Body<'t> {
    template: &'t Template,
    text: &'t [u8],
    nodes: Span,
}

impl<'t> Reach<'t> {
    /// The number of the root chart.
    pub const ROOT: usize = 0;

    /// Starts with none of the `values` read.
    pub fn new(values: &TreeMap) -> Self {
        let (holders, root) = Holders::new(values);
        let globals = holders.peek(&root, b"global");
        let scope = Scope { values: root.clone(), section: root, globals, ..Scope::default() };
        Self {
            holders,
            charts: vec![scope],
            definitions: HashMap::default(),
            walked: HashSet::default(),
            words: HashSet::default(),
            steps_left: MOST_STEPS,
            depth: 0,
        }
    }

    /// Adds a subchart under its name or alias, and gives its number.
    pub fn add_subchart(&mut self, parent: usize, name: &str) -> usize {
        let section = self.holders.field(&self.charts[parent].section, name.as_bytes());
        let globals = self.holders.peek(&section, b"global").with(&self.charts[parent].globals);
        let inherited = self.holders.dict(vec![(Some(b"global"[..].into()), globals.clone())]);
        let values = inherited.with(&section);
        let top = self.holders.dict(vec![(Some(b"Values"[..].into()), values.clone())]);
        self.charts[parent].subcharts.push((name.as_bytes().into(), top));
        self.charts.push(Scope { values, section, globals, ..Scope::default() });
        self.charts.len() - 1
    }

    /// Makes the definitions of a file known. All of them must be, before any file is run.
    pub fn define(&mut self, template: &'t Template, text: &'t [u8]) {
        for definition in &template.definitions {
            let body = Body { template, text, nodes: definition.body };
            self.definitions.entry(template.content(definition.name, text)).or_default().push(body);
        }
    }

    /// Walks a file of a chart, or a text that the chart may give to `tpl`.
    pub fn run(&mut self, chart: usize, template: &Template, text: &[u8]) {
        let nodes = Span::new(0, template.nodes.len());
        self.walk_body(Body { template, text, nodes }, chart, Set::default());
    }

    /// Counts the value at a dotted path of a chart as read, with all that is in it.
    pub fn read_path(&mut self, chart: usize, path: &[u8]) {
        let mut keys = path.split(|&byte| byte == b'.');
        let found = keys.try_fold(self.charts[chart].values.clone(), |holders, key| {
            Some(self.holders.peek(&holders, key)).filter(|found| !found.is_empty())
        });
        if let Some(found) = found {
            let keys = path.split(|&byte| byte == b'.');
            keys.fold(self.charts[chart].values.clone(), |at, key| self.holders.field(&at, key));
            self.holders.consume(&found);
        }
    }

    /// Notes a string among the values, which a template may use as the key of another.
    pub fn add_word(&mut self, word: &[u8]) {
        /// No path is longer.
        const LONGEST: usize = 200;
        if word.len() <= LONGEST && !self.words.contains(word) {
            self.words.insert(word.to_vec());
        }
    }

    /// Whether a template takes a key of `.Values` itself from a variable. What it then reads is a guess.
    pub fn has_guessed(&self) -> bool {
        self.charts.iter().any(|chart| chart.computes_keys)
    }

    /// The outermost values that nothing reads.
    pub fn finish(mut self) -> Vec<UnreadValue> {
        let words = std::mem::take(&mut self.words);
        for chart in 0..self.charts.len() {
            if self.charts[chart].computes_keys && self.spend(words.len()) {
                words.iter().for_each(|word| self.read_path(chart, word));
            }
        }
        if self.steps_left == 0 { Vec::new() } else { self.holders.unread() }
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.steps_left > 0
    }
}
