//! Jobs and cron jobs.

use super::selectors::label_selector;
use super::{Audit, Format, cron, pod, workload};
use crate::containers::container_named;
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;
use crate::selector::LabelSelector;

/// The name of each job adds a dash and 10 digits, and becomes a label value.
const LONGEST_CRON_JOB_NAME: usize = 52;
const MOST_INDEXED_PODS: i64 = 100_000;
/// The second label of each pair exists since Kubernetes 1.27.
const NAME_LABELS: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];
const UID_LABELS: [&str; 2] = ["controller-uid", "batch.kubernetes.io/controller-uid"];

pub(super) fn job(audit: &mut Audit, object: &Object<'_>) {
    let (name, spec) = (object.root.at("metadata.name"), object.root.get("spec"));
    let selector = spec.get("selector");
    label_selector(audit, selector);
    if spec.get("manualSelector").is_true() {
        audit.required_when(selector, "with `manualSelector`");
        workload::selects_its_pods(audit, &LabelSelector::new(selector), spec);
    } else {
        generated_labels(audit, name, spec);
    }
    if spec.get("completionMode").text() == "Indexed"
        && let Some(count @ 1..) = spec.get("completions").int()
        && name.is_set()
    {
        let host_name = format!("{}-{}", name.text(), count - 1);
        audit.ensure(
            Format::DnsLabel.admits(&host_name),
            name,
            "make a host name with a dash and an index after it",
        );
    }
    job_spec(audit, spec);
}

/// The server labels a job's pods with its name and id, and selects by those.
fn generated_labels(audit: &mut Audit, name: Field<'_>, spec: Field<'_>) {
    audit.at_most_bytes(name, 63);
    let selector = LabelSelector::new(spec.get("selector"));
    let known = if audit.minor >= 27 { 2 } else { 1 };
    let generated = |key: &str| {
        NAME_LABELS[..known]
            .contains(&key)
            .then(|| name.text())
            .or(UID_LABELS[..known].contains(&key).then_some("?"))
    };
    if !selector.matches(generated) {
        audit.forbidden(
            spec.get("selector"),
            "without `manualSelector: true`: the server makes one",
        );
    }
    for (key, value) in spec.at("template.metadata.labels").entries() {
        let is_as_generated = generated(key).is_none_or(|wanted| wanted == value.text());
        audit.ensure(is_as_generated, value, "be left to the server");
    }
}

pub(super) fn cron_job(audit: &mut Audit, object: &Object<'_>) {
    audit.at_most_bytes(object.root.at("metadata.name"), LONGEST_CRON_JOB_NAME);
    let spec = object.root.get("spec");
    if !audit.required(spec) {
        return;
    }
    schedule(audit, spec.get("schedule"), spec.get("timeZone"));
    time_zone(audit, spec.get("timeZone"));
    audit.one_of(spec.get("concurrencyPolicy"), &["Allow", "Forbid", "Replace"]);
    audit.none_negative(
        spec,
        &["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"],
    );
    let job = spec.at("jobTemplate.spec");
    audit.forbidden(job.get("selector"), "in a CronJob: the server makes one");
    audit.unset(job.get("manualSelector"), "in a CronJob");
    job_spec(audit, job);
}

fn schedule(audit: &mut Audit, schedule: Field<'_>, zone: Field<'_>) {
    let text = schedule.text();
    if text.contains("TZ") && (!(22..29).contains(&audit.minor) || zone.is_present()) {
        audit.invalid(schedule, "leave the time zone to `timeZone`");
    } else if audit.required(schedule)
        && let Err(reason) = cron::check(text)
    {
        let message = format!("{schedule} is not a schedule: {reason}");
        audit.report(Finding::new(Reason::InvalidValue, schedule, message));
    }
}

/// The server takes the name of any zone file on its own system, and most systems have more of
/// those than the database has zones.
fn time_zone(audit: &mut Audit, zone: Field<'_>) {
    let is_in_database = |name: &str| {
        let known = jiff::tz::TimeZoneDatabase::bundled().get(name);
        known.is_ok_and(|zone| zone.iana_name() == Some(name))
    };
    let Some(name) = zone.str().filter(|name| !is_in_database(name)) else { return };
    let variant = name.strip_prefix("posix/").or(name.strip_prefix("right/"));
    if matches!(name, "posixrules" | "localtime") || variant.is_some_and(is_in_database) {
        let message = format!("the release needs the zone file {zone} on the control plane");
        let help = "it is not in the time zone database: prefer a name such as `Europe/Paris`";
        audit.report(Finding::new(Reason::ClusterNeeds, zone, message).help(help));
    } else {
        audit.invalid(zone, "be a time zone such as `Europe/Paris` or `Etc/UTC`");
    }
}

