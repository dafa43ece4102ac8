//! The embedded charts are those in `charts/`.

use std::collections::BTreeMap;

use chartwright::Chart;
use pretty_assertions::assert_eq;

use crate::matrix::{bundled, repository};

fn files(chart: &Chart) -> BTreeMap<&str, String> {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    chart.files().map(|file| (file.name(), text(file.bytes()))).collect()
}

#[test]
fn each_archive_holds_what_packaging_the_folder_gives() {
    for name in chartwright_charts::NAMES {
        let folder = Chart::load(repository().join("charts").join(name)).unwrap();
        let packaged = Chart::from_archive(folder.package().to_bytes().unwrap()).unwrap();
        let embedded = bundled(name);
        assert_eq!(files(&embedded), files(&packaged));
    }
}
