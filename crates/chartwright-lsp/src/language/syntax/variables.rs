//! Which declaration each `$name` means.

use std::collections::HashMap;
use std::ops::Range;

use super::actions::{Action, Nesting, TokenKind};
use super::touches;

/// The variables of a template.
pub struct Variables {
    /// Each mention with its declaration, which is a mention of itself. Both have their `$`.
    mentions: Vec<(Range<usize>, Range<usize>)>,
    /// The declarations that can be used at the cursor.
    pub in_scope: Vec<Range<usize>>,
}

#[derive(Default)]
struct Scope<'t> {
    declarations: HashMap<&'t str, Vec<Range<usize>>>,
    /// The names in the order of their declarations.
    names: Vec<&'t str>,
    /// For each open block, how many there were before its action and after it.
    blocks: Vec<(usize, usize)>,
}

impl Scope<'_> {
    fn truncate(&mut self, count: usize) {
        for name in self.names.drain(count.min(self.names.len())..) {
            self.declarations.entry(name).or_default().pop();
        }
    }
}

impl Variables {
    pub fn new(text: &str, actions: &[Action], cursor: usize) -> Variables {
        let mut all = Variables { mentions: Vec::new(), in_scope: Vec::new() };
        let (mut scope, mut outer) = (Scope::default(), Vec::new());
        for action in actions {
            let nesting = action.nesting(text);
            if let (Nesting::Else, Some(&(_, inside))) = (nesting, scope.blocks.last()) {
                scope.truncate(inside);
            }
            if touches(&action.code, cursor) {
                all.in_scope =
                    scope.declarations.values().filter_map(|it| it.last().cloned()).collect();
                all.in_scope.sort_by_key(|it| it.start);
            }
            let before = scope.names.len();
            all.read(text, action, &mut scope);
            match nesting {
                Nesting::Opens => scope.blocks.push((before, scope.names.len())),
                Nesting::Defines => outer.push(std::mem::take(&mut scope)),
                Nesting::Else => {
                    scope.blocks.last_mut().into_iter().for_each(|it| it.1 = scope.names.len());
                }
                Nesting::End => match scope.blocks.pop() {
                    Some((before, _)) => scope.truncate(before),
                    None => scope = outer.pop().unwrap_or(scope),
                },
                Nesting::Plain => {}
            }
        }
        all
    }

    /// A declaration takes effect after its pipeline, which may use the variable that it hides.
    fn read<'t>(&mut self, text: &'t str, action: &Action, scope: &mut Scope<'t>) {
        let mut declared = Vec::new();
        for (position, token) in action.tokens.iter().enumerate() {
            let name = &text[token.range.clone()];
            if token.kind != TokenKind::Variable || name == "$" {
                continue;
            }
            let kind = |ahead: usize| action.tokens.get(position + ahead).map(|it| it.kind);
            let sign = if kind(1) == Some(TokenKind::Comma) { kind(3) } else { kind(1) };
            let declaration = if sign == Some(TokenKind::Declare) {
                declared.push((name, token.range.clone()));
                Some(&token.range)
            } else {
                scope.declarations.get(name).and_then(|it| it.last())
            };
            self.mentions.extend(declaration.map(|it| (token.range.clone(), it.clone())));
        }
        for (name, range) in declared {
            scope.names.push(name);
            scope.declarations.entry(name).or_default().push(range);
        }
    }

    /// The mention at a cursor, and its declaration.
    pub fn at(&self, cursor: usize) -> Option<(Range<usize>, Range<usize>)> {
        self.mentions.iter().find(|(mention, _)| mention.contains(&cursor)).cloned()
    }

    /// Every mention of a declaration, in order.
    pub fn mentions_of(&self, declaration: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.mentions.iter().filter(move |it| it.1 == *declaration).map(|it| it.0.clone())
    }

    /// For each mention, the position of its declaration among the mentions.
    pub fn bindings(&self) -> Vec<usize> {
        let position = |start| self.mentions.partition_point(|it| it.0.start < start);
        self.mentions.iter().map(|(_, declaration)| position(declaration.start)).collect()
    }
}
