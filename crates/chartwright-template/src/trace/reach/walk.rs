//! Goes through every statement and expression of a template.

use super::functions::Argument;
use super::holders::Set;
use super::{Body, Reach};
use crate::syntax::{Keyword, NodeKind, Operand, PipelineId, Span, Term, Variable};

/// Deeper nesting is a recursion that wraps its argument again and again.
const DEEPEST: usize = 100;

/// One walk of a file or definition.
struct Frame<'b> {
    body: Body<'b>,
    chart: usize,
    /// A variable stands for all that it was ever given.
    variables: Vec<Set>,
}

impl Reach<'_> {
    pub(super) fn walk_body(&mut self, body: Body<'_>, chart: usize, dot: Set) {
        let mut frame = Frame { body, chart, variables: vec![dot.clone()] };
        self.walk_nodes(&mut frame, body.nodes, &dot);
    }

    /// Helm keeps one definition of a name. All of them are walked.
    pub(super) fn walk_definition(&mut self, name: &[u8], chart: usize, dot: &Set) {
        let Some((&name, bodies)) = self.definitions.get_key_value(name) else {
            return;
        };
        if self.walked.insert((name, chart, dot.clone())) {
            for body in bodies.clone() {
                self.walk_body(body, chart, dot.clone());
            }
        }
    }

    fn nested<T: Default>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == DEEPEST {
            self.steps_left = 0;
        }
        if !self.spend(1) {
            return T::default();
        }
        self.depth += 1;
        let result = level(self);
        self.depth -= 1;
        result
    }

    fn walk_nodes(&mut self, frame: &mut Frame<'_>, nodes: Span, dot: &Set) {
        self.nested(|this| {
            let mut index = nodes.start;
            while index < nodes.end && this.spend(1) {
                index = this.walk_node(frame, index, dot);
            }
        });
    }

    /// Returns the index of the next node.
    fn walk_node(&mut self, frame: &mut Frame<'_>, index: u32, dot: &Set) -> u32 {
        let Body { template, text, .. } = frame.body;
        match template.nodes[index as usize].kind {
            NodeKind::Action(pipeline) => {
                let value = self.eval_pipeline(frame, pipeline, dot);
                if template.pipeline(pipeline).targets[0].is_none() {
                    self.holders.consume(&value);
                }
            }
            NodeKind::Control(control) => {
                let value = self.eval_pipeline(frame, control.pipeline, dot);
                let inner = match control.keyword {
                    Keyword::If => dot.clone(),
                    Keyword::With => value,
                    Keyword::Range => {
                        let items = self.holders.items(&value);
                        let targets = template.pipeline(control.pipeline).targets;
                        for target in targets.into_iter().flatten() {
                            *frame.variable(target) = Set::default();
                        }
                        frame.assign(targets[1].or(targets[0]), &items);
                        items
                    }
                };
                self.walk_nodes(frame, Span { start: index + 1, end: control.otherwise }, &inner);
                self.walk_nodes(frame, Span { start: control.otherwise, end: control.end }, dot);
                return control.end;
            }
            NodeKind::Call { name, argument } => {
                let argument = argument.map(|it| self.eval_pipeline(frame, it, dot));
                let name = template.content(name, text);
                self.walk_definition(name, frame.chart, &argument.unwrap_or_default());
            }
            NodeKind::Define { end } => return end,
            _ => {}
        }
        index + 1
    }

    fn eval_pipeline(&mut self, frame: &mut Frame<'_>, id: PipelineId, dot: &Set) -> Set {
        let template = frame.body.template;
        let pipeline = template.pipeline(id);
        let mut rest = pipeline.operands.of(&template.operands);
        let mut piped: Option<Argument<'_>> = None;
        while let [head, tail @ ..] = rest {
            let operands;
            (operands, rest) = tail.split_at(head.arguments as usize);
            let mut arguments: Vec<_> =
                operands.iter().map(|it| self.eval_command(frame, it, Vec::new(), dot)).collect();
            arguments.extend(piped);
            piped = Some(self.eval_command(frame, head, arguments, dot));
        }
        let value = piped.map(|it| it.holders).unwrap_or_default();
        frame.assign(pipeline.targets[0], &value);
        value
    }

    fn eval_command<'b>(
        &mut self,
        frame: &mut Frame<'b>,
        head: &Operand,
        arguments: Vec<Argument<'b>>,
        dot: &Set,
    ) -> Argument<'b> {
        let Body { template, text, .. } = frame.body;
        let written = head.span.of(text);
        let mut holders = match head.term {
            Term::Dot => dot.clone(),
            Term::Variable(variable) => frame.variable(variable).clone(),
            Term::Function(_) => self.call(head.term_span().of(text), &arguments, frame.chart),
            Term::Parenthesised(id) => self.nested(|this| this.eval_pipeline(frame, id, dot)),
            Term::Literal(_) => {
                let literal = template.string(head, text);
                return Argument { holders: Set::default(), literal, written };
            }
        };
        let fields = Span { start: head.fields_start, end: head.span.end }.of(text);
        for key in fields.split(|&byte| byte == b'.').skip(1) {
            holders = self.field(&holders, key, frame.chart);
        }
        self.spend(1 + holders.len());
        Argument { holders, literal: None, written }
    }
}

impl Frame<'_> {
    fn variable(&mut self, variable: Variable) -> &mut Set {
        let slot = variable.slot().unwrap_or(self.variables.len());
        if slot >= self.variables.len() {
            self.variables.resize(slot + 1, Set::default());
        }
        &mut self.variables[slot]
    }

    fn assign(&mut self, target: Option<Variable>, value: &Set) {
        if let Some(held) = target.map(|target| self.variable(target)) {
            *held = std::mem::take(held).with(value);
        }
    }
}
