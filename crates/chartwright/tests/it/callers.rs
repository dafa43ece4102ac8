//! The caller's closures, their errors, and the bounds on them.

use std::error::Error as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{io, thread};

use chartwright::{Chart, ErrorKind, Limits, Loader, ReleaseBuilder, Tree};
use pretty_assertions::assert_eq;

use crate::{CHART_YAML, chart, release_of, text};

const REMOTE_SCHEMA: (&str, &str) = ("values.schema.json", r#"{"$ref": "https://example.test/s"}"#);

/// A release that counts the calls of all its closures.
fn counting(template: &str) -> (ReleaseBuilder, Arc<AtomicUsize>) {
    let calls = Arc::new(AtomicUsize::new(0));
    let [lookups, functions, schemas] = [(); 3].map(|()| calls.clone());
    let release = chart(&[REMOTE_SCHEMA, ("templates/t.yaml", template)])
        .release("r")
        .lookup(move |_| {
            Ok(Some(Tree::from_iter([("n", Tree::from(lookups.fetch_add(1, Relaxed) as i64))])))
        })
        .function("next", move |_| Ok((functions.fetch_add(1, Relaxed) as i64).into()))
        .schema_loader(move |_| {
            Ok(format!(r#"{{"title": "{}"}}"#, schemas.fetch_add(1, Relaxed)).into())
        });
    (release, calls)
}

#[test]
fn a_render_asks_each_question_once_and_its_changes_to_an_answer_stay_its_own() {
    let (release, calls) = counting(
        r#"{{ $_ := set (lookup "v1" "Secret" "a" "b") "n" "changed" }}
        {{- (lookup "v1" "Secret" "a" "b").n }} {{ (lookup "v1" "Secret" "a" "c").n }}"#,
    );
    assert_eq!((text(&release), calls.load(Relaxed)), ("1 2".into(), 3));
    assert_eq!(text(&release), "4 5");
}

#[test]
fn a_failed_render_does_not_ask_the_filter_again() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let release = release_of(r#"{{ fail "no" }}"#)
        .only_templates(move |_| counted.fetch_add(1, Relaxed) == 0);
    assert_eq!((release.render().unwrap_err().message(), calls.load(Relaxed)), ("no", 1));
}

#[test]
fn a_failed_render_calls_no_closure_again() {
    let start = r#"{{ $a := lookup "v1" "Secret" "a" "b" }}{{ $b := next }}{{ $c := next }}"#;
    for (end, kind) in [
        (r#"{{ fail (print $a.n $b $c) }}"#, ErrorKind::Refused),
        ("a: b\n c: d", ErrorKind::Manifest),
    ] {
        let (release, calls) = counting(&[start, end].concat());
        let error = release.render().unwrap_err();
        assert_eq!((error.kind(), calls.load(Relaxed)), (kind, 4));
        assert_eq!(error.location().unwrap().file, "app/templates/t.yaml");
        assert!(kind == ErrorKind::Manifest || error.message() == "1 2 3", "{error}");
    }
}

#[test]
fn errors_of_closures_and_of_files_keep_their_source() {
    fn refuse<T>() -> Result<T, Box<dyn std::error::Error + Send + Sync>> {
        Err(io::Error::from(io::ErrorKind::ConnectionRefused).into())
    }
    let cause = |error: &chartwright::Error| {
        (error.kind(), error.source().unwrap().downcast_ref::<io::Error>().unwrap().kind())
    };
    for release in [
        release_of(r#"{{ tpl "{{ lookup `v1` `Secret` `a` `b` }}" . }}"#).lookup(|_| refuse()),
        release_of("{{ vault }}").function("vault", |_| refuse()),
        chart(&[REMOTE_SCHEMA]).release("r").schema_loader(|_| refuse()),
    ] {
        for error in [release.render().unwrap_err(), release.render_traced().0.unwrap_err()] {
            assert_eq!(cause(&error), (ErrorKind::Caller, io::ErrorKind::ConnectionRefused));
            assert!(error.location().is_some() && error.message().contains("refused"), "{error}");
        }
    }
    assert_eq!(
        cause(&Chart::load("no such chart").unwrap_err()),
        (ErrorKind::Io, io::ErrorKind::NotFound)
    );
}

#[test]
fn an_error_serialises() {
    let error = release_of(r#"{{ fail "no" }}"#).render().unwrap_err();
    let json = serde_json::to_value(&error).unwrap();
    assert_eq!(
        [&json["kind"], &json["message"], &json["template"]],
        ["refused", "no", "app/templates/t.txt"]
    );
    assert_eq!((&json["location"]["line"], &json["notes"]), (&1.into(), &serde_json::json!([])));
}

#[test]
fn lookups_count_toward_the_limits() {
    let (release, calls) =
        counting(r#"{{ range until 50 }}{{ $_ := lookup "v1" "Pod" "a" (print .) }}{{ end }}"#);
    let mut limits = Limits::default();
    limits.lookups = 10;
    let error = release.skip_schema_validation(true).limits(limits).render().unwrap_err();
    assert_eq!((error.kind(), calls.load(Relaxed)), (ErrorKind::Limit, 10));
}

#[test]
fn a_timeout_ends_a_loop_and_counts_the_waits_for_the_caller() {
    let mut unbounded = Limits::default();
    unbounded.steps = u64::MAX;
    let timeout = Duration::from_millis(5);
    let slow = move |_: &[Tree]| {
        thread::sleep(timeout);
        Ok("".into())
    };
    for template in ["{{ range 1000000000000 }}{{ end }}", "{{ slow }}"] {
        let release =
            release_of(template).function("slow", slow).timeout(timeout).limits(unbounded);
        let error = release.render().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.message().contains("more than 5ms"), "{error}");
    }
    assert!(release_of("a: b").timeout(Duration::MAX).render().is_ok());
}

#[test]
fn the_preset_for_strangers_bounds_each_render_of_the_chart() {
    let files =
        [("Chart.yaml", CHART_YAML), ("templates/t.txt", r#"{{ repeat 90000000 "x" | len }}"#)];
    let render = |loader: Loader| loader.load_files(files).unwrap().release("r").render_files();
    assert!(render(Loader::new()).is_ok());
    assert_eq!(render(Loader::untrusted()).unwrap_err().kind(), ErrorKind::Limit);
}
