//! The values that a render ends up with, and where each came from.

use std::fmt::{self, Write};

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, guarded_at, sort_by_key};

use crate::internal::TreeData;
use crate::line_names::LineNames;
use crate::{Sources, Tree};

/// The values that a chart's templates see, and the sources that their origins refer to.
///
/// ```
/// use chartwright::{Chart, Values};
///
/// let chart = Chart::from_files([
///     ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
///     ("values.yaml", "port: 80\nreplicas: 3"),
/// ])?;
/// let merged = chart.release("shop").values(Values::new().set("replicas=1")?).merged_values()?;
/// assert_eq!(merged.to_yaml_with_origins(), "port: 80  # app/values.yaml:1\nreplicas: 1  # --set\n");
/// # Ok::<(), chartwright::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct MergedValues {
    /// The root chart's `.Values`, which holds those of its subcharts.
    pub values: Tree,
    /// Where to look up the origin of each value.
    pub sources: Sources,
}

impl MergedValues {
    /// The values as `toYaml` writes them.
    pub fn to_yaml(&self) -> String {
        self.values.to_yaml(Dialect::V2)
    }

    /// YAML with one value a line, and a comment on each: `replicas: 1  # dev.yaml:4`.
    pub fn to_yaml_with_origins(&self) -> String {
        let mut listing = Listing { names: LineNames::new(&self.sources), text: String::new() };
        listing.write("", &self.values, 0);
        listing.text
    }
}

/// Leaves the values out, since they may be secrets.
impl fmt::Debug for MergedValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MergedValues").field("sources", &self.sources).finish_non_exhaustive()
    }
}

struct Listing<'s> {
    names: LineNames<'s>,
    text: String,
}

impl Listing<'_> {
    /// `lead` is what the value's first line starts with: indentation, and the dashes of lists.
    fn write(&mut self, lead: &str, tree: &Tree, depth: usize) {
        let indent = " ".repeat(lead.len());
        let lead_of = |position| if position == 0 { lead } else { &indent };
        match &tree.data {
            TreeData::List(items) if !items.is_empty() => {
                for (position, item) in items.iter().enumerate() {
                    let lead = format!("{}- ", lead_of(position));
                    guarded_at(depth, || self.write(&lead, item, depth + 1));
                }
            }
            TreeData::Map(map) if !map.is_empty() => {
                let mut entries = Vec::from_iter(map.iter());
                sort_by_key(&mut entries, Dialect::V2, |(key, _)| key.as_bytes());
                for (position, (key, value)) in entries.into_iter().enumerate() {
                    let head =
                        format!("{}{}:", lead_of(position), on_one_line(&key.as_str().into()));
                    self.write_entry(&head, &indent, value, depth);
                }
            }
            _ => self.write_leaf(lead, tree),
        }
    }

    fn write_entry(&mut self, head: &str, indent: &str, value: &Tree, depth: usize) {
        let inner = match &value.data {
            TreeData::List(items) if !items.is_empty() => indent.to_owned(),
            TreeData::Map(map) if !map.is_empty() => format!("{indent}  "),
            _ => return self.write_leaf(&format!("{head} "), value),
        };
        let _ = writeln!(self.text, "{head}");
        guarded_at(depth, || self.write(&inner, value, depth + 1));
    }

    fn write_leaf(&mut self, lead: &str, tree: &Tree) {
        let comment = self
            .names
            .of(tree.origin)
            .map(|place| format!("  # {}", place.replace(char::is_control, "?")));
        let _ = writeln!(self.text, "{lead}{}{}", on_one_line(tree), comment.unwrap_or_default());
    }
}

/// Text that YAML would spread over lines is written as JSON, which YAML reads too.
fn on_one_line(leaf: &Tree) -> String {
    match leaf.to_yaml(Dialect::V2).trim_end_matches('\n') {
        yaml if yaml.contains('\n') => serde_json::to_string(leaf).unwrap_or_default(),
        yaml => yaml.to_owned(),
    }
}
