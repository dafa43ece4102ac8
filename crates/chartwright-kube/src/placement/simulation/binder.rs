//! Gives claims their volumes: at once, or when the first pod that mounts them gets a node.

use std::collections::HashMap;

use super::{ClaimState, Obstacle, Refusal};
use crate::placement::model::{ClaimSpec, Inventory, Mount, Pod, Timing, Volume, ZONE};

pub(crate) struct Binder<'a> {
    inventory: &'a Inventory<'a>,
    pub claims: Vec<Claim<'a>>,
    /// The number of each claim, by namespace and name.
    numbers: HashMap<(&'a str, String), usize>,
    /// For each volume, the number of the claim that has it.
    holders: Vec<Option<usize>>,
    /// For each node, the volumes that a claim could get when its pod is placed there, smallest first.
    volumes_by_node: Vec<Vec<&'a Volume<'a>>>,
}

pub(crate) struct Claim<'a> {
    pub spec: &'a ClaimSpec<'a>,
    pub name: String,
    pub state: ClaimState<'a>,
    /// The release's pods that mount it, whether they get a node or not.
    pub consumers: Vec<Pod<'a>>,
    /// The nodes of the lasting pods that mount it, one for each pod.
    pub nodes: Vec<usize>,
    is_of_release: bool,
}

/// The claims of one pod.
pub(super) struct Mounted {
    /// Smallest first, so that a small claim does not take the only large volume.
    claims: Vec<usize>,
    /// For each of them that awaits a pod and that some volume suits: for each volume, whether it does.
    suitable: Vec<Option<Vec<bool>>>,
}

