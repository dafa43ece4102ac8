use std::thread;
use std::time::{Duration, SystemTime};

use chartwright::{
    Cancellation, ErrorKind, HelmVersion, HookEvent, KnownObjects, LookupQuery, ReleaseBuilder,
    Values,
};
use pretty_assertions::assert_eq;

use crate::{chart, release_of, text};

#[test]
fn no_render_sees_the_changes_of_another() {
    let template =
        r#"{{ $_ := set .Values.seen .Release.Name 1 }}{{ keys .Values.seen | join "," }}"#;
    let chart = chart(&[("values.yaml", "seen: {}"), ("templates/t.txt", template)]);
    thread::scope(|scope| {
        for tenant in 0..8 {
            let (chart, name) = (&chart, format!("tenant-{tenant}"));
            scope
                .spawn(move || (0..20).for_each(|_| assert_eq!(text(&chart.release(&name)), name)));
        }
    });
}

#[test]
fn a_seed_and_a_clock_make_the_output_reproducible() {
    let release = release_of(r#"{{ randAlpha 24 }} {{ uuidv4 }} {{ now | date "2006-01-02" }}"#)
        .now(SystemTime::UNIX_EPOCH + Duration::from_secs(86_400));
    let seeded = text(&release.clone().seed(7));
    assert!(seeded.ends_with(" 1970-01-02"), "{seeded}");
    assert_eq!(text(&release.clone().seed(7)), seeded);
    assert_ne!(text(&release.clone().seed(8)), seeded);
    assert_ne!(text(&release), text(&release));
}

#[test]
fn lookup_finds_objects_by_name_and_as_lists() {
    let cluster = "
kind: List
items:
- {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: dev, generation: 2}}
- {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: prod}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: dev}}";
    let objects = KnownObjects::new().yaml("cluster.yaml", cluster).unwrap();
    assert_eq!(objects.find(LookupQuery::new("v1", "Secret", "dev", "other")), None);
    let release = release_of(
        r#"{{ typeOf (lookup "v1" "Secret" "dev" "db").metadata.generation }}
{{- lookup "v1" "Secret" "test" "db" | len }}
{{- len (lookup "v1" "Secret" "" "").items }}
{{- len (lookup "v1" "Secret" "prod" "").items }}
{{- (lookup "v1" "Namespace" "" "dev").kind }}"#,
    );
    assert_eq!(text(&release.lookup(move |query| Ok(objects.find(query)))), "int64021Namespace");
}

