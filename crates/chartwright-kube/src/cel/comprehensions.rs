//! The macros that bind names: `all`, `exists`, `map`, `filter` and their kin.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::error::{EvalError, EvalResult};
use super::eval::{Evaluator, any_or_all};
use super::parser::Expr;
use super::value::{Key, Source, Sourced};
use super::{CelValue, library};

/// An item and its index, or an entry's value and its key.
struct Element {
    key: Sourced,
    value: Sourced,
}

/// One use of a macro.
struct Loop<'e, 's> {
    function: &'e str,
    /// The name of the index or the key, and that of the item or the value.
    names: [Option<&'s str>; 2],
    /// Where the list or the map comes from.
    range: Source,
}

impl<'s> Evaluator<'s> {
    /// `None` if the call is no such macro.
    pub(super) fn comprehension(
        &mut self,
        function: &str,
        arguments: &[Expr<'s>],
    ) -> Option<EvalResult> {
        use Expr::Name;
        let [range, Name(first), rest @ ..] = arguments else {
            return None;
        };
        let (second, condition, body) = match (function, rest) {
            ("optMap" | "optFlatMap", [body]) => {
                return Some(self.map_optional(function, range, first, body));
            }
            ("all" | "exists" | "exists_one" | "existsOne" | "map" | "sortBy", [body]) => {
                (None, None, Some(body))
            }
            ("filter", [condition]) => (None, Some(condition), None),
            ("map", [condition, body]) => (None, Some(condition), Some(body)),
            ("all" | "exists" | "exists_one" | "existsOne", [Name(second), body]) => {
                (Some(*second), None, Some(body))
            }
            (
                "transformList" | "transformMap" | "transformMapEntry",
                [Name(second), condition @ .., body],
            ) if condition.len() < 2 => (Some(*second), condition.first(), Some(body)),
            _ => return None,
        };
        Some(self.eval(range).and_then(|range| {
            let elements = elements(function, &range)?;
            self.charge(elements.len())?;
            let names = match (&range.value, second) {
                (CelValue::List(_), None) => [None, Some(*first)],
                _ => [Some(*first), second],
            };
            let each = Loop { function, names, range: range.source };
            match (function, body) {
                ("all" | "exists" | "exists_one" | "existsOne", Some(body)) => {
                    self.quantify(&each, &elements, body)
                }
                _ => self.transform(&each, elements, condition, body),
            }
        }))
    }

    fn with<T>(
        &mut self,
        each: &Loop<'_, 's>,
        element: &Element,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.locals.len();
        let bound = each.names.into_iter().zip([&element.key, &element.value]);
        self.locals.extend(bound.filter_map(|(name, value)| Some((name?, value.clone()))));
        let result = run(self);
        self.locals.truncate(outer);
        result
    }

    fn quantify(
        &mut self,
        each: &Loop<'_, 's>,
        elements: &[Element],
        body: &Expr<'s>,
    ) -> EvalResult {
        let answers = elements.iter().map(|it| self.with(each, it, |it| it.test("a macro", body)));
        let is_any = each.function == "exists";
        if !is_any && each.function != "all" {
            let answers = answers.collect::<EvalResult<Vec<_>>>()?;
            let is_one = answers.iter().filter(|(holds, _)| *holds).count() == 1;
            return Ok(CelValue::Bool(is_one).with(each.range.clone()));
        }
        let Sourced { value, source } = any_or_all(is_any, answers)?;
        // Where one element decides, its field counts. Where all do, the list does.
        let is_by_one = matches!(value, CelValue::Bool(answer) if answer == is_any);
        Ok(value.with(match is_by_one || elements.len() == 1 {
            true => source.or(&each.range),
            false => each.range.clone().or(&source),
        }))
    }

    /// With no `body`, the elements stay as they are.
    fn transform(
        &mut self,
        each: &Loop<'_, 's>,
        elements: Vec<Element>,
        condition: Option<&Expr<'s>>,
        body: Option<&Expr<'s>>,
    ) -> EvalResult {
        // A list of offenders stands for the first of them.
        let mut source = Source::default();
        let mut results = Vec::new();
        for element in elements {
            if let Some(condition) = condition {
                match self.with(each, &element, |it| it.test("a macro", condition))? {
                    (true, reason) => source = source.or(&Source { is_secret: false, ..reason }),
                    (false, _) => continue,
                }
            }
            let result = match body {
                Some(body) => self.with(each, &element, |it| it.eval(body))?,
                None if each.names[0].is_some() => element.key.clone(),
                None => element.value.clone(),
            };
            self.charge(result.value.weight())?;
            let keeps_key = each.function == "transformMap" && element.key.source.is_secret;
            source.is_secret |= result.source.is_secret || keeps_key;
            results.push((element, result));
        }
        let is_secret = source.is_secret || each.function == "sortBy" && each.range.is_secret;
        let source = Source { is_secret, ..source.or(&each.range) };
        let value = collected(each.function, results).map_err(|error| error.at(&source))?;
        Ok(value.with(source))
    }

    fn map_optional(
        &mut self,
        function: &str,
        optional: &Expr<'s>,
        name: &'s str,
        body: &Expr<'s>,
    ) -> EvalResult {
        let optional = self.eval(optional)?;
        let inner = match &optional.value {
            CelValue::Optional(Some(inner)) => library::inside(inner, &optional.source),
            CelValue::Optional(None) => return Ok(optional),
            other => return Err(EvalError::mismatch(function, [other]).at(&optional.source)),
        };
        self.locals.push((name, inner));
        let result = self.eval(body);
        self.locals.pop();
        let Sourced { value, source } = result?;
        self.charge(value.weight())?;
        Ok(if function == "optMap" { value.optional() } else { value }.with(source))
    }
}

fn elements(function: &str, range: &Sourced) -> EvalResult<Vec<Element>> {
    let element = |key: CelValue, value: &Sourced| {
        // See `Sourced::under`.
        let is_secret = range.source.is_secret && value.source.field.is_none();
        let value = library::inside(value, &range.source);
        Element { key: key.with(Source { is_secret, ..value.source.clone() }), value }
    };
    match &range.value {
        CelValue::List(items) => {
            Ok(items.iter().zip(0..).map(|(item, at)| element(CelValue::Int(at), item)).collect())
        }
        CelValue::Map(entries) => {
            Ok(entries.iter().map(|(key, it)| element(key.value(), it)).collect())
        }
        other => Err(EvalError::mismatch(function, [other]).at(&range.source)),
    }
}

fn collected(function: &str, results: Vec<(Element, Sourced)>) -> EvalResult<CelValue> {
    let mut entries = BTreeMap::new();
    match function {
        "sortBy" => {
            return library::sorted(results.into_iter().map(|(it, key)| (key.value, it.value)));
        }
        "transformMap" => {
            let keyed = results.into_iter();
            entries.extend(
                keyed.filter_map(|(it, value)| {
                    Some((Key::new(&it.key.value)?, value.under(&it.key)))
                }),
            );
        }
        "transformMapEntry" => {
            for (_, result) in results {
                let CelValue::Map(more) = &result.value else {
                    return Err(EvalError::mismatch(function, [&result.value]));
                };
                for (key, value) in more.iter() {
                    if entries.insert(key.clone(), value.clone()).is_some() {
                        return Err(EvalError::new("two entries have the same key"));
                    }
                }
            }
        }
        _ => return Ok(CelValue::list(results.into_iter().map(|(_, result)| result))),
    }
    Ok(CelValue::Map(Rc::new(entries)))
}
