//! The variables of a Kustomization's `postBuild`, and their substitution into its objects.

use std::collections::HashMap;
use std::path::PathBuf;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Origin, Tree};

use super::data::{Content, entries};
use super::envsubst::{Value, expand};
use super::index::{Declared, Index};
use super::placeholders::Placeholders;
use crate::Problem;
use crate::gitops::files::parse;
use crate::gitops::trees::{copy_origins, find_text};
use crate::gitops::{Field, Object};

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";

#[derive(Default)]
pub(super) struct Variables {
    /// Each with its value, or with the name of the object that has it encrypted.
    defined: HashMap<String, Result<String, String>>,
    /// The objects that may define more, and are not in the repository.
    absent: Vec<String>,
    /// Whether a variable that is surely undefined is empty, as in Flux, and not a placeholder.
    pub empties_undefined: bool,
    pub files: Vec<PathBuf>,
}

impl Variables {
    /// There are none if Flux leaves the objects as they are. `find` gives a ConfigMap or Secret.
    pub fn of<'d>(
        kustomization: &Declared,
        index: &Index,
        find: impl Fn(&str, &str) -> Option<&'d Declared>,
    ) -> Result<Option<Self>, Problem> {
        let (post_build, mut variables) = (kustomization.get("spec.postBuild"), Self::default());
        for reference in post_build.get("substituteFrom").items() {
            let (kind, name) = (reference.required("kind")?, reference.required("name")?);
            let Some(holder) = find(kind, name) else {
                let is_made = index.maker_of(kustomization, kind, name).is_some();
                if is_made || !reference.get("optional").is_true() {
                    variables.absent.push(format!("{kind} {name}"));
                }
                continue;
            };
            variables.files.extend(holder.files());
            for (key, field, content) in entries(holder) {
                let value = match content {
                    Content::Plain(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
                    Content::Encrypted => Err(format!("{kind} {name}")),
                };
                variables.define(key, value, field)?;
            }
        }
        for (key, field) in post_build.get("substitute").entries() {
            variables.define(key, Ok(field.to_text().unwrap_or_default()), field)?;
        }
        let is_forced = post_build.get("substituteStrategy").text() == Some("Always");
        let has_any = !variables.defined.is_empty() || !variables.absent.is_empty();
        Ok((has_any || is_forced).then_some(variables))
    }

    /// For a file that is read without its Kustomization.
    pub fn unknown() -> Self {
        Self { absent: vec!["its Kustomization".into()], ..Self::default() }
    }

    fn define(
        &mut self,
        name: &str,
        value: Result<String, String>,
        by: Field<'_>,
    ) -> Result<(), Problem> {
        let is_word = name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        if !is_word || name.starts_with(|it: char| it.is_ascii_digit()) {
            let help = Some("use only letters, digits and `_`, and start with no digit".into());
            return Err(Problem {
                help,
                ..by.problem(format!("Flux refuses `{name}` as a variable's name"))
            });
        }
        self.defined.insert(name.to_owned(), value.map(|text| text.replace('\n', "")));
        Ok(())
    }

    /// Flux substitutes in the object's YAML and reads that again, so `${N}` can become a number.
    pub fn substitute(
        &self,
        object: &mut Object,
        unknown: &mut Placeholders,
    ) -> Result<(), Problem> {
        let opts_out = |part| object.get(part).key(OPT_OUT).text() == Some("disabled");
        if opts_out("metadata.annotations")
            || opts_out("metadata.labels")
            || find_text(&object.tree, "$").is_none()
        {
            return Ok(());
        }
        let text = object.tree.to_yaml(Dialect::V2);
        let expanded = expand(&text, &mut |name, has_default| {
            let reason = match (self.defined.get(name), self.absent.as_slice()) {
                (Some(Ok(value)), _) => return Value::Known(value.clone()),
                (Some(Err(holder)), _) => format!("it is encrypted in {holder}"),
                (None, _) if has_default => return Value::Known(String::new()),
                (None, []) => {
                    "nothing defines it, so Flux leaves it empty or, if strict, fails".into()
                }
                (None, absent) => format!("only the cluster has {}", absent.join(" and ")),
            };
            let message = format!("`${{{name}}}` is not known: {reason}");
            let placeholder = unknown.add(name, message, || usage(object, &format!("${{{name}")));
            let is_undefined = self.absent.is_empty() && !self.defined.contains_key(name);
            match self.empties_undefined && is_undefined {
                true => Value::Known(String::new()),
                false => Value::Unknown(placeholder),
            }
        });
        let expanded = expanded.map_err(|offset| unreadable(object, &text[offset..]))?;
        if expanded == text {
            return Ok(());
        }
        let mut trees = parse(expanded.as_bytes(), 0, Dialect::V2).map_err(|error| {
            // Values have no line breaks, so the lines are those of the text before.
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            let variable = line.find("${").map_or("${", |at| start_of_expression(&line[at..]));
            let message = format!(
                "{object} is not YAML once its variables are replaced: {}",
                error.message()
            );
            Problem { place: usage(object, variable), message, help: None }
        })?;
        let mut tree = trees.pop().unwrap_or_else(Tree::empty_map);
        copy_origins(&mut tree, &object.tree, None);
        object.tree = tree;
        Ok(())
    }
}

fn unreadable(object: &Object, rest: &str) -> Problem {
    let expression = start_of_expression(rest);
    Problem {
        place: usage(object, expression),
        message: format!("Flux cannot read `{expression}` as a variable, and applies nothing"),
        help: Some(format!(
            "write `$${{` for a plain `${{`, or annotate {object} with `{OPT_OUT}: disabled`"
        )),
    }
}

/// Up to the `}`, or to the first character that YAML may have escaped or folded.
fn start_of_expression(text: &str) -> &str {
    let end = text.find(['}', '"', '\'', '\\', ' ', '\n']).unwrap_or(text.len());
    let end = end + usize::from(text[end..].starts_with('}'));
    &text[..text.floor_char_boundary(end.min(60))]
}

/// Where an object's files have this text.
fn usage(object: &Object, text: &str) -> Option<crate::Place> {
    let Origin { source, offset } = find_text(&object.tree, text).unwrap_or(&object.tree).origin;
    let file = object.files.of(Origin::new(source, offset))?;
    let rest = file.text.get(offset as usize..).unwrap_or_default();
    let further = rest.windows(text.len()).position(|window| window == text.as_bytes());
    Some(file.place(offset as usize + further.unwrap_or(0)))
}
