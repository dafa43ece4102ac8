//! Turns a simulation into findings, each with its cause, the field to edit and a remedy.

mod claims;
mod hooks;
mod needs;
mod obstacles;
mod pods;
mod prose;
mod volumes;

pub(super) use claims::unbound_claims;
pub(super) use hooks::early_hooks;
pub(super) use needs::needs;
pub(super) use pods::pending_pods;
pub(super) use volumes::wrong_volumes;
