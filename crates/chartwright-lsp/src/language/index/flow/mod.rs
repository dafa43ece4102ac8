//! Follows the values through every branch of the templates, without rendering.
//!
//! The checker's walk keeps only what is certain, since a finding must be. An editor needs all that
//! an expression may be: after `default`, `merge` or an `else`, in subcharts, and in helpers that
//! nothing calls yet.

mod expressions;
mod functions;
mod lookups;
mod texts;
mod value;

use chartwright_template::trace::Keyword;
use chartwright_template::trace::statements::{Block, StatementKind, Statements};
use foldhash::{HashMap, HashSet};

use self::texts::ANY_TEXT;
pub use self::texts::fits_pattern;
use self::value::{Atom, Map, Store, Value};
use super::{Body, Facts, Index, Span, TemplateKind, TemplateText};
use crate::language::docs;

/// Far more than any real chart takes.
const MOST_STEPS: usize = 2 << 20;
/// This keeps the walk within its stack.
const DEEPEST: usize = 100;

struct Walk<'i> {
    templates: &'i [TemplateText],
    facts: &'i mut Facts,
    /// The file and the offset at which a name is being typed.
    cursor: Option<(usize, usize)>,
    store: Store,
    /// Of several with one name, the one that wins.
    definitions: HashMap<&'i str, (Body, Statements<'i>)>,
    /// The top context of the chart whose file is being walked.
    context: Value,
    /// What each body printed for each argument.
    outputs: HashMap<(Body, Value), Value>,
    walked: HashSet<Body>,
    /// The bodies that are being walked.
    open: Vec<Body>,
    steps_left: usize,
    depth: usize,
}

/// One walk of a body.
struct Frame<'i> {
    body: Body,
    template: &'i TemplateText,
    /// Tells it from other walks of the same body.
    number: usize,
    /// The statement that is being walked.
    action: Span,
    dot: Value,
    variables: Vec<Value>,
}

pub(super) fn follow(index: &mut Index) {
    let Index { charts, files, current, cursor, templates, facts } = index;
    let (store, definitions, context, outputs, walked, open, depth) = Default::default();
    let (cursor, steps_left) = (cursor.map(|it| (*current, it)), MOST_STEPS);
    let mut walk = Walk {
        templates,
        facts,
        cursor,
        store,
        definitions,
        context,
        outputs,
        walked,
        open,
        steps_left,
        depth,
    };
    let contexts = walk.contexts(charts);
    let bodies = walk.bodies();
    for (body, statements) in &bodies {
        let template = &templates[body.template];
        if body.definition.is_none()
            && matches!(template.kind, TemplateKind::File { is_run: true, .. })
        {
            for &chart in &template.charts {
                walk.context = contexts[chart].clone();
                walk.body(*body, statements.clone(), contexts[chart].clone());
            }
        }
    }
    // What nothing calls is taken to get the top context. A library is not asked for what its
    // user does not call.
    for (body, statements) in bodies.iter().rev() {
        let template = &templates[body.template];
        for &chart in
            template.charts.iter().filter(|_| !walk.walked.contains(body)).collect::<Vec<_>>()
        {
            let library_user =
                charts[chart].parent.filter(|_| charts[chart].chart.metadata().is_library());
            let is_foreign = body.definition.is_some()
                && (library_user.is_some() || files[template.file].is_in_archive());
            walk.context = contexts[library_user.unwrap_or(chart)].clone();
            let dot = match is_foreign && template.file != *current {
                true => Value::default(),
                false => walk.context.or(&Atom::Unknown.into()),
            };
            walk.body(*body, statements.clone(), dot);
        }
    }
    if walk.steps_left == 0 {
        walk.facts.unread_file = Some(*current);
    }
}

