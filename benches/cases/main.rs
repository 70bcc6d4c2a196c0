//! The benchmarks: `cargo bench --features cuda -- [FILTER]`, one module for each family of cases.
//!
//! A case has the name and the sizes of its peer in `benches/peers.py`. `BASE/VARIANT` names a case
//! with no peer, such as an odd size or an offset view, which is compared with `BASE`.

mod harness;
mod transfer;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut suite = harness::Suite::default();
    transfer::add_cases(&mut suite);
    suite.run()
}
