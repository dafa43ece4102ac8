//! What to say of the thing under the pointer.

mod action;
mod value;

use std::ops::Range;

use chartwright::internal::ReleaseBuilderInternals;
use chartwright_yaml::PathStep;

use self::action::Effect;
use super::index::{FileKind, Index, Role, Symbol, definitions};
use super::markdown::{block, code, dedent, paragraphs};
use super::output::kubernetes;
use super::syntax::actions::{Action, TokenKind, actions};
use super::syntax::line_at;
use super::syntax::variables::Variables;
use super::{Snapshot, docs};

/// The bytes that it is about, and Markdown.
pub fn hover(snapshot: &Snapshot<'_>) -> Option<(Range<usize>, String)> {
    let (index, cursor) = (Index::new(snapshot)?, snapshot.cursor);
    let (actions, secrets) = (actions(snapshot.text), snapshot.release.secret_values());
    let action = actions.iter().find(|it| it.range.contains(&cursor));
    let is_template = index.file().kind == FileKind::Template;
    let effect = match action {
        Some(action) if is_template => {
            action::describe(snapshot, &index, &secrets, &actions, action)
        }
        None if is_template => return field(snapshot, &index, cursor),
        _ => Effect::default(),
    };
    let (range, name) = match index.symbol_at(cursor) {
        Some((span, Symbol::Value(paths))) => {
            (span.range(), value::describe(snapshot, &index, &secrets, &paths, effect.is_secret))
        }
        Some((span, Symbol::Template(names))) => {
            (span.range(), paragraphs(names.iter().map(|it| template(&index, it))))
        }
        None => word(&index, &actions, action?, cursor)
            .unwrap_or((action?.range.clone(), String::new())),
    };
    let sections = Vec::from_iter([name, effect.text].into_iter().filter(|it| !it.is_empty()));
    (!sections.is_empty()).then(|| (range, sections.join("\n\n---\n\n")))
}

/// Where a named template is defined, and its comment.
fn template(index: &Index, name: &str) -> String {
    let Some(span) = index.template_names(name, Role::Defines).into_iter().next() else {
        return format!("No template is named {}.", code(name));
    };
    let text = &*index.files[span.file].text;
    let definition = definitions(text).into_iter().find(|it| it.name == span.range());
    let comment = definition.map(|it| template_comment(&text[it.comment])).unwrap_or_default();
    paragraphs([format!("{} is defined in {}.", code(name), code(&index.place(span))), comment])
}

pub(super) fn template_comment(comment: &str) -> String {
    match dedent(&chartwright_yaml::secrets::mask_text(comment)) {
        comment if comment.is_empty() => comment,
        comment => block("text", &comment),
    }
}

/// A function, a keyword, a variable or one of Helm's objects.
fn word(
    index: &Index,
    actions: &[Action],
    action: &Action,
    cursor: usize,
) -> Option<(Range<usize>, String)> {
    let text = &*index.file().text;
    let token = &action.tokens[action.token_at(cursor)?];
    let word = &text[token.content()];
    let markdown = match token.kind {
        TokenKind::Word => {
            docs::functions().chain(docs::keywords()).find(|it| it.name == word)?.to_markdown()
        }
        TokenKind::Field => {
            let mut objects = index.facts.objects.iter();
            let (_, name) = objects
                .find(|(it, _)| it.file == index.current && it.range() == token.content())?;
            docs::object(name)?.to_markdown()
        }
        TokenKind::Variable => {
            let (_, declaration) = Variables::new(text, actions, cursor).at(cursor)?;
            let line = line_at(text, declaration.start);
            let secrets = chartwright_yaml::secrets::SecretRanges::in_template(text.as_bytes());
            block("helm", secrets.mask(text.as_bytes(), line).trim())
        }
        _ => return None,
    };
    Some((token.content(), markdown))
}

/// A key of a Kubernetes object.
fn field(snapshot: &Snapshot<'_>, index: &Index, cursor: usize) -> Option<(Range<usize>, String)> {
    let range = super::syntax::word_at(snapshot.text, cursor);
    if range.is_empty()
        || !snapshot.text[range.end..].trim_start_matches(['"', '\'']).starts_with(':')
    {
        return None;
    }
    let markdown = kubernetes::places_of_text(snapshot, index, range.start).find_map(|place| {
        let path = place.parent.join(&[PathStep::Key(place.key.clone())]);
        let field = kubernetes::field(snapshot, &place, &path).filter(|_| !place.is_in_value)?;
        let name = code(&format!("{}.{}", place.kind, super::index::paths::dotted(&path)));
        Some(paragraphs([format!("{name} is {}.", field.type_name), field.to_markdown()]))
    })?;
    Some((range, markdown))
}
