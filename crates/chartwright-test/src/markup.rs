//! HTML and XML pages, in which every value stays text.

use chartwright_yaml::terminal::escape_controls;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value};

/// Fills in one of this crate's templates. Its `name` ends in `.html` or `.xml`, which escapes values.
pub(crate) fn render(name: &str, template: &str, context: Value) -> String {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax.expect("the delimiters are the default ones"));
    let page = environment.render_named_str(name, template, context);
    let page = page.expect("the templates are fixed and tested");
    // XML has no way to write most control characters, nor these two.
    let page = escape_controls(&page).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    // A slash needs no escape, and people search these files for paths.
    page.replace("&#x2f;", "/")
}
