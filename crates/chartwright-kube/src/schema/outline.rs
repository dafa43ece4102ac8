//! A file of CRDs without their schemas, which are nearly all of its bytes.

/// One document of a file.
pub(super) struct Document<'t> {
    /// How many lines are above it.
    pub first_line: usize,
    pub text: &'t str,
    /// The text with nothing below `openAPIV3Schema:`. One in flow style keeps its schema.
    pub outline: String,
}

/// The documents of `text` that mention a CRD outside a schema.
pub(super) fn documents(text: &str) -> Vec<Document<'_>> {
    let mut documents = Vec::new();
    let (mut start, mut end, mut first_line, mut outline) = (0, 0, 0, String::new());
    let mut schema_indent = None;
    for (number, line) in text.split_inclusive('\n').enumerate() {
        if line.strip_prefix("---").is_some_and(|rest| rest.starts_with([' ', '\r', '\n'])) {
            let outline = std::mem::take(&mut outline);
            documents.push(Document { first_line, text: &text[start..end], outline });
            (start, first_line, schema_indent) = (end, number, None);
        }
        end += line.len();
        let content = line.trim_ascii_start();
        let indent = line.len() - content.len();
        let is_blank = content.is_empty() || content.starts_with('#');
        if schema_indent.is_none_or(|least| indent <= least && !is_blank) {
            outline.push_str(line);
            schema_indent = (content.trim_ascii_end() == "openAPIV3Schema:").then_some(indent);
        }
    }
    documents.push(Document { first_line, text: &text[start..], outline });
    documents.retain(|it| it.outline.contains("CustomResourceDefinition"));
    documents
}

#[test]
fn an_outline_keeps_what_follows_a_schema() {
    let text = "kind: Other\n---\r\nkind: CustomResourceDefinition\n  schema:\n    openAPIV3Schema:\n      \
        type: object\n\n# note\n      x: |\n        ---\n  served: true";
    let [Document { first_line: 1, text: whole, outline }] = &documents(text)[..] else { panic!() };
    assert_eq!(*whole, &text[12..]);
    assert!(outline.ends_with("  schema:\n    openAPIV3Schema:\n  served: true"), "{outline}");
}
