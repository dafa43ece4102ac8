//! Every case of the matrix gives its golden file. `UPDATE_GOLDEN=1` rewrites the files.

use std::fs;

use chartwright_test::assert_golden;

use crate::matrix::{Case, bundled, repository};

/// `-----BEGIN` and `generated`, in base64.
const PEM_START: &str = "LS0tLS1CRUdJ";
const PLACEHOLDER: &str = "Z2VuZXJhdGVk";

fn without_random_keys(output: &str) -> String {
    let lines = output.lines().map(|line| match line.split_once(": ") {
        Some((key, value)) if value.contains(PEM_START) => format!("{key}: {PLACEHOLDER}\n"),
        _ => format!("{line}\n"),
    });
    lines.collect()
}

#[test]
fn every_case_gives_its_golden_file() {
    for case in Case::all() {
        assert_golden(without_random_keys(&case.output()), case.golden_file());
    }
}

#[test]
fn the_matrix_has_every_example_and_every_golden_file() {
    let golden = repository().join("testdata/golden");
    let matrix = fs::read_to_string(golden.join("matrix.txt")).unwrap();
    let files: Vec<_> = Case::all().iter().map(Case::golden_file).collect();
    for name in chartwright_charts::NAMES {
        let chart = bundled(name);
        for example in chart.files().filter(|file| file.name().starts_with("examples/")) {
            let flag = format!("-f charts/{name}/{}", example.name());
            assert!(matrix.contains(&flag), "no case has {flag}");
        }
        for file in fs::read_dir(golden.join(name)).unwrap() {
            let file = file.unwrap().path();
            assert!(files.contains(&file), "no case gives {file:?}");
        }
    }
}
