//! The types of assertions, and how the parameters of each are read.

use chartwright_template::regex::Regex;
use chartwright_yaml::fields::{Field, Fields, Result};
use chartwright_yaml::{Tree, TreeData};

use super::cluster::ClusterCheck;
use super::document::{DocumentCheck, IDENTITY_FIELDS, Identity};
use super::keys::Keys;
use super::render_error::ExpectedError;
use super::snapshot::SnapshotCheck;
use super::value::ValueTest;
use super::{Check, TemplateCheck};
use crate::path::JsonPath;
use crate::suite::Reader;
use crate::yaml;

/// An assertion's names, its negative names, its parameters, and how they are read.
pub(super) struct Type(pub Names, pub Names, pub Keys, pub Read);

type Names = &'static [&'static str];
type Read = fn(&Fields<'_>, &Reader<'_>) -> Result<Check>;

const fn keys(main: Names, other: Names) -> Keys {
    Keys { main, other }
}

const DECODE: Names = &["decodeBase64"];
const CHECKER: Names = &["code", "denyWarnings", "crds"];

#[rustfmt::skip]
pub(super) const TYPES: &[Type] = &[
    Type(&["equal"], &["notEqual"], keys(&["path", "value"], DECODE), |it, _| equal(it)),
    Type(&["equalRaw"], &["notEqualRaw"], keys(&["value"], &[]), |it, _| equal_raw(it)),
    Type(&["matchRegex"], &["notMatchRegex"], keys(&["path", "pattern"], DECODE), |it, _| at_path(it, ValueTest::Matches(pattern(it)?))),
    Type(&["matchRegexRaw"], &["notMatchRegexRaw"], keys(&["pattern"], &[]), |it, _| raw(ValueTest::Matches(pattern(it)?))),
    Type(&["exists", "isNotNull"], &["notExists", "isNull"], keys(&["path"], DECODE), |it, _| at_path(it, ValueTest::Exists)),
    Type(&["isNullOrEmpty", "isEmpty"], &["isNotNullOrEmpty", "isNotEmpty"], keys(&["path"], DECODE), |it, _| at_path(it, ValueTest::Empty)),
    Type(&["contains"], &["notContains"], keys(&["path", "content"], &["count", "any"]), |it, _| contains(it)),
    Type(&["isSubset"], &["isNotSubset"], keys(&["path", "content"], &[]), |it, _| subset(it)),
    Type(&["lengthEqual"], &["notLengthEqual"], keys(&["path|paths"], &["count"]), |it, _| length(it)),
    Type(&["greaterOrEqual"], &["notGreaterOrEqual"], keys(&["path", "value"], DECODE), |it, _| at_path(it, ValueTest::AtLeast(bound(it)?))),
    Type(&["lessOrEqual"], &["notLessOrEqual"], keys(&["path", "value"], DECODE), |it, _| at_path(it, ValueTest::AtMost(bound(it)?))),
    Type(&["isType"], &["isNotType"], keys(&["path", "type"], &[]), |it, _| is_type(it)),
    Type(&["isKind"], &[], keys(&["of"], &[]), |it, _| top_level_is(it, "kind")),
    Type(&["isAPIVersion"], &[], keys(&["of"], &[]), |it, _| top_level_is(it, "apiVersion")),
    Type(&["hasDocuments"], &[], keys(&["count"], &["filterAware"]), |it, _| document_count(it)),
    Type(&["containsDocument"], &[], keys(&["kind"], &["apiVersion", "name", "namespace", "any"]), |it, _| contains_document(it)),
    Type(&["failedTemplate"], &[], keys(&["errorMessage|errorPattern"], &[]), |it, _| render_fails(it)),
    Type(&[], &["notFailedTemplate"], keys(&[], &["errorMessage", "errorPattern"]), |it, _| render_fails(it)),
    Type(&["matchSnapshot"], &[], keys(&[], &["path", "matchRegex", "notMatchRegex"]), snapshot),
    Type(&["matchSnapshotRaw"], &[], keys(&[], &[]), |_, _| each_template(TemplateCheck::Snapshot(SnapshotCheck::Raw))),
    Type(&["isValid"], &["isNotValid"], keys(&[], CHECKER), |it, reader| ClusterCheck::read(it, None, reader).map(Check::Cluster)),
    Type(&["fitsCluster"], &["notFitsCluster"], keys(&["cluster"], CHECKER), |it, reader| ClusterCheck::read(it, Some(it.required("cluster")?), reader).map(Check::Cluster)),
];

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
    Ok(parameters.optional("path", read_path)?.unwrap_or_default())
}

pub(super) fn read_path(field: Field<'_>) -> Result<JsonPath> {
    JsonPath::parse(field.text()?).map_err(|why| field.error(why))
}

fn value(parameters: &Fields<'_>, name: &str) -> Tree {
    parameters.get(name).map_or(TreeData::Null.into(), |field| yaml::typed(field.node))
}

fn pattern(parameters: &Fields<'_>) -> Result<Regex> {
    let field = parameters.required("pattern")?;
    regex(field, field.text()?)
}

fn regex(field: Field<'_>, text: &str) -> Result<Regex> {
    match text {
        "" => Err(field.error("an empty `pattern` matches anything")),
        text => Regex::new(text).map_err(|why| field.error(why)),
    }
}

fn bound(parameters: &Fields<'_>) -> Result<Tree> {
    let field = parameters.required("value")?;
    match yaml::typed(field.node) {
        value if value.as_f64().is_some() || value.as_bytes().is_some() => Ok(value),
        _ => Err(field.must_be("a number or a string")),
    }
}

pub(super) fn equal(parameters: &Fields<'_>) -> Result<Check> {
    at_path(parameters, ValueTest::Equal(value(parameters, "value")))
}

fn is_type(parameters: &Fields<'_>) -> Result<Check> {
    at_path(parameters, ValueTest::Type(parameters.required("type")?.text()?.into()))
}

fn equal_raw(parameters: &Fields<'_>) -> Result<Check> {
    let text = parameters.text("value")?.unwrap_or_default();
    raw(ValueTest::Equal(yaml::string(text)))
}

fn contains(parameters: &Fields<'_>) -> Result<Check> {
    if parameters.written("content").is_none() {
        parameters.required("content")?;
    }
    let test = ValueTest::Contains {
        content: value(parameters, "content"),
        count: parameters.optional("count", Field::count)?,
        any: parameters.flag("any")?,
    };
    at_path(parameters, test)
}

fn subset(parameters: &Fields<'_>) -> Result<Check> {
    let content = yaml::typed(parameters.required("content")?.fields()?.map.node);
    at_path(parameters, ValueTest::Subset(content))
}

fn length(parameters: &Fields<'_>) -> Result<Check> {
    let paths = parameters.list("paths", read_path)?;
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

fn snapshot(parameters: &Fields<'_>, reader: &Reader<'_>) -> Result<Check> {
    let mut patterns = Vec::new();
    for (name, must_match) in [("matchRegex", true), ("notMatchRegex", false)] {
        if let Some(fields) = parameters.optional(name, Field::fields)? {
            let fields = fields.ignoring_case()?;
            reader.warn_of_unknown_keys(&fields, &["pattern"]);
            let field = fields.required("pattern")?;
            patterns.push((regex(field, field.text()?.trim())?, must_match));
        }
    }
    let path = path(parameters)?;
    each_template(TemplateCheck::Snapshot(SnapshotCheck::Value { path, patterns }))
}
