//! What recorded cases cannot show: the seed, the clock and the limits.

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use chartwright_yaml::Tree;

use crate::{
    Arena, Cancellation, Engine, ErrorKind, Host, Limit, Limits, Randomness, Result, Template,
    Untraced, Value,
};

fn render(host: Host, text: &str) -> Result<String> {
    let template = Template::parse(text.as_bytes())?;
    let arena = Arena::new(host);
    let mut tracer = Untraced;
    let mut engine = Engine::new(arena.context(), &mut tracer);
    engine.add(b"t", 0, text.as_bytes(), &template)?;
    let output = engine.run(b"t", Value::NIL)?.as_str().unwrap();
    Ok(String::from_utf8_lossy(output).into_owned())
}

fn seeded(seed: u8) -> Host {
    Host {
        randomness: Randomness::Seed([seed; 32]),
        now: Some(UNIX_EPOCH + Duration::from_millis(1_709_622_489_250)),
        ..Host::default()
    }
}

#[test]
fn random_results_follow_the_seed() {
    for call in [
        "randAlphaNum 20",
        "randBytes 20",
        "randInt 0 1000000000000",
        "shuffle `abcdefghijklmnop`",
        "uuidv4",
        "encryptAES `key` `text`",
        "genCAWithKey `ca` 1 (genPrivateKey `ecdsa`)",
        "genPrivateKey `ed25519`",
    ] {
        let run = |host| render(host, &format!("{{{{ {call} }}}}")).unwrap();
        assert_eq!(run(seeded(1)), run(seeded(1)), "{call}");
        assert_ne!(run(seeded(1)), run(seeded(2)), "{call}");
        assert_ne!(run(Host::default()), run(Host::default()), "{call}");
    }
}

