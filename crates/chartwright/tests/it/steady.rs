//! The same passwords at every render, and never the same for two tenants.

use std::collections::BTreeSet;
use std::time::SystemTime;

use chartwright::{ReleaseBuilder, Values};
use pretty_assertions::assert_eq;

use crate::{chart, release_of, text};

const KEY: [u8; 32] = [7; 32];
const HELPERS: &str = r#"{{ define "generate" }}{{ $it := randAlpha 20 }}{{ $it }}{{ end }}"#;

/// The generated words, which all have 20 letters.
fn passwords(template: &str) -> BTreeSet<String> {
    let chart = chart(&[("templates/_helpers.tpl", HELPERS), ("templates/t.txt", template)]);
    let output = text(&chart.release("r").secret_key(KEY));
    let words =
        Vec::from_iter(output.split(|it: char| !it.is_alphabetic()).filter(|it| it.len() == 20));
    let distinct = BTreeSet::from_iter(words.iter().map(|it| it.to_string()));
    assert_eq!(distinct.len(), words.len(), "{output}");
    distinct
}

#[test]
fn a_new_random_call_changes_no_other_password() {
    let users = |names| {
        format!("{{{{ range {names} }}}}{{{{ $it := randAlpha 20 }}}} {{{{ $it }}}}{{{{ end }}}}")
    };
    for (before, after) in [
        ("a: {{ randAlpha 20 }}", "b: {{ randAlpha 20 }}\na: {{ randAlpha 20 }}"),
        ("{a: {{ randAlpha 20 }} }", "{b: {{ randAlpha 20 }}, a: {{ randAlpha 20 }} }"),
        ("a: |\n  {{ randAlpha 20 }}", "b: |\n  {{ randAlpha 20 }}\na: |\n  {{ randAlpha 20 }}"),
        (
            "{{ $a := randAlpha 20 }}{{ $a }}",
            "x: {{ $b := randAlpha 20 }}{{ $b }}\n{{- $a := randAlpha 20 }} {{ $a }}",
        ),
        (
            r#"{{ $_ := set . "a" (randAlpha 20) }}{{ .a }}"#,
            r#"{{ $_ := set . "b" (randAlpha 20) }}{{ $_ := set . "a" (randAlpha 20) }}{{ .b }} {{ .a }}"#,
        ),
        (
            r#"a: {{ include "generate" . }}"#,
            "b: {{ include \"generate\" . }}\na: {{ include \"generate\" . }}",
        ),
        (
            r#"a: {{ template "generate" }}"#,
            "b: {{ template \"generate\" }}\na: {{ template \"generate\" }}",
        ),
        (
            r#"a: {{ tpl "{{ randAlpha 20 }}" . }}"#,
            "b: {{ tpl \"{{ randAlpha 20 }}\" . }}\na: {{ tpl \"{{ randAlpha 20 }}\" . }}",
        ),
        (
            "- name: A\n  value: {{ randAlpha 20 }}",
            "- name: B\n  value: {{ randAlpha 20 }}\n- name: A\n  value: {{ randAlpha 20 }}",
        ),
        ("a: {{ randAlpha 20 }}", "name: b\na: {{ randAlpha 20 }}\n---\na: {{ randAlpha 20 }}"),
        ("{{ dict \"a\" (randAlpha 20) }}", "{{ dict \"A\" (randAlpha 20) \"a\" (randAlpha 20) }}"),
        ("A={{ randAlpha 20 }}", "B={{ randAlpha 20 }}\nA={{ randAlpha 20 }}"),
        (r#"{"a":"{{ randAlpha 20 }}"}"#, r#"{"b":"{{ randAlpha 20 }}","a":"{{ randAlpha 20 }}"}"#),
        (&users(r#"list (dict "id" 2)"#), &users(r#"list (dict "id" 1) (dict "id" 2)"#)),
        (
            &users(r#"list (dict "username" "b" "role" 1)"#),
            &users(r#"list (dict "username" "a" "role" 1) (dict "username" "b" "role" 2)"#),
        ),
        (&users(r#"list "b""#), &users(r#"list "a" "b""#)),
        (&users(r#"dict "b" 1"#), &users(r#"dict "a" 1 "b" 1"#)),
        (
            &users(r#"list (dict "name" "b")"#),
            &users(r#"list (dict "name" "a") (dict "name" "b")"#),
        ),
    ] {
        let (old, new) = (passwords(before), passwords(after));
        assert!(old.is_subset(&new) && (old.len(), new.len()) == (1, 2), "{after}");
        // The new call comes first, and must not take the old one's password.
        let chart = chart(&[("templates/_helpers.tpl", HELPERS), ("templates/t.txt", after)]);
        let output = text(&chart.release("r").secret_key(KEY));
        let first = new.iter().min_by_key(|it| output.find(*it)).unwrap();
        assert!(!old.contains(first), "{after}");
    }
}

#[test]
fn rewriting_a_line_keeps_its_password() {
    let plain = passwords("data:\n  a: {{ randAlpha 20 }}\n");
    let guarded = "data:\r\n    # name: none\r\n    \"a\": {{ .Values.a | default (randAlpha 20) | quote }}\r\n";
    assert_eq!(passwords(guarded), plain);
}

#[test]
fn calls_that_are_alike_still_differ() {
    assert_eq!(passwords("{{ range list 1 1 1 }} {{ randAlpha 20 }}{{ end }}").len(), 3);
}

/// Clusters hold passwords that were derived like this.
#[test]
fn the_text_of_a_key_never_changes() {
    let template = r#"name: db
a: {{ randAlphaNum 12 }}
b: {{ range $k, $_ := dict "x" 1 }}{{ $v := uuidv4 }}{{ $v }}{{ end }}
c: {{ tpl "{{ randInt 0 1000000 }} {{ randBytes 6 }}" . }}"#;
    let expected =
        "name: db\na: wBseDf4DVafM\nb: 14cb0f1a-07f4-48f3-a6b7-0e3b86244836\nc: 654974 xk3ChnYD";
    assert_eq!(text(&release_of(template).secret_key(KEY)), expected);
}

#[test]
fn a_key_gives_each_release_its_own_passwords_whatever_its_values() {
    let chart = chart(&[("templates/t.txt", "{{ randAlpha 20 }}")]);
    let of = |name: &str, namespace: &str, key| {
        text(&chart.release(name).namespace(namespace).secret_key(key))
    };
    let all = [
        of("a", "b", KEY),
        of("b", "b", KEY),
        of("a", "a", KEY),
        of("ab", "", KEY),
        of("a", "b", [8; 32]),
    ];
    assert_eq!(BTreeSet::from(all.clone()).len(), all.len());
    let other_values = chart.release("a").namespace("b").values(Values::new().set("x=1").unwrap());
    assert_eq!(text(&other_values.secret_key(KEY).repeatable().unwrap().upgrade(true)), all[0]);
}

#[test]
fn every_random_function_follows_the_key() {
    let key = r#"(genPrivateKey "ed25519")"#;
    let calls = [
        "randAlphaNum 20",
        "randAlpha 20",
        "randNumeric 20",
        "randAscii 20",
        "randBytes 20",
        "uuidv4",
        "randInt 0 1000000000",
        r#"shuffle "abcdefghijklmnop""#,
        r#"bcrypt "a""#,
        r#"htpasswd "a" "b""#,
        r#"encryptAES "a" "b""#,
        key,
        r#"genCA "a" 1"#,
        &format!(r#"genSelfSignedCertWithKey "a" nil nil 1 {key}"#),
        &format!(r#"genSignedCertWithKey "a" nil nil 1 (genCAWithKey "a" 1 {key}) {key}"#),
        r#"genSelfSignedCert "a" nil nil 1"#,
    ];
    for call in calls {
        let release = release_of(&format!("{{{{ {call} }}}}")).now(SystemTime::UNIX_EPOCH);
        let once = text(&release.clone().secret_key(KEY));
        assert_eq!(text(&release.clone().secret_key(KEY)), once, "{call}");
        assert_ne!(text(&release.secret_key([8; 32])), once, "{call}");
    }
}

#[test]
fn a_release_says_whether_it_used_randomness_or_the_clock() {
    let used = |template: &str| {
        let release = release_of(template).repeatable().unwrap().render().unwrap();
        (release.used_randomness(), release.used_clock())
    };
    assert_eq!(used("a: {{ if false }}{{ uuidv4 }}{{ now }}{{ end }}"), (false, false));
    assert_eq!(used("a: {{ uuidv4 }}"), (true, false));
    assert_eq!(used("a: {{ now | unixEpoch }}"), (false, true));
}

#[test]
fn clones_of_a_repeatable_builder_give_each_tenant_its_own_password() {
    let base = release_of("{{ randAlpha 20 }}").repeatable().unwrap();
    let tenants: [fn(ReleaseBuilder) -> ReleaseBuilder; 4] = [
        |it| it.namespace("a"),
        |it| it.values(Values::new()),
        |it| it.lookup(|_| Ok(None)),
        |it| it.function("tenant", |_| Ok("a".into())),
    ];
    let mut seen = BTreeSet::from([text(&base)]);
    for tenant in tenants.iter().chain(&tenants).map(|it| it(base.clone())) {
        assert_eq!(text(&tenant.clone()), text(&tenant));
        assert!(seen.insert(text(&tenant)));
    }
    let seeded = base.seed(1).repeatable().unwrap();
    assert_eq!(text(&seeded.clone().namespace("a")), text(&seeded));
}
