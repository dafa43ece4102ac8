//! The current value of one counter.

use std::collections::BTreeMap;

/// How many of a counter's pods each domain has.
#[derive(Clone, Default)]
pub(super) struct PodCount {
    /// Empty domains are left out.
    by_domain: BTreeMap<usize, i64>,
    /// For each number of pods above 0, how many domains have it.
    histogram: BTreeMap<i64, i64>,
}

impl PodCount {
    pub fn add(&mut self, domain: usize, change: i64) {
        let before = self.of(domain);
        add_to(&mut self.by_domain, domain, change);
        for (pods, change) in [(before, -1), (before + change, 1)] {
            if pods > 0 {
                add_to(&mut self.histogram, pods, change);
            }
        }
    }

    pub fn of(&self, domain: usize) -> i64 {
        self.by_domain.get(&domain).copied().unwrap_or(0)
    }

    /// The domains that have a pod.
    pub fn occupied(&self) -> impl ExactSizeIterator<Item = usize> {
        self.by_domain.keys().copied()
    }

    /// The number of pods in the emptiest of so many domains.
    pub fn minimum(&self, domains: usize) -> i64 {
        let least = self.histogram.keys().next().filter(|_| self.by_domain.len() >= domains);
        least.copied().unwrap_or(0)
    }
}

fn add_to<K: Ord + Copy>(counts: &mut BTreeMap<K, i64>, key: K, change: i64) {
    let count = counts.entry(key).or_default();
    *count += change;
    if *count == 0 {
        counts.remove(&key);
    }
}

#[test]
fn the_minimum_follows_pods_that_come_and_go() {
    let mut count = PodCount::default();
    [0, 0, 1].into_iter().for_each(|domain| count.add(domain, 1));
    assert_eq!((count.minimum(2), count.minimum(3)), (1, 0));
    count.add(1, 1);
    assert_eq!(count.minimum(2), 2);
    (0..2).for_each(|_| count.add(0, -1));
    assert_eq!((count.minimum(2), Vec::from_iter(count.occupied())), (0, vec![1]));
}
