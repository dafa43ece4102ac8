//! The keywords for maps and lists.

use chartwright_template::{Data, List, Map, Result, Value};
use chartwright_yaml::internal::TreeInternals;

use super::keywords::Draft;
use super::scalars::first_repeat;
use super::validate::{Trial, Validator};
use super::violation::{Step, quoted, quoted_list};
use crate::Tree;

impl<'a, 's> Validator<'a, 's> {
    pub fn check_map(&mut self, trial: &mut Trial<'a, 's>, map: Map<'a>) -> Result<()> {
        self.check_size(trial, ["minProperties", "maxProperties"], || map.len())?;
        if let Some(rule) = trial.keyword("required") {
            let names = missing(rule, map);
            let words = match names[..] {
                [] => None,
                [name] => Some(format!("missing property {}", quoted(name))),
                ref names => Some(format!("missing properties {}", quoted_list(names))),
            };
            if let Some(words) = words {
                self.report(trial, rule, words)?.set_missing(&names);
            }
        }
        self.check_dependencies(trial, map)?;
        self.check_entries(trial, map)?;
        self.check_names(trial, map)
    }

    fn check_entries(&mut self, trial: &mut Trial<'a, 's>, map: Map<'a>) -> Result<()> {
        let rules = ["properties", "patternProperties", "additionalProperties"]
            .map(|name| trial.schema.get(name));
        let [properties, patterns, additional] = rules;
        if rules.iter().all(Option::is_none) {
            return Ok(());
        }
        let patterns = patterns.and_then(Tree::as_map);
        self.cx.spend(map.len() * (1 + patterns.map_or(0, |it| 8 * it.len())))?;
        let mut unwanted = Vec::new();
        for (position, (key, value)) in map.iter().enumerate() {
            let named = properties.and_then(|it| it.get(str::from_utf8(key).ok()?));
            let mut matching = Vec::new();
            for (pattern, schema) in patterns.into_iter().flatten() {
                matching.extend(self.matches(pattern, key)?.then_some(schema));
            }
            let mut schemas = named.into_iter().chain(matching).peekable();
            let fallback = additional.filter(|_| schemas.peek().is_none());
            if fallback.and_then(Tree::as_bool) == Some(false) {
                unwanted.push((key, value.origin));
                continue;
            }
            for schema in schemas.chain(fallback) {
                self.check_inside(trial, schema, position, Step::Key(key), value)?;
            }
        }
        if let (Some(rule), Some(&(_, origin))) = (additional, unwanted.first()) {
            let names = quoted_list(unwanted.iter().map(|(key, _)| key));
            let violation =
                self.report(trial, rule, format!("additional properties {names} not allowed"))?;
            violation.is_about_key = true;
            violation.value = origin;
            let allowed = properties.into_iter().flat_map(Tree::entries).map(|(key, _)| key);
            violation.choices = allowed.map(str::to_owned).collect();
            self.cx.spend(violation.choices.len())?;
        }
        Ok(())
    }

    fn check_names(&mut self, trial: &mut Trial<'a, 's>, map: Map<'a>) -> Result<()> {
        let Some(rule) = trial.keyword("propertyNames") else {
            return Ok(());
        };
        for (key, value) in map.iter() {
            let name = Value::from(key).with_origin(value.origin);
            if let Some(cause) = self.apply_inside(rule, trial.draft, Step::Key(key), name)? {
                self.report(trial, rule, format!("invalid propertyName {}", quoted(key)))?
                    .causes
                    .push(cause);
            }
        }
        Ok(())
    }

