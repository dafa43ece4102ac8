//! Where a release's passwords, keys and certificates come from.

use std::sync::atomic::{AtomicU64, Ordering};

use chartwright_template::Randomness;
use sha2::{Digest, Sha256};

use crate::{ReleaseBuilder, Result};

/// Random text, keys and certificates. By default they come from the system's secure generator.
impl ReleaseBuilder {
    /// Derives them from a secret key, so that each render of a release gives the same ones. Draw
    /// the key from a secure generator, and keep it like the passwords that follow from it.
    ///
    /// Each call of a random function has a stream of its own, so adding one for another purpose
    /// changes no other password. A call is known by:
    ///
    /// - the release's name and namespace, the template's name, and the helpers that lead to it;
    /// - the function and its arguments;
    /// - the variable that it is assigned to, or else the last key and the last `name` that the
    ///   document has printed; also a string just before it, as in `dict "token" (…)`;
    /// - the item of each `range` around it: its key, or else its `name`, or else its entries that
    ///   end in `name`, or else all its text and numbers.
    ///
    /// Calls that are alike in all of these are told apart by their order. A certificate also holds
    /// the time, so set [`now`](Self::now) too.
    ///
    /// ```
    /// let secret = |data: &str| {
    ///     let chart = chartwright::Chart::from_files([
    ///         ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
    ///         ("templates/secret.yaml", data),
    ///     ])?;
    ///     let release = chart.release("shop").secret_key([7; 32]).render()?;
    ///     release.manifests()[0].parse::<chartwright::Tree>()
    /// };
    /// let before = secret("password: p{{ randAlphaNum 24 }}")?;
    /// let after = secret("token: p{{ randAlphaNum 24 }}\npassword: p{{ randAlphaNum 24 }}")?;
    /// assert_eq!(before.get("password"), after.get("password"));
    /// # Ok::<(), chartwright::Error>(())
    /// ```
    pub fn secret_key(self, key: [u8; 32]) -> Self {
        self.with_randomness(Randomness::PerCallSite(key))
    }

    /// Makes them the same at every render, for tests and golden files.
    ///
    /// Whoever guesses the seed knows them all: for a cluster, use [`secret_key`](Self::secret_key).
    pub fn seed(self, seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        self.with_randomness(Randomness::Seed(key))
    }

    /// Fixes the clock and the random seed where they are not set yet, so that a later traced
    /// render gives the same bytes as a plain one. The seed is from the system's secure generator.
    ///
    /// Setting the namespace, the values, `lookup` or a `function` afterwards draws another seed, so clones that
    /// serve different tenants share no password.
    pub fn repeatable(self) -> Result<Self> {
        let has_drawn_seed = self.has_drawn_seed || !self.has_given_randomness();
        Ok(Self { has_drawn_seed, ..self.pinned()? })
    }

    /// As [`repeatable`](Self::repeatable), but the seed stays whatever is set later.
    pub(crate) fn pinned(self) -> Result<Self> {
        Ok(Self { host: self.host.pinned()?, has_drawn_seed: false, ..self })
    }

    /// Whether the caller has set a seed or a key.
    pub(crate) fn has_given_randomness(&self) -> bool {
        !self.has_drawn_seed && !matches!(self.host.randomness, Randomness::System)
    }

    pub(super) fn for_another_tenant(mut self) -> Self {
        static DRAWS: AtomicU64 = AtomicU64::new(0);
        if let (true, Randomness::Seed(seed)) = (self.has_drawn_seed, &mut self.host.randomness) {
            let draw = DRAWS.fetch_add(1, Ordering::Relaxed).to_le_bytes();
            *seed = Sha256::new().chain_update(*seed).chain_update(draw).finalize().into();
        }
        self
    }

    fn with_randomness(mut self, randomness: Randomness) -> Self {
        (self.host.randomness, self.has_drawn_seed) = (randomness, false);
        self
    }
}
