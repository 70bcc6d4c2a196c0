//! Cumulative sums.

use warpmat::{Axis, ix};

use crate::harness::{Suite, check, data};

const LEN: usize = 1 << 28;

/// Checks the sums along lines of `len` elements, `step` apart, by adding up the same in `f64`.
fn check_sums(sums: &[f32], values: &[f32], len: usize, step: usize) {
    /// Enough lines and tiles to go wrong in, and quick to add on one core.
    const CHECKED: usize = 1 << 24;
    let mut exact: Vec<f64> = values[..CHECKED].iter().map(|&value| value.into()).collect();
    for i in (0..CHECKED).filter(|i| !(i / step).is_multiple_of(len)) {
        exact[i] += exact[i - step];
    }
    check::close(&sums[..CHECKED], CHECKED, 1e-6, |i| exact[i]);
    let last: f64 = values.iter().rev().step_by(step).take(len).map(|&x| f64::from(x)).sum();
    check::close(&sums[values.len() - 1..], 1, 1e-6, |_| last);
}

pub fn add_cases(suite: &mut Suite) {
    for (name, skipped) in [("cumsum", 0), ("cumsum/offset", 1)] {
        suite.case(name, move |dev, timer| {
            let values = data::uniform_f32(LEN, 1);
            let whole = dev.vector(&values)?;
            let vector = whole.slice(ix![skipped..])?;
            check_sums(&vector.cumsum()?.to_vec()?, &values[skipped..], LEN - skipped, 1);
            timer.time(|| vector.cumsum())
        });
    }

    let matrices = [
        ("cumsum/short_rows", 16, 1),
        ("cumsum/columns", 2048, 0),
        ("cumsum/narrow_columns", 4, 0),
    ];
    for (name, columns, axis) in matrices {
        suite.case(name, move |dev, timer| {
            let (values, shape) = (data::uniform_f32(LEN, 1), [LEN / columns, columns]);
            let matrix = dev.matrix(shape, &values)?;
            let sums = matrix.cumsum_axis(Axis(axis))?.to_vec()?;
            check_sums(&sums, &values, shape[axis], matrix.strides()[axis] as usize);
            timer.time(|| matrix.cumsum_axis(Axis(axis)))
        });
    }
}
