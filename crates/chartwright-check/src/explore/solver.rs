//! Which single changes may flip a condition.
//!
//! A condition that needs several is flipped one change and one render at a time, since `and` and
//! `or` show their later operands only then.

use chartwright::Tree;
use chartwright::internal::TreeData;
use chartwright::internal::semver::{Constraint, Version};
use chartwright_kube::schema::Resource;
use chartwright_template::{Data, Value};

use super::generator::ValueGenerator;
use super::scenario::{Change, RequiredValue};
use super::terms::{Term, TermId};
use super::tracer::ConditionTracer;
use super::trees::{is_blank, map_of};

const MOST_CHANGES: usize = 8;
/// How many terms one condition may visit, which bounds the recursion too.
const MOST_VISITS: usize = 160;

#[derive(Clone)]
enum Want {
    Truth(bool),
    /// A constant of the template's.
    Equal(Tree),
    Unlike(Tree),
    Guess(Tree),
}

pub(super) struct Solver<'w, 'a> {
    tracer: &'w ConditionTracer<'a>,
    generator: &'w ValueGenerator,
    changes: Vec<Change>,
    visits_left: usize,
}

impl<'w, 'a> Solver<'w, 'a> {
    /// The changes that may flip a decision, the likeliest first, and the work of finding them.
    pub fn changes_for(
        tracer: &'w ConditionTracer<'a>,
        generator: &'w ValueGenerator,
        decision: usize,
    ) -> (Vec<Change>, usize) {
        let mut solver =
            Solver { tracer, generator, changes: Vec::new(), visits_left: MOST_VISITS };
        solver.flip(decision);
        (solver.changes, MOST_VISITS - solver.visits_left)
    }

    fn flip(&mut self, decision: usize) {
        let decision = self.tracer.decisions[decision];
        self.solve(decision.condition, &Want::Truth(!decision.taken.enters));
    }

    fn offer(&mut self, change: Change) {
        if self.changes.len() < MOST_CHANGES && !self.changes.contains(&change) {
            self.changes.push(change);
        }
    }

    fn solve(&mut self, value: Value<'a>, want: &Want) {
        let terms = &self.tracer.terms;
        let is_met = matches!(want, Want::Truth(truth) if *truth == value.is_true());
        let Some(id) = terms.id(value).filter(|_| !is_met && self.visits_left > 0) else { return };
        self.visits_left -= 1;
        match (terms.term(id), want) {
            (_, Want::Equal(tree) | Want::Unlike(tree)) if matches!(value.data, Data::Bool(_)) => {
                let truth = tree.as_bool().unwrap_or(tree.as_str() == Some("true"));
                self.solve(value, &Want::Truth(truth == matches!(want, Want::Equal(_))));
            }
            (Term::Given { .. }, _) => self.solve_given(id, want),
            (Term::Call { name, arguments }, _) => {
                let name = str::from_utf8(name).unwrap_or_default();
                self.solve_call(name, terms.operands(arguments), want);
            }
            (Term::Logic { is_or, sides }, _) => {
                let sides = terms.operands(sides);
                // Unless it alone can decide, the first side is as it has to be.
                let is_open = !matches!(want, Want::Truth(truth) if truth != is_or);
                self.solve_each(sides.iter().skip(usize::from(!is_open)), want);
            }
            (Term::Output { decisions, printed }, _) => {
                self.solve_each(terms.operands(printed), want);
                decisions.clone().take(MOST_VISITS).for_each(|decision| self.flip(decision));
            }
            (Term::Upgrade(meaning), Want::Truth(truth)) if meaning == truth => {
                self.offer(Change::Upgrade)
            }
            (Term::Upgrade(_), _) => {}
        }
    }

    fn solve_each<'v>(&mut self, values: impl IntoIterator<Item = &'v Value<'a>>, want: &Want)
    where
        'a: 'v,
    {
        values.into_iter().take(MOST_VISITS).for_each(|&value| self.solve(value, want));
    }