impl<'i> Walk<'i> {
    fn contexts(&mut self, charts: &[chartwright::internal::ChartInstance]) -> Vec<Value> {
        let mut contexts = vec![Value::default(); charts.len()];
        for position in (0..charts.len()).rev() {
            let inner = charts.iter().zip(&contexts).filter(|(it, _)| it.parent == Some(position));
            let entries = inner.map(|(chart, context)| (chart.name().to_owned(), context.clone()));
            let subcharts =
                self.store.add_map(Map { entries: entries.collect(), ..Map::default() });
            let section = Atom::Path(self.facts.paths.sections[position]);
            let entry = |name: &'static str| match name {
                "Values" => (name.to_owned(), section.into()),
                "Subcharts" => (name.to_owned(), subcharts.clone()),
                _ => (name.to_owned(), Atom::Object(name).into()),
            };
            let entries = docs::fields_of("").map(|it| entry(it.name)).collect();
            contexts[position] = self.store.add_map(Map { entries, ..Map::default() });
        }
        contexts
    }

    fn bodies(&mut self) -> Vec<(Body, Statements<'i>)> {
        let mut bodies = Vec::new();
        for (template, TemplateText { mended, .. }) in self.templates.iter().enumerate() {
            let text = mended.text.as_bytes();
            for (position, (name, statements)) in
                mended.template.defined_statements(text).enumerate()
            {
                let defined = (Body { template, definition: Some(position) }, statements);
                let name = str::from_utf8(name).unwrap_or_default();
                // An empty definition replaces no other.
                if self.definitions.get(name).is_none_or(|it| it.1.clone().next().is_none()) {
                    self.definitions.insert(name, defined.clone());
                }
                bodies.push(defined);
            }
            bodies.push((Body { template, definition: None }, mended.template.statements(text)));
        }
        bodies
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.steps_left > 0
    }

    fn nested(&mut self, level: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.depth == DEEPEST {
            self.steps_left = 0;
        }
        self.depth += 1;
        let value = if self.spend(1) { level(self) } else { Value::default() };
        self.depth -= 1;
        value
    }

    /// Gives what the body prints.
    fn body(&mut self, body: Body, statements: Statements<'i>, dot: Value) -> Value {
        let key = (body, dot.clone());
        if let Some(output) = self.outputs.get(&key) {
            return output.clone();
        }
        let template = &self.templates[body.template];

        self.walked.insert(body);
        self.open.push(body);
        let (number, action, variables) = (self.steps_left, template.span(0..0), vec![dot.clone()]);
        let output = self
            .statements(&mut Frame { body, template, number, action, dot, variables }, statements);
        self.open.pop();
        self.outputs.insert(key, output.clone());
        output
    }

    /// The same for a body that the action at `call` runs.
    fn called_body(
        &mut self,
        body: Body,
        statements: Statements<'i>,
        dot: &Value,
        call: Span,
    ) -> Value {
        // A recursion may go deeper into its argument again and again.
        if self.open.contains(&body) {
            self.pass_on(dot, call);
            return self.store.any_text();
        }
        self.body(body, statements, dot.clone())
    }

    fn statements(&mut self, frame: &mut Frame<'i>, statements: Statements<'i>) -> Value {
        self.nested(|this| {
            let mut output = this.store.text("", None);
            for statement in statements {
                frame.action = frame.template.span(statement.bytes.clone());
                let printed = match statement.kind {
                    StatementKind::Text(text) => match str::from_utf8(text.trim_ascii()) {
                        Ok("") | Err(_) => continue,
                        Ok(text) => this.store.text(text, None),
                    },
                    StatementKind::Action(pipeline) => {
                        let value = this.pipeline(frame, pipeline);
                        if pipeline.targets()[0].is_some() {
                            continue;
                        }
                        this.print(frame, &value)
                    }
                    StatementKind::Block(block) => this.block(frame, &block),
                    StatementKind::Call(name, argument) => {
                        let dot = argument.map(|it| this.pipeline(frame, it)).unwrap_or_default();
                        this.call_template(frame, statement.bytes, name, &dot)
                    }
                    StatementKind::Jump => continue,
                };
                output = this.store.concatenate(&output, &printed);
            }
            output
        })
    }

    fn print(&mut self, frame: &Frame<'i>, value: &Value) -> Value {
        let text = self.stringify(value, frame.action);
        for atom in text.atoms() {
            if let Atom::Printed(path) = atom {
                self.facts.printed.insert((path, frame.action, frame.body));
            }
        }
        text
    }

    fn block(&mut self, frame: &mut Frame<'i>, block: &Block<'i>) -> Value {
        let (action, outer) = (frame.action, frame.dot.clone());
        let condition = self.pipeline(frame, block.condition);
        let before = frame.variables.clone();
        let mut output = self.statements(frame, block.otherwise.clone());
        let mut after = std::mem::take(&mut frame.variables);
        let runs = match block.keyword {
            Keyword::If => vec![vec![(Value::default(), outer.clone())]],
            Keyword::With => vec![vec![(Value::default(), condition)]],
            Keyword::Range => self.iterations(&condition, action),
        };
        let is_loop = block.keyword == Keyword::Range;
        // A loop over a list that is written out does run.
        let mut is_first = is_loop && runs.iter().all(|it| it.len() > 1);
        for run in runs {
            self.spend(before.len());
            frame.variables.clone_from(&before);
            for (key, dot) in run {
                if is_loop {
                    let [first, second] = block.condition.targets();
                    frame.set(first, key);
                    frame.set(second.or(first), dot.clone());
                }
                frame.dot = dot;
                let printed = self.statements(frame, block.body.clone());
                let printed =
                    if is_loop { self.store.concatenate(&printed, &printed) } else { printed };
                output = self.store.join_texts(&output, &printed);
            }
            if std::mem::take(&mut is_first) {
                after.clone_from(&frame.variables);
            }
            for (joined, value) in after.iter_mut().zip(&frame.variables).take(before.len()) {
                *joined = joined.or(value);
            }
        }
        (frame.dot, frame.variables) = (outer, after);
        output
    }
}

impl Frame<'_> {
    fn set(&mut self, slot: Option<usize>, value: Value) {
        if let Some(slot) = slot {
            self.variables.resize(self.variables.len().max(slot + 1), Value::default());
            self.variables[slot] = value;
        }
    }
}
