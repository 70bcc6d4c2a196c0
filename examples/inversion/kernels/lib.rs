//! The end of a Metropolis move, which would otherwise take a dozen small launches.
//!
//! A warp takes one chain: it adds up the cost of the proposal, draws whether to move, and if so
//! copies the proposal over the chain's model.

#![no_std]

use warpmat_std::prelude::*;
use warpmat_std::random::Generator;

const THREADS: u32 = 256;
/// The chains that one block takes.
pub const CHAINS_PER_BLOCK: usize = (THREADS / WARP_SIZE) as usize;

/// This lane's share of the columns of a row.
fn columns(len: usize) -> impl Iterator<Item = usize> {
    (warp::lane_id() as usize..len).step_by(WARP_SIZE as usize)
}

/// The cost of a model is `beta |prediction - data|^2 + precision |model|^2`.
///
/// # Safety
/// `models`, `costs` and `accepted` must each have a row for each of `chains`, and those of `models`
/// must be as long as those of `proposals`.
#[kernel(threads = THREADS)]
pub unsafe fn accept_or_reject(
    models: GlobalMut<f64>,
    costs: GlobalMut<f64>,
    accepted: GlobalMut<bool>,
    proposals: &[f64],
    predictions: &[f64],
    data: &[f64],
    seed: &[u64],
    chains: u64,
    parameters: u64,
    beta: f64,
    precision: f64,
) {
    let chain = grid::thread_index() / u64::from(WARP_SIZE);
    if chain >= chains {
        return;
    }
    let proposal = &proposals[(chain * parameters) as usize..][..parameters as usize];
    let prediction = &predictions[chain as usize * data.len()..][..data.len()];
    let add_square = |sum, x: f64| GpuFloat::mul_add(x, x, sum);
    let misfit = columns(data.len()).map(|i| prediction[i] - data[i]).fold(0.0, add_square);
    let size = columns(proposal.len()).map(|i| proposal[i]).fold(0.0, add_square);
    let chance: f64 = Generator::new(seed[0], 0, chain).uniform();

    // SAFETY: the whole warp gets here, and it alone has this chain's rows.
    unsafe {
        let cost = warp::reduce(beta * misfit + precision * size, |a, b| a + b);
        let is_first = warp::lane_id() == 0;
        let moves = warp::any(is_first && chance < GpuFloat::exp((costs.load(chain) - cost) / 2.0));
        if is_first {
            accepted.store(chain, moves);
        }
        if is_first && moves {
            costs.store(chain, cost);
        }
        if moves {
            columns(proposal.len())
                .for_each(|i| models.at(chain * parameters).store(i, proposal[i]));
        }
    }
}
