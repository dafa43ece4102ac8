//! What `check` says of later upgrades.

use chartwright::Chart;
use chartwright_check::{Checker, Code};

const METADATA: &str = "apiVersion: v2\nname: shop\nversion: 1.2.3\nappVersion: '4.5'";

/// The line of the template at which the rule warns, with this Helm.
fn warned_line(helm: &str, template: &str) -> Option<usize> {
    let chart = Chart::from_files([("Chart.yaml", METADATA), ("templates/a.yaml", template)]);
    let report =
        Checker::new().release(&chart.unwrap().release("shop").helm_version(helm.parse().unwrap()));
    let found = report.diagnostics().iter().find(|it| it.code == Code::BlocksUpgrades)?;
    let location = found.location.as_ref().unwrap();
    assert!(location.file.ends_with("a.yaml"), "{}", location.file);
    Some(location.line)
}

fn job(metadata: &str, spec: &str, argument: &str) -> String {
    format!(
        "apiVersion: batch/v1\nkind: Job\nmetadata:\n  {metadata}\nspec:\n  {spec}\n  template:\n    spec:\n      \
         restartPolicy: Never\n      containers:\n      - name: job\n        image: example.com/job:1\n        \
         workingDir: /{argument}\n"
    )
}

#[test]
fn a_version_in_a_claim_template_blocks_and_the_same_text_does_not() {
    let set = |label| {
        format!(
            "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {{name: db}}\nspec:\n  \
             volumeClaimTemplates:\n  - metadata:\n      name: data\n      labels:\n        chart: {label}\n"
        )
    };
    let computed =
        r#"{{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | trunc 63 }}"#;
    assert_eq!(warned_line("4", &set(computed)), Some(9));
    assert_eq!(warned_line("4", &(set(computed) + "kind: StatefulSet")), Some(9));
    assert_eq!(warned_line("4", &set("shop-1.2.3")), None);
}

#[test]
fn a_job_blocks_unless_it_is_made_anew() {
    for argument in ["{{ .Chart.AppVersion }}", "{{ .Release.Revision }}", "{{ randAlpha 9 }}"] {
        assert_eq!(warned_line("4", &job("name: a", "", argument)), Some(13), "{argument}");
        for (metadata, spec) in [
            ("name: a-{{ .Release.Revision }}", ""),
            ("{name: a, annotations: {helm.sh/hook: pre-upgrade}}", ""),
            ("name: a", "ttlSecondsAfterFinished: 60"),
        ] {
            assert_eq!(warned_line("4", &job(metadata, spec, argument)), None, "{metadata} {spec}");
        }
    }
    let named = r#"name: a-{{ .Chart.AppVersion | replace "." "-" }}"#;
    assert_eq!(warned_line("4", &job(named, "", "{{ .Chart.AppVersion }}")), None);
    assert_eq!(warned_line("4", &job("name: a", "", "fixed")), None);
}

#[test]
fn what_lookup_may_keep_does_not_block() {
    let secret =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nimmutable: true\nstringData:\n  a: ";
    assert_eq!(warned_line("4", &format!("{secret}{{{{ randAlpha 9 }}}}")), Some(6));
    let kept = r#"{{ dig "data" "a" (randAlpha 9 | b64enc) (lookup "v1" "Secret" .Release.Namespace "a") | b64dec }}"#;
    assert_eq!(warned_line("4", &format!("{secret}{kept}")), None);
}

#[test]
fn a_hook_that_stays_blocks_only_helm_3() {
    let hook = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  annotations:\n    \
        helm.sh/hook: pre-install,pre-upgrade\n    helm.sh/hook-delete-policy: hook-failed\n";
    assert_eq!((warned_line("3", hook), warned_line("4", hook)), (Some(4), None));
}
