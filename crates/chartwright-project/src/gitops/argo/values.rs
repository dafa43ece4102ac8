//! The values of a Helm source, lowest first: value files, inline values, parameters.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use chartwright::Values;
use chartwright_yaml::Tree as Data;
use chartwright_yaml::secrets::is_secret_name;

use super::application::{Source, require_text};
use super::variables::Variables;
use super::{Argo, Stop, origins_in};
use crate::gitops::Field;
use crate::gitops::trees::each_node;
use crate::{Assignment, AssignmentKind, Problem, ReleaseSpec, SuppliedValue, ValuesLayer};

impl Argo<'_> {
    pub(super) fn add_values(
        &self,
        source: Source<'_>,
        release: &mut ReleaseSpec,
    ) -> Result<(), Stop> {
        let helm = source.field.get("helm");
        let known =
            release.kube_version.as_ref().or(self.reader.settings.target.kube_versions.last());
        let kube_version = known.map(|it| it.to_string().trim_start_matches('v').to_owned());
        let variables = Variables::of(
            &source.application.object,
            source.field,
            kube_version.unwrap_or_default(),
        );
        for file in helm.get("valueFiles").items() {
            self.add_value_file(source, file, &variables, release)?;
        }
        self.add_inline_values(source, release)?;
        for kind in [AssignmentKind::Typed, AssignmentKind::Text] {
            let all = helm.get("parameters").items();
            let of_kind =
                all.filter(|it| it.get("forceString").is_true() == (kind == AssignmentKind::Text));
            for parameter in last_of_each_name(of_kind) {
                let value = require_text(parameter.get("value"), "a parameter's `value`")?;
                let value = with_commas_escaped(&variables.expand(value));
                self.assign(parameter, &value, kind.clone(), release)?;
            }
        }
        for parameter in last_of_each_name(helm.get("fileParameters").items()) {
            parameter.required("path")?;
            let path = parameter.get("path");
            if let Some(content) = self.file_content(source, path, &variables, release)? {
                self.assign(parameter, "file", AssignmentKind::Content(content), release)?;
            }
        }
        Ok(())
    }

    /// `valuesObject` discards `values`.
    fn add_inline_values(
        &self,
        source: Source<'_>,
        release: &mut ReleaseSpec,
    ) -> Result<(), Problem> {
        let (files, provenance) = (&self.reader.files, &source.application.provenance);
        let (object, text) =
            (source.field.get("helm.valuesObject"), source.field.get("helm.values"));
        if text.tree().is_some_and(Data::is_map) {
            let help = Some("write `values: |`, or rename it to `valuesObject`".into());
            return Err(Problem { help, ..text.problem("`values` must be text, not a map") });
        }
        let generated = text.tree().and_then(|it| provenance.values.get(it.as_bytes()?));
        let mut tree = match generated {
            _ if object.is_set() => object.values_tree()?,
            Some(tree) => Field::new(tree, files).values_tree()?,
            None if text.is_set() => text.values_tree()?,
            None => return Ok(()),
        };
        let mut secrets = HashSet::new();
        each_node(&mut tree, |node| {
            let entries = node.entries().filter(|(key, _)| is_secret_name(key));
            secrets.extend(entries.flat_map(|(_, value)| origins_in(value)));
        });
        for key in origins_in(&tree) {
            let supplier = provenance.supplied.get(&key).copied().flatten();
            let Some(value) = supplier.and_then(|it| files.place(it)) else { continue };
            // A chart of Applications often copies a key together with its value.
            let apart =
                files.place(key).filter(|it| it.line != value.line || it.file != value.file);
            let is_secret = secrets.contains(&key);
            release.supplied.extend(apart.map(|key| SuppliedValue { key, value, is_secret }));
        }
        release.values.push(ValuesLayer::Inline(files.values(tree)?).into());
        Ok(())
    }

    fn assign(
        &self,
        parameter: Field<'_>,
        value: &str,
        kind: AssignmentKind,
        release: &mut ReleaseSpec,
    ) -> Result<(), Problem> {
        let (name, key) = (parameter.required("name")?, parameter.get("name"));
        let file = self.reader.files.of(key.origin()).map(|file| (file, key.origin().offset));
        let assignment = Assignment { text: format!("{name}={value}"), kind, written_at: file };
        drop(assignment.apply(Values::new()).map_err(|error| key.problem(error.message()))?);
        release.values.push(Arc::new(ValuesLayer::Assignment(assignment)));
        let is_secret = name.split(['.', '[']).any(is_secret_name);
        let places = key
            .place()
            .zip(parameter.get("value").place().filter(|_| parameter.get("value").is_set()));
        release.supplied.extend(places.map(|(key, value)| SuppliedValue { key, value, is_secret }));
        Ok(())
    }
}

fn last_of_each_name<'o>(parameters: impl Iterator<Item = Field<'o>>) -> Vec<Field<'o>> {
    let (mut kept, mut positions) = (Vec::new(), HashMap::new());
    for parameter in parameters {
        let position = *positions.entry(parameter.get("name").text()).or_insert(kept.len());
        match kept.get_mut(position) {
            Some(earlier) => *earlier = parameter,
            None => kept.push(parameter),
        }
    }
    kept
}

/// A value in braces is a list.
fn with_commas_escaped(value: &str) -> String {
    match value.starts_with('{') && value.ends_with('}') {
        true => value.to_owned(),
        false => value.replace("\\,", ",").replace(',', "\\,"),
    }
}
