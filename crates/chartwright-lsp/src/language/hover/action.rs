//! An action: what it printed for the chosen values, and where that came from.

use std::ops::Range;

use chartwright::RenderedFile;
use chartwright::trace::{Author, Stretch, Trace};
use chartwright_yaml::secrets::{MASK, SecretRanges, SecretValues, is_secret_path, mask_yaml};

use crate::language::Snapshot;
use crate::language::branches::untaken;
use crate::language::index::paths::dotted;
use crate::language::index::{Index, KeyMention, Role, Span};
use crate::language::markdown::{block, code, dedent, paragraphs};
use crate::language::output::{Record, Run};
use crate::language::syntax::actions::{Action, Nesting, TokenKind};

const MOST_SOURCES: usize = 5;

#[derive(Default)]
pub(super) struct Effect {
    /// Markdown.
    pub text: String,
    /// Whether the action prints where a secret stands, which makes secrets of the values in it.
    pub is_secret: bool,
}

pub(super) fn describe(
    snapshot: &Snapshot<'_>,
    index: &Index,
    secrets: &SecretValues,
    actions: &[Action],
    action: &Action,
) -> Effect {
    let text = snapshot.text;
    let is_condition =
        action.nesting(text) == Nesting::Opens || matches!(action.word(text, 1), "if" | "with");
    let is_silent =
        |kind| matches!(kind, TokenKind::Comment | TokenKind::Declare | TokenKind::Assign);
    let prints = action.nesting(text) == Nesting::Plain
        && !matches!(action.word(text, 0), "break" | "continue")
        && !action.tokens.iter().take(2).any(|it| is_silent(it.kind));
    if !is_condition && !prints {
        return Effect::default();
    }
    let (run, span) = (Run::new(snapshot, index), Span::new(index.current, action.range.clone()));
    let is_secret = prints && stands_for_secret(text, action);
    let is_untaken = || untaken(index, &run, actions).iter().any(|it| it.contains(&span.start));
    let text = match run.record(span) {
        Some(record) if is_condition => decision(record, action.word(text, 0) == "range"),
        Some(record) => {
            let trace = run.release.render_files_traced().1;
            let traced = Traced::new(index, &run, &trace, span);
            let outputs = traced.masked(&record.outputs, secrets, is_secret);
            let text = paragraphs([printed(outputs, record.runs), traced.sources()]);
            return Effect { text, is_secret: is_secret || traced.in_secret.is_some() };
        }
        None if run.has_failed(span) => "This action fails with the chosen values.".to_owned(),
        None if !run.is_finished => "The render does not get this far.".to_owned(),
        None if is_untaken() => "The chosen values do not take this branch.".to_owned(),
        None => "This does not run with the chosen values.".to_owned(),
    };
    Effect { text, is_secret }
}

/// As in `password: {{ .Values.a }}`. The other actions print nothing here: text in the place of an
/// `end` would seem to go on from the secret before it.
fn stands_for_secret(text: &str, action: &Action) -> bool {
    let mut filled = text.as_bytes().to_vec();
    filled[action.range.clone()].fill(b'x');
    SecretRanges::in_template(&filled).overlaps(action.range.clone())
}

fn decision(record: &Record, is_loop: bool) -> String {
    match (record.runs, record.skips) {
        (0, _) if is_loop => "With the chosen values there are no items.".to_owned(),
        (0, _) => "With the chosen values this is false.".to_owned(),
        (_, 0) if is_loop => "With the chosen values there are items.".to_owned(),
        (_, 0) => "With the chosen values this is true.".to_owned(),
        (runs, skips) => {
            format!("The chosen values enter this block {runs} of {} times.", runs + skips)
        }
    }
}

fn printed(mut outputs: Vec<String>, runs: usize) -> String {
    outputs.dedup();
    let times = if runs > 1 { format!(" ({runs} times)") } else { String::new() };
    match &outputs[..] {
        [only] if only.trim().is_empty() => format!("Prints nothing{times}."),
        [only] if !only.trim().contains('\n') => format!("Prints {}{times}.", code(only.trim())),
        _ => {
            let blocks = Vec::from_iter(outputs.iter().map(|it| block("yaml", &dedent(it))));
            format!("Prints{times}:\n{}", blocks.join("\n"))
        }
    }
}

