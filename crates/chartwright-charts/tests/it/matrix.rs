//! The cases of `testdata/golden/matrix.txt`.

use std::fs;
use std::path::{Path, PathBuf};

use chartwright::{Chart, Release, ReleaseBuilder, Values};
use chartwright_test::Rendered;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn bundled(name: &str) -> Chart {
    match name {
        "consul" => chartwright_charts::consul(),
        "catalog" => chartwright_charts::catalog(),
        _ => panic!("no chart is named {name}"),
    }
}

pub struct Case {
    /// `CHART/NAME`.
    pub id: String,
    values: Values,
    shown: Vec<String>,
}

impl Case {
    pub fn all() -> Vec<Case> {
        let matrix = fs::read_to_string(repository().join("testdata/golden/matrix.txt")).unwrap();
        let lines = matrix.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines.map(Case::parse).collect()
    }

    pub fn named(id: &str) -> Case {
        Case::all().into_iter().find(|case| case.id == id).expect(id)
    }

    fn parse(line: &str) -> Case {
        let words: Vec<_> = line.split_whitespace().collect();
        let (mut values, mut shown) = (Values::new(), Vec::new());
        for flag in words[1..].chunks(2) {
            match *flag {
                ["-f", file] => values = values.file(repository().join(file)).unwrap(),
                ["--set", assignments] => values = values.set(assignments).unwrap(),
                ["-s", pattern] => shown.push(pattern.to_owned()),
                _ => panic!("unknown flag in: {line}"),
            }
        }
        Case { id: words[0].to_owned(), values, shown }
    }

    pub fn chart(&self) -> Chart {
        bundled(self.id.split('/').next().unwrap())
    }

    pub fn golden_file(&self) -> PathBuf {
        repository().join(format!("testdata/golden/{}.yaml", self.id))
    }

    pub fn render(&self) -> Release {
        self.render_chart(&self.chart())
    }

    pub fn render_chart(&self, chart: &Chart) -> Release {
        self.settings(chart).render().expect(&self.id)
    }

    pub fn under_test(id: &str) -> Rendered {
        let case = Case::named(id);
        chartwright_test::render(case.settings(&case.chart()))
    }

    fn settings(&self, chart: &Chart) -> ReleaseBuilder {
        chart.release("demo").namespace("apps").values(self.values.clone())
    }

    /// What `render template` prints.
    pub fn output(&self) -> String {
        let bytes = self.render().output().show_only(&self.shown).to_bytes().unwrap();
        String::from_utf8(bytes).unwrap()
    }
}
