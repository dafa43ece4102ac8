//! Which parts of a function's result come from which of its arguments.

use chartwright_yaml::Origin;
use memchr::memmem;

use super::pieces::{self, Piece};
use super::provenance::Provenance;
use super::{HopKind, Site, align};
use crate::{Data, Value, format};

/// A call that has returned.
pub(super) struct Call<'a, 'c> {
    pub site: Site,
    pub name: &'a [u8],
    pub arguments: &'c [Value<'a>],
    pub result: Value<'a>,
}

impl<'a> Provenance<'a> {
    /// The origin of a call's result.
    pub fn trace_call(&mut self, call: &Call<'a, '_>) -> Origin {
        let runs_template = matches!(call.name, b"include" | b"tpl");
        if !call.result.origin.is_none() && !runs_template {
            return call.result.origin;
        }
        let own = self.piece_of_site(call.site);
        let text = call.result.as_str().unwrap_or_default();
        let mut pieces = match (call.result.data, call.arguments.last()) {
            _ if runs_template => self.pieces_of(call.result, own),
            (Data::Str(_), Some(&last)) => self.pieces_of_string(call, text, last, own),
            (Data::Map(_) | Data::List(_), Some(&last)) if call.name.starts_with(b"from") => {
                self.stamp_parsed(call.result, last, own);
                vec![self.principal(last).unwrap_or(own)]
            }
            (Data::Map(_) | Data::List(_), _)
                if matches!(call.name, b"dict" | b"list" | b"tuple") =>
            {
                vec![own]
            }
            _ => vec![self.principal_argument(call).unwrap_or(own)],
        };
        self.pass_through(
            &mut pieces,
            call.site,
            HopKind::Call(crate::functions::static_name(call.name)),
        );
        self.make(text, &pieces)
    }

    /// A supplied value among the arguments, the last by preference, or else the last argument.
    fn principal_argument(&self, call: &Call<'a, '_>) -> Option<Piece> {
        let mut principals =
            call.arguments.iter().rev().filter_map(|&argument| self.principal(argument));
        principals.clone().find(|piece| self.is_supplied(piece)).or_else(|| principals.next())
    }

    fn pieces_of_string(
        &self,
        call: &Call<'a, '_>,
        result: &'a [u8],
        last: Value<'a>,
        own: Piece,
    ) -> Vec<Piece> {
        if let Some(pieces) = self.pieces_of_slice(call, result, own) {
            return pieces;
        }
        let whole = self.principal_argument(call).unwrap_or(own);
        match call.name {
            b"indent" | b"nindent" => {
                self.pieces_of_indented(result, last, own, call.name == b"nindent")
            }
            name if is_serializer(name) => self.pieces_of_serialized(result, last, own),
            b"b64enc" if has_lines(last) => self.pieces_of_encoded(last, whole),
            b"quote" if call.arguments.len() == 1 && has_lines(last) => {
                self.pieces_of_escaped(result, last, whole)
            }
            b"quote" | b"squote" => self.pieces_of_joined(result, call.arguments, whole),
            b"print" | b"println" | b"cat" => self.pieces_of_joined(result, call.arguments, own),
            b"printf" => self.pieces_of_joined(
                result,
                &call.arguments[1..],
                self.principal(call.arguments[0]).unwrap_or(own),
            ),
            b"join" => {
                let items: Vec<_> = last.as_list().iter().flat_map(|list| list.iter()).collect();
                self.pieces_of_joined(result, &items, whole)
            }
            _ => self.pieces_by_line(result, last, whole),
        }
    }

    /// Functions such as `trim` and `trunc` return a part of their argument, which its address shows.
    fn pieces_of_slice(
        &self,
        call: &Call<'a, '_>,
        result: &[u8],
        own: Piece,
    ) -> Option<Vec<Piece>> {
        call.arguments.iter().rev().find_map(|&argument| {
            let (Data::Str(text) | Data::Bytes(text)) = argument.data else {
                return None;
            };
            let start = result.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
            (start.saturating_add(result.len()) <= text.len()).then(|| {
                let mut pieces = Vec::new();
                pieces::copy(
                    &mut pieces,
                    0,
                    &self.pieces_of(argument, own),
                    start..start + result.len(),
                );
                pieces
            })
        })
    }

