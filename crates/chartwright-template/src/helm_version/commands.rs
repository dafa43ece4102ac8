//! How the releases differ outside rendering: in `lint`, `show`, `repo`, post-renderers and registries.

use super::{HelmVersion, ReleaseOrder};

impl CommandDifferences for HelmVersion {}

/// How a release of Helm behaves outside rendering.
pub trait CommandDifferences: ReleaseOrder {
    /// Whether a registry on loopback that speaks no TLS is asked again over HTTP.
    fn tries_plain_http_on_loopback(self) -> bool {
        !self.is_helm_4()
    }

    /// Whether objects are installed by server-side apply, rather than created.
    fn applies_server_side(self) -> bool {
        self.is_helm_4()
    }

    /// Whether a tag may name an OCI image index that holds the chart.
    fn pulls_from_image_indexes(self) -> bool {
        self.is_at_least(HelmVersion::V3_20_1)
    }

    /// Whether `Pulled:` and `Digest:` go to standard output, rather than standard error.
    fn reports_pulls_on_stdout(self) -> bool {
        self.is_at_least(HelmVersion::V4_2_1)
    }

    /// Whether a post-renderer is given every object anew, with the name of its template, rather
    /// than the text that would be printed before the hooks.
    fn post_renders_objects(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `--post-renderer` can name a plugin.
    fn has_post_renderer_plugins(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `show` puts `---` before every CRD, and not only between its sections.
    fn separates_shown_crds(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `repo list` fails when there is nothing to list.
    fn fails_on_empty_repository_list(self) -> bool {
        !self.is_helm_4()
    }

    /// Whether `lint` warns of unknown keys, repeated keys and a loose version in Chart.yaml.
    fn lints_metadata_strictly(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `lint` looks into `crds/`.
    fn lints_crds(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `lint` reads the output of `.yml` templates, and of any letter case.
    fn lints_every_yaml_extension(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `lint` wants a `templates/` folder, and renders nothing without one.
    fn lints_templates_folder(self) -> bool {
        self.is_helm_4()
    }

    /// Whether `lint` looks for `.Release.Time` and `crd-install` hooks, which Helm 2 had.
    fn lints_helm_2_relics(self) -> bool {
        !self.is_helm_4()
    }

    /// Whether `lint` holds values.yaml against the schema despite `--skip-schema-validation`.
    fn always_lints_values_schema(self) -> bool {
        !self.is_helm_4()
    }
}
