//! Resolves variables to slots while parsing.
//!
//! Go looks a variable up twice, loosely when parsing and strictly when running. A name that passes
//! only the first lookup is "mentioned" here, and resolves to whatever it would find when running.

use foldhash::HashMap;

use crate::syntax::Variable;

/// The variables of one definition.
#[derive(Default)]
pub(super) struct Scope<'t> {
    bindings: Vec<Binding<'t>>,
    /// What each name, without its `$`, means now.
    current: HashMap<&'t [u8], Variable>,
}

struct Binding<'t> {
    name: &'t [u8],
    shadowed: Option<Variable>,
}

/// A point to go back to when a block ends.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl<'t> Scope<'t> {
    pub fn resolve(&self, name: &[u8]) -> Option<Variable> {
        self.current.get(name).copied().or(name.is_empty().then_some(Variable::ROOT))
    }

    pub fn declare(&mut self, name: &'t [u8]) -> Variable {
        let variable = Variable::in_slot(self.bindings.len() + 1);
        self.bind(name, variable);
        variable
    }

    /// Lets `name` parse from here on, without declaring it.
    pub fn mention(&mut self, name: &'t [u8]) -> Variable {
        self.resolve(name).unwrap_or_else(|| {
            self.bind(name, Variable::UNDEFINED);
            Variable::UNDEFINED
        })
    }

    pub fn mark(&self) -> Mark {
        Mark(self.bindings.len())
    }

    /// Forgets what was declared since `mark`.
    pub fn restore(&mut self, mark: Mark) {
        for Binding { name, shadowed } in self.bindings.drain(mark.0..).rev() {
            match shadowed {
                Some(variable) => self.current.insert(name, variable),
                None => self.current.remove(name),
            };
        }
    }

    /// Turns the declarations since `mark` into mentions: an `else` sees its `if` part's that way.
    pub fn demote(&mut self, mark: Mark) {
        let names: Vec<_> = self.bindings[mark.0..].iter().map(|binding| binding.name).collect();
        self.restore(mark);
        for name in names {
            self.mention(name);
        }
    }

    fn bind(&mut self, name: &'t [u8], variable: Variable) {
        let shadowed = self.current.insert(name, variable);
        self.bindings.push(Binding { name, shadowed });
    }
}
