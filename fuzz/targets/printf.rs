//! Any format prints values of every type, or passes a limit.
#![no_main]

use chartwright::{ErrorKind, Values};
use chartwright_fuzz::release_of;

const TEMPLATE: &str = r#"
{{- $format := .Values.format }}
{{- range list 0 -42 1.5 1e21 2i "é\n\xff" true nil .Values.a .Chart (.Files.GetBytes "files/a.txt") }}
{{ printf $format . }} {{ printf $format 7 . 3 "s" }}
{{- end }}"#;

libfuzzer_sys::fuzz_target!(|format: &str| {
    let values =
        Values::new().set_literal(&format!("format={format}")).expect("any text is a value");
    let release = release_of(TEMPLATE.as_bytes(), format.as_bytes()).values(values);
    if let Err(error) = release.render_files() {
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    }
});
