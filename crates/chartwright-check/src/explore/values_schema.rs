//! What a `values.schema.json` suggests for a value. The render, not this, decides what it allows.

use chartwright::Tree;
use chartwright::internal::TreeInternals;
use chartwright_yaml::PathStep;

use super::trees::{is_blank, map_of};

/// Bounds the references followed, and the depth of an example: a schema may refer to itself.
const MOST_PARTS: usize = 16;
const DEEPEST_EXAMPLE: usize = 4;

/// Texts of the kinds that patterns and formats ask for.
const STOCK_TEXTS: [&str; 9] = [
    "10s",
    "1Gi",
    "/example",
    "1.2.3",
    "50%",
    "https://example.com",
    "10.0.0.1",
    "10.0.0.0/24",
    "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
];

#[derive(Clone, Copy)]
pub(super) struct Schema<'s> {
    root: &'s Tree,
    node: &'s Tree,
}

impl<'s> Schema<'s> {
    pub fn new(root: &'s Tree) -> Schema<'s> {
        Schema { root, node: root }
    }

    pub fn at(self, steps: &[PathStep]) -> Option<Schema<'s>> {
        steps.iter().try_fold(self, |schema, step| {
            let node = match step {
                PathStep::Index(_) => schema.all("items").next(),
                PathStep::Key(key) => (schema.all("properties").find_map(|it| it.get(key)))
                    .or_else(|| schema.all("additionalProperties").next()),
            };
            Some(Schema { node: node.filter(|node| node.is_map())?, ..schema })
        })
    }

    /// The values of an `enum`, a `const` or a pattern that only lists words.
    pub fn choices(self) -> Vec<Tree> {
        let listed = self.all("enum").filter_map(Tree::as_list).flatten();
        let words = self.all("pattern").filter_map(|pattern| {
            let words = pattern.as_str()?.strip_prefix("^(")?.strip_suffix(")$")?;
            let is_plain = words.chars().all(|it| it.is_alphanumeric() || "-_|".contains(it));
            is_plain.then(|| words.split('|').map(Tree::from))
        });
        listed.chain(self.all("const")).cloned().chain(words.flatten()).collect()
    }

    /// Values that are not blank and may pass, the likeliest first. Any free text is `text`.
    pub fn examples(self, text: &str) -> Vec<Tree> {
        self.examples_to(DEEPEST_EXAMPLE, text)
    }

    fn examples_to(self, depth: usize, text: &str) -> Vec<Tree> {
        let mut examples = self.choices();
        if examples.is_empty() && depth > 0 {
            examples.extend(self.all("examples").filter_map(Tree::as_list).flatten().cloned());
            let types =
                self.all("type").flat_map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)));
            examples.extend(types.flat_map(|it| self.of_type(it.as_str(), depth - 1, text)));
        }
        examples.retain(|example| !is_blank(example));
        examples
    }

    fn of_type(self, name: Option<&str>, depth: usize, text: &str) -> Vec<Tree> {
        let inner = |step, text: &str| {
            self.at(&[step]).map(|it| it.examples_to(depth, text)).filter(|it| !it.is_empty())
        };
        match name.unwrap_or_default() {
            "boolean" => vec![true.into()],
            "integer" | "number" => {
                vec![self.all("minimum").find_map(Tree::as_i64).unwrap_or(1).max(1).into()]
            }
            "string" => [text].into_iter().chain(STOCK_TEXTS).map(Tree::from).collect(),
            "array" => {
                let items = inner(PathStep::Index(0), text).unwrap_or(vec![text.into()]);
                items.into_iter().map(|item| vec![item].into()).collect()
            }
            "object" => {
                let required = self.all("required").filter_map(Tree::as_list).flatten();
                let mut keys: Vec<_> = required.filter_map(Tree::as_str).take(MOST_PARTS).collect();
                if keys.is_empty() {
                    let is_closed =
                        self.all("additionalProperties").any(|it| it.as_bool() == Some(false));
                    let named = self.all("properties").find_map(|it| it.as_map()?.keys().next());
                    keys.push(named.filter(|_| is_closed).map_or(text, String::as_str));
                }
                let entry = |key: &str| {
                    let text = format!("{text}-value");
                    let example =
                        inner(PathStep::Key(key.into()), &text).map(|mut it| it.remove(0));
                    (key.to_owned(), example.unwrap_or(text.into()))
                };
                vec![map_of(keys.into_iter().map(entry))]
            }
            _ => Vec::new(),
        }
    }

    /// A keyword's values in this node, and in those that it refers to or is combined with.
    fn all(self, keyword: &'static str) -> impl Iterator<Item = &'s Tree> {
        let mut parts = vec![self.node];
        for next in 0..MOST_PARTS {
            let Some(&part) = parts.get(next) else { break };
            let pointer = part.get("$ref").and_then(|it| it.as_str()?.strip_prefix("#/"));
            parts.extend(pointer.and_then(|pointer| self.root.get_path(pointer.split('/'))));
            let combined = ["allOf", "anyOf", "oneOf"].map(|key| part.get(key)?.as_list());
            parts.extend(combined.into_iter().flatten().flatten().take(MOST_PARTS));
        }
        parts.into_iter().filter_map(move |part| part.get(keyword))
    }
}