impl<'a> Binder<'a> {
    pub(super) fn new(inventory: &'a Inventory<'a>) -> Binder<'a> {
        let mut binder = Binder {
            inventory,
            claims: Vec::new(),
            numbers: HashMap::new(),
            holders: vec![None; inventory.volumes.len()],
            volumes_by_node: volumes_by_node(inventory),
        };
        let mut specs: Vec<_> = inventory.claims.iter().collect();
        specs.sort_by_key(|spec| (spec.in_release, spec.volume_name().is_none()));
        for spec in specs {
            binder.create(spec, spec.object.name.to_owned());
        }
        binder.attach_existing_pods();
        binder
    }

    pub fn claims_of_release(&self) -> impl Iterator<Item = &Claim<'a>> {
        self.claims.iter().filter(|claim| claim.is_of_release || !claim.consumers.is_empty())
    }

    pub fn holder(&self, volume: &Volume<'_>) -> Option<&Claim<'a>> {
        self.holders[volume.id].map(|number| &self.claims[number])
    }

    /// Finds or creates the claims of `pod`.
    pub(super) fn mount(&mut self, pod: Pod<'a>) -> Result<Mounted, Refusal<'a>> {
        let (mut claims, mut missing) = (Vec::new(), None);
        for mount in &pod.workload.mounts {
            match mount {
                Mount::Own { prefix, suffix, spec } => {
                    claims.push(self.create(spec, format!("{prefix}{}{suffix}", pod.name())));
                }
                Mount::Shared(name) => match self.find(pod.workload.namespace, name.text()) {
                    Some(number) => claims.push(number),
                    None => missing = missing.or(Some(*name)),
                },
            }
        }
        claims.sort_by_key(|&number| (self.claims[number].spec.size, number));
        claims.dedup();
        for &number in &claims {
            self.claims[number].consumers.push(pod);
        }
        if let Some(name) = missing {
            return Err(Refusal::MissingClaim(name));
        }
        if let Some(refusal) = claims.iter().find_map(|&number| self.refusal(number)) {
            return Err(refusal);
        }
        let suitable =
            claims.iter().map(|&number| self.suitable_volumes(&self.claims[number])).collect();
        Ok(Mounted { claims, suitable })
    }

    /// The existing volumes that a pod's waiting claims would take on `node`, by claim number.
    pub(super) fn volumes_on(
        &self,
        mounted: &Mounted,
        node: usize,
    ) -> Result<Vec<(usize, &'a Volume<'a>)>, Obstacle<'a>> {
        let host = &self.inventory.nodes[node];
        let mut taken: Vec<(usize, &Volume<'_>)> = Vec::new();
        for (&number, suitable) in mounted.claims.iter().zip(&mounted.suitable) {
            let state = self.claims[number].state;
            let ClaimState::AwaitsPod(class) = state else {
                if state.reaches(host) {
                    continue;
                }
                return Err(Obstacle::VolumeElsewhere(number));
            };
            let is_left =
                |volume: &Volume<'_>| taken.iter().all(|(_, other)| other.id != volume.id);
            let found = suitable.as_ref().and_then(|suitable| {
                self.volumes_by_node[node]
                    .iter()
                    .find(|volume| suitable[volume.id] && is_left(volume))
            });
            match found {
                Some(volume) => taken.push((number, volume)),
                None if class.provisions() && class.allows(host) => {}
                None => return Err(Obstacle::NoVolume(number)),
            }
        }
        Ok(taken)
    }

    /// Settles the claims of a pod that has been given `node`.
    pub(super) fn attach(&mut self, mounted: &Mounted, pod: Pod<'a>, node: usize) {
        for (number, volume) in self.volumes_on(mounted, node).unwrap_or_default() {
            self.holders[volume.id] = Some(number);
            self.claims[number].state = ClaimState::Bound(volume);
        }
        for &number in &mounted.claims {
            let claim = &mut self.claims[number];
            if let ClaimState::AwaitsPod(class) = claim.state {
                claim.state =
                    ClaimState::Provisioned { class, zone: self.inventory.nodes[node].label(ZONE) };
            }
            if pod.workload.timing() == Timing::Lasting {
                claim.nodes.push(node);
            }
        }
    }

    fn attach_existing_pods(&mut self) {
        for workload in self.inventory.workloads.iter().filter(|workload| !workload.in_release) {
            let node = workload.node_name().and_then(|name| self.inventory.node_number(name));
            for mount in &workload.mounts {
                if let Mount::Shared(name) = mount
                    && let Some(number) = self.find(workload.namespace, name.text())
                {
                    self.claims[number].nodes.extend(node);
                }
            }
        }
    }

    /// A bound volume shows that its claim exists, also where the description lists no claims.
    fn find(&mut self, namespace: &'a str, name: &'a str) -> Option<usize> {
        let listed = self.numbers.get(&(namespace, name.to_owned())).copied();
        listed.or_else(|| {
            let implied = self.inventory.implied_claims.get(&(namespace, name))?;
            Some(self.create(implied, name.to_owned()))
        })
    }

    /// Does nothing if a claim of that name exists.
    fn create(&mut self, spec: &'a ClaimSpec<'a>, name: String) -> usize {
        let next = self.claims.len();
        let number = *self.numbers.entry((spec.namespace, name.clone())).or_insert(next);
        if number == next {
            let free =
                self.inventory.volumes.iter().filter(|volume| self.holders[volume.id].is_none());
            let state = ClaimState::first(spec, &name, free, self.inventory);
            if let ClaimState::Bound(volume) = state {
                self.holders[volume.id] = Some(number);
            }
            self.claims.push(Claim {
                spec,
                name,
                state,
                consumers: Vec::new(),
                nodes: Vec::new(),
                is_of_release: false,
            });
        }
        self.claims[number].is_of_release |= spec.in_release;
        number
    }

    /// Why a claim keeps a further pod off every node.
    fn refusal(&self, number: usize) -> Option<Refusal<'a>> {
        let claim = &self.claims[number];
        if matches!(claim.state, ClaimState::Unbound) {
            return Some(Refusal::UnboundClaim);
        }
        let is_exclusive = claim.spec.access_modes.contains("ReadWriteOncePod");
        (is_exclusive && !claim.nodes.is_empty()).then_some(Refusal::ExclusiveClaim(number))
    }

    fn suitable_volumes(&self, claim: &Claim<'a>) -> Option<Vec<bool>> {
        let ClaimState::AwaitsPod(class) = claim.state else {
            return None;
        };
        let suits = |volume: &Volume<'_>| {
            volume.reserved_for.is_none()
                && self.holders[volume.id].is_none()
                && volume.mismatches(claim.spec, class.name).next().is_none()
        };
        Some(self.inventory.volumes.iter().map(suits).collect::<Vec<_>>())
            .filter(|suitable| suitable.contains(&true))
    }
}

fn volumes_by_node<'a>(inventory: &'a Inventory<'a>) -> Vec<Vec<&'a Volume<'a>>> {
    let waits = |volume: &Volume<'_>| {
        inventory.classes.get(volume.class).is_some_and(|class| class.waits_for_pod)
    };
    let mut volumes: Vec<_> = inventory
        .volumes
        .iter()
        .filter(|volume| volume.reserved_for.is_none() && waits(volume))
        .collect();
    volumes.sort_by_key(|volume| volume.capacity);
    let within_reach =
        |node| volumes.iter().copied().filter(|volume| volume.affinity_selects(node)).collect();
    inventory.nodes.iter().map(within_reach).collect()
}