/// What the source map knows of one action.
struct Traced<'t> {
    index: &'t Index,
    action: Span,
    /// The keys of the values that its output is made of.
    keys: Vec<&'t KeyMention>,
    /// The flags that set some of them.
    flags: Vec<&'t str>,
    /// The first of its outputs to be a secret by its place in a file, with that masked.
    in_secret: Option<String>,
}

impl<'t> Traced<'t> {
    fn new(index: &'t Index, run: &Run<'_>, trace: &'t Trace, action: Span) -> Traced<'t> {
        let is_own = |stretch: &Stretch<'_>| {
            let mut places = stretch.hops().filter_map(|it| run.written(it.site.origin()));
            places.any(|(file, offset)| file == action.file && action.range().contains(&offset))
        };
        let mut traced =
            Traced { index, action, keys: Vec::new(), flags: Vec::new(), in_secret: None };
        for file in trace.files() {
            let mut parts = Vec::<Range<usize>>::new();
            for stretch in trace.stretches(file, 0..file.bytes().len()).filter(is_own) {
                traced.add_source(trace, &stretch);
                match parts.last_mut().filter(|it| it.end == stretch.range().start) {
                    Some(part) => part.end = stretch.range().end,
                    None => parts.push(stretch.range()),
                }
            }
            traced.in_secret = traced.in_secret.take().or_else(|| first_secret(file, &parts));
        }
        traced
    }

    fn add_source(&mut self, trace: &'t Trace, stretch: &Stretch<'_>) {
        let origin = stretch.origin();
        let source =
            trace.sources().get(origin.source).filter(|_| trace.author(origin) != Author::Template);
        let Some(source) = source else { return };
        let Some(file) = self.index.find_file(source.path()) else {
            let is_flag = source.kind() == chartwright::SourceKind::Flag;
            return self.flags.extend(
                (is_flag && !self.flags.contains(&source.path())).then_some(source.path()),
            );
        };
        // An origin is that of a key, with its quote, or of a byte of its value.
        let before = self.index.facts.keys_in(Span::new(file, 0..origin.offset as usize + 2));
        let key = before.rev().find(|it| it.role == Role::Defines);
        self.keys.extend(
            key.filter(|it| {
                !self.keys.iter().take(4 * MOST_SOURCES).any(|own| own.span == it.span)
            }),
        );
    }

    fn masked(&self, outputs: &[String], secrets: &SecretValues, is_secret: bool) -> Vec<String> {
        if let Some(masked) = &self.in_secret {
            return vec![masked.clone()];
        }
        let facts = &self.index.facts;
        let mut keys = self.keys.iter().copied().chain(facts.keys_in(self.action));
        let reads_secret = keys.any(|it| {
            let written = facts.written_values.get(&it.span).cloned();
            let is_written_so = |value: Range<usize>| {
                self.index.files[it.span.file].secrets().overlaps(value.start..value.start + 1)
            };
            is_secret_path(facts.paths[it.path].keys()) || written.is_some_and(is_written_so)
        });
        let mask = |output: &String| match output.trim() {
            "" | "\"\"" | "true" | "false" => output.clone(),
            // A function may have changed a secret past recognition.
            text if is_secret || reads_secret && !text.contains('\n') => MASK.to_owned(),
            _ => secrets.mask(&mask_yaml(output)),
        };
        outputs.iter().map(mask).collect()
    }

    fn sources(&self) -> String {
        let name = |it: &&KeyMention| {
            format!(
                "{} in {}",
                code(&dotted(&self.index.facts.paths[it.path])),
                code(&self.index.place(it.span))
            )
        };
        let flags = self.flags.iter().map(|it| code(it));
        let mut names = Vec::from_iter(flags.chain(self.keys.iter().take(MOST_SOURCES).map(name)));
        names.extend((self.keys.len() > MOST_SOURCES).then(|| "and others".to_owned()));
        if names.is_empty() { String::new() } else { format!("From {}.", names.join(", ")) }
    }
}

fn first_secret(file: &RenderedFile, parts: &[Range<usize>]) -> Option<String> {
    let secrets = (!parts.is_empty()).then(|| SecretRanges::in_yaml(file.bytes()))?;
    let part = parts.iter().find(|it| secrets.overlaps((*it).clone()))?;
    Some(secrets.mask(file.bytes(), part.clone()))
}
