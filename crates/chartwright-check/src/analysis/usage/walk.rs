//! Goes through every statement of a chart's files, and of the definitions that they use.

use chartwright::Tree;
use chartwright::trace::Site;
use chartwright_kube::spelling::nearest;
use chartwright_template::trace::Keyword;
use chartwright_template::trace::statements::{Block, StatementKind, Statements};
use foldhash::HashMap;

use super::expressions::{Argument, Test};
use super::value::{Dict, Entries, Value};
use super::{Guard, LostContext, PathId, Paths, Read, Role, Usage};
use crate::analysis::templates::{Body, Templates};

/// Far more than any real chart takes.
const MOST_STEPS: usize = 2 << 20;
/// This keeps the walk within its stack.
const DEEPEST: usize = 100;
/// Each of these is compared with every name that is defined.
const MOST_UNDEFINED: usize = 50;

pub(super) struct Walk<'w, 'c> {
    templates: &'w Templates<'c>,
    pub usage: Usage,
    pub children: HashMap<(PathId, &'c [u8]), PathId>,
    /// That of each path.
    pub defaults: Vec<Option<&'c Tree>>,
    pub dicts: Vec<Dict<'c>>,
    pub dict_numbers: HashMap<Entries<'c>, usize>,
    pub is_root_changed: bool,
    /// Each definition and argument that was walked, with what it missed in that argument.
    walked: HashMap<(&'c [u8], Value<'c>), Option<Lost<'c>>>,
    /// The definitions that are being walked.
    open: Vec<&'c [u8]>,
    pub lost: Vec<Lost<'c>>,
    frames: u32,
    steps_left: usize,
    depth: usize,
}

/// A [`LostContext`], and what stands in the context's place.
pub(super) type Lost<'c> = (LostContext, Value<'c>);

/// One walk of a file or a definition.
pub(super) struct Frame<'w, 'c> {
    pub body: &'w Body<'c>,
    pub number: u32,
    /// For a definition, the last call in the chart's own files on the way to it.
    pub caller: Option<Site>,
    pub variables: Vec<Value<'c>>,
    pub dot: Value<'c>,
    /// The innermost `with` or `range`.
    pub block: Option<Site>,
    /// What the caller is to blame for.
    pub lost: Option<Lost<'c>>,
    /// Whether this is under a condition that looks at the chart's files.
    pub tests_files: bool,
    /// Whether this is directly in the `else` part of a block that tests one value.
    pub is_in_else: bool,
    pub is_in_loop: bool,
    /// The key under which the top context was found in the argument.
    pub context_key: Option<&'c [u8]>,
}

pub(super) fn run<'c>(templates: &Templates<'c>, defaults: &'c Tree) -> Option<Usage> {
    let usage = Usage { paths: Paths::new(defaults), ..Usage::default() };
    let (children, dicts, dict_numbers, is_root_changed, walked, lost, frames, depth) =
        Default::default();
    let (defaults, steps_left) = (vec![Some(defaults)], MOST_STEPS);
    let mut walk = Walk {
        templates,
        usage,
        children,
        defaults,
        dicts,
        dict_numbers,
        is_root_changed,
        walked,
        open: Vec::new(),
        lost,
        frames,
        steps_left,
        depth,
    };
    for body in templates.manifests() {
        walk.body(body, Value::Root, None);
    }
    let outside_notes = walk.usage.reads.len();
    if let Some(body) = &templates.notes {
        walk.body(body, Value::Root, None);
    }
    walk.usage.reads[outside_notes..].iter_mut().for_each(|it| it.is_in_notes = true);
    walk.finish()
}