#[test]
fn the_caller_can_add_a_function() {
    let release = release_of(r#"{{ "db" | vault }}"#);
    assert_eq!(release.render_files().unwrap_err().kind(), ErrorKind::Syntax);
    let release = release.function("vault", |arguments| {
        Ok(format!("secret/{}", arguments[0].as_str().unwrap()).into())
    });
    assert_eq!(text(&release), "secret/db");
}

#[test]
fn serialised_values_keep_defaults_and_print_as_they_were_meant() {
    #[derive(serde::Serialize)]
    struct Spec {
        unset: Option<u8>,
        deleted: serde_json::Value,
        inner: Option<Box<Spec>>,
        numbers: Vec<i64>,
    }
    let spec = |inner| Spec {
        unset: None,
        deleted: ().into(),
        inner,
        numbers: vec![999_999, -1_000_000, 1_000_680_000],
    };
    let values = Values::from_serialize(&spec(Some(Box::new(spec(None))))).unwrap();
    let template = "{{ .Values.unset }} {{ .Values.inner.unset }} {{ hasKey .Values \"deleted\" }}
        {{- range .Values.numbers }} {{ . }}:{{ kindOf . }}{{ end }}";
    let chart = chart(&[
        ("values.yaml", "{unset: 1, deleted: 2, inner: {unset: 3}}"),
        ("templates/t.txt", template),
    ]);
    assert_eq!(
        text(&chart.release("r").values(values)),
        "1 3 false 999999:float64 -1000000:int64 1000680000:int64"
    );
}

#[test]
fn a_release_has_manifests_hooks_notes_and_crds() {
    let job = "kind: Job
metadata:
  name: migrate
  namespace: ops
  annotations: {helm.sh/hook: 'pre-install, Pre-Upgrade', helm.sh/hook-weight: '-5', helm.sh/hook-delete-policy: hook-succeeded}
---
kind: Service
";
    let release = chart(&[
        ("templates/all.yaml", job),
        ("templates/NOTES.txt", "Installed {{ .Release.Name }}."),
        ("crds/thing.yaml", "kind: CustomResourceDefinition"),
    ]);
    let release = release.release("r").render().unwrap();
    let [service, job] = release.manifests() else { panic!("two manifests") };
    assert_eq!(
        (service.kind(), service.source(), service.hook()),
        ("Service", "app/templates/all.yaml", None)
    );
    assert_eq!((job.name(), job.namespace()), ("migrate", Some("ops")));
    let hook = job.hook().unwrap();
    assert_eq!(hook.events, [HookEvent::PreInstall, HookEvent::PreUpgrade]);
    assert_eq!((hook.weight, &hook.delete_policies[..]), (-5, &["hook-succeeded".to_owned()][..]));
    assert_eq!(&release.files()[service.file_index()].bytes()[service.range()], b"kind: Service\n");
    assert_eq!(release.notes().unwrap().bytes(), b"Installed r.");
    assert_eq!(release.crds()[0].name(), "app/crds/thing.yaml");
}

#[test]
fn one_helper_can_be_rendered_alone() {
    let chart = chart(&[
        (
            "templates/_helpers.tpl",
            r#"{{ define "label" }}{{ .Chart.Version }}/{{ .Release.Revision }}{{ end }}"#,
        ),
        ("templates/broken.yaml", r#"{{ fail "not run" }}"#),
    ]);
    let release =
        chart.release("NOT-CHECKED").revision(0).chart_version("9.9.9").only_templates(|_| false);
    assert_eq!(
        text(&release.extra_template("templates/probe", r#"{{ include "label" . }}"#)),
        "9.9.9/0"
    );
}

#[test]
fn a_cancelled_render_ends() {
    let cancellation = Cancellation::new();
    let switch = cancellation.clone();
    let release =
        release_of("{{ stop }}{{ range until 100000 }}x{{ end }}").function("stop", move |_| {
            switch.cancel();
            Ok("".into())
        });
    assert_eq!(
        release.cancellation(cancellation).render().unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}

#[test]
fn a_cancelled_render_fails_however_short_it_is() {
    let cancellation = Cancellation::new();
    cancellation.cancel();
    let release = chart(&[]).release("r").cancellation(cancellation);
    assert_eq!(release.render().unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(release.render_files().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_file_that_was_read_for_the_other_helm_is_refused_if_that_matters() {
    let release = release_of("{{ .Values.a }}").helm_version(HelmVersion::V3);
    let with = |values: Values, text| release.clone().values(values.yaml("v.yaml", text).unwrap());
    assert_eq!(text(&with(Values::new(), "---\na: 1")), "1");
    assert_eq!(text(&with(Values::new().helm_version(HelmVersion::V3), "a: 1\n---\na: 2\n")), "1");
    for differs in ["a: 1\n---\na: 2\n", "a: |\n  no last line break"] {
        let error = with(Values::new(), differs).render().unwrap_err();
        assert!(error.message().starts_with("v.yaml was read for Helm v4"), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_written_again_keeps_its_permissions() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let (folder, release) = (tempfile::tempdir().unwrap(), release_of("kind: Secret"));
    let write = || release.render().unwrap().output().write_to(&folder).unwrap().remove(0);
    fs::set_permissions(write(), fs::Permissions::from_mode(0o600)).unwrap();
    assert_eq!(fs::metadata(write()).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn what_a_caller_holds_can_be_shared_between_threads() {
    use chartwright::trace::{Coverage, Trace};
    use chartwright::{Chart, Error, Loader, MergedValues, Package, Release};

    fn is_shareable<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    is_shareable::<(Chart, Loader, Package, Values, MergedValues, KnownObjects)>();
    is_shareable::<(ReleaseBuilder, Release, Trace, Coverage, Error)>();
}