fn job_spec(audit: &mut Audit, spec: Field<'_>) {
    let template = spec.get("template");
    if !audit.required(template) {
        return;
    }
    let counts = [
        "parallelism",
        "completions",
        "activeDeadlineSeconds",
        "backoffLimit",
        "ttlSecondsAfterFinished",
    ];
    audit.none_negative(spec, &counts);
    let restart_policy = template.at("spec.restartPolicy");
    audit.required_one_of(restart_policy, &["OnFailure", "Never"]);
    pod::template(audit, template, None);
    indexes(audit, spec);
    audit.strict_format(spec.get("managedBy"), Format::PrefixedPath);
    audit.at_most_bytes(spec.get("managedBy"), 63);

    let has_failure_policy = spec.get("podFailurePolicy").is_present() && audit.minor >= 26;
    if has_failure_policy {
        audit.ensure(
            restart_policy.text() == "Never",
            restart_policy,
            "be `Never` with a `podFailurePolicy`",
        );
        audit.at_most_items(spec.at("podFailurePolicy.rules"), 20);
        spec.at("podFailurePolicy.rules").items().for_each(|rule| failure_rule(audit, spec, rule));
    }
    let replacements: &[&str] =
        if has_failure_policy { &["Failed"] } else { &["TerminatingOrFailed", "Failed"] };
    audit.strictly_one_of(spec.get("podReplacementPolicy"), replacements);
}

fn indexes(audit: &mut Audit, spec: Field<'_>) {
    let [mode, completions, per_index, most_failed, success] = [
        "completionMode",
        "completions",
        "backoffLimitPerIndex",
        "maxFailedIndexes",
        "successPolicy",
    ]
    .map(|key| spec.get(key));
    audit.strictly_one_of(mode, &["NonIndexed", "Indexed"]);
    if mode.text() != "Indexed" {
        for field in [per_index, most_failed, success] {
            audit.forbidden(field, "unless `completionMode` is `Indexed`");
        }
        return;
    }
    // A Job with neither count has one completion.
    let is_defaulted = spec.object_kind() == "Job" && !spec.get("parallelism").is_present();
    if !completions.is_present() && !is_defaulted {
        return audit.missing(completions, "when `completionMode` is `Indexed`");
    }
    let count = completions.int().unwrap_or(1);
    audit.within(spec.get("parallelism"), 0..=MOST_INDEXED_PODS);
    audit.at_least(per_index, 0);
    audit.within(most_failed, 0..=count.min(MOST_INDEXED_PODS));
    if !per_index.is_present() {
        audit.forbidden(most_failed, "without `backoffLimitPerIndex`");
    } else if count > MOST_INDEXED_PODS {
        if !most_failed.is_present() {
            audit.missing(most_failed, "with so many completions");
        }
        audit.within(most_failed, 0..=MOST_INDEXED_PODS / 10);
        audit.within(spec.get("parallelism"), 0..=MOST_INDEXED_PODS / 10);
    }
    if success.is_present() && audit.required(success.get("rules")) {
        audit.at_most_items(success.get("rules"), 20);
        success.get("rules").items().for_each(|rule| success_rule(audit, rule, count));
    }
}

fn success_rule(audit: &mut Audit, rule: Field<'_>, completions: i64) {
    let (indexes, count) = (rule.get("succeededIndexes"), rule.get("succeededCount"));
    audit.ensure(
        indexes.is_present() || count.is_present(),
        rule,
        "have `succeededIndexes` or `succeededCount`",
    );
    match indexes.str().map_or(Some(completions), |text| count_indexes(text, completions)) {
        Some(listed) => audit.within(count, 0..=listed),
        None => audit.invalid(indexes, "list rising indexes below `completions`, such as `0,2-4`"),
    }
}

fn count_indexes(list: &str, completions: i64) -> Option<i64> {
    let (mut count, mut previous) = (0, -1);
    for interval in list.split(',').filter(|_| !list.is_empty()) {
        let (first, last) = interval.split_once('-').unwrap_or((interval, interval));
        let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
        if first <= previous || last >= completions || interval.contains('-') && last <= first {
            return None;
        }
        count += last - first + 1;
        previous = last;
    }
    Some(count)
}

fn failure_rule(audit: &mut Audit, spec: Field<'_>, rule: Field<'_>) {
    let action = rule.get("action");
    audit.required_one_of(action, &["FailJob", "FailIndex", "Ignore", "Count"]);
    if action.text() == "FailIndex" && !spec.get("backoffLimitPerIndex").is_present() {
        audit.missing(spec.get("backoffLimitPerIndex"), "for the action `FailIndex`");
    }
    let (codes, conditions) = (rule.get("onExitCodes"), rule.get("onPodConditions"));
    if codes.is_present() {
        audit.unset(conditions, "together with `onExitCodes`");
        exit_codes(audit, spec.at("template.spec"), codes);
    } else {
        audit.required_when(conditions, "without `onExitCodes`");
    }
    audit.at_most_items(conditions, 20);
    for condition in conditions.items() {
        audit.required_format(condition.get("type"), Format::LabelKey);
        audit.one_of(condition.get("status"), &["True", "False", "Unknown"]);
    }
}

fn exit_codes(audit: &mut Audit, pod_spec: Field<'_>, codes: Field<'_>) {
    let [name, operator, values] =
        ["containerName", "operator", "values"].map(|key| codes.get(key));
    if name.str().is_some_and(|name| container_named(pod_spec, name).is_none()) {
        let message = format!("the pod has no container named {name}");
        audit.report(Finding::new(Reason::UnknownReference, name, message));
    }
    audit.required_one_of(operator, &["In", "NotIn"]);
    audit.required(values);
    audit.at_most_items(values, 255);
    let numbers = || values.items().map(|value| value.int().unwrap_or(0));
    audit.ensure(numbers().is_sorted_by(|a, b| a < b), values, "be in rising order, each once");
    audit.ensure(
        operator.text() != "In" || numbers().all(|code| code != 0),
        values,
        "not have 0 with `In`",
    );
}
