//! The nodes of a template: text, actions and blocks.

use chartwright_yaml::Origin;

use super::namespace::Definition;
use super::{Engine, File};
use crate::syntax::{Control, Keyword, Node, NodeKind, Pipeline, PipelineId, Span};
use crate::trace::Tracer;
use crate::{Data, Error, Limit, Place, Result, Value, format, types};

/// How a run of nodes ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Done,
    Break,
    Continue,
}

impl<'a, T: Tracer<'a>> Engine<'a, '_, T> {
    /// Runs a definition in a frame of its own. The call is `called_at` an offset of the running text.
    pub(super) fn walk_definition(
        &mut self,
        definition: Definition<'a>,
        dot: &Value<'a>,
        called_at: u32,
    ) -> Result<()> {
        if let Some(sites) = &mut self.call_sites {
            sites.enter(definition.name, &self.file.text[..called_at as usize], self.output.len());
        }
        let caller = (self.file, self.frame);
        (self.file, self.frame) = (definition.home.file, self.variables.len());
        self.variables.push(*dot);
        let result = self.walk_nodes(definition.body, dot);
        self.variables.truncate(self.frame);
        (self.file, self.frame) = caller;
        if let Some(sites) = &mut self.call_sites {
            sites.leave();
        }
        result.map(drop).map_err(|error| {
            self.tracer.definition_failed(*dot);
            leaving(error, definition.home.file, definition.home.tpl_origin, definition.name)
        })
    }

    fn walk_nodes(&mut self, nodes: Span, dot: &Value<'a>) -> Result<Flow> {
        let template = self.file.template;
        let mut index = nodes.start;
        while index < nodes.end {
            let node = &template.nodes[index as usize];
            self.tracer.reached(self.file.source, index);
            let flow = self.walk_node(node, index, dot).map_err(|error| error.at(node.span))?;
            if flow != Flow::Done {
                return Ok(flow);
            }
            index = match node.kind {
                NodeKind::Control(Control { end, .. }) | NodeKind::Define { end } => end,
                _ => index + 1,
            };
        }
        Ok(Flow::Done)
    }

    #[inline]
    fn walk_node(&mut self, node: &Node, index: u32, dot: &Value<'a>) -> Result<Flow> {
        self.cx.spend(1)?;
        match node.kind {
            NodeKind::Text => self.walk_text(node.span)?,
            NodeKind::Action(pipeline) => self.walk_action(pipeline, node.span, dot)?,
            NodeKind::Control(control) => {
                return self.nested(|engine| engine.walk_control(control, index, dot));
            }
            NodeKind::Call { name, argument } => {
                let argument = match argument {
                    Some(pipeline) => self.eval_pipeline(pipeline, dot)?,
                    None => Data::NoValue.into(),
                };
                let definition =
                    self.namespace.find(self.file.template.content(name, self.file.text))?;
                let start = self.output.len();
                self.nested(|engine| engine.walk_definition(definition, &argument, node.span.end))?;
                self.tracer.called_template(self.site(node.span), start);
            }
            NodeKind::Inherit { hidden, declared } => {
                if let Some(&value) = self.variable(hidden) {
                    self.set_variable(declared, &value)?;
                }
            }
            NodeKind::Define { .. } => {}
            NodeKind::Break => return Ok(Flow::Break),
            NodeKind::Continue => return Ok(Flow::Continue),
        }
        Ok(Flow::Done)
    }

    fn walk_text(&mut self, span: Span) -> Result<()> {
        let start = self.output.len();
        self.output.extend_from_slice(span.of(self.file.text));
        self.tracer.wrote_text(self.site(span), start);
        self.count_output(start)
    }

    fn walk_action(&mut self, pipeline: PipelineId, action: Span, dot: &Value<'a>) -> Result<()> {
        let value = self.eval_pipeline(pipeline, dot)?;
        if self.file.template.pipeline(pipeline).targets[0].is_some() {
            return Ok(());
        }
        let start = self.output.len();
        match value.data {
            Data::Str(text) => self.output.extend_from_slice(text),
            _ => format::write_value(self.cx, &mut self.output, format::printable(value))?,
        }
        self.tracer.printed(self.site(action), value, start..self.output.len());
        self.count_output(start)
    }

    fn count_output(&self, start: usize) -> Result<()> {
        if self.output.len() > self.output_left {
            return Err(self.cx.refuse(Limit::Output));
        }
        self.cx.spend_bytes(self.output.len() - start)
    }

