//! Any text is taken or refused by each form of `--set`, over existing values too.
#![no_main]

use chartwright::Values;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let base = Values::from_yaml("a: {b: [1, {c: 2}], s: text}\nlist: [[1], null]").unwrap();
    for set in [Values::set, Values::set_string, Values::set_json, Values::set_literal] {
        _ = set(base.clone(), text).map_err(|error| error.to_string());
    }
});
