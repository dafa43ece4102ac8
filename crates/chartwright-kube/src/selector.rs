//! Matching labels against selectors.

use crate::field::Field;

/// The keys of an affinity.
pub(crate) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub(crate) const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

/// One condition on one label, from `matchLabels` or `matchExpressions`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Requirement<'a> {
    pub key: &'a str,
    pub operator: &'a str,
    pub values: Vec<&'a str>,
}

impl<'a> Requirement<'a> {
    /// Reads a map with `key`, `operator` and `values`.
    pub fn new(expression: Field<'a>) -> Requirement<'a> {
        Requirement {
            key: expression.get("key").text(),
            operator: expression.get("operator").text(),
            values: expression.get("values").strings().collect(),
        }
    }

    pub fn equals(key: &'a str, value: &'a str) -> Requirement<'a> {
        Requirement { key, operator: "In", values: vec![value] }
    }

    /// Whether the condition holds, given the value of the label `self.key`.
    pub fn admits(&self, label: Option<&str>) -> bool {
        let is_listed = || label.is_some_and(|label| self.values.contains(&label));
        let numbers = || Some((label?.parse::<i64>().ok()?, self.values.first()?.parse().ok()?));
        match self.operator {
            "In" => is_listed(),
            "NotIn" => !is_listed(),
            "Exists" => label.is_some(),
            "DoesNotExist" => label.is_none(),
            "Gt" => numbers().is_some_and(|(label, bound)| label > bound),
            "Lt" => numbers().is_some_and(|(label, bound)| label < bound),
            _ => false,
        }
    }
}

/// A selector with `matchLabels` and `matchExpressions`. An empty one matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LabelSelector<'a> {
    pub requirements: Vec<Requirement<'a>>,
}

impl<'a> LabelSelector<'a> {
    /// An absent selector reads as an empty one: where absence means "nothing", test for it first.
    pub fn new(selector: Field<'a>) -> LabelSelector<'a> {
        let labels = selector.get("matchLabels").entries();
        let labels = labels.map(|(key, value)| Requirement::equals(key, value.text()));
        let expressions = selector.get("matchExpressions").items().map(Requirement::new);
        LabelSelector { requirements: labels.chain(expressions).collect() }
    }

    pub fn matches<'l>(&self, label: impl Fn(&str) -> Option<&'l str>) -> bool {
        self.first_unmet(label).is_none()
    }

    pub fn first_unmet<'l>(
        &self,
        label: impl Fn(&str) -> Option<&'l str>,
    ) -> Option<&Requirement<'a>> {
        self.requirements.iter().find(|requirement| !requirement.admits(label(requirement.key)))
    }
}

/// The value of one label in a map of labels, where null is `""`.
pub(crate) fn label<'a>(labels: Field<'a>, key: &str) -> Option<&'a str> {
    labels.entry(key).map(Field::text)
}
