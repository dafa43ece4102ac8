//! Short descriptions of the functions, the keywords and Helm's objects.
//!
//! Each is one text that is searched when it is needed. A table of strings would be a table of
//! pointers, which every run of the program would have to relocate.

use std::sync::LazyLock;

use super::markdown::{block, paragraphs};

const FUNCTIONS: &str = include_str!("functions.txt");
const KEYWORDS: &str = include_str!("keywords.txt");
const OBJECTS: &str = include_str!("objects.txt");

/// A line such as `trunc COUNT TEXT -- The first…`.
#[derive(Clone, Copy)]
pub struct Doc {
    /// For an object's field its path, such as `Release.Name`.
    pub name: &'static str,
    /// The name with its parameters.
    pub usage: &'static str,
    pub text: &'static str,
}

impl Doc {
    pub fn to_markdown(self) -> String {
        paragraphs([block("text", self.usage), self.text.to_owned()])
    }

    /// The last part of its name.
    pub fn key(self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or(self.name)
    }
}

fn read(text: &'static str) -> impl Iterator<Item = Doc> {
    text.lines().filter_map(|line| {
        let (usage, text) = line.split_once(" -- ")?;
        Some(Doc { name: usage.split(' ').next()?.trim_start_matches('.'), usage, text })
    })
}

pub fn functions() -> impl Iterator<Item = Doc> {
    read(FUNCTIONS)
}

pub fn keywords() -> impl Iterator<Item = Doc> {
    read(KEYWORDS)
}

pub fn object(name: &str) -> Option<Doc> {
    read(OBJECTS).find(|it| it.name == name)
}

/// The fields of one of Helm's objects. Those of the empty name are the top context's.
pub fn fields_of(owner: &str) -> impl Iterator<Item = Doc> {
    static BY_OWNER: LazyLock<Vec<(&str, Doc)>> = LazyLock::new(|| {
        read(OBJECTS)
            .map(|it| (it.name.rsplit_once('.').map_or("", |(outer, _)| outer), it))
            .collect()
    });
    BY_OWNER.iter().filter(move |it| it.0 == owner).map(|it| it.1)
}

pub fn field(owner: &str, key: &str) -> Option<Doc> {
    key.starts_with(char::is_uppercase).then(|| fields_of(owner).find(|it| it.key() == key))?
}

#[cfg(test)]
mod tests {
    use chartwright::{Values, render_text};

    use super::*;

    #[test]
    fn the_functions_with_docs_are_those_of_the_engine() {
        let mut documented = Vec::from_iter(functions().map(|it| it.name));
        let mut built_in = Vec::from_iter(chartwright_template::functions::names());
        documented.sort_unstable();
        built_in.sort_unstable();
        assert_eq!(documented, built_in);
    }

    /// An example reads: `CALL` gives `OUTPUT`.
    #[test]
    fn each_example_gives_what_it_says() {
        let mut count = 0;
        for doc in functions() {
            let parts = Vec::from_iter(doc.text.split('`'));
            for window in parts.windows(3).filter(|it| it[1] == " gives ") {
                let output = render_text(&format!("{{{{ {} }}}}", window[0]), Values::new());
                assert_eq!(output.unwrap(), window[2], "{}", window[0]);
                count += 1;
            }
        }
        assert!(count > 50);
    }

    #[test]
    fn each_field_of_an_object_exists() {
        for doc in read(OBJECTS).filter(|it| it.usage == format!(".{}", it.name)) {
            let output = render_text(&format!("{{{{ kindOf {} }}}}", doc.usage), Values::new());
            assert_ne!(output.unwrap(), "invalid", "{}", doc.usage);
        }
    }
}
