//! Steps through a text from token to token, and sorts the comments in between into those above
//! the next node, and those beside or below an earlier one.

use std::collections::VecDeque;

use super::Comments;
use crate::emit::is_break;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Above,
    Beside,
    Below,
}

/// Comment lines that stay together.
struct Group {
    text: String,
    place: Place,
    /// It goes to the first node that starts at or after this offset.
    due: usize,
    start: usize,
    column: usize,
    /// Whether no blank line parts it from the token before.
    follows_token: bool,
}

/// The token that the cursor has just passed.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub start: usize,
    pub end: usize,
    /// Where the node starts that takes a comment on the same line.
    pub owner: Option<usize>,
    /// The column of the innermost block list or map around it.
    pub indent: usize,
    pub in_flow: bool,
    pub is_plain: bool,
}

pub(super) struct Cursor<'t> {
    text: &'t str,
    /// Where the next token starts.
    pub at: usize,
    /// Where the line of the next token starts.
    line_start: usize,
    waiting: VecDeque<Group>,
    /// The start and column of each group between the last token and the next.
    recent: Vec<(usize, usize)>,
    /// How far the block lists and maps that end at the last token reach into its comments.
    block_end: usize,
    /// Whether the end of the text has closed a block.
    has_ended: bool,
    /// Comments that are due, until a node takes them.
    pub due: Comments,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        let (waiting, recent, due) = Default::default();
        Self { text, at: 0, line_start: 0, waiting, recent, block_end: 0, has_ended: false, due }
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    pub fn column(&self) -> usize {
        self.at - self.line_start
    }

    /// The rest of the line from `start`, without its line break.
    pub fn line_from(&self, start: usize) -> &'t str {
        self.text[start..].split('\n').next().unwrap_or_default()
    }

    /// Queues a comment that stands on the line of the node at `owner`.
    pub fn add_beside(&mut self, text: &str, owner: usize) {
        self.waiting.push_back(Group {
            text: text.to_owned(),
            place: Place::Beside,
            due: owner,
            start: owner,
            column: 0,
            follows_token: true,
        });
    }

    /// Moves past `token`, and past the whitespace and comments after it.
    pub fn pass(&mut self, token: Token) {
        self.recent.clear();
        self.move_to(token.end);
        self.block_end = token.start;
        self.skip_blanks();
        let mut ends_on_first_line = self.line_start == 0 && !token.is_plain;
        if let Some(owner) = token.owner.filter(|_| self.rest().starts_with('#')) {
            let comment = self.line_from(self.at);
            self.add_beside(comment, owner);
            self.at += comment.len();
            ends_on_first_line = self.line_start == 0;
        }
        self.move_to(self.text.len() - self.rest().trim_ascii_start().len());
        if self.rest().starts_with('#') {
            self.read_comment_lines(token, ends_on_first_line);
        }
    }

    /// A group stays below `token` if a blank line or a smaller indentation parts it from what
    /// follows. Otherwise it stands above the next node.
    fn read_comment_lines(&mut self, token: Token, ends_on_first_line: bool) {
        let before = &self.text[..self.at];
        let breaks = before[before.trim_ascii_end().len()..].matches('\n').count();
        let can_take_below = breaks == 1 && !ends_on_first_line && !self.is_colon(token);
        let (mut has_had_blank_line, mut lines_read) = (breaks > 1, 0);
        let (mut open, mut owner) = (None::<Group>, token.start);
        loop {
            let (next, column) = (self.rest().bytes().next(), self.column());
            let closes_flow = token.in_flow && matches!(next, Some(b']' | b'}'));
            let is_blank = matches!(next, None | Some(b'\n'));
            if let Some(mut group) = open.take() {
                let is_outdented = group.column < token.indent;
                let ends = match is_blank {
                    true => !has_had_blank_line && (group.follows_token || is_outdented),
                    false => closes_flow || (column < token.indent && column != group.column),
                };
                if ends {
                    let is_unrelated = is_outdented && (is_blank || closes_flow);
                    group.due = if is_unrelated { group.start } else { owner };
                    self.queue(Group { place: Place::Below, ..group });
                    owner = self.at;
                } else {
                    if next == Some(b'\n') && !group.text.ends_with('\n') {
                        group.text.push('\n');
                    }
                    open = Some(group);
                }
            }
            match next {
                Some(b'\n') => has_had_blank_line = true,
                Some(b'#') => {
                    let group = open.get_or_insert_with(|| Group {
                        text: String::new(),
                        place: Place::Above,
                        due: self.at,
                        start: self.at,
                        column,
                        follows_token: can_take_below && lines_read <= 1,
                    });
                    add_line(&mut group.text, self.line_from(self.at));
                    lines_read += 1;
                }
                _ => break,
            }
            self.move_to((self.at + self.line_from(self.at).len() + 1).min(self.text.len()));
            self.skip_blanks();
        }
        open.into_iter().for_each(|group| self.queue(group));
    }

    fn is_colon(&self, token: Token) -> bool {
        !token.is_plain && &self.text[token.start..token.end] == ":"
    }

    fn queue(&mut self, group: Group) {
        self.recent.push((group.start, group.column));
        self.waiting.push_back(group);
    }

    /// Makes the comments due that belong to a node at `offset`.
    pub fn reach(&mut self, offset: usize) {
        self.release(|group| group.due <= offset);
    }

    /// Makes the comments due that belong to the block list or map at `column`, which ends here.
    pub fn end_block(&mut self, column: usize) {
        if self.rest().is_empty() && column <= self.column() && !self.has_ended {
            (self.block_end, self.has_ended) = (self.at, true);
        }
        if let Some(&(start, _)) = self.recent.iter().find(|group| group.1 == column) {
            self.block_end = start;
        }
        let end = self.block_end;
        self.release(|group| group.due <= end && group.place != Place::Above);
    }

    fn release(&mut self, is_due: impl Fn(&Group) -> bool) {
        while let Some(group) = self.waiting.pop_front_if(|group| is_due(group)) {
            let comment = match group.place {
                Place::Above => &mut self.due.above,
                Place::Beside => &mut self.due.beside,
                Place::Below => &mut self.due.below,
            };
            add_line(comment, &group.text);
        }
    }

    fn skip_blanks(&mut self) {
        self.at = self.text.len() - self.rest().trim_start_matches([' ', '\t']).len();
    }

    fn move_to(&mut self, offset: usize) {
        let offset = offset.max(self.at);
        if let Some(last_break) = self.text[self.at..offset].rfind('\n') {
            self.line_start = self.at + last_break + 1;
        }
        self.at = offset;
    }
}

fn add_line(text: &mut String, line: &str) {
    if !text.is_empty() {
        text.push('\n');
    }
    // Unicode's line breaks end a comment too.
    text.extend(line.split(|c| c != '\n' && is_break(c)).next());
}