    fn check_dependencies(&mut self, trial: &mut Trial<'a, 's>, map: Map<'a>) -> Result<()> {
        let keywords = ["dependencies", "dependentRequired", "dependentSchemas"]
            .map(|name| trial.keyword(name)?.as_map());
        for (key, rule) in keywords.into_iter().flatten().flatten() {
            self.cx.spend(1)?;
            if map.get(key).is_none() {
                continue;
            }
            if rule.as_list().is_none() {
                let violation = self.apply_beside(trial, rule, trial.draft)?;
                trial.violations.extend(violation);
            } else if let names @ [_, ..] = &missing(rule, map)[..] {
                self.report(
                    trial,
                    rule,
                    format!(
                        "properties {} required, if {} exists",
                        quoted_list(names),
                        quoted(key)
                    ),
                )?
                .set_missing(names);
            }
        }
        Ok(())
    }

    pub fn check_list(&mut self, trial: &mut Trial<'a, 's>, list: List<'a>) -> Result<()> {
        self.check_size(trial, ["minItems", "maxItems"], || list.len())?;
        if let Some(rule) = trial.keyword("uniqueItems").filter(|it| it.as_bool() == Some(true))
            && let Some((one, other)) =
                first_repeat(trial.value.to_tree(self.cx)?.as_list().unwrap_or_default())
        {
            self.report(trial, rule, format!("items at {one} and {other} are equal"))?;
        }
        let items = trial.keyword("items");
        let (first, rest) = match items.and_then(Tree::as_list) {
            Some(first) => (Some(first), trial.keyword("additionalItems")),
            None => (trial.keyword("prefixItems").and_then(Tree::as_list), items),
        };
        let schemas = first.into_iter().flatten().chain(rest.into_iter().cycle());
        for (position, (item, schema)) in list.iter().zip(schemas).enumerate() {
            self.check_inside(trial, schema, position, Step::Index(position), item)?;
        }
        self.check_contains(trial, list)
    }

    fn check_contains(&mut self, trial: &mut Trial<'a, 's>, list: List<'a>) -> Result<()> {
        let Some(rule) = trial.keyword("contains") else {
            return Ok(());
        };
        let mut count = 0;
        for (position, item) in list.iter().enumerate() {
            if self.apply_inside(rule, trial.draft, Step::Index(position), item)?.is_none() {
                count += 1;
                trial.evaluated.extend((trial.draft >= Draft::V2020).then_some(position));
            }
        }
        if count == 0 && trial.keyword("minContains").is_none() {
            self.report(trial, rule, "no items match contains schema")?;
        }
        self.check_size(trial, ["minContains", "maxContains"], || count)
    }

    pub fn check_unevaluated(&mut self, trial: &mut Trial<'a, 's>) -> Result<()> {
        if !self.library.tracks_evaluation {
            return Ok(());
        }
        let (keyword, members): (_, Vec<_>) = match trial.value.data {
            Data::Map(map) => (
                "unevaluatedProperties",
                map.iter().map(|(key, it)| (Step::Key(key), it)).collect(),
            ),
            Data::List(list) => {
                ("unevaluatedItems", (0..).map(Step::Index).zip(list.iter()).collect())
            }
            _ => return Ok(()),
        };
        self.cx.spend(members.len())?;
        if let Some(rule) = trial.keyword(keyword) {
            let seen = foldhash::HashSet::from_iter(trial.evaluated.iter().copied());
            for (position, (step, value)) in
                members.into_iter().enumerate().filter(|(at, _)| !seen.contains(at))
            {
                self.check_inside(trial, rule, position, step, value)?;
            }
        }
        Ok(())
    }

    fn check_inside(
        &mut self,
        trial: &mut Trial<'a, 's>,
        schema: &'s Tree,
        position: usize,
        step: Step<'a>,
        value: Value<'a>,
    ) -> Result<()> {
        trial.violations.extend(self.apply_inside(schema, trial.draft, step, value)?);
        trial.evaluated.extend(self.library.tracks_evaluation.then_some(position));
        Ok(())
    }
}

/// The names in the list `names` that `map` lacks.
fn missing<'s>(names: &'s Tree, map: Map<'_>) -> Vec<&'s [u8]> {
    let names = names.as_list().unwrap_or_default().iter().filter_map(Tree::as_bytes);
    names.filter(|name| map.get(name).is_none()).collect()
}
