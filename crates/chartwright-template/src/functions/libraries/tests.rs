//! What recorded cases cannot show: the seed, the clock and the limits.

use std::time::{Duration, UNIX_EPOCH};

use crate::{Arena, Engine, Host, Limits, Result, Template, Untraced, Value};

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
        seed: Some([seed; 32]),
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

#[test]
fn threads_do_not_change_an_rsa_key() {
    let run = || render(seeded(1), "{{ genCA `ca` 1 }}").unwrap();
    assert_eq!(run(), run());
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
