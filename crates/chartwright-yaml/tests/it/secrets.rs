//! What counts as a secret, and what stays readable.

use chartwright_yaml::Document;
use chartwright_yaml::secrets::{
    SecretRanges, SecretValues, is_secret_name, is_secret_path, mask_text, mask_tree, mask_url,
    mask_yaml,
};
use chartwright_yaml::terminal::{escape_controls, escape_line};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn a_name_tells_a_secret_from_a_reference_to_one() {
    let secrets = "password PGPASSWORD DB_PASSWORD_PROD CLIENT_SECRET PRIVATE_KEY apiKey APIKey \
        secretAccessKey tls.key DB_PASS .dockerconfigjson erlangCookie connectionString tokens \
        SECRET_KEY_BASE admin-password2 passwordHash";
    let others = "secretName existingSecret existingSecretPasswordKey tokenTTL secretKeyRef key \
        automountServiceAccountToken imagePullSecrets passwordFile usePassword tokenUrl bypass \
        adminPasswordKey topologyKey publicKey ssl-passthrough tokenizer maxTokens";
    secrets.split(' ').for_each(|name| assert!(is_secret_name(name), "{name}"));
    others.split(' ').for_each(|name| assert!(!is_secret_name(name), "{name}"));
}

#[test]
fn a_path_passes_secrecy_down_to_all_but_descriptions() {
    for path in ["secrets.db", "tls.key", "auth.password.value", "credentials.aws.id"] {
        assert!(is_secret_path(path.split('.')), "{path}");
    }
    for path in ["secret.name", "secret.annotations.a", "tolerations.key", "secretKeyRef.key"] {
        assert!(!is_secret_path(path.split('.')), "{path}");
    }
}

#[test]
fn a_secret_is_found_however_the_text_is_written_or_broken() {
    for text in [
        "auth:\n  user: a\n password: XYZ",
        "\u{feff}password: 'XYZ\r\n",
        "a: {b: 1, password: XYZ, c: 2}",
        "a: {password: a,XYZ",
        "{\"token\":\"a\\\"XYZ\"}",
        "{\n\"secrets\": {\n\"a\": [\"XYZ\"]}}",
        "password: |\n  a\n\n  XYZ: b\n  # XYZ\n XYZ\nXYZ",
        "password: a\n  XYZ",
        "password:\n  XYZ",
        "password: *XYZ",
        "password: &XYZ",
        "password: {XYZ",
        "password: a: XYZ",
        "password XYZ",
        "pasword: XYZ",
        "a: &pw XYZ\npassword: *pw",
        "- {name: \"API_KEY, value: \"XYZ\"}",
        "kind Secret\ndata:\n  a: XYZ",
        "password:XYZ",
        "# password: XYZ",
        "tokens:\n- XYZ",
        "- name: DB_PASSWORD\n  valeu: XYZ",
        "- name: db-password\n value: XYZ",
        "- value: XYZ\n  name: API_KEY",
        "- {name: DB_PASSWORD, value: XYZ, foo: 1}",
        "data:\n  name: XYZ\nkind: \"Secret\"",
        "items:\n- {kind: Secret, data: {a: XYZ}}",
        "url: postgres://app:a/XYZ@db/app",
        "url: https://example.test/?token=XYZ",
        "args: [--password=XYZ]",
        "command: run --api-key XYZ",
        "config: |\n  password = XYZ",
        "pem: |\n  -----BEGIN RSA PRIVATE KEY-----\n  XYZ\n  -----END RSA PRIVATE KEY-----",
    ] {
        let masked = mask_yaml(text);
        assert!(!masked.contains("XYZ"), "{masked}");
        assert_eq!(masked.lines().count(), text.lines().count());
    }
}

#[test]
fn lines_without_a_secret_stay_whole() {
    let text = "secret:\n  create: true\n  secretName: db\npassword: \"\"\nport: 80\n\
        volumeMounts:\n- name: db-password\n  mountPath: /run\n\
        env:\n- name: TOKEN\n  valueFrom: {secretKeyRef: {name: db, key: token}}\n\
        - name: MODE\n  value: fast\nimage: oci://example.test:5000/app@sha256:00\n\
        ---\nkind: Secret\nmetadata: {name: a}\n---\nkind: ConfigMap\ndata: {a: b}\n";
    assert_eq!(mask_yaml(text), text);
    assert!(mask_yaml("# -----BEGIN RSA PRIVATE KEY-----\n# ...\nport: 80").ends_with("port: 80"));
}

#[test]
fn the_actions_of_a_template_stay() {
    let text = "kind: Secret\ndata:\n{{- if .a }}\n  a: \"{{ .Values.a }}\"\n  b: XYZ{{ .b }}\n";
    let masked = SecretRanges::in_template(text.as_bytes()).mask(text.as_bytes(), 0..text.len());
    assert_eq!(masked, text.replace("XYZ", "…"));
}

#[test]
fn an_address_loses_its_user_and_query() {
    for (address, shown) in [
        ("https://ci:se/cret@example.test/a", "https://example.test/a"),
        ("https://token@example.test:8443/a?b=c@d", "https://example.test:8443/a"),
        ("ci:secret@example.test?secret", "example.test"),
        ("oci://[::1]:5000/a@sha256:00", "oci://[::1]:5000/a@sha256:00"),
        ("charts/a@b?.yaml", "charts/a@b?.yaml"),
    ] {
        assert_eq!(mask_url(address), shown);
    }
    assert_eq!(mask_text("get https://a:b@example.test: no"), "get https://…@example.test: no");
}

#[test]
fn known_secrets_leave_messages_and_trees() {
    let text = "password: hunter2\nuser: app\nenv: [{name: PIN_TOKEN, value: 987654}]";
    let tree = Document::parse(text).unwrap().to_tree(0).unwrap();
    let mut secrets = SecretValues::default();
    secrets.add_tree(&tree);
    assert_eq!(secrets.mask("app: HUNTER2, aHVudGVyMg== or 987654"), "app: …, … or …");

    let masked = serde_json::to_string(&mask_tree(&tree)).unwrap();
    assert!(masked.contains("app") && !masked.contains("hunter2") && !masked.contains("987654"));
}

#[test]
fn control_characters_are_made_visible() {
    assert_eq!(escape_controls("a\u{9b}\u{202e}\r\n\té"), "a\\u{9b}\\u{202e}\r\n\té");
    assert_eq!(escape_line("a\nb"), "a\\nb");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_can_be_quoted(
        text in r#"(token|name|: |[-"'\\{}\[\],#&|=é@ \n\r]|---|://|\{\{|\}\}){0,30}"#,
        at in 0..60_usize,
    ) {
        let bytes = text.as_bytes();
        for secrets in [SecretRanges::in_yaml(bytes), SecretRanges::in_template(bytes)] {
            let (shown, marked) = secrets.excerpt(bytes, 0..bytes.len(), at..at + 2);
            prop_assert!(shown.get(marked).is_some());
        }
        mask_url(&text);
    }
}