    fn walk_control(&mut self, control: Control, index: u32, dot: &Value<'a>) -> Result<Flow> {
        let template = self.file.template;
        let pipeline = template.pipeline(control.pipeline);
        self.tracer.condition_started();
        let value = self.eval_pipeline(control.pipeline, dot)?;
        let enters = match control.keyword {
            Keyword::Range => self
                .has_items(pipeline, value)
                .inspect_err(|_| self.tracer.failed_on(&[value]))
                .map_err(|error| error.at(template.span_of(pipeline)))?,
            Keyword::If | Keyword::With => value.is_true(),
        };
        self.tracer.branched(self.site(template.span_of(pipeline)), index, value, enters);

        let body = Span { start: index + 1, end: control.otherwise };
        let flow = match control.keyword {
            _ if !enters => {
                self.walk_nodes(Span { start: control.otherwise, end: control.end }, dot)?
            }
            Keyword::If => self.walk_nodes(body, dot)?,
            Keyword::With => self.walk_nodes(body, &value)?,
            Keyword::Range => self.walk_range(pipeline, body, value)?,
        };
        self.tracer.branch_ended();
        // A range swallows a `break` from its `else` part too, though that belongs to an outer loop.
        Ok(if control.keyword == Keyword::Range && flow == Flow::Break { Flow::Done } else { flow })
    }

    fn has_items(&self, pipeline: &Pipeline, value: Value<'a>) -> Result<bool> {
        match value.data {
            Data::Int(..) | Data::Uint(..) if pipeline.targets[1].is_some() => {
                Err(Error::new("a range over a number has only one variable"))
            }
            Data::Int(count, _) => Ok(count > 0),
            Data::Uint(..)
            | Data::Bytes(_)
            | Data::List(_)
            | Data::Map(_)
            | Data::NoValue
            | Data::Nil => Ok(value.is_true()),
            _ => {
                let type_name = value.type_name(self.cx.helm());
                let error =
                    Error::new(format!("range can't iterate over a value of type {type_name}"));
                Err(match value.data {
                    Data::Float(_) => error.with_help("to count, convert it with `int`"),
                    _ => error.with_help("a list or a map is needed here"),
                })
            }
        }
    }

    #[inline(never)]
    fn walk_range(&mut self, pipeline: &Pipeline, body: Span, value: Value<'a>) -> Result<Flow> {
        let like = |data| Value { data, origin: value.origin };
        let numbered = |(index, item)| (Value::int(index as i64), item);
        match value.data {
            Data::List(list) => {
                self.walk_items(pipeline, body, list.iter().enumerate().map(numbered))
            }
            Data::Map(map) => {
                self.cx.spend(map.len())?;
                let entries = map.sorted_entries().into_iter();
                let keyed = |(key, item): (&'a [u8], Value<'a>)| {
                    (Value::from(key).with_origin(item.origin), item)
                };
                self.walk_items(pipeline, body, entries.map(keyed))
            }
            Data::Bytes(bytes) => {
                let items = bytes.iter().map(|&byte| like(Data::Uint(byte.into(), &types::UINT8)));
                self.walk_items(pipeline, body, items.enumerate().map(numbered))
            }
            Data::Int(count, go_type) => self.walk_items(
                pipeline,
                body,
                (0..count).map(|n| (Value::NIL, like(Data::Int(n, go_type)))),
            ),
            Data::Uint(count, go_type) => self.walk_items(
                pipeline,
                body,
                (0..count).map(|n| (Value::NIL, like(Data::Uint(n, go_type)))),
            ),
            _ => Ok(Flow::Done),
        }
    }

    fn walk_items(
        &mut self,
        pipeline: &Pipeline,
        body: Span,
        items: impl Iterator<Item = (Value<'a>, Value<'a>)>,
    ) -> Result<Flow> {
        for (key, item) in items {
            self.cx.spend(1)?;
            match pipeline.targets {
                [Some(first), Some(second)] => {
                    self.set_variable(first, &key)?;
                    self.set_variable(second, &item)?;
                }
                [Some(only), None] => self.set_variable(only, &item)?,
                _ => {}
            }
            if let Some(sites) = &mut self.call_sites {
                sites.enter_item(key, item);
            }
            let flow = self.walk_nodes(body, &item);
            if let Some(sites) = &mut self.call_sites {
                sites.leave_item();
            }
            if flow? == Flow::Break {
                break;
            }
        }
        Ok(Flow::Done)
    }
}

/// Adds the frame of the definition that an error is leaving.
#[cold]
pub(super) fn leaving(
    error: Error,
    file: File<'_>,
    tpl_origin: Option<Origin>,
    name: &[u8],
) -> Error {
    let place = match tpl_origin {
        Some(origin) => Place::Tpl { text: file.text.to_vec(), origin },
        None => Place::Source(file.source),
    };
    error.leaving(place, name)
}
