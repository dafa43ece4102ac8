//! The schemas of Kubernetes' own kinds, read in place from `table.bin`.
//!
//! `cargo xtask schemas` writes the file. It holds no pointers, so it costs nothing until it is
//! read. It is little-endian 32-bit words, followed by the text of all names:
//!
//! | Section   | Words in a record                                                        |
//! |-----------|--------------------------------------------------------------------------|
//! | header    | the sizes in bytes of the next three sections                            |
//! | resources | kind, apiVersion, shape, is namespaced, versions known, versions served  |
//! | shapes    | tag, inner shape or first member, end of members, name                   |
//! | members   | key, shape, versions                                                     |
//!
//! A name is its offset times 256 plus its length. Bit 0 of a set of versions is the oldest.

use std::ops::RangeInclusive;

use super::{Form, Type};

/// The minor versions of Kubernetes that the table describes.
pub const MINORS: RangeInclusive<u32> = 20..=37;

static TABLE: &[u8] = include_bytes!("table.bin");

/// Where the resources start: after the header.
const RESOURCES: usize = 3 * 4;
const RESOURCE_BYTES: u32 = 6 * 4;
const MEMBER_BYTES: usize = 3 * 4;

fn word(offset: usize) -> u32 {
    TABLE[offset..].first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes))
}

/// Where the section after the first `sections` starts.
fn section_after(sections: usize) -> usize {
    RESOURCES + (0..sections).map(|section| word(4 * section) as usize).sum::<usize>()
}

fn record<const WORDS: usize>(section: usize, index: u32) -> [u32; WORDS] {
    std::array::from_fn(|column| word(section + 4 * (WORDS * index as usize + column)))
}

#[derive(Clone, Copy, Debug)]
struct Name(u32);

impl Name {
    fn bytes(self) -> &'static [u8] {
        &TABLE[section_after(3) + (self.0 >> 8) as usize..][..(self.0 & 255) as usize]
    }

    fn is(self, text: &str) -> bool {
        (self.0 & 255) as usize == text.len() && self.bytes() == text.as_bytes()
    }

    fn text(self) -> &'static str {
        str::from_utf8(self.bytes()).unwrap_or_default()
    }
}

/// A set of minor versions.
#[derive(Clone, Copy, Debug)]
pub struct Minors(u32);

impl Minors {
    /// Whether 1.`minor` is in the set.
    pub fn contains(self, minor: u32) -> bool {
        MINORS.contains(&minor) && self.0 >> (minor - MINORS.start()) & 1 == 1
    }

    /// The oldest.
    pub fn first(self) -> Option<u32> {
        MINORS.into_iter().find(|&minor| self.contains(minor))
    }

    /// The newest.
    pub fn last(self) -> Option<u32> {
        MINORS.into_iter().rfind(|&minor| self.contains(minor))
    }
}

/// A kind in one API version.
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    kind: Name,
    api_version: Name,
    shape: u32,
    /// Whether its objects are in a namespace.
    pub namespaced: bool,
    /// The versions that have the API, even if it is switched off.
    pub known: Minors,
    /// The versions that serve it by default.
    pub served: Minors,
}

impl Resource {
    /// Every kind in every API version.
    pub fn all() -> impl Iterator<Item = Resource> {
        (0..word(0) / RESOURCE_BYTES).map(|index| {
            let [kind, api_version, shape, namespaced, known, served] = record(RESOURCES, index);
            Resource {
                kind: Name(kind),
                api_version: Name(api_version),
                shape,
                namespaced: namespaced == 1,
                known: Minors(known),
                served: Minors(served),
            }
        })
    }

    /// A kind in each of its API versions.
    pub fn of_kind(kind: &str) -> impl Iterator<Item = Resource> {
        Resource::all().filter(move |resource| resource.kind.is(kind))
    }

    /// A kind in one API version.
    pub fn find(api_version: &str, kind: &str) -> Option<Resource> {
        Resource::of_kind(kind).find(|resource| resource.api_version.is(api_version))
    }

    /// Such as `Deployment`.
    pub fn kind(self) -> &'static str {
        self.kind.text()
    }

    /// Such as `apps/v1`.
    pub fn api_version(self) -> &'static str {
        self.api_version.text()
    }

    /// The API group, which is empty for the core group.
    pub fn group(self) -> &'static str {
        self.api_version().split_once('/').map_or("", |(group, _)| group)
    }

    /// Its type in Kubernetes 1.`minor`.
    pub fn shape(self, minor: u32) -> Shape {
        Shape { index: self.shape, minor }
    }
}

/// A type as one version of Kubernetes has it.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    index: u32,
    /// The minor version.
    pub minor: u32,
}

impl Shape {
    fn record(self) -> [u32; 4] {
        record(section_after(1), self.index)
    }

    /// What a value of the type looks like.
    pub fn form<'a>(self) -> Form<'a> {
        let [tag, index, ..] = self.record();
        let inner = Type::Builtin(Shape { index, ..self });
        match tag {
            0 => Form::Any,
            1 => Form::Bool,
            2 => Form::Int32,
            3 => Form::Int64,
            4 => Form::Number,
            5 => Form::String,
            6 => Form::Base64,
            7 => Form::Time,
            8 => Form::Quantity,
            9 => Form::IntOrString,
            10 => Form::List(inner),
            11 => Form::Map(inner),
            12 => Form::Lenient(inner),
            _ => Form::Struct,
        }
    }

    /// The name of a struct in Kubernetes' reference, such as `PodSpec`.
    pub fn name(self) -> &'static str {
        Name(self.record()[3]).text()
    }

    /// The type of one member of a struct.
    pub fn member(self, key: &str) -> Option<Shape> {
        let [_, first, end, _] = self.record();
        let section = section_after(2);
        let named =
            (first..end).filter(|&at| Name(word(section + MEMBER_BYTES * at as usize)).is(key));
        let mut members = named.map(|at| record(section, at));
        let [_, index, _] = members.find(|&[_, _, minors]| Minors(minors).contains(self.minor))?;
        Some(Shape { index, ..self })
    }

    /// The members of a struct.
    pub fn members(self) -> impl Iterator<Item = (&'static str, Shape)> {
        let members = self.members_of_any_version();
        let current = members.filter(move |(_, _, minors)| minors.contains(self.minor));
        current.map(|(name, shape, _)| (name.text(), shape))
    }

    /// The versions in which a struct has the member `key`.
    pub fn versions_with(self, key: &str) -> Minors {
        let named = self.members_of_any_version().filter(|(name, ..)| name.is(key));
        Minors(named.fold(0, |all, (_, _, minors)| all | minors.0))
    }

    fn members_of_any_version(self) -> impl Iterator<Item = (Name, Shape, Minors)> {
        let [_, first, end, _] = self.record();
        let section = section_after(2);
        (first..end).map(move |member| {
            let [name, index, minors] = record(section, member);
            (Name(name), Shape { index, ..self }, Minors(minors))
        })
    }
}
