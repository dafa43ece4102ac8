//! Applies a schema to a value: the keywords that hold for any type, and references.

use chartwright_template::{Context, Data, Map, Result, Value};
use chartwright_yaml::internal::TreeInternals;

use super::keywords::{Draft, TYPES};
use super::library::{Library, Place, Target};
use super::violation::{Step, Violation, shown};
use super::{formats, scalars};
use crate::internal::TreeData;
use crate::{Origin, Tree};

/// What recording a violation costs, so that the limit on steps also bounds their memory.
const STEPS_PER_VIOLATION: usize = 100;

pub(super) struct Validator<'a, 's> {
    pub cx: Context<'a>,
    pub library: &'s Library,
    path: Vec<Step<'a>>,
    /// The resources that evaluation has passed through, the outermost first.
    scope: Vec<usize>,
    /// The references being followed, each with the length that `path` had.
    following: Vec<(Origin, usize)>,
}

/// One schema applied to one value, and what has come of it so far.
pub(super) struct Trial<'a, 's> {
    pub schema: &'s Tree,
    pub draft: Draft,
    pub value: Value<'a>,
    pub violations: Vec<Violation<'a>>,
    /// The positions of the entries or items that some keyword has looked at, if anything asks.
    pub evaluated: Vec<usize>,
}

pub(super) fn violations<'a>(
    cx: Context<'a>,
    library: &Library,
    values: Map<'a>,
) -> Result<Vec<Violation<'a>>> {
    let mut validator =
        Validator { cx, library, path: Vec::new(), scope: vec![0], following: Vec::new() };
    let (schema, draft) = library.node(&library.resources[0].root);
    Ok(validator.apply(schema, draft, values.into())?.violations)
}

impl<'s> Trial<'_, 's> {
    /// The value of a keyword that the draft knows.
    pub fn keyword(&self, name: &str) -> Option<&'s Tree> {
        self.schema.get(name).filter(|_| self.draft.shape_of(name).is_some())
    }

    pub fn passed(&self) -> bool {
        self.violations.is_empty()
    }
}

impl<'a, 's> Validator<'a, 's> {
    pub fn apply(
        &mut self,
        schema: &'s Tree,
        draft: Draft,
        value: Value<'a>,
    ) -> Result<Trial<'a, 's>> {
        let mut trial =
            Trial { schema, draft, value, violations: Vec::new(), evaluated: Vec::new() };
        if schema.as_bool() == Some(false) {
            self.report(&mut trial, schema, "false schema")?;
        }
        let outer_scope = self.scope.len();
        self.scope.extend(self.library.resource_at.get(&schema.origin));
        let cx = self.cx;
        cx.descend(|| self.apply_keywords(&mut trial))?;
        self.scope.truncate(outer_scope);
        Ok(trial)
    }

