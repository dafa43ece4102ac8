//! Finds the places where one piece of output can follow another with no line break between.

use std::ops::Range;

use chartwright::trace::Site;
use chartwright_template::trace::Keyword;
use chartwright_template::trace::statements::{
    Block, Command, Operand, Pipeline, StatementKind, Statements, Term,
};
use foldhash::HashMap;

use super::edges::{Edges, End, Start, is_at_line_start};
use crate::analysis::{Body, Templates};

/// Nothing is known of what is nested deeper.
const DEEPEST: usize = 100;

pub(super) struct Joint {
    pub end: (End, Site),
    pub start: (Start, Site),
    /// Whether a loop's body meets itself.
    pub is_in_loop: bool,
}

pub(super) struct Walk<'w, 'c> {
    templates: &'w Templates<'c>,
    definitions: HashMap<&'c [u8], Edges>,
    depth: usize,
    pub joints: Vec<Joint>,
    /// The loops that print objects and no `---`.
    pub loops: Vec<Site>,
    in_definition: bool,
    /// Those of the text in each variable of the file or the definition that is being walked.
    variables: HashMap<usize, Edges>,
}

impl<'w, 'c> Walk<'w, 'c> {
    pub fn through(templates: &'w Templates<'c>) -> Walk<'w, 'c> {
        let (definitions, depth, joints, loops, in_definition, variables) = Default::default();
        let mut walk =
            Walk { templates, definitions, depth, joints, loops, in_definition, variables };
        for body in templates.manifests() {
            walk.variables.clear();
            walk.statements(body, body.statements.clone());
        }
        walk
    }

    fn statements(&mut self, body: &Body<'c>, statements: Statements<'c>) -> Edges {
        if self.depth == DEEPEST {
            return Edges::default();
        }
        self.depth += 1;
        let mut edges = Edges::nothing();
        for statement in statements {
            let next = match statement.kind {
                StatementKind::Text(_) => Edges::of_text(body, statement.bytes),
                StatementKind::Action(pipeline) if pipeline.targets()[0].is_some() => {
                    let value = self.pipeline(pipeline, body.site(statement.bytes));
                    self.variables.extend(pipeline.targets()[0].map(|slot| (slot, value)));
                    continue;
                }
                StatementKind::Action(pipeline) => self.action(body, statement.bytes, pipeline),
                StatementKind::Call(name, _) => self.definition(name, body.site(statement.bytes)),
                StatementKind::Block(block) => self.block(body, statement.bytes, block),
                StatementKind::Jump => Edges::default(),
            };
            self.join(body, &edges, &next, false);
            edges.append(next);
        }
        self.depth -= 1;
        edges
    }

    fn block(&mut self, body: &Body<'c>, bytes: Range<usize>, block: Block<'c>) -> Edges {
        // What it includes may be printed as the dot.
        self.pipeline(block.condition, body.site(bytes.clone()));
        let inside = self.statements(body, block.body);
        if block.keyword == Keyword::Range {
            self.join(body, &inside, &inside, true);
            if inside.has_kind && !inside.has_separator && !self.in_definition {
                self.loops.push(body.site(bytes));
            }
        }
        inside.or(self.statements(body, block.otherwise))
    }

    fn join(&mut self, body: &Body<'c>, first: &Edges, second: &Edges, is_in_loop: bool) {
        for &start in second.starts.iter().filter(|_| body.is_own) {
            // `key:{{ .port }}` is written so on purpose.
            let is_trimmed =
                |end: Site| body.text.get(end.end as usize).is_some_and(u8::is_ascii_whitespace);
            let end = first.ends.iter().find(|(end, site)| match (end, start.0) {
                (End::Other, Start::Word) => false,
                (End::Key, Start::Word) => is_trimmed(*site) && !self.in_definition,
                _ => true,
            });
            self.joints.extend(end.map(|&end| Joint { end, start, is_in_loop }));
        }
    }

