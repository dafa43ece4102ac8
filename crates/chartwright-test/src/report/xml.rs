//! The reports that CI systems read.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use minijinja::{Value, context};

use super::{Counts, JobReport, JobResult, Outcome, Report};
use crate::error::Error;
use crate::markup;

/// A layout of test results in XML.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum XmlFormat {
    /// xUnit.net 2.
    #[default]
    XUnit,
    /// JUnit.
    JUnit,
    /// NUnit 2.5.
    NUnit,
    /// SonarQube's generic test execution report.
    Sonar,
}

impl FromStr for XmlFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "xunit" => Ok(Self::XUnit),
            "junit" => Ok(Self::JUnit),
            "nunit" => Ok(Self::NUnit),
            "sonar" => Ok(Self::Sonar),
            _ => Err(Error::new("expected XUnit, JUnit, NUnit or Sonar")),
        }
    }
}

/// A suite in the form that the formats share. An error in the suite itself counts as one more job.
struct Group<'r> {
    chart: &'r str,
    name: &'r str,
    file: &'r Path,
    jobs: &'r [JobReport],
    error: Option<JobReport>,
}

impl Report {
    /// The results as XML.
    pub fn to_xml(&self, format: XmlFormat) -> String {
        let template = match format {
            XmlFormat::XUnit => include_str!("../../templates/xunit.xml"),
            XmlFormat::JUnit => include_str!("../../templates/junit.xml"),
            XmlFormat::NUnit => include_str!("../../templates/nunit.xml"),
            XmlFormat::Sonar => include_str!("../../templates/sonar.xml"),
        };
        let groups = self.groups();
        let now = jiff::Timestamp::now();
        let context = context! {
            date => now.strftime("%F").to_string(),
            clock => now.strftime("%T").to_string(),
            version => env!("CARGO_PKG_VERSION"),
            platform => std::env::consts::OS,
            all => totals(groups.iter().flat_map(Group::jobs)),
            suites => Value::from_iter(groups.iter().map(Group::to_value)),
        };
        markup::render("report.xml", template, context)
    }

    fn groups(&self) -> Vec<Group<'_>> {
        let mut groups = Vec::new();
        for chart in &self.charts {
            groups.extend(chart.error.as_ref().map(|error| Group {
                chart: &chart.name,
                name: &chart.name,
                file: &chart.folder,
                jobs: &[],
                error: Some(as_job(error)),
            }));
            groups.extend(chart.suites.iter().map(|suite| Group {
                chart: &chart.name,
                name: &suite.name,
                file: &suite.file,
                jobs: &suite.jobs,
                error: suite.error.as_ref().map(as_job),
            }));
        }
        groups.extend(self.error().map(|error| Group {
            chart: "",
            name: "All charts",
            file: Path::new("."),
            jobs: &[],
            error: Some(as_job(&error)),
        }));
        groups
    }
}

fn as_job(error: &Error) -> JobReport {
    JobReport {
        name: "Execution Error".to_owned(),
        duration: Duration::ZERO,
        result: JobResult::Errored(error.clone()),
    }
}

impl Group<'_> {
    fn jobs(&self) -> impl Iterator<Item = &JobReport> + Clone {
        self.jobs.iter().chain(&self.error)
    }

    fn to_value(&self) -> Value {
        let file = self.file.display().to_string();
        context! {
            chart => self.chart,
            name => if self.name.is_empty() { file.as_str() } else { self.name },
            file => file.as_str(),
            all => totals(self.jobs()),
            jobs => Value::from_iter(self.jobs().map(job)),
        }
    }
}

fn totals<'r>(jobs: impl Iterator<Item = &'r JobReport> + Clone) -> Value {
    let counts: Counts = jobs.clone().map(JobReport::outcome).collect();
    context! {
        total => counts.total(),
        passed => counts.passed,
        failed => counts.failed - counts.errored,
        errored => counts.errored,
        skipped => counts.skipped,
        seconds => seconds(jobs.map(|job| job.duration).sum()),
    }
}

fn job(job: &JobReport) -> Value {
    context! {
        name => job.name.as_str(),
        outcome => match job.outcome() {
            Outcome::Passed => "passed",
            Outcome::Skipped => "skipped",
            Outcome::Failed => "failed",
            Outcome::Errored => "errored",
        },
        explanation => job.explanation(),
        seconds => seconds(job.duration),
        milliseconds => job.duration.as_millis(),
    }
}

fn seconds(duration: Duration) -> String {
    format!("{:.3}", duration.as_secs_f64())
}