    /// Applies a schema to an entry or item, and gives its violation.
    pub fn apply_inside(
        &mut self,
        schema: &'s Tree,
        draft: Draft,
        step: Step<'a>,
        value: Value<'a>,
    ) -> Result<Option<Violation<'a>>> {
        self.path.push(step);
        let trial = self.apply(schema, draft, value)?;
        let violation = self.as_one(trial);
        self.path.pop();
        Ok(violation)
    }

    pub fn report<'t>(
        &self,
        trial: &'t mut Trial<'a, 's>,
        rule: &Tree,
        words: impl Into<String>,
    ) -> Result<&'t mut Violation<'a>> {
        let words = words.into();
        self.cx.spend(STEPS_PER_VIOLATION + 4 * self.path.len() + words.len())?;
        let at = trial.violations.len();
        trial.violations.push(self.violation(trial.value, rule, words));
        Ok(&mut trial.violations[at])
    }

    fn violation(&self, value: Value<'a>, rule: &Tree, words: String) -> Violation<'a> {
        Violation {
            path: self.path.clone(),
            value: value.origin,
            rule: rule.origin,
            words,
            subject: None,
            words_for_secret: None,
            missing: Vec::new(),
            types: Vec::new(),
            choices: Vec::new(),
            is_about_key: false,
            causes: Vec::new(),
        }
    }

    /// Several violations of one value go under a heading.
    fn as_one(&self, mut trial: Trial<'a, 's>) -> Option<Violation<'a>> {
        if trial.violations.len() < 2 {
            return trial.violations.pop();
        }
        let heading = self.violation(trial.value, trial.schema, "validation failed".into());
        Some(Violation { causes: trial.violations, ..heading })
    }

    /// Applies another schema to the trial's own value, and gives its violation.
    pub fn apply_beside(
        &mut self,
        trial: &mut Trial<'a, 's>,
        schema: &'s Tree,
        draft: Draft,
    ) -> Result<Option<Violation<'a>>> {
        let mut other = self.apply(schema, draft, trial.value)?;
        if other.passed() {
            trial.evaluated.append(&mut other.evaluated);
        }
        Ok(self.as_one(other))
    }

    fn apply_keywords(&mut self, trial: &mut Trial<'a, 's>) -> Result<()> {
        let Some(keywords) = trial.schema.as_map() else {
            return Ok(());
        };
        self.cx.spend(keywords.len())?;
        if trial.draft.is_only_reference(trial.schema) {
            return self.follow(trial, "$ref", &keywords["$ref"]);
        }
        // A value of the wrong type would break every other rule as well.
        self.check_identity(trial)?;
        if !trial.passed() {
            return Ok(());
        }
        match trial.value.data {
            Data::Map(map) => self.check_map(trial, map)?,
            Data::List(list) => self.check_list(trial, list)?,
            Data::Str(text) => self.check_text(trial, text)?,
            _ => self.check_number(trial)?,
        }
        for (keyword, rule) in keywords {
            match keyword.as_str() {
                "$ref" | "$dynamicRef" | "$recursiveRef" => self.follow(trial, keyword, rule)?,
                "allOf" | "anyOf" | "oneOf" => self.combine(trial, keyword, rule)?,
                "not" if self.apply(rule, trial.draft, trial.value)?.passed() => {
                    self.report(trial, rule, "'not' failed")?;
                }
                "if" if trial.draft >= Draft::V7 => self.branch(trial, rule)?,
                _ => {}
            }
        }
        self.check_unevaluated(trial)
    }

    /// `type`, `const`, `enum` and `format`, of which the first that fails is enough.
    fn check_identity(&mut self, trial: &mut Trial<'a, 's>) -> Result<()> {
        let value = trial.value;
        if let Some(rule) = trial.schema.get("type") {
            let names = rule.as_list().unwrap_or(std::slice::from_ref(rule));
            let allows =
                |name: &&str| names.iter().any(|it| it.as_bytes() == Some(name.as_bytes()));
            let is_whole = scalars::number(value).is_some_and(|it| it.fract() == 0.0);
            if !(allows(&type_of(value)) || (is_whole && allows(&"integer"))) {
                let wanted: Vec<_> = TYPES.into_iter().filter(allows).collect();
                let words = format!("got {}, want {}", type_of(value), wanted.join(" or "));
                self.report(trial, rule, words)?.types = wanted;
                return Ok(());
            }
        }
        for keyword in ["const", "enum"] {
            let Some(rule) = trial.keyword(keyword) else {
                continue;
            };
            let choices =
                rule.as_list().filter(|_| keyword == "enum").unwrap_or(std::slice::from_ref(rule));
            self.cx.spend(choices.len())?;
            if !scalars::is_among(&value.to_tree(self.cx)?, choices) {
                let texts = choices.iter().filter_map(Tree::as_str).map(str::to_owned).collect();
                self.report(trial, rule, describe_choices(keyword, choices))?.choices = texts;
                return Ok(());
            }
        }
        if let (Data::Str(text), true) = (value.data, trial.draft < Draft::V2019)
            && let Some(rule) = trial.keyword("format")
            && let Some(name) = rule.as_str()
            && !formats::holds_within(self.cx, name, text)?
        {
            self.report(trial, rule, format!("is not valid {name}"))?.subject = Some(text);
        }
        Ok(())
    }

    fn combine(&mut self, trial: &mut Trial<'a, 's>, keyword: &str, rule: &'s Tree) -> Result<()> {
        let (mut matched, mut causes) = (Vec::new(), Vec::new());
        for (position, schema) in rule.as_list().unwrap_or_default().iter().enumerate() {
            match self.apply_beside(trial, schema, trial.draft)? {
                Some(cause) => causes.push(cause),
                None if keyword == "anyOf" && !self.library.tracks_evaluation => return Ok(()),
                None => matched.push(position),
            }
        }
        match (keyword, &matched[..]) {
            ("allOf", _) if !causes.is_empty() => {
                self.report(trial, rule, "'allOf' failed")?.causes = causes
            }
            ("anyOf", []) => self.report(trial, rule, "'anyOf' failed")?.causes = causes,
            ("oneOf", []) => {
                self.report(trial, rule, "'oneOf' failed, none matched")?.causes = causes
            }
            ("oneOf", [one, other, ..]) => {
                self.report(
                    trial,
                    rule,
                    format!("'oneOf' failed, subschemas {one}, {other} matched"),
                )?;
            }
            _ => {}
        }
        Ok(())
    }

    fn branch(&mut self, trial: &mut Trial<'a, 's>, condition: &'s Tree) -> Result<()> {
        let holds = self.apply_beside(trial, condition, trial.draft)?.is_none();
        if let Some(schema) = trial.keyword(if holds { "then" } else { "else" }) {
            let violation = self.apply_beside(trial, schema, trial.draft)?;
            trial.violations.extend(violation);
        }
        Ok(())
    }

    fn follow(
        &mut self,
        trial: &mut Trial<'a, 's>,
        keyword: &str,
        reference: &'s Tree,
    ) -> Result<()> {
        let place = match self.library.targets.get(&reference.origin) {
            None => return Ok(()),
            Some(Target::Metaschema(draft)) => {
                if !Library::is_schema(self.cx, &trial.value.to_tree(self.cx)?, *draft)? {
                    self.report(trial, reference, "is not a valid schema")?;
                }
                return Ok(());
            }
            Some(Target::Schema(place)) => {
                self.dynamic_target(keyword, reference, place).unwrap_or(place)
            }
        };
        let visit = (reference.origin, self.path.len());
        if self
            .following
            .iter()
            .rev()
            .take_while(|(_, depth)| *depth == visit.1)
            .any(|other| *other == visit)
        {
            return self.report(trial, reference, "the schema's references form a cycle").map(drop);
        }
        self.following.push(visit);
        self.scope.push(place.resource);
        let (schema, draft) = self.library.node(place);
        let violation = self.apply_beside(trial, schema, draft)?;
        self.scope.pop();
        self.following.pop();
        trial.violations.extend(violation);
        Ok(())
    }

    /// Where the target carries a dynamic anchor, the outermost resource with the same one wins.
    fn dynamic_target(&self, keyword: &str, reference: &Tree, target: &Place) -> Option<&'s Place> {
        let library = self.library;
        let mut resources = self.scope.iter().map(|&resource| &library.resources[resource]);
        let anchor = |place: &Place, keyword| library.node(place).0.get(keyword);
        let is_recursive = |place: &Place| {
            anchor(place, "$recursiveAnchor").map(|it| &it.data) == Some(&TreeData::Bool(true))
        };
        match keyword {
            "$recursiveRef" if is_recursive(target) => {
                resources.map(|it| &it.root).find(|root| is_recursive(root))
            }
            "$dynamicRef" => {
                let name = anchor(target, "$dynamicAnchor")?.as_str()?;
                (reference.as_str()?.split_once('#')?.1 == name).then_some(())?;
                resources.find_map(|it| it.dynamic_anchors.get(name))
            }
            _ => None,
        }
    }
}

fn type_of(value: Value<'_>) -> &'static str {
    match value.data {
        Data::Bool(_) => "boolean",
        Data::Int(..) | Data::Float(_) => "number",
        Data::Str(_) => "string",
        Data::List(_) => "array",
        Data::Map(_) => "object",
        _ => "null",
    }
}

fn describe_choices(keyword: &str, choices: &[Tree]) -> String {
    match choices.iter().map(shown).collect::<Option<Vec<_>>>().as_deref() {
        None => format!("'{keyword}' failed"),
        Some([only]) => format!("value must be {only}"),
        Some(all) => format!("value must be one of {}", all.join(", ")),
    }
}
