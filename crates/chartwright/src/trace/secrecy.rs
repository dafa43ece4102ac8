//! Takes the secrets of a render out of its error, whatever a chart or a function has quoted.

use chartwright_template::{self as engine, Frame, Place};
use chartwright_yaml::secrets::{SecretRanges, SecretValues, is_secret_name};

use crate::internal::TreeData;
use crate::{Error, ErrorKind, ReleaseBuilder, Source, Sources, Tree};

/// Each word of a message is searched for in every secret.
const MOST_WORDS: usize = 200;

impl ReleaseBuilder {
    pub(crate) fn secret_values(&self) -> SecretValues {
        let mut secrets = SecretValues::default();
        self.add_secret_values(&mut secrets);
        let mut charts = vec![self.chart.clone()];
        while let Some(chart) = charts.pop() {
            chart.templates().for_each(|file| secrets.allow(file.bytes()));
            charts.extend(chart.subcharts());
        }
        secrets
    }

    fn add_secret_values(&self, secrets: &mut SecretValues) {
        secrets.add_tree(&match self.merged_values() {
            Ok(merged) => merged.values,
            Err(_) => Tree::from(TreeData::Map(Box::new(self.values.as_map().clone()))),
        });
        // Under whatever key: a HelmRelease may take its values from the data of a Secret.
        for (value, file) in self.values.in_files() {
            let is_secret = |_: &&str| file.has_secret_at(value.origin.offset as usize);
            value.as_str().filter(is_secret).into_iter().for_each(|text| secrets.add(text));
        }
    }
}

/// The `settings` are those that replay the render, and so know what `lookup` gave it.
pub(super) fn hide_secrets(error: Error, settings: &ReleaseBuilder) -> Error {
    if error.kind() == ErrorKind::Cancelled {
        return error;
    }
    let mut secrets = SecretValues::default();
    settings.host.replayed.iter().flat_map(|it| it.objects()).for_each(|it| secrets.add_tree(it));
    settings.add_secret_values(&mut secrets);
    let Some(cause) = error.cause().cloned() else {
        return error.without_secrets(secrets);
    };
    let sources = settings.sources();
    for frame in cause.frames().iter().filter(|it| matches!(it.place, Place::Source(_))) {
        secrets.allow(text_of(frame, &sources));
    }
    if matches!(cause.kind(), engine::ErrorKind::Execution | engine::ErrorKind::Caller) {
        // An argument may be made from a secret, by `trunc`, `sha256sum` or any other function.
        let takes_secret = prints_secret(&cause, &sources) || reads_secret(&cause, &sources);
        for argument in cause.text_arguments() {
            if takes_secret || secrets.has_part(argument) {
                secrets.add(argument);
            }
        }
    }
    if cause.kind() == engine::ErrorKind::Failed && reads_secret(&cause, &sources) {
        // The chart's message may show a piece of one.
        let words = cause.message().split(|it: char| !it.is_alphanumeric()).take(MOST_WORDS);
        Vec::from_iter(words.filter(|word| secrets.has_part(word)))
            .into_iter()
            .for_each(|it| secrets.add(it));
    }
    if !is_syntax_error_in_secret(&cause, &secrets) {
        return error.without_secrets(secrets);
    }
    // The parser's own message would quote a word of it.
    let message = "a secret that is given to `tpl` does not parse as a template";
    error.reworded(message.to_owned()).without_help().without_secrets(secrets)
}

/// Whether the failed action, or a call that led to it, stands where a secret is printed.
pub(super) fn prints_secret(cause: &engine::Error, sources: &Sources) -> bool {
    let is_secret =
        |it: &Frame| SecretRanges::with_actions(text_of(it, sources)).overlaps(it.span.clone());
    cause.frames().iter().any(is_secret)
}

/// Whether the line of the failed action has a field or a variable that is named like a secret.
fn reads_secret(cause: &engine::Error, sources: &Sources) -> bool {
    let Some(frame) = cause.frames().first() else {
        return false;
    };
    let text = text_of(frame, sources);
    let (before, after) = text.split_at(frame.span.start.min(text.len()));
    let is_line_end = |byte: &u8| *byte == b'\n';
    let line = before.rsplit(is_line_end).take(1).chain(after.split(is_line_end).take(1));
    let words = line.flat_map(|it| it.split(|byte| b" ()|{}".contains(byte)));
    words.filter_map(|word| str::from_utf8(word).ok()).any(|word| {
        word.starts_with(['.', '$']) && word.rsplit('.').next().is_some_and(is_secret_name)
    })
}

fn is_syntax_error_in_secret(cause: &engine::Error, secrets: &SecretValues) -> bool {
    let Some(Frame { place: Place::Tpl { text, .. }, span, .. }) = cause.frames().first() else {
        return false;
    };
    // At the end of the text the span is empty.
    let near = span.start.saturating_sub(1)..span.end + 1;
    cause.kind() == engine::ErrorKind::Syntax
        && secrets.find(&String::from_utf8_lossy(text)).overlaps(near)
}

fn text_of<'t>(frame: &'t Frame, sources: &'t Sources) -> &'t [u8] {
    match &frame.place {
        Place::Source(number) => sources.get(*number).map(Source::text).unwrap_or_default(),
        Place::Tpl { text, .. } => text,
    }
}
