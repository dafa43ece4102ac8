//! What a finding says, and where it points.

use chartwright_check::{Checker, Code, Diagnostic, Severity};

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: web:1
          resources:
            limits:
              memory: 1Gi
            requests:
              memory: 64Mi
          readinessProbe:
            httpGet:
              port: 80
            periodSeconds: 5
          volumeMounts:
            - name: cache
              mountPath: /cache
      volumes:
        - name: cache
          emptyDir: {}
";

/// The errors and warnings for a manifest on Kubernetes 1.`minor`.
pub fn findings_on(minor: u64, manifest: &str) -> Vec<Diagnostic> {
    let report = Checker::new()
        .kube_version(format!("1.{minor}").parse().unwrap())
        .manifests([("m.yaml", manifest)]);
    report.diagnostics().iter().filter(|it| it.severity != Severity::Note).cloned().collect()
}

#[track_caller]
pub fn only_finding(manifest: &str) -> Diagnostic {
    let mut findings = findings_on(34, manifest);
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.remove(0)
}

fn line_and_help(finding: &Diagnostic) -> (usize, &str) {
    (finding.location.as_ref().unwrap().line, finding.help.as_deref().unwrap_or_default())
}

fn shifted(lines: std::ops::RangeInclusive<usize>, columns: isize) -> String {
    let shift =
        |(line, number): (&str, usize)| {
            let text = line.trim_start();
            let indent = (line.len() - text.len())
                .saturating_add_signed(if lines.contains(&number) { columns } else { 0 });
            format!("{:indent$}{text}\n", "")
        };
    DEPLOYMENT.lines().zip(1..).map(shift).collect()
}

#[test]
fn a_block_at_the_wrong_depth_is_one_finding_with_the_way_back() {
    let container = "spec.template.spec.containers[0]";
    for (lines, columns, help) in [
        (27..=27, 2, format!("it belongs under `{container}.readinessProbe`: remove 2 spaces")),
        (20..=23, -2, format!("it belongs under `{container}.resources`: add 2 spaces")),
        (22..=23, 2, format!("it belongs under `{container}.resources`: remove 2 spaces")),
        (31..=33, -4, "it belongs under `spec.template.spec`: add 4 spaces".to_owned()),
        (10..=10, -2, "it belongs under `spec.selector.matchLabels`: add 2 spaces".to_owned()),
        (7..=33, 2, "it belongs at the top level: remove 2 spaces".to_owned()),
        (7..=7, 4, "it belongs at the top level: remove 4 spaces".to_owned()),
    ] {
        let finding = only_finding(&shifted(lines.clone(), columns));
        assert_eq!(finding.code, Code::UnknownField);
        assert_eq!(line_and_help(&finding), (*lines.start(), help.as_str()));
    }
}

#[test]
fn a_slip_of_the_pen_gets_the_likely_meaning() {
    for (right, wrong, line, help) in [
        ("readinessProbe", "readynessProbe", 24, "did you mean `readinessProbe`?"),
        ("mountPath", "mount_path", 30, "did you mean `mountPath`?"),
        ("64Mi", "64MiB", 23, "did you mean `64Mi`?"),
        ("kind: Deployment", "kind: Deploymnet", 2, "did you mean `Deployment`?"),
        ("apiVersion", "apiversion", 1, "did you mean `apiVersion`?"),
        ("apps/v1", "extensions/v1beta1", 1, "use `apps/v1`"),
        ("cache\n              mount", "cach\n              mount", 29, "did you mean `cache`?"),
        ("periodSeconds: 5", "periodSeconds: '5'", 27, "remove the quotes"),
        ("port: 80", "port: '80'", 26, "a port in quotes is a name: remove the quotes"),
        (
            "emptyDir: {}",
            "emptyDir: map[medium:Memory]",
            33,
            "print it with `toYaml` and `nindent`",
        ),
    ] {
        assert_eq!(line_and_help(&only_finding(&DEPLOYMENT.replace(right, wrong))), (line, help));
    }
}

#[test]
fn a_conflict_points_at_both_sides() {
    let finding = only_finding(&DEPLOYMENT.replace("64Mi", "2Gi"));
    assert_eq!(finding.message, "the request for `memory`, 2Gi, exceeds its limit, 1Gi");
    assert_eq!(finding.object.as_deref(), Some("Deployment/web"));
    assert_eq!(
        finding.field.as_deref(),
        Some("spec.template.spec.containers[0].resources.requests.memory")
    );
    assert_eq!((finding.location.unwrap().line, finding.related[0].location.line), (23, 21));
}

