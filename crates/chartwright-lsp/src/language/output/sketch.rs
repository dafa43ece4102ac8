//! Where in an object some text of a template lands, even in a branch that the values do not take.
//!
//! A sketch is a file's output with the branches and the calls that lead to that text forced. The
//! other actions print what they did in a render, or a placeholder.

use std::collections::{HashSet, VecDeque};

use chartwright_template::trace::statements::{Pipeline, StatementKind, Statements, Term};
use chartwright_yaml::{KeyPath, PathStep};

use super::Run;
use crate::language::Snapshot;
use crate::language::index::{Body, Index, Span, TemplateKind};
use crate::language::markdown::dedent;
use crate::language::syntax::outline::{ANY, Outline};

/// Stands where the text of interest is.
const MARK: &str = "\u{1}";
/// Each way that leads to a helper costs a render of one file.
const MOST_WAYS: usize = 4;
const DEEPEST: usize = 100;
const WIDEST_INDENT: usize = 200;

/// A key of an object.
pub struct Place {
    pub api_version: String,
    pub kind: String,
    /// The path of the map that it is in.
    pub parent: KeyPath,
    /// As far as it is written.
    pub key: String,
    /// Whether the place is in the key's value.
    pub is_in_value: bool,
    pub siblings: Vec<String>,
}

/// From a file inwards: each body, and the offset in it of the call of the next or of the place.
type Way = Vec<(Body, usize)>;

/// The places that an offset in a body's file lands at. If an action is there, it is taken to
/// print `lead` and then the key.
pub fn places<'a>(
    snapshot: &'a Snapshot<'a>,
    index: &'a Index,
    body: Body,
    offset: usize,
    lead: &'a str,
) -> impl Iterator<Item = Place> + 'a {
    ways(index, body, offset).into_iter().filter_map(move |way| {
        let TemplateKind::File { name, .. } = &index.templates[way[0].0.template].kind else {
            return None;
        };
        let run = Run::of_file(snapshot, index, name.clone());
        place_in(&Sketch { index, run, lead }.body(&way, 0)?)
    })
}

/// The shortest ways first. A helper that no file calls is a way of its own.
fn ways(index: &Index, body: Body, offset: usize) -> Vec<Way> {
    let (mut found, mut pending) = (Vec::new(), VecDeque::from([vec![(body, offset)]]));
    let mut seen = HashSet::from([body]);
    while let Some(way) = pending.pop_front().filter(|_| found.len() < MOST_WAYS) {
        let callee = way[0].0;
        let first = (callee, Span::new(0, 0..0), Body { template: 0, definition: None });
        for (_, action, caller) in index.facts.calls.range(first..).take_while(|it| it.0 == callee)
        {
            if way.len() < DEEPEST && (caller.definition.is_none() || seen.insert(*caller)) {
                pending.push_back([&[(*caller, action.start)], &way[..]].concat());
            }
        }
        let is_object = matches!(&index.templates[callee.template].kind,
            TemplateKind::File { name, is_run: true, .. } if !name.ends_with("NOTES.txt"));
        found.extend((is_object && callee.definition.is_none()).then_some(way));
    }
    if found.is_empty() && body.definition.is_some() {
        found.push(vec![(body, offset)]);
    }
    found
}

fn place_in(sketch: &str) -> Option<Place> {
    let (before, after) = sketch.split_once(MARK)?;
    let text = [before, after].concat();
    let outline = Outline::new(&text);
    let (entry, is_in_value) = outline.at(before.len())?;
    let (lineage, parent) = (outline.lineage(entry), outline.parent_path(entry));
    let is_list = outline.beside(lineage[0], "kind").is_some_and(|it| it.ends_with("List"));
    let depth =
        if is_list && parent.starts_with(&[PathStep::Key("items".into()), ANY]) { 2 } else { 0 };
    let header = |key| outline.beside(lineage[depth], key).unwrap_or_default().to_owned();
    Some(Place {
        api_version: header("apiVersion"),
        kind: header("kind"),
        parent: parent[depth..].into(),
        key: outline.name(entry).to_owned(),
        is_in_value,
        siblings: outline.siblings(entry).map(str::to_owned).collect(),
    })
}

struct Sketch<'a> {
    index: &'a Index,
    run: Run<'a>,
    lead: &'a str,
}

