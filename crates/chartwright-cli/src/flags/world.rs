//! The flags that give a release its objects for `lookup`, its randomness and its clock.

use chartwright::{KnownObjects, ReleaseBuilder};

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
    pub fn apply(
        &self,
        mut release: ReleaseBuilder,
        read: impl Fn(&str) -> anyhow::Result<Vec<u8>>,
    ) -> anyhow::Result<ReleaseBuilder> {
        if let Some(seed) = self.seed {
            release = release.seed(seed);
        }
        if let Some(now) = self.now {
            release = release.now(now.try_into()?);
        }
        if self.lookup.is_empty() {
            return Ok(release);
        }
        let mut objects = KnownObjects::new();
        for file in &self.lookup {
            objects = objects.yaml(file, read(file)?)?;
        }
        Ok(release.lookup(move |query| Ok(objects.find(query))))
    }
}

fn parse_time(text: &str) -> Result<jiff::Timestamp, &'static str> {
    text.parse().map_err(|_| "give a date, a time and an offset, such as 2025-03-09T04:05:06Z")
}