    fn solve_given(&mut self, id: TermId, want: &Want) {
        let path = self.generator.charts.as_set_by_user(self.tracer.terms.path(id));
        let held = self.tracer.terms.held(id);
        let required_values = match (want, held.data) {
            _ if path.is_empty() => vec![],
            (Want::Truth(truth), Data::Bool(_)) => vec![RequiredValue::Exact((*truth).into())],
            (Want::Truth(true), _) => vec![RequiredValue::Generated],
            (Want::Truth(false), Data::Str(_)) => vec![RequiredValue::Empty("".into())],
            (Want::Truth(false), Data::Int(..) | Data::Float(_)) => {
                vec![RequiredValue::Empty(0.into())]
            }
            (Want::Truth(false), _) => vec![RequiredValue::Empty(Tree::default())],
            (Want::Equal(tree), _) if is_blank(tree) && tree.as_bool().is_none() => {
                vec![RequiredValue::Empty(tree.clone())]
            }
            (Want::Equal(tree), _) => vec![RequiredValue::Exact(tree.clone())],
            (Want::Guess(tree), _) => vec![RequiredValue::Guess(tree.clone())],
            (Want::Unlike(tree), _) => self.generator.unlike(&path, tree),
        };
        required_values
            .into_iter()
            .for_each(|required| self.offer(Change::Value(path.clone(), required)));
    }

