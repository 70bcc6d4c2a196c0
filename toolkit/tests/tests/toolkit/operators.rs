//! Reductions and scans with a user's operator, against plain loops.

use std::fmt::Debug;

use warpmat::custom::CompiledOperator;
use warpmat::{Axis, Element, Jagged, Result};
use warpmat_toolkit_tests::layers::IDENTITY;
use warpmat_toolkit_tests::operators::{Compose, NaturalSum, SumOfSquaresPlusOne};

use crate::common::{assert_refused, assert_same, device, in_every_layout};

fn running<O: CompiledOperator>(values: impl Iterator<Item = O::Value>) -> Vec<O::Value> {
    let step = |total: &mut O::Value, value| {
        *total = O::combine(*total, O::map(value));
        Some(*total)
    };
    values.scan(O::IDENTITY, step).collect()
}

fn total<O: CompiledOperator>(values: impl Iterator<Item = O::Value>) -> O::Value {
    running::<O>(values).pop().unwrap_or(O::IDENTITY)
}

fn check<O: CompiledOperator<Value: Element + Debug> + Copy>(
    operator: O,
    draw: impl Fn(&mut fastrand::Rng) -> O::Value,
) -> Result<()> {
    let (dev, mut rng) = (device(), fastrand::Rng::with_seed(1));
    for [rows, columns] in [[0, 3], [1, 1], [1, 20_001], [3, 1030], [1030, 3], [70, 90]] {
        let x: Vec<_> = (0..rows * columns).map(|_| draw(&mut rng)).collect();
        let row = |row: usize| x[row * columns..][..columns].iter().copied();
        let column = |column: usize| x.iter().copied().skip(column).step_by(columns);
        for stored in in_every_layout(&dev, &[rows, columns], &x, draw(&mut rng))? {
            let (view, case) = (stored.view(), (stored.name, rows, columns));
            assert_eq!(view.reduce(operator)?, total::<O>(x.iter().copied()), "{case:?}");
            let of_rows = Vec::from_iter((0..rows).map(row).map(total::<O>));
            assert_same(&view.reduce_axis(operator, Axis(1))?.to_vec()?, &of_rows, case);
            let of_columns = Vec::from_iter((0..columns).map(column).map(total::<O>));
            assert_same(&view.reduce_axis(operator, Axis(0))?.to_vec()?, &of_columns, case);
            assert_same(&view.scan(operator)?.to_vec()?, &running::<O>(x.iter().copied()), case);
            let down = Vec::from_iter((0..columns).map(column).flat_map(running::<O>));
            assert_same(&view.scan_axis(operator, Axis(0))?.t().to_vec()?, &down, case);
        }
    }
    let segments = [0, 1, 9000, 0, 0, 33, 2500, 7, 0]
        .map(|len| Vec::from_iter((0..len).map(|_| draw(&mut rng))));
    let expected = segments.each_ref().map(|segment| total::<O>(segment.iter().copied()));
    assert_eq!(Jagged::from_rows(&dev, &segments)?.reduce(operator)?.to_vec()?, expected);
    Ok(())
}

#[test]
fn an_operator_that_does_not_commute_keeps_the_order() -> Result<()> {
    check(Compose, |rng| rng.u32(..) | IDENTITY)
}

#[test]
fn each_element_is_mapped_once() -> Result<()> {
    check(SumOfSquaresPlusOne, |rng| rng.i8(..).into())
}

#[test]
fn a_missing_axis_is_refused() -> Result<()> {
    let x = device().vector(&[1u32])?;
    assert_refused(x.reduce_axis(Compose, Axis(1)), &["reduce_axis", "no axis 1"]);
    assert_refused(x.scan_axis(Compose, Axis(1)), &["scan_axis", "no axis 1"]);
    Ok(())
}

#[test]
fn the_simulator_is_right_again_after_a_fault_in_an_operator() -> Result<()> {
    let dev = warpmat::Device::simulator();
    let mut twos = dev.full([100_000], 2)?;
    twos.slice_mut(warpmat::ix![-1])?.fill(-1_000_000)?;
    assert_refused(twos.reduce(NaturalSum), &["panicked"]);
    twos.fill(2)?;
    assert_eq!(twos.reduce(NaturalSum)?, 200_000);
    Ok(())
}
