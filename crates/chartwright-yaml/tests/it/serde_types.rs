use std::collections::BTreeMap;

use chartwright_yaml::{Origin, Tree, TreeData};

use crate::tree;

#[test]
fn whole_floats_are_integers_to_serde() {
    let values = tree("a: [80, null]");
    let typed: BTreeMap<&str, Vec<Option<u16>>> = values.parse().unwrap();
    assert_eq!(typed["a"], [Some(80), None]);
    assert_eq!(serde_json::to_string(&tree("[1e6, 0.5]")).unwrap(), "[1000000,0.5]");
}

#[test]
fn a_mismatch_knows_its_origin() {
    let error = tree("a: 1\nb: 1.5").parse::<BTreeMap<String, u8>>().unwrap_err();
    assert_eq!(error.origin(), Origin::new(0, 5));
}

#[test]
fn enums_are_maps_of_one_entry() {
    let original: Result<u8, String> = Ok(3);
    let stored = Tree::from_serialize(&original).unwrap();
    assert_eq!(stored.get("Ok").unwrap().data, TreeData::Int(3));
    assert_eq!(stored.parse::<Result<u8, String>>().unwrap(), original);
}
