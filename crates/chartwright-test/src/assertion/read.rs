//! From an item of `asserts` to an [`Assertion`].

use chartwright_template::regex::Regex;
use chartwright_yaml::{Tree, TreeData};

use super::cluster::ClusterCheck;
use super::document::{DocumentCheck, IDENTITY_FIELDS, Identity};
use super::render_error::ExpectedError;
use super::snapshot::SnapshotCheck;
use super::value::ValueTest;
use super::{Assertion, Check, Selection, TemplateCheck};
use crate::error::Result;
use crate::path::JsonPath;
use crate::suite::{Field, Fields, Scope, suggestion};
use crate::yaml;

/// An assertion's names, its negative names, and how its parameters are read.
struct Type(&'static [&'static str], &'static [&'static str], Reader);

type Reader = fn(&Fields<'_>) -> Result<Check>;

#[rustfmt::skip]
const TYPES: &[Type] = &[
    Type(&["equal"], &["notEqual"], |it| at_path(it, ValueTest::Equal(value(it, "value")))),
    Type(&["equalRaw"], &["notEqualRaw"], equal_raw),
    Type(&["matchRegex"], &["notMatchRegex"], |it| at_path(it, ValueTest::Matches(pattern(it)?))),
    Type(&["matchRegexRaw"], &["notMatchRegexRaw"], |it| raw(ValueTest::Matches(pattern(it)?))),
    Type(&["exists", "isNotNull"], &["notExists", "isNull"], |it| at_path(it, ValueTest::Exists)),
    Type(&["isNullOrEmpty", "isEmpty"], &["isNotNullOrEmpty", "isNotEmpty"], |it| at_path(it, ValueTest::Empty)),
    Type(&["contains"], &["notContains"], contains),
    Type(&["isSubset"], &["isNotSubset"], subset),
    Type(&["lengthEqual"], &["notLengthEqual"], length),
    Type(&["greaterOrEqual"], &["notGreaterOrEqual"], |it| at_path(it, ValueTest::AtLeast(bound(it)?))),
    Type(&["lessOrEqual"], &["notLessOrEqual"], |it| at_path(it, ValueTest::AtMost(bound(it)?))),
    Type(&["isType"], &["isNotType"], |it| at_path(it, ValueTest::Type(it.required("type")?.text()?.into()))),
    Type(&["isKind"], &[], |it| top_level_is(it, "kind")),
    Type(&["isAPIVersion"], &[], |it| top_level_is(it, "apiVersion")),
    Type(&["hasDocuments"], &[], document_count),
    Type(&["containsDocument"], &[], contains_document),
    Type(&["failedTemplate"], &["notFailedTemplate"], render_fails),
    Type(&["matchSnapshot"], &[], snapshot),
    Type(&["matchSnapshotRaw"], &[], |_| each_template(TemplateCheck::Snapshot(SnapshotCheck::Raw))),
    Type(&["isValid"], &["isNotValid"], |it| ClusterCheck::valid(it).map(Check::Cluster)),
    Type(&["fitsCluster"], &["notFitsCluster"], |it| ClusterCheck::fits(it).map(Check::Cluster)),
];

/// Every name, with its type and whether it is a negative one.
fn names() -> impl Iterator<Item = (&'static str, bool, Reader)> {
    TYPES.iter().flat_map(|&Type(positive, negative, read)| {
        let positive = positive.iter().map(move |&name| (name, false, read));
        positive.chain(negative.iter().map(move |&name| (name, true, read)))
    })
}

impl Assertion {
    pub fn read(item: Field<'_>, scope: &Scope, job: &Selection) -> Result<Self> {
        let fields = item.fields()?;
        let typed = |&field: &Field<'_>| names().find(|(name, ..)| *name == field.name);
        let mut found = fields.entries.iter().filter_map(|it| Some((it, typed(it)?)));
        let Some((parameters, (name, negative, read))) = found.next() else {
            return Err(unknown_type(&fields));
        };
        if let Some((second, _)) = found.next() {
            let both = format!("`{name}` and `{}` need a `-` each", second.name);
            return Err(second.error(format!("an item holds one assertion: {both}")));
        }
        Ok(Self {
            name,
            offset: parameters.offset,
            negated: negative != fields.flag("not")?,
            selection: Selection::of_assertion(&fields, scope, job)?,
            check: read(&parameters.fields()?.ignoring_case())?,
        })
    }
}

fn unknown_type(item: &Fields<'_>) -> crate::Error {
    let modifiers = ["not", "template", "documentIndex", "documentSelector"];
    let Some(field) = item.entries.iter().find(|it| !modifiers.contains(&it.name)) else {
        return item.map.error("this item of `asserts` has no assertion");
    };
    let known: Vec<_> = names().map(|(name, ..)| name).collect();
    let hint = suggestion(field.name, &known);
    field.error(format!("unknown assertion `{}`{hint}", field.name))
}

fn each_template(check: TemplateCheck) -> Result<Check> {
    Ok(Check::EachTemplate(check))
}

fn each_document(check: DocumentCheck) -> Result<Check> {
    each_template(TemplateCheck::EachDocument(check))
}

fn raw(test: ValueTest) -> Result<Check> {
    each_template(TemplateCheck::Raw(test))
}

fn at_path(parameters: &Fields<'_>, test: ValueTest) -> Result<Check> {
    each_document(DocumentCheck::Value {
        path: path(parameters)?,
        decode_base64: parameters.flag("decodeBase64")?,
        test,
    })
}

fn path(parameters: &Fields<'_>) -> Result<JsonPath> {
    Ok(parameters.optional("path", Field::path)?.unwrap_or_default())
}

fn value(parameters: &Fields<'_>, name: &str) -> Tree {
    parameters.get(name).map_or(TreeData::Null.into(), Field::value)
}

fn pattern(parameters: &Fields<'_>) -> Result<Regex> {
    let field = parameters.required("pattern")?;
    match field.text()? {
        "" => Err(field.error("an empty `pattern` matches anything")),
        text => Regex::new(text).map_err(|why| field.error(why)),
    }
}

fn bound(parameters: &Fields<'_>) -> Result<Tree> {
    let field = parameters.required("value")?;
    match field.value() {
        value if value.as_f64().is_some() || value.as_bytes().is_some() => Ok(value),
        _ => Err(field.must_be("a number or a string")),
    }
}

fn equal_raw(parameters: &Fields<'_>) -> Result<Check> {
    let text = parameters.text("value")?.unwrap_or_default();
    raw(ValueTest::Equal(yaml::string(text)))
}

fn contains(parameters: &Fields<'_>) -> Result<Check> {
    let test = ValueTest::Contains {
        content: value(parameters, "content"),
        count: parameters.optional("count", Field::count)?,
        any: parameters.flag("any")?,
    };
    at_path(parameters, test)
}

fn subset(parameters: &Fields<'_>) -> Result<Check> {
    let content = parameters.required("content")?.fields()?.map.value();
    at_path(parameters, ValueTest::Subset(content))
}

fn length(parameters: &Fields<'_>) -> Result<Check> {
    let paths = parameters.list("paths", Field::path)?;
    if paths.is_empty() {
        parameters.required("path")?;
        let count = parameters.required("count")?.count()?;
        return at_path(parameters, ValueTest::Length(count));
    }
    parameters.refuse_both("path", "paths")?;
    let count = parameters.optional("count", Field::count)?;
    each_document(DocumentCheck::SameLength { paths, count })
}

fn top_level_is(parameters: &Fields<'_>, key: &str) -> Result<Check> {
    each_document(DocumentCheck::Value {
        path: JsonPath::top_level(key),
        decode_base64: false,
        test: ValueTest::Equal(yaml::string(parameters.required("of")?.text()?)),
    })
}

fn document_count(parameters: &Fields<'_>) -> Result<Check> {
    each_template(TemplateCheck::DocumentCount {
        count: parameters.optional("count", Field::count)?.unwrap_or(0),
        after_selection: parameters.flag("filterAware")?,
    })
}

fn contains_document(parameters: &Fields<'_>) -> Result<Check> {
    let wanted = IDENTITY_FIELDS.iter().map(|(name, _)| parameters.text(name));
    let wanted: Vec<_> = wanted.collect::<Result<_>>()?;
    if wanted.iter().all(Option::is_none) {
        parameters.required("kind")?;
    }
    each_template(TemplateCheck::ContainsDocument {
        identity: Identity(wanted),
        any: parameters.flag("any")?,
    })
}

fn render_fails(parameters: &Fields<'_>) -> Result<Check> {
    parameters.refuse_both("errorMessage", "errorPattern")?;
    let pattern = parameters.text("errorPattern")?.map(|text| {
        let regex = Regex::new(&text).ok().map(Box::new);
        ExpectedError::Pattern(text, regex)
    });
    let message = parameters.text("errorMessage")?.map(ExpectedError::Message);
    Ok(Check::RenderFails(message.or(pattern).unwrap_or(ExpectedError::Any)))
}

fn snapshot(parameters: &Fields<'_>) -> Result<Check> {
    let mut patterns = Vec::new();
    for (name, must_match) in [("matchRegex", true), ("notMatchRegex", false)] {
        if let Some(fields) = parameters.optional(name, Field::fields)? {
            patterns.push((pattern(&fields.ignoring_case())?, must_match));
        }
    }
    let path = path(parameters)?;
    each_template(TemplateCheck::Snapshot(SnapshotCheck::Value { path, patterns }))
}
