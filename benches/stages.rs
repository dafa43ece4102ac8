//! Each stage of the work on its own, on the bundled charts.

use chartwright::{Chart, ReleaseBuilder};
use chartwright_check::Checker;
use chartwright_template::Template;
use chartwright_test::{Options, Report, run_suites};
use chartwright_yaml::Document;
use divan::counter::BytesCount;
use divan::{Bencher, black_box_drop};

const CHARTS: [&str; 2] = ["consul", "catalog"];
/// The catalog chart makes RSA keys, which would hide all else.
const KEYLESS: [&str; 1] = ["consul"];

fn main() {
    divan::main();
}

#[divan::bench(args = CHARTS)]
fn load(name: &str) -> Chart {
    Chart::load(format!("../charts/{name}")).unwrap()
}

#[divan::bench(args = CHARTS)]
fn parse_templates(bencher: Bencher<'_, '_>, name: &str) {
    let chart = load(name);
    let size: usize = chart.templates().map(|file| file.bytes().len()).sum();
    bencher.counter(BytesCount::new(size)).bench(|| {
        chart.templates().for_each(|file| black_box_drop(Template::parse(file.bytes()).unwrap()));
    });
}

#[divan::bench(args = CHARTS)]
fn parse_values(bencher: Bencher<'_, '_>, name: &str) {
    let chart = load(name);
    let text = chart.file("values.yaml").unwrap().bytes();
    let parse = || Document::parse(text).unwrap().to_tree(0).unwrap();
    bencher.counter(BytesCount::of_slice(text)).bench(parse);
}

#[divan::bench(args = KEYLESS)]
fn load_and_render(name: &str) {
    black_box_drop(load(name).release("r").render().unwrap());
}

#[divan::bench(args = KEYLESS)]
fn render(bencher: Bencher<'_, '_>, name: &str) {
    let release = load(name).release("r");
    bencher.bench(|| release.render().unwrap());
}

#[divan::bench(args = CHARTS)]
fn to_yaml(bencher: Bencher<'_, '_>, name: &str) {
    let release =
        only(load(name).release("r"), "{{ range until 100 }}{{ toYaml $.Values }}{{ end }}");
    let size = release.render_files().unwrap()[0].bytes().len();
    bencher.counter(BytesCount::new(size)).bench(|| release.render_files().unwrap());
}

#[divan::bench(args = KEYLESS)]
fn check(bencher: Bencher<'_, '_>, name: &str) {
    let (checker, release) = (Checker::new(), load(name).release("r"));
    bencher.bench(|| assert!(!checker.release(&release).has_errors()));
}

#[divan::bench(args = KEYLESS, sample_count = 20)]
fn test(bencher: Bencher<'_, '_>, name: &str) {
    let chart = load(name);
    bencher.bench(|| assert!(Report::from(run_suites(&chart, &Options::default())).passed()));
}

fn only(release: ReleaseBuilder, template: &str) -> ReleaseBuilder {
    release.only_templates(|_| false).extra_template("templates/only.txt", template)
}