/// Recorded from `render template --seed N`. Users keep such text in golden files.
#[test]
fn the_text_of_a_seed_never_changes() {
    let run = |seed, text: &str| {
        let seed = std::array::from_fn(|index| if index == 0 { seed } else { 0 });
        render(Host { randomness: Randomness::Seed(seed), ..Host::default() }, text).unwrap()
    };
    let hashes = run(1, r#"{{ bcrypt "" }} {{ bcrypt "a\x00b" }} {{ bcrypt (repeat 72 "x") }}"#);
    assert_eq!(
        hashes,
        "$2a$10$vbKIdMFqCXL2wC7GdVbYfOoPHkdSgFghtxy6NpNgQJVZS5y5jYh4a \
         $2a$10$OtC8xgMIjDVmGn4GhcfZtOZxKxUbxBixAIcNfqzuo94tH3m2jt0Py \
         $2a$10$IcrhyID4U3kZSrmgti.h4uR3tofrQqH63Qpf74.90ePmoIWrOJzGa"
    );
    let signed = "genSignedCert `a` nil nil 1 (genCA `ca` 1)";
    for (seed, call, after) in [
        (1, "genPrivateKey `ecdsa`", "VdvgkCIvujzZ 3e6225a8-f896-4aa7-a424-02170de92c28"),
        (2, "genPrivateKey `ed25519`", "cbztZ7dN9tGH 15640207-9a27-4e04-805c-5a1738d38c8f"),
        (1, "genPrivateKey `dsa`", "Vgz2nC0eRX8n 98f27d3f-81a4-45a8-88cf-cd4aaf32d4aa"),
        (1, "genPrivateKey `rsa`", "kYmog7TdqvHF 83d60d9e-c9cc-4bd7-b4cc-97ec80eeb06f"),
        (1, "genCA `ca` 1", "3PRLS2lWz8K5 e7788117-45b4-4299-8e97-c5cf82a42772"),
        (2, signed, "b2lbMwrjqN1L 90cd83cb-89d3-498b-a6ec-8e7c25bbd9ca"),
    ] {
        let text = format!("{{{{ $_ := {call} }}}}{{{{ randAlphaNum 12 }}}} {{{{ uuidv4 }}}}");
        assert_eq!(run(seed, &text), after, "{call}");
    }
    let text = "{{ randAlphaNum 5 }} {{ $_ := genCA `ca` 1 }}{{ bcrypt `a` }} {{ randInt 0 1000 }} \
        {{ shuffle `abcdef` }} {{ randBytes 5 }} {{ encryptAES `k` `t` }} {{ randAscii 3 }}";
    let recorded = "UZHWn $2a$10$D8ekAHXjf.s6jShArBEzfesMCrwCigu7x4FfX9WP4uYFP/492ArQG 136 \
        ebdcfa Clx3HYQ= S2lKS6zAH7B+ETQ+4aqlRLDUAVKE6vr7fu9gKY4kddY= L:8";
    assert_eq!(run(1, text), recorded);
}

#[test]
fn quick_keys_are_of_the_right_kind_and_differ_within_a_render() {
    let text = "{{ $ca := genCA `ca` 1 }}{{ $leaf := genSignedCert `a` nil nil 1 $ca }}\
        {{ eq $ca.Key $leaf.Key }} {{ $ca.Key }}{{ genPrivateKey `rsa` }}";
    let limits = Limits { steps: 100_000, ..Limits::default() };
    let run = || render(Host { quick_secrets: true, limits, ..Host::default() }, text).unwrap();
    assert!(run().starts_with("false -----BEGIN RSA PRIVATE KEY-----"));
    assert_eq!(run(), run());
}

#[test]
fn a_search_is_charged_for_the_work_that_it_does() {
    let limits = Limits { steps: 300_000, ..Limits::default() };
    let run = |call| render(Host { limits, ..Host::default() }, &format!("{{{{ {call} }}}}"));
    assert_eq!(run("regexFindAll `a` (repeat 4000 `a`) -1 | len").unwrap(), "4000");
    assert_eq!(run("regexMatch `b[a-z]{900}` (repeat 100000 `a`)").unwrap(), "false");
    for call in [
        "regexFindAll `a*b|a` (repeat 4000 `a`) -1",
        "regexMatch `[a-z]{900}b` (repeat 4000 `a`)",
        "regexMatch (print `(?i)` (repeat 100 `\\pL`)) ``",
    ] {
        assert_eq!(run(call).unwrap_err().kind(), ErrorKind::Limit(Limit::Steps), "{call}");
    }
}

#[test]
fn long_keys_and_long_texts_are_charged_each_time() {
    let limits = Limits { steps: 100_000, ..Limits::default() };
    for call in ["keys $map", "omit $map `a`", "duration $text", "printf `%.1000f` 1e-300"] {
        let text = format!(
            "{{{{ $text := repeat 64000 `1` }}}}{{{{ $map := dict $text 1 `a` 2 }}}}\
             {{{{ range 200 }}}}{{{{ $_ := {call} }}}}{{{{ end }}}}"
        );
        let error = render(Host { limits, ..Host::default() }, &text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit(Limit::Steps), "{call}");
    }
}

#[test]
fn a_render_that_is_cancelled_midway_fails() {
    for text in [
        "{{ cancel }}",
        "{{ regexMatch `[a-z]{900}b` (print (repeat 1000 `a`) cancel) }}{{ fail `went on` }}",
    ] {
        let cancellation = Cancellation::new();
        let mut host = Host { cancellation: Some(cancellation.clone()), ..Host::default() };
        let cancel = move |_: &[Tree]| {
            cancellation.cancel();
            Ok(Tree::from(""))
        };
        host.functions.insert("cancel".into(), Arc::new(cancel));
        assert_eq!(render(host, text).unwrap_err().kind(), ErrorKind::Cancelled, "{text}");
    }
}

#[test]
fn a_bcrypt_hash_verifies() {
    let hash = render(seeded(1), "{{ bcrypt `sample` }}").unwrap();
    assert!(hash.starts_with("$2a$10$"));
    assert!(bcrypt::verify("sample", &hash).unwrap());
}

#[test]
fn time_comes_from_the_callers_clock() {
    let text = "{{ now }}|{{ htmlDate nil }}|{{ ago 1709622400 }}|{{ durationRound (toDate `2006` `2021`) }}";
    let expected = "2024-03-05 07:08:09.25 +0000 UTC|2024-03-05|1m29s|3y";
    assert_eq!(render(seeded(1), text).unwrap(), expected);
}

#[test]
fn costly_calls_are_refused_before_they_start() {
    for call in [
        "bcrypt `a`",
        "derivePassword 1 `pin` `a` `b` `c`",
        "genCA `ca` 1",
        "genPrivateKey `rsa`",
        "genPrivateKey `dsa`",
        "randAlpha 100000000000",
        "randBytes 100000000000",
        "regexMatch `\\pL{1000}` `é`",
        "regexReplaceAll `` (repeat 4000 `a`) (repeat 100000 `b`)",
    ] {
        let limits = Limits { steps: 50_000, memory: 1 << 20, ..Limits::default() };
        let host = Host { limits, ..Host::default() };
        let error = render(host, &format!("{{{{ {call} }}}}")).unwrap_err();
        assert!(error.ends_the_render(), "{call}: {}", error.message());
    }
}

#[test]
fn a_deep_pattern_needs_little_of_the_callers_stack() {
    let search = || {
        let pattern = format!("{}a{}", "(".repeat(499), ")*".repeat(499));
        super::regex::Regex::new(&pattern).unwrap().find("aé")
    };
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    assert_eq!(thread.spawn(search).unwrap().join().unwrap(), Some(0..1));
}

#[test]
fn strict_versions_have_one_spelling() {
    use super::semver::Version;
    assert!(Version::parse_strict("1.2.3-rc.1+05").is_ok());
    for loose in ["v1.2.3", "1.2", "1.02.3"] {
        assert!(Version::parse(loose).is_ok(), "{loose}");
        assert!(Version::parse_strict(loose).is_err(), "{loose}");
    }
}
