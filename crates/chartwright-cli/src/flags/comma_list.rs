//! The value of a flag that takes several items at once.

use std::str::FromStr;

/// Items with commas between them, read as a line of CSV: `a,"b,c"` is two.
#[derive(Clone, Debug)]
pub struct CommaList(Vec<String>);

impl CommaList {
    /// The items of every use of the flag.
    pub fn items(lists: &[Self]) -> impl Iterator<Item = &str> {
        lists.iter().flat_map(|list| &list.0).map(String::as_str)
    }
}

impl FromStr for CommaList {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut in_quotes = false;
        let items = text.split(|c| {
            in_quotes ^= c == '"';
            c == ',' && !in_quotes
        });
        items.filter(|_| !text.is_empty()).map(unquote).collect::<Result<_, _>>().map(Self)
    }
}

fn unquote(item: &str) -> Result<String, &'static str> {
    match item.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => Ok(inner.replace("\"\"", "\"")),
        None if !item.contains('"') => Ok(item.to_owned()),
        _ => Err("quotes must enclose a whole item"),
    }
}
