//! Functions that print their arguments: plainly, quoted or escaped.

use crate::format::unicode::{char_spans, is_print};
use crate::format::{printable, push_quoted, text_of, write_formatted, write_value, write_values};
use crate::{Context, Function, Rest, Result, Str, Value, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("cat", cat),
    function!("html", html),
    function!("js", js),
    function!("print", print),
    function!("printf", printf),
    function!("println", println),
    function!("quote", quote),
    function!("squote", single_quote),
    function!("urlquery", url_query),
];

fn print<'a>(cx: Context<'a>, values: Rest<'a, '_>) -> Result<Str<'a>> {
    cx.build_string(|out| write_values(cx, out, values.iter()))
}

fn printf<'a>(cx: Context<'a>, format: Str<'a>, values: Rest<'a, '_>) -> Result<Str<'a>> {
    cx.build_string(|out| write_formatted(cx, out, format, values))
}

fn println<'a>(cx: Context<'a>, values: Rest<'a, '_>) -> Result<Str<'a>> {
    cx.build_string(|out| {
        for (index, value) in values.iter().enumerate() {
            out.extend((index > 0).then_some(b' '));
            write_value(cx, out, value)?;
        }
        out.push(b'\n');
        Ok(())
    })
}

fn cat<'a>(cx: Context<'a>, values: Rest<'a, '_>) -> Result<Str<'a>> {
    spaced(cx, values, |out, value| write_value(cx, out, value))
}

fn quote<'a>(cx: Context<'a>, values: Rest<'a, '_>) -> Result<Str<'a>> {
    spaced(cx, values, |out, value| {
        let text = text_of(cx, value)?;
        cx.check_room(out.len() + text.len())?;
        cx.spend(text.len() / 16)?;
        push_quoted(out, text);
        Ok(())
    })
}

/// Escapes nothing, not even a quote.
fn single_quote<'a>(cx: Context<'a>, values: Rest<'a, '_>) -> Result<Str<'a>> {
    spaced(cx, values, |out, value| {
        out.push(b'\'');
        write_value(cx, out, value)?;
        out.push(b'\'');
        Ok(())
    })
}

/// Writes each value that is not nil, with spaces between.
fn spaced<'a>(
    cx: Context<'a>,
    values: Rest<'a, '_>,
    write: impl Fn(&mut Vec<u8>, Value<'a>) -> Result<()>,
) -> Result<Str<'a>> {
    cx.build_string(|out| {
        for (index, value) in values.iter().filter(|value| !value.is_nil()).enumerate() {
            out.extend((index > 0).then_some(b' '));
            write(out, value)?;
        }
        Ok(())
    })
}

fn html<'a>(cx: Context<'a>, values: Rest<'a, '_>) -> Result<Str<'a>> {
    escaped(cx, values, |out, character, bytes| {
        out.extend_from_slice(match character {
            '\0' => "\u{FFFD}".as_bytes(),
            '"' => b"&#34;",
            '\'' => b"&#39;",
            '&' => b"&amp;",
            '<' => b"&lt;",
            '>' => b"&gt;",
            _ => bytes,
        });
    })
}

fn js<'a>(cx: Context<'a>, values: Rest<'a, '_>) -> Result<Str<'a>> {
    escaped(cx, values, |out, character, bytes| match character {
        '\\' | '\'' | '"' => out.extend([b'\\', bytes[0]]),
        '\x7F' => out.extend_from_slice(bytes),
        _ if is_print(character) && !"<>&=".contains(character) => out.extend_from_slice(bytes),
        _ => out.extend(format!("\\u{:04X}", u32::from(character)).bytes()),
    })
}

fn url_query<'a>(cx: Context<'a>, values: Rest<'a, '_>) -> Result<Str<'a>> {
    escaped(cx, values, |out, character, bytes| match character {
        ' ' => out.push(b'+'),
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' | '.' | '~' => out.extend_from_slice(bytes),
        _ => out.extend(bytes.iter().flat_map(|byte| format!("%{byte:02X}").into_bytes())),
    })
}

/// Prints the values as actions would, and passes each character with its bytes through `escape`.
fn escaped<'a>(
    cx: Context<'a>,
    values: Rest<'a, '_>,
    escape: impl Fn(&mut Vec<u8>, char, &[u8]),
) -> Result<Str<'a>> {
    let text = cx.build_string(|out| write_values(cx, out, values.iter().map(printable)))?;
    cx.spend(text.len())?;
    cx.build_string(|out| {
        char_spans(text).try_for_each(|(span, character)| {
            escape(out, character, &text[span]);
            cx.check_room(out.len())
        })
    })
}
