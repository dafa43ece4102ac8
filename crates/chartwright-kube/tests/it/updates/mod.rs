//! Upgrades between sets of plain manifests.

mod recorded;

use chartwright_kube::schema::Catalog;
use chartwright_kube::update::{Options, Side, Upgrade};
use chartwright_kube::{ObjectSet, Text};

/// The files of one side, each a path and a text.
struct Files {
    objects: ObjectSet,
    crds_folder: Vec<usize>,
}

impl Files {
    fn new(files: &[(&str, &str)]) -> Files {
        let texts = Text::parse_all(0, files);
        let in_folder = texts.iter().filter(|text| text.name().contains("crds/"));
        let crds_folder = in_folder.map(Text::number).collect();
        Files { objects: ObjectSet::new(texts, "default"), crds_folder }
    }

    fn side(&self) -> Side<'_> {
        Side { objects: &self.objects, crds_folder: &self.crds_folder }
    }

    fn to<'a>(&'a self, new: &'a Files, options: Options<'a>) -> Upgrade<'a> {
        Upgrade::new(self.side(), new.side(), Catalog::new(1, 34, &[]), options)
    }
}