impl Sketch<'_> {
    fn body(&self, way: &[(Body, usize)], depth: usize) -> Option<String> {
        let mut text = String::new();
        self.statements(way, self.index.statements(way[0].0)?, usize::MAX, depth, &mut text)?;
        Some(text)
    }

    /// The statements end at the offset `end` of their file.
    fn statements(
        &self,
        way: &[(Body, usize)],
        statements: Statements<'_>,
        end: usize,
        depth: usize,
        text: &mut String,
    ) -> Option<()> {
        let ((body, goal), inner) = way.split_first().filter(|_| depth < DEEPEST)?;
        let template = &self.index.templates[body.template];
        let mut statements = statements.peekable();
        while let Some(statement) = statements.next() {
            let span = template.span(statement.bytes);
            let record = self.run.record(span);
            let printed = record.and_then(|it| it.outputs.first());
            let is_goal = span.range().contains(goal);
            match statement.kind {
                StatementKind::Text(bytes) => {
                    let written = str::from_utf8(bytes).ok()?;
                    match written
                        .split_at_checked(goal.wrapping_sub(span.start))
                        .filter(|_| is_goal)
                    {
                        Some((before, after)) => text.extend([before, MARK, after]),
                        None => *text += written,
                    }
                }
                StatementKind::Block(block) => {
                    let start_of = |bytes| template.span(bytes).start;
                    let end = statements.peek().map_or(end, |it| start_of(it.bytes.clone()));
                    let middle = block.otherwise.clone().next().map(|it| start_of(it.bytes));
                    let takes_else = match (span.start..end).contains(goal) {
                        true => middle.is_some_and(|it| it <= *goal),
                        false => middle.is_some() && record.is_some_and(|it| it.runs == 0),
                    };
                    let part = if takes_else { block.otherwise } else { block.body };
                    let end = middle.filter(|_| !takes_else).unwrap_or(end);
                    self.statements(way, part, end, depth + 1, text)?;
                }
                StatementKind::Action(pipeline) if is_goal => {
                    let inner = match inner {
                        [] => format!("{}{MARK}_", self.lead),
                        _ => self.body(inner, depth + 1)?,
                    };
                    *text += &self.lay_out(pipeline, inner, &template.mended.text)?;
                }
                StatementKind::Call(..) if is_goal => {
                    *text += &self.body(inner.first().and(Some(inner))?, depth + 1)?
                }
                StatementKind::Action(pipeline) if pipeline.targets()[0].is_some() => {}
                _ if printed.is_some_and(|it| !it.trim().is_empty()) => *text += printed?,
                StatementKind::Action(pipeline) if prints_lines(pipeline) => {}
                _ if text.ends_with(':') => {}
                _ => *text += "x",
            }
        }
        Some(())
    }

    /// What a pipeline makes of the YAML that it starts with, unless that is YAML no longer.
    fn lay_out(&self, pipeline: Pipeline<'_>, mut text: String, source: &str) -> Option<String> {
        if pipeline.targets()[0].is_some() {
            return None;
        }
        for command in pipeline.commands() {
            for operand in command.arguments().chain([command.head]) {
                if let Term::Parenthesised(inner) = operand.term() {
                    text = self.lay_out(inner, text, source)?;
                }
            }
            let Term::Function(name) = command.head.term() else { continue };
            match name {
                b"indent" | b"nindent" => {
                    let width: usize = source[command.arguments().next()?.bytes()].parse().ok()?;
                    let lead = format!("\n{}", " ".repeat(width.min(WIDEST_INDENT)));
                    text = lead[usize::from(name == b"indent")..].to_owned()
                        + &text.replace('\n', &lead);
                }
                b"trim" => text = text.trim().to_owned(),
                b"fromYaml" | b"fromYamlArray" => text = dedent(&text),
                b"quote" | b"squote" | b"b64enc" | b"sha256sum" if text.contains('\n') => {
                    return None;
                }
                _ => {}
            }
        }
        Some(text)
    }
}

/// Whether it prints whole lines, and not a scalar.
fn prints_lines(pipeline: Pipeline<'_>) -> bool {
    pipeline.commands().any(|it| matches!(it.head.term(), Term::Function(b"nindent" | b"indent")))
}
