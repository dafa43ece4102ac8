//! Renders one chart for many tenants, on every core.
//!
//! `cargo run --release --example tenants -- charts/consul`

use std::{env, thread};

use chartwright::{Chart, Result, Values};

const TENANTS: usize = 1000;

fn main() -> Result<()> {
    // The chart is parsed once, and every thread shares it.
    let chart = Chart::load(env::args().nth(1).unwrap_or_else(|| "charts/consul".into()))?;
    let workers = thread::available_parallelism().map_or(1, usize::from);
    let render_share = |worker| {
        (worker..TENANTS)
            .step_by(workers)
            .map(|tenant| render(&chart, tenant))
            .sum::<Result<usize>>()
    };
    let manifests = thread::scope(|scope| {
        let shares: Vec<_> =
            (0..workers).map(|worker| scope.spawn(move || render_share(worker))).collect();
        shares
            .into_iter()
            .map(|share| share.join().expect("a render does not panic"))
            .sum::<Result<usize>>()
    })?;
    println!("{manifests} manifests for {TENANTS} tenants");
    Ok(())
}

/// Returns the number of manifests.
fn render(chart: &Chart, tenant: usize) -> Result<usize> {
    let name = format!("tenant-{tenant}");
    let values = Values::new().set_string(&format!("nameOverride={name}"))?;
    let release = chart.release(&name).namespace(&name).values(values).render()?;
    Ok(release.manifests().len())
}
