//! What the fuzz targets share.

use chartwright::{Chart, HelmVersion, Limits, ReleaseBuilder};

/// Tight enough that a runaway input costs milliseconds.
pub fn small_limits() -> Limits {
    let mut limits = Limits::default();
    (limits.steps, limits.memory, limits.output) = (200_000, 8 << 20, 1 << 20);
    (limits.file_size, limits.archive_size) = (1 << 20, 2 << 20);
    limits
}

/// A repeatable release of a chart with one template. The input's length picks the Helm.
pub fn release_of(template: &[u8], input: &[u8]) -> ReleaseBuilder {
    let files: [(&str, &[u8]); 4] = [
        ("Chart.yaml", b"apiVersion: v2\nname: fuzz\nversion: 1.0.0"),
        ("values.yaml", b"a: {b: [1, x, {c: null}], t: '{{ .Release.Name }}'}\nf: 1.5\ns: text"),
        ("files/a.txt", b"one\ntwo\n"),
        ("templates/a.yaml", template),
    ];
    let helm = if input.len().is_multiple_of(2) { HelmVersion::V4 } else { HelmVersion::V3 };
    let chart = Chart::from_files(files).expect("templates are not parsed on loading");
    chart.release("r").helm_version(helm).limits(small_limits()).seed(1).now(std::time::UNIX_EPOCH)
}
