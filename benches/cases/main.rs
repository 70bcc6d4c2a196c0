//! The benchmarks: `cargo bench --features cuda,fft,sparse -- [FILTER]`, one module for each family of cases.
//!
//! A case has the name and the sizes of its peer in `benches/peers.py` or
//! one of the `peer_*.py` beside it. `BASE/VARIANT` names a case
//! with no peer, such as an odd size or an offset view, which is compared with `BASE`. With
//! `WARPMAT_BENCH_SWEEP` set, the cases are those of [`sweep`] instead.

mod copy;
mod decompositions;
mod elementwise;
mod factors;
mod harness;
mod index;
mod linalg;
mod metropolis;
mod order;
mod partitions;
mod programs;
mod reduce;
mod sampling;
mod scan;
mod segments;
mod signals;
mod sort;
mod sparse;
mod sweep;
mod transfer;
mod types;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut suite = harness::Suite::default();
    if let Ok(choice) = std::env::var("WARPMAT_BENCH_SWEEP") {
        sweep::add_cases(&mut suite, &choice);
        return suite.run();
    }
    copy::add_cases(&mut suite);
    elementwise::add_cases(&mut suite);
    index::add_cases(&mut suite);
    linalg::add_cases(&mut suite);
    reduce::add_cases(&mut suite);
    sampling::add_cases(&mut suite);
    scan::add_cases(&mut suite);
    segments::add_cases(&mut suite);
    sort::add_cases(&mut suite);
    partitions::add_cases(&mut suite);
    factors::add_cases(&mut suite);
    metropolis::add_cases(&mut suite);
    transfer::add_cases(&mut suite);
    types::add_cases(&mut suite);
    programs::add_cases(&mut suite);
    order::add_cases(&mut suite);
    decompositions::add_cases(&mut suite);
    signals::add_cases(&mut suite);
    sparse::add_cases(&mut suite);
    suite.run()
}
