//! Follows the columns of a template's lines through its branches.

use std::ops::Range;

use chartwright::trace::Site;
use chartwright_template::trace::statements::{Pipeline, StatementKind, Statements, Term};
use foldhash::HashSet;
use memchr::{memchr, memchr_iter, memrchr};

use super::lines::{Room, has, is_block_header, is_entry, is_no_yaml};
use crate::analysis::{Body, Templates};

/// Nothing is known of what is nested deeper.
const DEEPEST: usize = 100;
/// No more of a line is looked at, so that many actions on one line stay cheap.
const LONGEST_LINE: usize = 500;

pub(super) enum Fault {
    /// `indent`, with spaces or a key before its action. Has the site of the function's name.
    FirstLine { indent: Site, follows_key: bool },
    /// `toYaml` with no `indent`, away from the margin.
    NoIndent,
    /// A block is not deeper than its key.
    Shallow { column: usize, key: (usize, Site), is_text: bool },
    /// A line or a block is deeper than a complete entry before it.
    Deep { column: usize, entry: (usize, Site) },
    /// A line of a block scalar is not deeper than the scalar's key.
    EndsText,
}

pub(super) struct Walk<'w, 'c> {
    templates: &'w Templates<'c>,
    walked: HashSet<&'c [u8]>,
    depth: usize,
    faults: Vec<(Site, Fault)>,
}

pub(super) fn faults(templates: &Templates<'_>) -> Vec<(Site, Fault)> {
    let mut walk = Walk { templates, walked: HashSet::default(), depth: 0, faults: Vec::new() };
    for body in templates.manifests() {
        walk.statements(body, body.statements.clone(), Room::default());
    }
    walk.faults
}

impl<'c> Walk<'_, 'c> {
    fn statements(&mut self, body: &Body<'c>, statements: Statements<'c>, mut room: Room) -> Room {
        if self.depth == DEEPEST {
            return room.forgotten();
        }
        self.depth += 1;
        for statement in statements {
            room = match statement.kind {
                StatementKind::Text(_) => self.text(body, statement.bytes, room),
                StatementKind::Action(pipeline) if pipeline.targets()[0].is_some() => room,
                StatementKind::Action(pipeline) => {
                    self.action(body, statement.bytes, pipeline, room)
                }
                StatementKind::Block(block) => {
                    let inside = self.statements(body, block.body, room);
                    inside.or(self.statements(body, block.otherwise, room))
                }
                StatementKind::Call(name, _) => {
                    self.definition(name, room);
                    room.forgotten()
                }
                StatementKind::Jump => room.forgotten(),
            };
        }
        self.depth -= 1;
        room
    }

    fn definition(&mut self, name: &'c [u8], room: Room) {
        if let Some(body) = self.templates.definitions.get(name)
            && body.is_own
            && room.text_key.is_none()
            && self.walked.insert(name)
        {
            self.statements(body, body.statements.clone(), Room::default());
        }
    }

    fn text(&mut self, body: &Body<'c>, bytes: Range<usize>, mut room: Room) -> Room {
        let text = &body.text[bytes.clone()];
        let first = text[..memchr(b'\n', text).unwrap_or(text.len())].trim_ascii();
        if !first.is_empty() && (is_block_header(first) || line_before(body, bytes.start).1) {
            // Its column in the output is not known.
            room = room.forgotten();
            room.text_key = room.text_key.or(is_block_header(first).then_some(0));
        }
        // A wrong line among others would have shown itself whenever they were printed.
        let mut is_first = true;
        for start in memchr_iter(b'\n', text).map(|at| bytes.start + at + 1) {
            let column = body.text[start..bytes.end].iter().take_while(|&&it| it == b' ').count();
            let rest = &body.text[start + column..];
            let line = rest[..memchr(b'\n', rest).unwrap_or(rest.len())].trim_ascii_end();
            if start + column == bytes.end || line.is_empty() {
                continue;
            }
            if room.is_in_text(column) {
                (room, is_first) = (room.forgotten(), false);
            } else if line[0] != b'#' {
                let site = body.site(start + column..start + column + line.len());
                let entry = room.complete.filter(|it| column > it.0);
                let entry = entry.or(room.last.filter(|it| column == it.0 + 1));
                let entry = entry.filter(|_| is_entry(line));
                let fault = entry.map(|entry| Fault::Deep { column, entry });
                let fault = fault.or((room.is_text && is_no_yaml(line)).then_some(Fault::EndsText));
                self.faults.extend(fault.filter(|_| is_first).map(|it| (site, it)));
                (room, is_first) = (Room::after(line, column, site), false);
            }
        }
        room
    }

    fn action(
        &mut self,
        body: &Body<'c>,
        bytes: Range<usize>,
        pipeline: Pipeline<'c>,
        room: Room,
    ) -> Room {
        let (site, written) = (body.site(bytes.clone()), &body.text[pipeline.bytes()]);
        let Some((first, last)) = pipeline.commands().next().zip(pipeline.commands().last()) else {
            return room;
        };
        let (before, starts_line) = line_before(body, bytes.start);
        let Term::Function(function) = last.head.term() else {
            return if starts_line { room.forgotten() } else { room };
        };
        if let (Term::Function(b"include"), Some(Term::String(name))) =
            (first.head.term(), first.arguments().next().map(|it| it.term()))
        {
            self.definition(name, room);
        }
        let is_trimmed = body.text[bytes].starts_with(b"{{-");
        let is_off_margin = starts_line && !before.is_empty() && !is_trimmed;
        let follows_key = before.ends_with(b": ") && !before.trim_ascii().starts_with(b"#");
        let is_yaml =
            || has(written, "toYaml") && !has(written, "include ") && !has(written, "trim");
        let number =
            last.arguments().next().and_then(|it| str::from_utf8(&body.text[it.bytes()]).ok());
        let fault = match (function, number.and_then(|it| it.parse().ok())) {
            (b"toYaml", _) if is_off_margin || follows_key => Some(Fault::NoIndent),
            (b"indent", _) if is_off_margin || follows_key => {
                let is_block = is_yaml() || has(written, ".Files.Get") && !has(written, "b64enc");
                is_block
                    .then(|| Fault::FirstLine { indent: body.site(last.head.bytes()), follows_key })
            }
            (b"indent" | b"nindent", Some(column)) if is_yaml() => misplaced(column, room),
            (b"indent" | b"nindent", _) => None,
            _ if starts_line => None,
            _ => return room,
        };
        self.faults.extend(fault.map(|it| (site, it)));
        room.forgotten()
    }
}

fn misplaced(column: usize, room: Room) -> Option<Fault> {
    let key = room.open_key.filter(|key| column <= key.0);
    let entry = room.complete.filter(|entry| column > entry.0);
    let shallow = key.map(|key| Fault::Shallow { column, key, is_text: room.is_text });
    shallow.or(entry.map(|entry| Fault::Deep { column, entry }))
}

/// What is before an offset on its line, and whether that is only indentation.
fn line_before<'c>(body: &Body<'c>, offset: usize) -> (&'c [u8], bool) {
    let near = &body.text[offset.saturating_sub(LONGEST_LINE)..offset];
    let line = &near[memrchr(b'\n', near).map_or(0, |at| at + 1)..];
    (line, line.iter().all(|&it| it == b' '))
}
