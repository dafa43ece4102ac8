//! What Helm asks of every chart's metadata.

use std::collections::HashSet;

use chartwright_template::format::unicode::is_print;
use chartwright_yaml::Origin;

use crate::internal::semver::Version;
use crate::{Dependency, Metadata};

/// A fault, and where it was written if it was.
pub(super) type Invalid = (String, Option<Origin>);

impl Metadata {
    /// Cleans the fields that get printed, and checks the rest.
    pub(super) fn validate(&mut self) -> Result<(), Invalid> {
        self.printed_fields().for_each(sanitize);
        let invalid = |key, message: &str| Err((message.to_owned(), self.origin_of(key)));
        if self.name.is_empty() {
            return invalid("name", "the chart has no `name`");
        }
        if self.name.contains('/') {
            return invalid("name", "the chart's `name` must not have a slash");
        }
        if self.version.is_empty() {
            return invalid("version", "the chart has no `version`");
        }
        if Version::parse(&self.version).is_err() {
            return invalid("version", "`version` must be a semantic version such as 1.2.3");
        }
        if !matches!(self.chart_type.as_str(), "" | "application" | "library") {
            return invalid("type", "`type` must be `application` or `library`");
        }
        check_names(&self.dependencies)
    }

    fn printed_fields(&mut self) -> impl Iterator<Item = &mut String> {
        let own = [
            &mut self.name,
            &mut self.description,
            &mut self.home,
            &mut self.icon,
            &mut self.condition,
            &mut self.tags,
            &mut self.app_version,
            &mut self.kube_version,
        ];
        let maintainers = self.maintainers.iter_mut();
        let dependencies = self.dependencies.iter_mut().flat_map(|it| {
            let own = [&mut it.name, &mut it.version, &mut it.repository, &mut it.condition];
            own.into_iter().chain(&mut it.tags)
        });
        own.into_iter()
            .chain(&mut self.sources)
            .chain(&mut self.keywords)
            .chain(maintainers.flat_map(|it| [&mut it.name, &mut it.email, &mut it.url]))
            .chain(dependencies)
    }
}

fn check_names(dependencies: &[Dependency]) -> Result<(), Invalid> {
    let mut seen = HashSet::new();
    for dependency in dependencies {
        let name = dependency.effective_name();
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        if !dependency.alias.chars().all(is_allowed) {
            let message = format!("the alias `{name}` may hold only letters, digits, `-` and `_`");
            return Err((message, dependency.origin));
        }
        if !seen.insert(name) {
            let message = format!("more than one dependency has the name or alias `{name}`");
            return Err((message, dependency.origin));
        }
    }
    Ok(())
}

/// Turns whitespace into spaces, and drops what cannot be printed.
fn sanitize(text: &mut String) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return;
    }
    let spaced = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    *text = spaced.filter(|&c| is_print(c)).collect();
}