impl<'w, 'c> Walk<'w, 'c> {
    fn finish(mut self) -> Option<Usage> {
        // A template may have put the context there, also in a file that was walked later.
        for (lost, owner) in std::mem::take(&mut self.lost) {
            let paths = &self.usage.paths;
            let is_changed = match owner {
                Value::Path(id) => {
                    let (mut above, below) = (paths.upwards(id), paths[id].children.iter());
                    above.any(|it| paths[it].is_changed)
                        || below.into_iter().any(|&it| paths[it].is_changed)
                }
                Value::Absent => self.is_root_changed,
                _ => false,
            };
            self.usage.lost_contexts.extend((!is_changed).then_some(lost));
        }
        let is_test = |it: &&Read| matches!(it.role, Role::Optional | Role::Conjunct);
        for read in self.usage.reads.iter().filter(is_test) {
            let path = &mut self.usage.paths[read.path];
            path.is_tested |= !read.is_in_notes;
            path.is_tested_in_notes |= read.is_in_notes;
        }
        self.usage.paths.sort_children();
        if self.is_root_changed {
            self.usage.unknown_fields.retain(|it| it.owner == ".Chart");
        }
        (self.steps_left > 0).then_some(self.usage)
    }

    pub(super) fn spend(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    pub(super) fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == DEEPEST {
            self.steps_left = 0;
        }
        self.depth += 1;
        let result = self.spend().then(|| level(self));
        self.depth -= 1;
        result
    }

