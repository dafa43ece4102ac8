//! The flags that give a release its objects for `lookup`, its randomness and its clock.

use std::sync::Arc;
use std::time::SystemTime;

use chartwright::{KnownObjects, ReleaseBuilder};
use chartwright_check::Adjustment;

#[derive(clap::Args)]
pub struct WorldFlags {
    /// Objects for `lookup` to find, as `kubectl get -o yaml` prints them
    #[arg(long, value_name = "FILE")]
    lookup: Vec<String>,

    /// Make random text, keys and certificates reproducible, and so guessable
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,

    /// The time that `now` gives, such as 2025-03-09T04:05:06Z
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    now: Option<jiff::Timestamp>,
}

impl WorldFlags {
    /// `read` turns the argument that names a file into its content.
    pub fn adjustment(
        &self,
        read: impl Fn(&str) -> anyhow::Result<Vec<u8>>,
    ) -> anyhow::Result<Adjustment> {
        let (seed, now) = (self.seed, self.now.map(SystemTime::try_from).transpose()?);
        let mut objects = KnownObjects::new();
        for file in &self.lookup {
            objects = objects.yaml(file, read(file)?)?;
        }
        let objects = (!self.lookup.is_empty()).then(|| Arc::new(objects));
        Ok(Adjustment::new(move |release| {
            let release = seed.into_iter().fold(release, ReleaseBuilder::seed);
            let release = now.into_iter().fold(release, ReleaseBuilder::now);
            match objects.clone() {
                Some(objects) => release.lookup(move |query| Ok(objects.find(query))),
                None => release,
            }
        }))
    }
}

fn parse_time(text: &str) -> Result<jiff::Timestamp, &'static str> {
    text.parse().map_err(|_| "give a date, a time and an offset, such as 2025-03-09T04:05:06Z")
}
