//! The keys of `set`: `a.b[0].c`, and `a.[key.with.dots]` or `a.key\.with\.dots`.

use chartwright_yaml::{Origin, PathStep, Tree, TreeData, TreeMap};

/// Helm's own limit on the index of a `--set` flag.
const MAX_INDEX: usize = 65_536;
const MAX_STEPS: usize = 100;

/// The values that hold only `value`, at `path`. An index makes a new list, padded with nulls.
pub(super) fn nest(path: &str, value: Tree, origin: Origin) -> Result<Tree, String> {
    let steps = steps(path).map_err(|why| format!("cannot set `{path}`: {why}"))?;
    let wrap = |inner: Tree, step: PathStep| {
        let inner = Tree { origin, ..inner };
        match step {
            PathStep::Key(key) => TreeMap::from_iter([(key, inner)]).into(),
            PathStep::Index(index) => {
                let mut items = vec![TreeData::Null.into(); index];
                items.push(inner);
                TreeData::List(items).into()
            }
        }
    };
    Ok(steps.into_iter().rev().fold(value, wrap))
}

fn steps(path: &str) -> Result<Vec<PathStep>, String> {
    let (first, mut rest) = key(path)?;
    let mut steps = vec![first];
    while !rest.is_empty() {
        let (step, after) = match rest.strip_prefix('.') {
            Some(after_dot) => key(after_dot)?,
            None => index(rest)?,
        };
        steps.push(step);
        rest = after;
    }
    if steps.len() > MAX_STEPS {
        return Err(format!("it has more than {MAX_STEPS} parts"));
    }
    Ok(steps)
}

fn key(text: &str) -> Result<(PathStep, &str), String> {
    let (name, rest) = if text.starts_with('[') {
        bracketed(text).map(|(name, rest)| (name.to_owned(), rest))?
    } else {
        bare_key(text)?
    };
    if name.is_empty() {
        return Err("a key is empty".to_owned());
    }
    Ok((PathStep::Key(name), rest))
}

fn bare_key(text: &str) -> Result<(String, &str), String> {
    let mut name = String::new();
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '.' | '[' => return Ok((name, &text[at..])),
            ',' | '{' | '}' | '=' => return Err(format!("a path cannot hold `{character}`")),
            '\\' => name.extend(characters.next().map(|(_, escaped)| escaped)),
            _ => name.push(character),
        }
    }
    Ok((name, ""))
}

fn index(text: &str) -> Result<(PathStep, &str), String> {
    let (digits, rest) = bracketed(text)?;
    match digits.parse() {
        Ok(index) if index <= MAX_INDEX => Ok((PathStep::Index(index), rest)),
        Ok(_) => Err(format!("an index cannot be above {MAX_INDEX}")),
        Err(_) => Err(format!("`{digits}` is not an index; a key with dots is written `.[a.b]`")),
    }
}

fn bracketed(text: &str) -> Result<(&str, &str), String> {
    let inside = text.strip_prefix('[').ok_or("expected `.` or `[` after `]`")?;
    Ok(inside.split_once(']').ok_or("a `[` is not closed")?)
}
