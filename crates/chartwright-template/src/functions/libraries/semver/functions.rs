//! `semver`, `semverCompare`, and the methods of a version.

use bstr::ByteSlice;

use super::version::{check_label, check_prerelease};
use super::{Constraint, SemverError, Version};
use crate::internal::RenderingDifferences;
use crate::{
    Access, Arguments, Context, Data, Error, Field, Function, GoType, Int, Parameter, Result, Str,
    Struct, Value, function,
};

const MAX_VERSION_LENGTH: usize = 256;
const MAX_CONSTRAINT_LENGTH: usize = 512;
const MAX_BRANCHES: usize = 32;

pub(crate) static FUNCTIONS: &[Function] =
    &[function!("semver", semver), function!("semverCompare", semver_compare)];

static VERSION: GoType = GoType::new("semver.Version")
    .with_methods(&[
        function!("Major", |v: Object| v.version.major()),
        function!("Minor", |v: Object| v.version.minor()),
        function!("Patch", |v: Object| v.version.patch()),
        function!("Prerelease", |v: Object| v.version.prerelease),
        function!("Metadata", |v: Object| v.version.metadata),
        function!("String", |v: Object| v.version.to_string()),
        function!("Value", |v: Object| v.version.to_string()),
        function!("MarshalText", marshal_text),
        function!("MarshalJSON", marshal_json),
        function!("IncMajor", |cx, v| increment(cx, v, 0)),
        function!("IncMinor", |cx, v| increment(cx, v, 1)),
        function!("IncPatch", |cx, v| increment(cx, v, 2)),
        function!("SetPrerelease", set_prerelease),
        function!("SetMetadata", set_metadata),
    ])
    .with_pointer_methods(&[
        function!("Original", |v: Object| v.original),
        function!("Compare", |a: Pointer, b| Int(a.cmp(&b) as i64)),
        function!("Equal", |a: Pointer, b| a == b),
        function!("LessThan", |a: Pointer, b| a < b),
        function!("LessThanEqual", |a: Pointer, b| a <= b),
        function!("GreaterThan", |a: Pointer, b| a > b),
        function!("GreaterThanEqual", |a: Pointer, b| a >= b),
    ]);

/// A `semver.Version`, however it is held.
struct Object {
    version: Version,
    original: String,
}

/// A `*semver.Version`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pointer(Version);

impl Object {
    fn into_value(self, cx: Context<'_>, access: Access) -> Value<'_> {
        let Self { version, original } = self;
        let fields = [
            Field::new("major", version.major()),
            Field::new("minor", version.minor()),
            Field::new("patch", version.patch()),
            Field::new("pre", cx.copy(version.prerelease)),
            Field::new("metadata", cx.copy(version.metadata)),
            Field::new("original", cx.copy(original)),
        ];
        Struct::new(cx, &VERSION, &fields).into_value(cx, access)
    }

    /// A field that is missing counts as zero, as `deepCopy` leaves it.
    fn from_value(value: Value<'_>) -> Option<Self> {
        let Data::Struct(object, _) = value.data else {
            return None;
        };
        let field = |index: usize| object.fields.get(index).map(|field| field.value.data);
        let number = |index: usize| match field(index) {
            Some(Data::Uint(number, _)) => number,
            _ => 0,
        };
        let text = |index: usize| match field(index) {
            Some(Data::Str(text)) => text.to_str_lossy().into_owned(),
            _ => String::new(),
        };
        (object.go_type == &VERSION).then(|| Self {
            version: Version {
                numbers: [0, 1, 2].map(number),
                prerelease: text(3),
                metadata: text(4),
            },
            original: text(5),
        })
    }

    /// The result of a method that changed the version.
    fn into_changed(mut self, cx: Context<'_>) -> Value<'_> {
        let prefix = if self.original.starts_with('v') { "v" } else { "" };
        self.original = format!("{prefix}{}", self.version);
        self.into_value(cx, Access::Copy)
    }
}

impl Parameter<'_, '_> for Object {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        let object = arguments.take("semver.Version", |value, _| Self::from_value(value))?;
        arguments.context().spend(object.original.len())?;
        Ok(object)
    }
}

impl Parameter<'_, '_> for Pointer {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        let object = arguments.take("*semver.Version", |value, _| {
            let is_pointer = matches!(value.data, Data::Struct(_, Access::Pointer));
            Object::from_value(value).filter(|_| is_pointer)
        })?;
        arguments.context().spend(object.original.len())?;
        Ok(Self(object.version))
    }
}

impl From<SemverError> for Error {
    fn from(error: SemverError) -> Self {
        Self::new(error.message)
    }
}

fn semver<'a>(cx: Context<'a>, text: Str<'_>) -> Result<Value<'a>> {
    let object =
        Object { version: read_version(cx, text)?, original: text.to_str_lossy().into_owned() };
    Ok(object.into_value(cx, Access::Pointer))
}

fn semver_compare(cx: Context<'_>, constraint: Str<'_>, version: Str<'_>) -> Result<bool> {
    let branches = constraint.split_str("||").count();
    check_bound(cx, constraint.len(), MAX_CONSTRAINT_LENGTH, "bytes in a constraint")?;
    check_bound(cx, branches, MAX_BRANCHES, "branches in a constraint")?;
    cx.spend(constraint.len() * 4)?;
    let constraint = Constraint::parse(&constraint.to_str_lossy())?;
    Ok(constraint.matches(&read_version(cx, version)?))
}

fn read_version(cx: Context<'_>, text: Str<'_>) -> Result<Version> {
    check_bound(cx, text.len(), MAX_VERSION_LENGTH, "bytes in a version")?;
    cx.spend(text.len())?;
    Ok(Version::parse(&text.to_str_lossy())?)
}

fn check_bound(cx: Context<'_>, count: usize, most: usize, what: &str) -> Result<()> {
    if count > most && cx.helm().bounds_semver() {
        return Err(Error::new(format!("there are more than {most} {what}")));
    }
    Ok(())
}

fn marshal_text(cx: Context<'_>, object: Object) -> Value<'_> {
    Data::Bytes(cx.copy(object.version.to_string())).into()
}

fn marshal_json(cx: Context<'_>, object: Object) -> Value<'_> {
    Data::Bytes(cx.copy(format!("\"{}\"", object.version))).into()
}

/// The next patch of a prerelease is the release that it precedes.
fn increment(cx: Context<'_>, mut object: Object, place: usize) -> Result<Value<'_>> {
    let mut numbers = object.version.numbers;
    let step = u64::from(place < 2 || object.version.prerelease.is_empty());
    let (next, overflowed) = numbers[place].overflowing_add(step);
    if overflowed && cx.helm().bounds_semver() {
        return Err(Error::new("the next version does not fit in 64 bits"));
    }
    numbers[place..].fill(0);
    numbers[place] = next;
    object.version = Version { numbers, ..Version::default() };
    Ok(object.into_changed(cx))
}

fn set_prerelease<'a>(cx: Context<'a>, mut object: Object, label: Str<'_>) -> Result<Value<'a>> {
    object.version.prerelease = checked_label(label, check_prerelease)?;
    Ok(object.into_changed(cx))
}

fn set_metadata<'a>(cx: Context<'a>, mut object: Object, label: Str<'_>) -> Result<Value<'a>> {
    object.version.metadata = checked_label(label, check_label)?;
    Ok(object.into_changed(cx))
}

fn checked_label(label: Str<'_>, check: fn(&str) -> Result<(), &'static str>) -> Result<String> {
    let label = label.to_str_lossy().into_owned();
    if !label.is_empty() {
        check(&label).map_err(Error::new)?;
    }
    Ok(label)
}