    fn solve_call(&mut self, name: &str, arguments: &[Value<'a>], want: &Want) {
        match (name, arguments, want) {
            ("not" | "empty", [value], Want::Truth(truth)) => {
                self.solve(*value, &Want::Truth(!truth))
            }
            ("eq" | "ne", [first, others @ ..], Want::Truth(truth)) => {
                for other in others {
                    self.compare(*first, *other, *truth == (name == "eq"));
                }
            }
            ("lt" | "le" | "gt" | "ge", [left, right], Want::Truth(truth)) => {
                let gap = i64::from(name.ends_with('t') == *truth);
                let gap = if name.starts_with('g') == *truth { gap } else { -gap };
                self.move_beside(*left, *right, gap);
                self.move_beside(*right, *left, -gap);
            }
            ("len", [value], Want::Equal(tree) | Want::Guess(tree)) => {
                self.solve(*value, &Want::Truth(!is_blank(tree)));
            }
            ("len", [value], _) => self.solve(*value, &Want::Truth(!value.is_true())),
            ("toString" | "quote", [value], Want::Equal(tree)) => {
                self.solve(*value, &Want::Equal(unprinted(tree, *value)));
            }
            ("ternary", [yes, no, condition], _) => {
                self.solve(*condition, &Want::Truth(!condition.is_true()));
                self.solve(if condition.is_true() { *yes } else { *no }, want);
            }
            ("hasKey", [map, key], Want::Truth(truth)) => self.give_key(*map, *key, *truth),
            ("has" | "mustHas", [item, list], Want::Truth(truth)) => {
                self.list(*item, *list, *truth)
            }
            ("contains" | "hasPrefix" | "hasSuffix", [part, whole], Want::Truth(truth)) => {
                for (value, other) in [(whole, part), (part, whole)] {
                    let guess = if *truth { scalar(*other) } else { Some("example".into()) };
                    guess.into_iter().for_each(|guess| self.solve(*value, &Want::Guess(guess)));
                }
            }
            ("kindIs" | "typeIs", [kind, value], Want::Truth(truth)) => {
                let kind = String::from_utf8_lossy(kind.as_str().unwrap_or_default());
                self.retype(&kind, *value, *truth);
            }
            ("kindOf" | "typeOf", [value], Want::Equal(kind) | Want::Unlike(kind)) => {
                self.retype(
                    kind.as_str().unwrap_or_default(),
                    *value,
                    matches!(want, Want::Equal(_)),
                );
            }
            ("semverCompare", [range, version], Want::Truth(truth)) => {
                let guess = range.as_str().and_then(|range| version_for(range, *truth));
                guess
                    .into_iter()
                    .for_each(|guess| self.solve(*version, &Want::Guess(guess.into())));
            }
            ("Has", [_, api], Want::Truth(true)) => {
                let api = scalar(*api)
                    .and_then(|it| it.as_str().filter(|it| is_add_on(it)).map(Into::into));
                api.into_iter().for_each(|api| self.offer(Change::Api(api)));
            }
            ("coalesce", ..) => self.solve_each(arguments, want),
            // The piped argument, which comes last, is most often what the result is made of.
            _ => self.solve_each(arguments.iter().rev(), want),
        }
    }

    fn compare(&mut self, left: Value<'a>, right: Value<'a>, is_equal: bool) {
        for (value, other) in [(left, right), (right, left)] {
            let Some(constant) = scalar(other) else { continue };
            let want = match is_equal {
                true if self.tracer.terms.id(other).is_some() => Want::Guess(constant),
                true => Want::Equal(constant),
                false if scalar(value).as_ref() == Some(&constant) => Want::Unlike(constant),
                false => continue,
            };
            self.solve(value, &want);
        }
    }

    /// Makes `value` greater than `bound` by `gap`.
    fn move_beside(&mut self, value: Value<'a>, bound: Value<'a>, gap: i64) {
        let target: Tree = match bound.data {
            Data::Int(number, _) => number.saturating_add(gap).into(),
            Data::Float(number) => (number + gap as f64).into(),
            _ => return,
        };
        let is_named = self.tracer.terms.id(bound).is_none() && target.as_f64() >= Some(0.0);
        self.solve(value, &if is_named { Want::Equal(target) } else { Want::Guess(target) });
    }

    fn give_key(&mut self, map: Value<'a>, key: Value<'a>, has_it: bool) {
        let key = key.as_str().and_then(|key| str::from_utf8(key).ok());
        if let Some((owner, key)) = self.tracer.terms.source_value(map).zip(key) {
            let path = self.tracer.terms.path(owner).with_keys([key]);
            let required = if has_it {
                RequiredValue::Generated
            } else {
                RequiredValue::Empty(Tree::default())
            };
            self.offer(Change::Value(self.generator.charts.as_set_by_user(path), required));
        }
    }

    fn list(&mut self, item: Value<'a>, list: Value<'a>, has_it: bool) {
        let Some(constant) = scalar(item) else { return };
        if !has_it {
            self.solve(list, &Want::Truth(false));
            return self.solve(item, &Want::Unlike(constant));
        }
        self.solve(list, &Want::Guess(vec![constant].into()));
        for choice in list.as_list().iter().flat_map(|list| list.iter()).take(MOST_CHANGES) {
            self.compare(item, choice, true);
        }
    }

    fn retype(&mut self, kind: &str, value: Value<'a>, is_it: bool) {
        let map = || map_of([("name", "example".into())]);
        let guess: Tree = match (kind, is_it) {
            ("invalid" | "<nil>", true) => return self.solve(value, &Want::Equal(Tree::default())),
            ("invalid" | "<nil>", false) => return self.solve(value, &Want::Truth(true)),
            ("string", false) => map(),
            (_, false) => "example".into(),
            ("string", _) if value.as_map().is_some() => "name: example".into(),
            ("string", _) => "example".into(),
            ("bool", _) => true.into(),
            ("float64", _) => 1.0.into(),
            ("int" | "int64", _) => 1.into(),
            _ if kind.starts_with("map") => map(),
            _ => vec!["example".into()].into(),
        };
        if !value.is_true() {
            self.solve(value, &Want::Truth(true));
        }
        self.solve(value, &Want::Guess(guess));
    }
}

fn scalar(value: Value<'_>) -> Option<Tree> {
    Some(match value.data {
        Data::Nil | Data::NoValue => Tree::default(),
        Data::Bool(truth) => truth.into(),
        Data::Int(number, _) => number.into(),
        Data::Float(number) => number.into(),
        Data::Str(text) if text.len() <= 200 => TreeData::String(text.to_vec()).into(),
        _ => return None,
    })
}

/// What `value` would have to be to print as `text`.
fn unprinted(text: &Tree, value: Value<'_>) -> Tree {
    match text.as_str().unwrap_or_default() {
        "<nil>" => Tree::default(),
        _ if value.is_true() && value.as_str().is_some() => text.clone(),
        word @ ("true" | "false") => (word == "true").into(),
        word => word.parse::<i64>().map_or(text.clone(), Tree::from),
    }
}

/// A version that is in a range or outside it, near one that the range names.
fn version_for(range: &[u8], is_inside: bool) -> Option<String> {
    let range = str::from_utf8(range).ok()?;
    let constraint = Constraint::parse(range).ok()?;
    let words = range.split(|it: char| !it.is_ascii_digit() && it != '.');
    let near = words.filter_map(|word| Version::parse(word).ok()).flat_map(|named| {
        let (major, minor) = (named.major(), named.minor());
        let minors = [minor, minor.saturating_add(1), minor.saturating_sub(1)];
        minors.map(|minor| (major, minor, named.patch()))
    });
    let mut versions = near.chain([(0, 0, 1), (99, 0, 0)]);
    let (major, minor, patch) = versions.find(|&(major, minor, patch)| {
        constraint.matches(&Version::new(major, minor, patch)) == is_inside
    })?;
    Some(format!("{major}.{minor}.{patch}"))
}

/// Whether any cluster could be given this API. Kubernetes' own depend on its version.
fn is_add_on(api: &str) -> bool {
    let group = api.split('/').next().unwrap_or_default();

    group.contains('.') && !api.contains(',') && !Resource::all().any(|own| own.group() == group)
}