#[test]
fn a_missing_separator_is_one_finding() {
    let finding = only_finding(&DEPLOYMENT.repeat(2));
    assert_eq!(line_and_help(&finding), (34, "put a line with `---` between two objects"));
}

#[test]
fn the_items_of_a_list_are_objects_of_their_own() {
    let finding = only_finding(
        "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [\n\
         {\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"metadata\": {\"name\": \"a\"}},\n\
         {\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"metadata\": {\"name\": \"B\"}}]}",
    );
    assert_eq!((finding.field.as_deref(), line_and_help(&finding).0), (Some("metadata.name"), 3));
}

#[test]
fn overriding_a_merged_key_is_no_repeat() {
    let manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: &all {a: b}}\ndata: {<<: *all, a: c}";
    assert_eq!(findings_on(34, manifest), []);
}

#[test]
fn what_only_helm_or_a_controller_refuses_is_an_error() {
    for (right, wrong, code) in [
        ("image: web:1", "image: web:1\n          env: [{name: A}, {name: A}]", Code::InstallFails),
        ("  name: web\n  labels", "  generateName: web-\n  labels", Code::InstallFails),
        ("image: web:1", "image: 'web:1 '", Code::PodsRefused),
    ] {
        let finding = only_finding(&DEPLOYMENT.replace(right, wrong));
        assert_eq!((finding.code, finding.severity), (code, Severity::Error));
    }
}

#[test]
fn files_saved_on_windows_give_the_same_findings() {
    let manifest = shifted(27..=27, 2);
    let saved = format!("\u{feff}{}", manifest.trim_end().replace('\n', "\r\n"));
    let shown = |text| {
        let finding = only_finding(text);
        (finding.to_text(false), serde_json::to_value(finding).unwrap())
    };
    assert_eq!(shown(&saved), shown(&manifest));
}

#[test]
fn no_shift_of_any_lines_panics_or_points_outside_the_file() {
    for first in 1..=33 {
        for (last, columns) in
            [(first, -2), (first, 2), (first + 2, -4), (first + 2, 4), (33, -2), (33, 1)]
        {
            for finding in findings_on(34, &shifted(first..=last, columns)) {
                assert!(finding.location.as_ref().is_some_and(|location| location.line <= 34));
                assert!(finding.to_text(false).contains(" --> m.yaml:"));
            }
        }
    }
}

#[test]
fn keys_are_found_in_a_large_map() {
    let entries = |keys: std::ops::Range<u32>| -> String {
        keys.map(|key| format!("  k{key}: ''\n")).collect()
    };
    let head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}";
    let finding = only_finding(&format!(
        "{head}\ndata:\n{}binaryData:\n{}",
        entries(0..500),
        entries(499..999)
    ));
    assert_eq!(finding.field.as_deref(), Some("data.k499"));
}

/// As a 1.34 server on Debian answered.
#[test]
fn a_time_zone_may_be_any_zone_file_of_the_server() {
    let codes = |zone: &str| {
        let job = format!(
            "{{apiVersion: batch/v1, kind: CronJob, metadata: {{name: a}}, spec: {{
              schedule: '@daily', timeZone: {zone}, jobTemplate: {{spec: {{template: {{spec: {{
                restartPolicy: Never, containers: [{{name: a, image: a}}]}}}}}}}}}}}}"
        );
        let report = Checker::new().manifests([("m.yaml", job.as_str())]);
        Vec::from_iter(report.diagnostics().iter().map(|it| it.code))
    };
    for zone in ["Europe/Paris", "UTC", "EST5EDT", "Factory"] {
        assert_eq!(codes(zone), [], "{zone}");
    }
    for zone in ["posixrules", "localtime", "posix/Europe/Paris", "right/UTC"] {
        assert_eq!(codes(zone), [Code::ClusterNeeds], "{zone}");
    }
    for zone in ["Local", "utc", "Europe", "zone.tab", "posix/posixrules", "Etc/Unknown"] {
        assert_eq!(codes(zone), [Code::InvalidValue], "{zone}");
    }
}

#[test]
fn an_item_in_the_wrong_list_is_one_finding() {
    let item =
        "        - name: side\n          image: side\n          tty: true\n          args: [a]\n";
    let finding = only_finding(&format!("{DEPLOYMENT}      tolerations:\n{item}"));
    assert_eq!(
        line_and_help(&finding),
        (35, "its item belongs in `spec.template.spec.containers`")
    );
    assert_eq!(finding.notes, ["the same goes for `image`, `tty`, `args`"]);
}
