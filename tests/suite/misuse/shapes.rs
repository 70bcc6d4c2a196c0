//! Every kind of call on operands that are empty or vast.

use std::panic::{AssertUnwindSafe, catch_unwind};

use warpmat::Triangle::Lower;
use warpmat::{Error, Result, Side, ix};

use super::HUGE;
use super::calls::{self, BOUNDED, Call};
use super::operands::{Operand, is_vast, numbers};
use crate::common::{device, large_cases, unchecked_device};

const SMALL: [&[usize]; 6] = [&[], &[1], &[2], &[2, 2], &[1, 2, 2], &[1; 8]];
const EMPTY: [&[usize]; 11] = [
    &[0],
    &[0, 0],
    &[0, 2],
    &[2, 0],
    &[0, HUGE],
    &[HUGE, 0],
    &[0, 2, 2],
    &[HUGE, 0, 0],
    &[0, HUGE, 0],
    &[HUGE / 2, 2, 0],
    &[0, 2, HUGE / 2],
];
const VAST: [&[usize]; 5] = [&[HUGE], &[1, HUGE], &[HUGE / 2, 2], &[HUGE, 1, 1], &[HUGE / 4, 2, 2]];

/// Makes each call on every combination of shapes that has a hostile one in it.
fn try_all(calls: &[&Call], others: &[&[usize]], hostile: &[&[usize]]) -> Result<()> {
    if !large_cases() {
        return Ok(());
    }
    let (dev, shapes) = (unchecked_device(), [others, hostile].concat());
    let operands = shapes.iter().map(|shape| Operand::new(&dev, shape));
    let operands: Vec<_> = operands.collect::<Result<_>>()?;
    let views: Vec<_> = operands.iter().map(Operand::views).collect::<Result<_>>()?;
    let outs = shapes.iter().filter(|shape| !is_vast(shape)).map(|shape| numbers(&dev, shape));
    let mut outs: Vec<_> = outs.collect::<Result<_>>()?;

    let mut faults = Vec::new();
    for call in calls {
        let [a_count, b_count, out_count] =
            ["a", "b", "out"].map(|operand| if call.uses(operand) { shapes.len() } else { 1 });
        let pairs =
            views.iter().take(a_count).flat_map(|a| views[..b_count].iter().map(move |b| (a, b)));
        for (a, b) in pairs {
            for out in outs.iter_mut().take(out_count) {
                if [a.shape(), b.shape(), out.shape()].iter().all(|shape| others.contains(shape)) {
                    continue;
                }
                let outcome = catch_unwind(AssertUnwindSafe(|| (call.run)(a, b, out)));
                if !outcome.as_ref().is_ok_and(is_answer) {
                    let shapes = [a.shape(), b.shape(), out.shape()];
                    faults.push(format!("{} on {shapes:?}: {outcome:?}", call.source));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    dev.synchronize()
}

/// A value, or an error that is about the input rather than a kernel.
fn is_answer(outcome: &Result<()>) -> bool {
    !matches!(
        outcome,
        Err(Error::Launch { .. }
            | Error::Simulator { .. }
            | Error::Fault { .. }
            | Error::Driver { .. })
    )
}

#[test]
fn empty_operands_give_a_value_or_an_error() -> Result<()> {
    try_all(&Vec::from_iter(calls::all()), &SMALL, &EMPTY)
}

#[test]
fn vast_broadcasts_give_a_value_or_an_error() -> Result<()> {
    try_all(&Vec::from_iter(BOUNDED), &[&SMALL[..], &EMPTY].concat(), &VAST)
}

#[test]
fn a_batch_of_no_matrices_takes_no_time_whatever_their_order() -> Result<()> {
    const ORDER: usize = 1 << 28;
    let dev = device();
    let mut none = dev.zeros::<f64, _>([0, ORDER, ORDER])?;
    let results = [
        none.cholesky(Lower)?,
        none.inverse_cholesky(Lower)?,
        none.cholesky_factor(Lower)?.solve(&none)?,
        none.inverse()?,
        none.lu()?.solve(&none)?,
        none.matmul(&none)?,
        none.triangular(Lower)?.solve(Side::Left, &none)?,
    ];
    assert!(results.iter().all(|result| result.shape() == none.shape()));
    assert_eq!([none.determinants()?.size(), none.log_dets()?.size()], [0, 0]);
    none.cholesky_in_place(Lower)
}

#[test]
fn a_vast_batch_of_empty_matrices_has_an_inverse() -> Result<()> {
    assert_eq!(device().zeros::<f64, _>([HUGE, 0, 0])?.inverse()?.shape(), [HUGE, 0, 0]);
    Ok(())
}

#[test]
fn a_vast_broadcast_can_be_viewed_indexed_and_printed() -> Result<()> {
    let pair = device().vector(&[1u8, 2])?;
    let vast = pair.broadcast([HUGE / 2, 2])?;
    assert_eq!(vast.slice(ix![..;-(HUGE as i64 / 4), 1])?.to_vec()?, [2, 2]);
    assert_eq!(vast.gather(ix![&[-1, HUGE as i64 / 2 - 1], &[1, 0]])?.to_vec()?, [2, 1]);
    assert_eq!(vast.tovector([HUGE / 2 - 1, 0], 2)?.to_vec()?, [1, 2]);
    assert_eq!(vast.t().to_string(), "[[1 1 1 ... 1 1 1]\n [2 2 2 ... 2 2 2]]");
    Ok(())
}

#[test]
fn views_of_an_empty_array_never_wander_off() -> Result<()> {
    let empty = device().zeros::<f64, _>([0, HUGE])?;
    let mut view = empty.view();
    for _ in 0..200 {
        view = view.slice(ix![.., -1..])?.reshape([0, HUGE])?;
    }
    assert_eq!(view.gather(ix![.., &[-1]])?.shape(), [0, 1]);
    Ok(())
}