    fn body(
        &mut self,
        body: &'w Body<'c>,
        dot: Value<'c>,
        caller: Option<Site>,
    ) -> Option<Lost<'c>> {
        self.frames += 1;
        let (number, variables) = (self.frames, vec![dot]);
        let mut frame = Frame {
            body,
            number,
            caller,
            variables,
            dot,
            block: None,
            lost: None,
            tests_files: false,
            is_in_else: false,
            is_in_loop: false,
            context_key: None,
        };
        self.statements(&mut frame, body.statements.clone());
        frame.lost
    }

    fn statements(&mut self, frame: &mut Frame<'w, 'c>, statements: Statements<'c>) {
        self.nested(|this| {
            for statement in statements {
                let (site, first) = (frame.body.site(statement.bytes), this.usage.reads.len());
                match statement.kind {
                    StatementKind::Action(pipeline) => {
                        let value = this.pipeline(frame, pipeline).value;
                        if pipeline.targets()[0].is_some() {
                            this.set_role(frame, first, Role::Passed);
                        } else {
                            this.lose(&[value]);
                        }
                    }
                    StatementKind::Block(block) => this.block(frame, site, block),
                    StatementKind::Call(name, argument) => {
                        let argument = argument.map(|it| this.pipeline(frame, it));
                        this.set_role(frame, first, Role::Passed);
                        this.include(
                            frame,
                            site,
                            name,
                            argument.unwrap_or(Argument::new(Value::Absent, site)),
                        );
                    }
                    StatementKind::Text(_) | StatementKind::Jump => {}
                }
            }
        });
    }

    fn block(&mut self, frame: &mut Frame<'w, 'c>, site: Site, block: Block<'c>) {
        let (first, first_file) = (self.usage.reads.len(), self.usage.file_reads.len());
        let condition = self.pipeline(frame, block.condition);
        let outer = (frame.dot, frame.block, frame.tests_files, frame.is_in_else, frame.is_in_loop);
        if block.keyword == Keyword::Range {
            self.set_role(frame, first, Role::Passed);
            frame.dot = self.item(condition.value);
            let [first, second] = block.condition.targets();
            frame.is_in_loop = true;
            frame.declare(first, Value::Item);
            frame.declare(second.or(first), frame.dot);
        } else {
            self.set_role(frame, first, Role::Optional);
            if block.keyword == Keyword::If {
                self.note_tested(frame, &condition);
            }
            for &read in &condition.conjuncts {
                self.usage.reads[read].role = Role::Conjunct;
            }
            if block.keyword == Keyword::With {
                frame.dot = condition.value;
            }
        }
        for read in &mut self.usage.file_reads[first_file..] {
            read.is_optional |= block.keyword != Keyword::Range;
            frame.tests_files = true;
        }
        frame.block = if block.keyword == Keyword::If { frame.block } else { Some(site) };
        let start = self.usage.reads.len();
        frame.is_in_else = false;
        if condition.value.truth() != Some(false) {
            self.statements(frame, block.body);
        }
        if let Some((read, test @ (Test::Set | Test::Kind))) = condition.test
            && block.keyword != Keyword::Range
            && frame.body.is_own
        {
            let body = start..self.usage.reads.len();
            self.usage.guards.push(Guard { read, body, tests_kind: test == Test::Kind });
        }
        (frame.dot, frame.block, frame.is_in_else) = (outer.0, outer.1, condition.test.is_some());
        frame.is_in_loop = outer.4;
        if condition.value.truth() != Some(true) {
            self.statements(frame, block.otherwise);
        }
        (frame.tests_files, frame.is_in_else) = (outer.2, outer.3);
    }

    /// Gives a role to the frame's reads from `first` on that have no weaker one.
    pub(super) fn set_role(&mut self, frame: &Frame<'_, '_>, first: usize, role: Role) {
        let own = self.usage.reads[first..].iter_mut().filter(|it| it.frame == frame.number);
        own.filter(|it| it.role != Role::Optional).for_each(|it| it.role = role);
    }

    pub(super) fn include(
        &mut self,
        frame: &mut Frame<'w, 'c>,
        call: Site,
        name: &'c [u8],
        dot: Argument<'c>,
    ) {
        let Some(body) = self.templates.definitions.get(name) else {
            self.lose(&[dot.value]);
            return self.note_undefined(frame, call, name);
        };
        let key = (name, dot.value);
        let lost = match self.walked.get(&key) {
            Some(lost) => lost.clone(),
            // A recursion may wrap its argument again and again.
            None if self.open.contains(&name) => {
                self.lose(&[dot.value]);
                None
            }
            None => {
                self.open.push(name);
                let lost = self.body(body, dot.value, Some(frame.own_site(call)));
                self.open.pop();
                self.walked.insert(key, lost.clone());
                lost
            }
        };
        if let Some((lost, owner)) = lost {
            let is_dot = owner == frame.dot;
            let is_callers = dot.value == frame.variables[0];
            self.blame(frame, (LostContext { site: dot.site, ..lost }, owner), is_dot, is_callers);
        }
    }

    /// Keeps a lost context, or leaves it to the frame's caller if that supplied the wrong one.
    pub(super) fn blame(
        &mut self,
        frame: &mut Frame<'_, 'c>,
        lost: Lost<'c>,
        is_dot: bool,
        is_callers: bool,
    ) {
        let ((mut lost, owner), top) = (lost, frame.variables[0]);
        lost.block = frame.block.filter(|_| is_dot && owner != top);
        lost.has_root = top == Value::Root;
        let is_given = match top {
            Value::Dict(number) => self.dicts[number].entries.iter().any(|(_, it)| *it == owner),
            _ => false,
        };
        let is_callers = is_callers || is_given || owner == top || owner == Value::Absent;
        if owner == top
            && frame.body.is_own
            && let Some(key) = frame.context_key
        {
            lost.context_key = Some(String::from_utf8_lossy(key).into_owned());
            self.lost.push((lost, owner));
        } else if frame.caller.is_some()
            && (!frame.body.is_own || (is_callers && lost.block.is_none()))
        {
            frame.lost.get_or_insert((lost, owner));
        } else {
            self.lost.push((lost, owner));
        }
    }

    fn note_undefined(&mut self, frame: &Frame<'_, '_>, call: Site, name: &[u8]) {
        let name = String::from_utf8_lossy(name);
        // A file can be included by its path.
        if frame.body.is_own
            && !name.contains("/templates/")
            && self.usage.undefined.len() < MOST_UNDEFINED
        {
            let mut names =
                Vec::from_iter(self.templates.definitions.keys().flat_map(|it| str::from_utf8(it)));
            names.sort_unstable();
            let meant = nearest(&name, names).map(str::to_owned);
            self.usage.undefined.push((call, name.into_owned(), meant));
        }
    }
}

impl<'c> Frame<'_, 'c> {
    /// A site of this frame or, in a subchart's definition, the call that leads there.
    pub fn own_site(&self, site: Site) -> Site {
        self.caller.filter(|_| !self.body.is_own).unwrap_or(site)
    }

    pub fn declare(&mut self, slot: Option<usize>, value: Value<'c>) {
        if let Some(slot) = slot {
            self.variables.resize(self.variables.len().max(slot + 1), Value::Unknown);
            // A loop may set it anew after the place that tests it.
            self.variables[slot] = if value.truth().is_some() { Value::Unknown } else { value };
        }
    }
}
