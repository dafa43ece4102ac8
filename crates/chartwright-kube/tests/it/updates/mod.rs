//! Upgrades between sets of plain manifests.

mod changes;
mod findings;
mod recorded;

use std::sync::LazyLock;

use chartwright_kube::schema::Catalog;
use chartwright_kube::update::{Options, Side, Upgrade};
use chartwright_kube::{ObjectSet, Text};

static SEED_CRDS: LazyLock<ObjectSet> = LazyLock::new(|| {
    let crds = include_str!("../../../../../testdata/objects/crds.yaml");
    ObjectSet::new(Text::parse_all(1000, &[("crds.yaml", crds)]), "default")
});

/// A Deployment with more members in its `spec` and in its one container.
fn deployment(spec: &str, container: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec: {{\
         selector: {{matchLabels: {{app: web}}}}, template: {{metadata: {{labels: {{app: web}}}}, \
         spec: {{containers: [{{name: app, image: 'web:1', {container}}}]}}}}, {spec}}}\n"
    )
}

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

    fn of(yaml: &str) -> Files {
        Files::new(&[("templates/objects.yaml", yaml)])
    }

    fn side(&self) -> Side<'_> {
        Side { objects: &self.objects, crds_folder: &self.crds_folder }
    }

    fn to<'a>(&'a self, new: &'a Files, options: Options<'a>) -> Upgrade<'a> {
        let mut catalog = Catalog::new(1, 34, &[]);
        catalog.add_crds(SEED_CRDS.all());
        Upgrade::new(self.side(), new.side(), catalog, options)
    }
}
