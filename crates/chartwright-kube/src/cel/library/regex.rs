//! `matches`, `find` and `findAll`.

use std::ops::Range;
use std::rc::Rc;

use chartwright_template::regex::Regex;

use super::Answer;
use super::strings::limit;
use crate::cel::CelValue::{self, Bool, Int, Text};
use crate::cel::error::{EvalError, EvalResult};
use crate::cel::eval::Evaluator;

pub(super) fn call(
    evaluator: &mut Evaluator<'_>,
    function: &str,
    arguments: &[CelValue],
) -> Answer {
    let [Text(text), Text(pattern), others @ ..] = arguments else {
        return None;
    };
    // The server's price of a search grows with both lengths.
    if matches!(function, "matches" | "find" | "findAll")
        && let Err(error) = evaluator.charge(text.len().saturating_mul(pattern.len()) / 200)
    {
        return Some(Err(error));
    }
    Some(match (function, others) {
        ("matches", []) => evaluator.is_match(pattern, text).map(Bool),
        ("find", []) => evaluator
            .find(pattern, text)
            .map(|found| CelValue::text(found.and_then(|it| text.get(it)).unwrap_or_default())),
        ("findAll", []) => evaluator.find_all(pattern, text, usize::MAX),
        ("findAll", [Int(most)]) => evaluator.find_all(pattern, text, limit(*most)),
        _ => return None,
    })
}

impl Evaluator<'_> {
    fn regex(&self, pattern: &str) -> EvalResult<Rc<Regex>> {
        let mut known = self.patterns.0.borrow_mut();
        if !known.contains_key(pattern) {
            self.budget.spend(Regex::steps_to_read(pattern)).ok_or_else(EvalError::too_costly)?;
            known.insert(pattern.to_owned(), Regex::new(pattern).ok().map(Rc::new));
        }
        let regex = known.get(pattern).cloned().flatten();
        regex.ok_or_else(|| EvalError::new("a pattern is not a regular expression"))
    }

    fn is_match(&self, pattern: &str, text: &str) -> EvalResult<bool> {
        self.regex(pattern)?.is_match_on(self.budget, text).ok_or_else(EvalError::too_costly)
    }

    /// The search runs on the budget first, and so is known to be affordable.
    fn find(&self, pattern: &str, text: &str) -> EvalResult<Option<Range<usize>>> {
        let regex = self.regex(pattern)?;
        Ok(self.is_match(pattern, text)?.then(|| regex.find(text)).flatten())
    }

    fn find_all(&mut self, pattern: &str, text: &str, most: usize) -> EvalResult<CelValue> {
        // A later search starts one character early, which `^` and `\b` must see.
        let after_one = format!("(?s:.)(?:{pattern})");
        let mut found = Vec::new();
        let (mut next, mut last_end) = (self.find(pattern, text)?, None);
        while let Some(range) = next.filter(|_| found.len() < most) {
            self.charge(1 + pattern.len() / 16)?;
            if !range.is_empty() || last_end != Some(range.start) {
                found.push(CelValue::text(text.get(range.clone()).unwrap_or_default()));
            }
            last_end = Some(range.end);
            let from = text.floor_char_boundary(range.end - usize::from(!range.is_empty()));
            let later = self.find(&after_one, &text[from..])?;
            next = later.map(|it| text.ceil_char_boundary(from + it.start + 1)..from + it.end);
        }
        Ok(CelValue::list(found))
    }
}
