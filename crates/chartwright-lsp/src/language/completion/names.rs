//! Inside an action: fields, variables, functions and named templates.

use std::ops::Range;

use super::keys::keys_of;
use super::{Completion, CompletionKind, LETTER};
use crate::language::docs::{self, Doc};
use crate::language::hover::template_comment;
use crate::language::index::{Index, Owner, TemplateKind, definitions};
use crate::language::syntax::actions::{Action, TokenKind};
use crate::language::syntax::is_field_name;
use crate::language::syntax::variables::Variables;

pub(super) fn complete(
    index: &Index,
    actions: &[Action],
    action: &Action,
    cursor: usize,
) -> Vec<Completion> {
    let text = &*index.file().text;
    let Some(position) = action.token_at(cursor) else { return Vec::new() };
    let token = &action.tokens[position];
    let (range, before) = (token.content(), action.word(text, position.wrapping_sub(1)));
    match token.kind {
        _ if text[range.clone()].contains('\n') => Vec::new(),
        TokenKind::Field => {
            let mut found = fields(index, &range);
            let start = operand_start(action, position);
            found
                .retain_mut(|it| is_field_name(&it.label) || with_index(it, text, start).is_some());
            found
        }
        TokenKind::String | TokenKind::UnclosedString => match before {
            "include" | "template" | "block" => templates(index, &range),
            _ => fields(index, &range),
        },
        TokenKind::Variable => {
            let variables = Variables::new(text, actions, cursor).in_scope;
            let names = variables.into_iter().rev().map(|it| &text[it]).chain(["$"]);
            names.map(|it| Completion::new(CompletionKind::Variable, it, &range)).collect()
        }
        TokenKind::Word if !text[range.clone()].starts_with(|it: char| it.is_ascii_digit()) => {
            let keywords = docs::keywords().filter(|it| {
                position == 0 || before == "else" && ["if", "with"].contains(&it.name)
            });
            let keywords = keywords.map(|it| documented(CompletionKind::Keyword, it, &range));
            keywords
                .chain(docs::functions().map(|it| documented(CompletionKind::Function, it, &range)))
                .collect()
        }
        _ => Vec::new(),
    }
}

fn documented(kind: CompletionKind, doc: Doc, range: &Range<usize>) -> Completion {
    let (detail, documentation) = (doc.usage.to_owned(), doc.text.to_owned());
    Completion { detail, documentation, ..Completion::new(kind, doc.key(), range) }
}

fn fields(index: &Index, range: &Range<usize>) -> Vec<Completion> {
    let object = |doc| documented(CompletionKind::Object, doc, range);
    let fields = |owner: &Owner| match owner {
        Owner::Value(path) => keys_of(index, &index.facts.paths[*path], range),
        Owner::Object(name) => docs::fields_of(name).map(object).collect(),
        Owner::MapWith(key) => {
            vec![
                docs::field("", key)
                    .map_or_else(|| Completion::new(CompletionKind::Key, key, range), object),
            ]
        }
    };
    let mut found = Vec::from_iter(index.facts.owners.iter().take(64).flat_map(fields));
    found.sort_by_key(|it| it.label != "Values");
    found
}

/// Where the chain of fields starts that a token is the end of, unless that is at a parenthesis.
fn operand_start(action: &Action, position: usize) -> Option<usize> {
    let mut start = action.tokens[position].range.start;
    for token in action.tokens[..position].iter().rev() {
        match token.kind {
            TokenKind::Field | TokenKind::Variable if token.range.end == start => {
                start = token.range.start
            }
            TokenKind::Close if token.range.end == start => return None,
            _ => break,
        }
    }
    Some(start)
}

/// Makes `.Values.my-key` into `(index .Values "my-key")`.
fn with_index(completion: &mut Completion, text: &str, start: Option<usize>) -> Option<()> {
    let chain = &text[start?..completion.range.start];
    let owner = chain.strip_suffix('.').filter(|it| !it.is_empty()).unwrap_or(".");
    completion.text = format!("(index {owner} {})", serde_json::to_string(&completion.label).ok()?);
    completion.filter = format!("{chain}{}", completion.label);
    completion.range.start = start?;
    Some(())
}

fn templates(index: &Index, range: &Range<usize>) -> Vec<Completion> {
    let mut found = Vec::new();
    for template in index.templates.iter().filter(|it| matches!(it.kind, TemplateKind::File { .. }))
    {
        let file = &index.files[template.file];
        for definition in definitions(&file.text) {
            let is_typed = template.file == index.current && definition.name == *range;
            let name = &file.text[definition.name];
            found.extend((!is_typed && name != LETTER).then(|| Completion {
                detail: index.short_path(&file.path).to_owned(),
                documentation: template_comment(&file.text[definition.comment]),
                ..Completion::new(CompletionKind::Template, name, range)
            }));
        }
    }
    found
}