    /// The edges of a definition, as those of the action that calls it.
    fn definition(&mut self, name: &'c [u8], call: Site) -> Edges {
        if !self.definitions.contains_key(name)
            && let Some(body) = self.templates.definitions.get(name)
        {
            self.definitions.insert(name, Edges::default());
            let outer = std::mem::replace(&mut self.in_definition, true);
            let variables = std::mem::take(&mut self.variables);
            let edges = self.statements(body, body.statements.clone());
            (self.in_definition, self.variables) = (outer, variables);
            self.definitions.insert(name, edges);
        }
        let edges = self.definitions.get(name).cloned().unwrap_or_default();
        // Whether it prints nothing depends on its argument.
        Edges { may_be_empty: false, ..edges.at(call) }
    }

    fn action(&mut self, body: &Body<'c>, bytes: Range<usize>, pipeline: Pipeline<'c>) -> Edges {
        let site = body.site(bytes.clone());
        let mut edges = self.pipeline(pipeline, site);
        // What follows a key on its line is a scalar, unless the action lays it out.
        let before = &body.text[..bytes.start];
        let is_value = !is_at_line_start(before) && !before.trim_ascii_end().ends_with(b"}}");
        let is_scalar = |it: Command<'_>| {
            !matches!(
                it.head.term(),
                Term::Function(b"indent" | b"nindent" | b"include" | b"tpl" | b"printf" | b"print")
            )
        };
        if is_value && edges.ends.is_empty() && pipeline.commands().all(is_scalar) {
            edges.ends.push((End::Other, site));
            if edges.starts.is_empty() {
                edges.starts.push((Start::Word, site));
            }
        }
        edges
    }

    fn pipeline(&mut self, pipeline: Pipeline<'c>, site: Site) -> Edges {
        let known = |start| Edges {
            starts: vec![(start, site)],
            ends: vec![(End::Other, site)],
            ..Edges::default()
        };
        let mut piped = None;
        for command in pipeline.commands() {
            // What is piped in is the last argument.
            let mut given = |this: &mut Self, position| match command.arguments().nth(position) {
                Some(operand) => this.operand(operand, site),
                None => piped.take().unwrap_or_default(),
            };
            piped = Some(match command.head.term() {
                Term::Function(b"include") => {
                    match command.arguments().next().map(|it| it.term()) {
                        Some(Term::String(name)) => self.definition(name, site),
                        _ => Edges::default(),
                    }
                }
                Term::Function(b"toYaml" | b"toYamlPretty" | b"mustToYaml") => known(Start::Block),
                Term::Function(
                    b"quote" | b"squote" | b"b64enc" | b"trunc" | b"trimSuffix" | b"sha256sum",
                ) => known(Start::Word),
                Term::Function(b"tpl") => given(self, 0),
                Term::Function(b"ternary") => given(self, 0).or(given(self, 1)),
                Term::Function(b"nindent") => {
                    Edges { ends: given(self, 1).ends, ..Edges::default() }
                }
                Term::Function(b"indent") => {
                    let Edges { mut starts, ends, .. } = given(self, 1);
                    starts.retain(|it| it.0 != Start::Word);
                    Edges { starts, ends, ..Edges::default() }
                }
                Term::Function(b"fromYaml" | b"trim") => {
                    given(self, 0);
                    Edges::default()
                }
                _ => self.operand(command.head, site),
            });
        }
        piped.unwrap_or_default()
    }

    fn operand(&mut self, operand: Operand<'c>, site: Site) -> Edges {
        match operand.term() {
            _ if self.depth == DEEPEST || operand.fields().next().is_some() => Edges::default(),
            Term::Parenthesised(inner) => {
                self.depth += 1;
                let edges = self.pipeline(inner, site);
                self.depth -= 1;
                edges
            }
            Term::Variable(Some(slot)) => {
                self.variables.get(&slot).cloned().unwrap_or_default().at(site)
            }
            _ => Edges::default(),
        }
    }
}
