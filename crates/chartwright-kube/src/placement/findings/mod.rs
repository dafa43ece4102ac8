//! Turns an outcome into findings, each with its cause, the line to edit and a way out.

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
