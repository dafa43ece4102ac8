//! The resources that pods request and nodes have.

use crate::containers::is_sidecar;
use crate::field::Field;
use crate::quantity::Quantity;

const ONE: i64 = 1000;

/// Amounts by resource name, in thousandths. They are few, so a list is faster than a map.
#[derive(Clone, Default)]
pub(crate) struct Resources<'a>(Vec<(&'a str, i64)>);

impl<'a> Resources<'a> {
    /// Reads a map of quantities.
    pub fn new(amounts: Field<'a>) -> Resources<'a> {
        let millis = |amount: Field<'_>| amount.quantity().map_or(0, Quantity::millis).max(0);
        let saturated = |amount| i64::try_from(millis(amount)).unwrap_or(i64::MAX);
        Resources(amounts.entries().map(|(name, amount)| (name, saturated(amount))).collect())
    }

    /// What the scheduler reserves for a pod, which includes one of the node's `pods`.
    /// `defaults` is the request of a container that names neither a request nor a limit.
    pub fn requested(
        spec: Field<'a>,
        defaults: &Resources<'a>,
        overhead: Field<'a>,
    ) -> Resources<'a> {
        let of_container = |container: Field<'a>| {
            let stated = |key| Resources::new(container.get("resources").get(key));
            stated("requests").or(&stated("limits")).or(defaults)
        };
        let (mut running, mut starting) = (Resources::default(), Resources::default());
        for container in spec.get("initContainers").items() {
            if is_sidecar(container) {
                running.add(&of_container(container));
            } else {
                let mut beside_sidecars = of_container(container);
                beside_sidecars.add(&running);
                starting.combine(&beside_sidecars, i64::max);
            }
        }
        for container in spec.get("containers").items() {
            running.add(&of_container(container));
        }
        running.combine(&starting, i64::max);

        let of_pod = |key| Resources::new(spec.get("resources").get(key));
        let mut total = of_pod("requests").or(&running).or(&of_pod("limits"));
        total.add(&Resources::new(overhead));
        total.add(&Resources(vec![("pods", ONE)]));
        total
    }

    pub fn millis(&self, name: &str) -> i64 {
        self.0.iter().find(|(known, _)| *known == name).map_or(0, |(_, amount)| *amount)
    }

    pub fn amount(&self, name: &str) -> Quantity {
        Quantity::from_millis(self.millis(name))
    }

    pub fn whole_pods(&self) -> u64 {
        u64::try_from(self.millis("pods") / ONE).unwrap_or(0)
    }

    /// Takes from `fallback` the resources that are not named here.
    pub fn or(mut self, fallback: &Resources<'a>) -> Resources<'a> {
        for &(name, amount) in &fallback.0 {
            if self.0.iter().all(|(known, _)| *known != name) {
                self.0.push((name, amount));
            }
        }
        self
    }

    pub fn subtract(&mut self, other: &Resources<'a>) {
        self.combine(other, i64::saturating_sub);
    }

    /// The first resource of which `free` has too little. Asking for none always succeeds.
    pub fn lacking_in(&self, free: &Resources<'_>) -> Option<&'a str> {
        let lacking = self.0.iter().find(|(name, amount)| *amount > free.millis(name).max(0));
        lacking.map(|(name, _)| *name)
    }

    pub fn add(&mut self, other: &Resources<'a>) {
        self.combine(other, i64::saturating_add);
    }

    fn combine(&mut self, other: &Resources<'a>, operation: fn(i64, i64) -> i64) {
        for &(name, amount) in &other.0 {
            match self.0.iter_mut().find(|(known, _)| *known == name) {
                Some((_, own)) => *own = operation(*own, amount),
                None => self.0.push((name, operation(0, amount))),
            }
        }
    }
}