    /// The spaces belong to the call, and each line to the argument.
    fn pieces_of_indented(
        &self,
        result: &[u8],
        argument: Value<'a>,
        own: Piece,
        starts_line: bool,
    ) -> Vec<Piece> {
        let text = argument.as_str().unwrap_or_default();
        let line_count = memchr::memchr_iter(b'\n', text).count() + 1;
        let width = result.len().saturating_sub(text.len() + usize::from(starts_line)) / line_count;
        let inner = self.pieces_of(argument, own);
        let mut pieces = vec![own];
        let mut destination = usize::from(starts_line);
        for line in align::lines(text) {
            pieces::copy(&mut pieces, destination + width, &inner, line.clone());
            destination += width + line.len();
            pieces.push(own.computed(destination));
        }
        pieces
    }

    /// The result holds the `parts` in order, and what lies between them belongs to `between`.
    fn pieces_of_joined(&self, result: &[u8], parts: &[Value<'a>], between: Piece) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut cursor = 0;
        for &part in parts {
            let text = match part.data {
                Data::Str(text) => text,
                Data::Map(_) | Data::List(_) | Data::Struct(..) => continue,
                _ => format::text_of(self.cx, part).unwrap_or_default(),
            };
            let Some(gap) = memmem::find(&result[cursor..], text) else {
                // It was padded or escaped. The rest is attributed to it.
                pieces.push(self.principal(part).unwrap_or(between).computed(cursor));
                return pieces;
            };
            if gap > 0 {
                pieces.push(between.computed(cursor));
            }
            pieces::copy(&mut pieces, cursor + gap, &self.pieces_of(part, between), 0..text.len());
            cursor += gap + text.len();
        }
        if cursor < result.len() || pieces.is_empty() {
            pieces.push(between.computed(cursor));
        }
        pieces
    }

    /// Base64 has four characters for three bytes, so each line and each piece keeps its place.
    fn pieces_of_encoded(&self, argument: Value<'a>, whole: Piece) -> Vec<Piece> {
        let inner = self.pieces_of(argument, whole);
        let lines = align::lines(argument.as_str().unwrap_or_default()).map(|line| line.start);
        let mut starts = Vec::from_iter(lines.chain(inner.iter().map(|it| it.start as usize)));
        starts.sort_unstable();
        starts.dedup();
        let piece =
            |start| pieces::piece_at(&inner, start).unwrap_or(whole).computed(start * 4 / 3);
        starts.into_iter().map(piece).collect()
    }

    /// In double quotes, each line of the argument starts after a `\n`.
    fn pieces_of_escaped(&self, result: &[u8], argument: Value<'a>, whole: Piece) -> Vec<Piece> {
        let (text, inner) =
            (argument.as_str().unwrap_or_default(), self.pieces_of(argument, whole));
        let mut escape_end = 0;
        let breaks = memchr::memchr_iter(b'\\', result).filter_map(|at| {
            (at >= escape_end).then(|| escape_end = at + 2)?;
            (result.get(at + 1) == Some(&b'n')).then_some(escape_end)
        });
        let lines = align::lines(text).zip([0].into_iter().chain(breaks));
        let pieces = lines.map(|(line, destination)| {
            let content = line.end - text[line.clone()].trim_ascii_start().len();
            let piece = pieces::piece_at(&inner, content.min(line.end - 1));
            piece.unwrap_or(whole).computed(destination)
        });
        pieces.collect()
    }

    /// `replace`, `upper` and the like keep a text's lines, whatever they do within each.
    fn pieces_by_line(&self, result: &[u8], argument: Value<'a>, whole: Piece) -> Vec<Piece> {
        let text = argument.as_str().unwrap_or_default();
        let line_count = align::lines(text).count();
        if line_count < 2 || line_count != align::lines(result).count() {
            return vec![whole];
        }
        let inner = self.pieces_of(argument, whole);
        let mut pieces = Vec::new();
        for (before, after) in align::lines(text).zip(align::lines(result)) {
            if text[before.clone()] == result[after.clone()] {
                pieces::copy(&mut pieces, after.start, &inner, before);
            } else {
                pieces.push(
                    pieces::piece_at(&inner, before.start).unwrap_or(whole).computed(after.start),
                );
            }
        }
        pieces
    }
}

fn has_lines(value: Value<'_>) -> bool {
    value.as_str().is_some_and(|text| text.trim_ascii().contains(&b'\n'))
}

pub(super) fn is_serializer(name: &[u8]) -> bool {
    let name = name.strip_prefix(b"mustTo").or(name.strip_prefix(b"to"));
    matches!(name, Some(b"Yaml" | b"YamlPretty" | b"Json" | b"PrettyJson" | b"RawJson"))
}
