//! What the caller's closures have answered during a render.
//!
//! `lookup` asks each question once. A render that is run again to explain its failure asks nothing.

use std::sync::Arc;

use chartwright_yaml::{Origin, Tree};
use foldhash::HashMap;

use crate::error::Source;
use crate::value::size_in_memory;
use crate::{CallerError, Context, Error, Limit, LookupQuery, Map, Result, Value};

type Answer = Result<Arc<Tree>, Source>;

/// The answers that one render got.
#[derive(Clone, Default)]
pub struct Answers {
    lookups: HashMap<[String; 4], Answer>,
    /// Those of the caller's functions, in the order of the calls.
    calls: Vec<Answer>,
    /// By the name of a template, whether it is to run.
    filtered: HashMap<String, bool>,
}

impl Answers {
    /// The objects that `lookup` found.
    pub fn objects(&self) -> impl Iterator<Item = &Tree> {
        self.lookups.values().flatten().map(Arc::as_ref)
    }
}

impl<'a> Context<'a> {
    /// An object that does not exist is an empty map.
    pub(crate) fn look_up(self, query: LookupQuery<'_>) -> Result<Value<'a>> {
        let Some(lookup) = &self.host().lookup else {
            return Ok(Map::new(self).into());
        };
        let key = [query.api_version, query.kind, query.namespace, query.name].map(str::to_owned);
        let lookups = &mut self.answers().lookups;
        if let Some(known) = lookups.get(&key) {
            return self.value_of(known.clone());
        }
        if lookups.len() >= self.host().limits.lookups {
            return Err(self.refuse(Limit::Lookups));
        }
        self.count_memory(key.iter().map(String::len).sum());
        let answer = match self.host().replayed.as_ref().and_then(|it| it.lookups.get(&key)) {
            Some(earlier) => earlier.clone(),
            None => self.ask(|| Ok(lookup(query)?.unwrap_or_else(Tree::empty_map)))?,
        };
        lookups.insert(key, answer.clone());
        self.value_of(answer)
    }

    pub(crate) fn call_host_function(self, name: &str, values: &[Value<'a>]) -> Result<Value<'a>> {
        let function = self.host().functions.get(name);
        let function = function.ok_or_else(|| Error::new("there is no such function"))?;
        let arguments = values.iter().map(|it| it.to_tree(self)).collect::<Result<Vec<_>>>()?;
        self.note_unrepeatable();
        let calls = &mut self.answers().calls;
        let answer = match self.host().replayed.as_ref().and_then(|it| it.calls.get(calls.len())) {
            Some(earlier) => earlier.clone(),
            None => self.ask(|| function(&arguments))?,
        };
        calls.push(answer.clone());
        self.value_of(answer)
    }

    /// Whether the caller's `filter` lets the template of this name run.
    pub fn passes_filter(self, name: &str, filter: &dyn Fn(&str) -> bool) -> bool {
        let earlier = self.host().replayed.as_ref().and_then(|it| it.filtered.get(name).copied());
        let passes = earlier.unwrap_or_else(|| filter(name));
        self.answers().filtered.insert(name.to_owned(), passes);
        passes
    }

    fn ask(self, closure: impl FnOnce() -> Result<Tree, CallerError>) -> Result<Answer> {
        if self.host().replayed.is_some() {
            return Err(Error::new("the first run did not get this far"));
        }
        let answer = closure();
        self.check_cancellation()?;
        if let Ok(tree) = &answer {
            let bytes = size_in_memory(tree);
            self.reserve(bytes)?;
            self.count_memory(bytes);
        }
        Ok(answer.map(Arc::new).map_err(Source::from))
    }

    /// A new value each time, since a template may change it. Its origins mean nothing here.
    fn value_of(self, answer: Answer) -> Result<Value<'a>> {
        let tree = self.keep(answer.map_err(Error::of_caller)?, 0);
        Ok(Value::from_tree(self, tree, Origin::NONE.source))
    }
}
