//! The built-in functions by name, in a hash table that the compiler fills, so that no process has to.

use super::{builtin, general, libraries, serialization};
use crate::Function;

/// Over twice the number of functions, which keeps searches short.
const SLOTS: usize = 512;

static TABLE: [Option<&Function>; SLOTS] = {
    let mut table = [None; SLOTS];
    add(&mut table, builtin::FAMILIES);
    add(&mut table, general::FAMILIES);
    add(&mut table, libraries::FAMILIES);
    add(&mut table, libraries::CRYPTO);
    add(&mut table, serialization::FAMILIES);
    table
};

/// A built-in function, as its slot in the table.
#[derive(Clone, Copy)]
pub(crate) struct FunctionId(u16);

impl FunctionId {
    pub fn named(name: &[u8]) -> Option<Self> {
        let mut slot = first_slot(name);
        while TABLE[slot]?.name().as_bytes() != name {
            slot = (slot + 1) % SLOTS;
        }
        Some(Self(slot as u16))
    }

    #[inline]
    pub fn function(self) -> &'static Function {
        TABLE[usize::from(self.0)].expect("only a filled slot has an id")
    }
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.iter().flatten().map(|function| function.name())
}

const fn add(table: &mut [Option<&Function>; SLOTS], mut families: &[&'static [Function]]) {
    while let [family, later_families @ ..] = families {
        let mut functions = *family;
        while let [function, later_functions @ ..] = functions {
            let mut slot = first_slot(function.name().as_bytes());
            while table[slot].is_some() {
                slot = (slot + 1) % SLOTS;
            }
            table[slot] = Some(function);
            functions = later_functions;
        }
        families = later_families;
    }
}

const fn first_slot(mut name: &[u8]) -> usize {
    let mut hash = 0_usize;
    while let [byte, rest @ ..] = name {
        hash = hash.wrapping_mul(31).wrapping_add(*byte as usize);
        name = rest;
    }
    hash % SLOTS
}

#[test]
fn each_function_is_found_by_its_name_and_the_table_has_room() {
    for function in TABLE.iter().flatten() {
        let found = FunctionId::named(function.name().as_bytes()).unwrap().function();
        assert!(std::ptr::eq(found, *function), "{} is there twice", function.name());
    }
    assert!(FunctionId::named(b"toyaml").is_none());
    assert!(names().count() < SLOTS / 2);
}
