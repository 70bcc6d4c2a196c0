//! Extreme indices, axes, offsets and steps.

use std::ops::Bound;

use warpmat::{
    Axis, Boxes, CheckedIndices, Ddof, Jagged, Partitions, Random, Result, Slice, Triangle, ix,
};

use super::HUGE;
use crate::common::{assert_refused, device};

const MAX: usize = usize::MAX;

#[test]
fn extreme_slices_are_clipped_and_extreme_indices_refused() -> Result<()> {
    let dev = device();
    let mut v = dev.vector(&[1, 2, 3])?;
    let (min, max) = (Some(i64::MIN), Some(i64::MAX));
    assert_eq!(v.slice(ix![Slice::new(min, max, i64::MAX)])?.to_vec()?, [1]);
    assert_eq!(v.slice(ix![Slice::new(max, min, i64::MIN)])?.to_vec()?, [3]);
    assert_eq!(v.gather(ix![isize::MAX..=isize::MIN;-1])?.to_vec()?, [3, 2, 1]);
    assert_refused(v.slice(ix![..;0]), &["step", "zero"]);
    assert_refused(v.slice(ix![MAX]), &["index 18446744073709551615"]);
    assert_refused(v.slice(ix![isize::MIN]), &["index -9223372036854775808"]);

    // None of these may wrap or be cut short to an index in range.
    let nine = dev.vector(&[9])?;
    for index in [u64::MAX, 1 << 63, 1 << 32] {
        let (on_device, named) = (dev.vector(&[0, index])?, format!("index {index} "));
        assert_refused(v.gather(ix![&[index]]), &[&named]);
        assert_refused(v.take_along_axis(&on_device, Axis(0)), &[&named]);
        assert_refused(v.scatter_add(ix![&on_device], &nine), &[&named]);
    }
    assert_refused(v.gather(ix![&dev.vector(&[u32::MAX])?]), &["index 4294967295 "]);
    let for_a_longer_axis = CheckedIndices::new(&dev.vector(&[i64::MAX - 1])?, MAX)?;
    assert_refused(v.scatter(ix![&for_a_longer_axis], &nine), &["out of range"]);
    assert_eq!(v.to_vec()?, [1, 2, 3]);
    Ok(())
}

#[test]
fn blocks_that_reach_past_the_largest_number_are_refused() -> Result<()> {
    let dev = device();
    let (mut m, v) = (dev.matrix([2, 2], &[1, 2, 3, 4])?, dev.vector(&[5, 6])?);
    assert_refused(m.submatrix(..=MAX, ..), &["not within axis 0"]);
    assert_refused(m.submatrix(.., (Bound::Excluded(MAX), Bound::Unbounded)), &["axis 1"]);
    assert_refused(m.tovector([1, 1], MAX), &["reach past"]);
    assert_refused(m.tovector([MAX, 0], 1), &["out of range"]);
    assert_refused(m.get_row(MAX), &["out of range"]);
    assert_refused(m.set_col(MAX, &v), &["out of range"]);
    assert_refused(m.insert([MAX, 0], &*v.reshape([2, 1])?), &["not within"]);
    assert_refused(m.copytile([0, MAX], .., ..), &["not within"]);
    assert_refused(m.duplicate_vector(&v, [2, 2], MAX), &["reach past"]);
    assert_refused(m.duplicate_vector(&v, [MAX, 1], 1), &["not within"]);
    assert_eq!([m.diagonal(isize::MIN)?.size(), m.diagonal(isize::MAX)?.size()], [0, 0]);
    assert_eq!(m.to_vec()?, [1, 2, 3, 4]);
    m.duplicate_vector(&v, [2, 1], MAX)?;
    assert_eq!(m.to_vec()?, [5, 2, 5, 4]);
    Ok(())
}

#[test]
fn huge_axes_are_refused() -> Result<()> {
    let dev = device();
    let m = dev.eye::<f64>(2)?;
    // Cut short to 5, 6 or 32 bits, these would be axis 0.
    for axis in [32, 64, 1 << 32, MAX] {
        let named = format!("no axis {axis} ");
        assert_refused(m.sum_axis([Axis(1), Axis(axis)]), &[&named]);
        assert_refused(m.cumsum_axis(Axis(axis)), &[&named]);
        assert_refused(m.take_along_axis(&dev.eye::<i64>(2)?, Axis(axis)), &[&named]);
        assert_refused(dev.concatenate(&[&m], Axis(axis)), &[&named]);
        assert_refused(dev.stack(&[&m], Axis(axis)), &[&named]);
        assert_refused(m.permute(&[1, axis]), &["each axis"]);
    }
    Ok(())
}

#[test]
fn a_huge_ddof_gives_nan() -> Result<()> {
    let dev = device();
    let m = dev.matrix([3, 1], &[1.0f64, 2.0, 4.0])?;
    let jagged = Jagged::from_rows(&dev, &[[1.0f64, 2.0, 4.0]])?;
    for ddof in [1 << 32, 1 << 63, MAX].map(Ddof) {
        let spreads = [
            m.var(ddof)?,
            m.nansd(ddof)?,
            m.mean_sd_axis(Axis(0), ddof)?.1.item()?,
            m.cov(ddof)?.item()?,
            m.cov_weighted(&dev.full([3], 1.0)?, ddof)?.item()?,
            jagged.mean_sd(ddof)?.1.item()?,
        ];
        assert!(spreads.iter().all(|spread| spread.is_nan()), "{spreads:?} for {ddof:?}");
    }
    Ok(())
}

#[test]
fn a_huge_shift_finds_nothing() -> Result<()> {
    let dev = device();
    let (keys, values) = (dev.vector(&[7, 7, 7])?, dev.vector(&[1i64, 2, 3])?);
    for partitions in [Partitions::runs(&keys)?, Partitions::groups(&keys)?] {
        for offset in [i64::MIN, i64::MAX, (1 << 32) + 1] {
            assert_eq!(partitions.lead(&values, offset)?.to_vec()?, [None; 3]);
            assert_eq!(partitions.lag_or(&values, offset, 9)?.to_vec()?, [9; 3]);
            assert_eq!(partitions.diff(&values, offset)?.to_vec()?, [None; 3]);
        }
    }
    Ok(())
}

#[test]
fn lengths_and_offsets_that_wrap_are_refused() -> Result<()> {
    let dev = device();
    let values = || dev.vector(&[1.0f64, 2.0]);
    let signed = |integers: &[i64]| dev.vector(integers);
    // Each list of lengths adds up to 2, modulo 2^64 or 2^32.
    for lengths in [&[i64::MAX, i64::MAX, 4][..], &[i64::MIN, i64::MIN, 2], &[3, -1]] {
        assert_refused(Jagged::from_lengths(values()?, &signed(lengths)?), &["position 0"]);
    }
    assert_refused(
        Jagged::from_lengths(values()?, &dev.vector(&[1, u64::MAX, 2])?),
        &["position 1"],
    );
    assert_refused(Jagged::from_lengths(values()?, &dev.vector(&[u32::MAX, 3])?), &["position 0"]);
    for middle in [i64::MIN, i64::MAX, -1] {
        assert_refused(Jagged::from_offsets(values()?, &signed(&[0, middle, 2])?), &["position 1"]);
    }
    assert_refused(
        Jagged::from_offsets(values()?, &dev.vector(&[0, u64::MAX, 2])?),
        &["past the end"],
    );

    let one = dev.vector(&[1.0f64])?;
    let (row, whole) = (one.broadcast([1, HUGE])?, signed(&[HUGE as i64])?);
    assert_refused(Jagged::from_padded(&row, &whole), &["out of memory"]);
    assert_refused(Boxes::from_shapes(values()?, &[[MAX, MAX], [1, 1]]), &["position 0", "2^56"]);
    assert_refused(Boxes::<f64, 2>::zeros(&dev, &[[HUGE, 1]; 256]), &["2^56"]);
    let hollow = Boxes::from_shapes(values()?, &[[1, 2], [HUGE, 0]])?;
    assert_eq!(hollow.item(1)?.sum()?, 0.0);
    assert_refused(hollow.item(MAX), &["out of range"]);
    Ok(())
}

#[test]
fn arange_copes_with_the_ends_of_its_types() -> Result<()> {
    let dev = device();
    assert_eq!(dev.arange(i64::MIN, i64::MAX, i64::MAX)?.to_vec()?, [i64::MIN, -1, i64::MAX - 1]);
    assert_eq!(dev.arange(i64::MAX, i64::MIN, i64::MIN)?.to_vec()?, [i64::MAX, -1]);
    assert_eq!(dev.arange(1, u64::MAX, u64::MAX)?.to_vec()?, [1]);
    assert_eq!(dev.arange(0.0, 1e-300, 1e300)?.to_vec()?, [0.0]);
    assert_eq!(dev.arange(0.0, -1e300, 1e-300)?.to_vec()?, []);
    assert_eq!(dev.arange(-f32::MAX, f32::MAX, f32::MAX)?.to_vec()?, [-f32::MAX, 0.0]);
    assert_refused(dev.arange(0, u64::MAX, 1), &["arange", "2^56"]);
    assert_refused(dev.arange(0.0, 1.0, 5e-324), &["arange", "finer than f64"]);
    assert_refused(dev.arange(0.0, 1.0, 1e-15), &["out of memory"]);
    for odd in [f64::NAN, f64::INFINITY] {
        for [start, stop, step] in [[odd, 1.0, 1.0], [0.0, odd, 1.0], [0.0, 1.0, odd]] {
            assert_refused(dev.arange(start, stop, step), &["cannot go from"]);
        }
    }
    Ok(())
}

#[test]
fn parameters_that_are_not_numbers_are_refused() -> Result<()> {
    let dev = device();
    let (mut random, mut m) = (Random::new(&dev, u64::MAX)?, dev.eye::<f64>(2)?);
    assert_refused(random.uniform_into(f64::MIN..f64::MAX, &mut m), &["finite"]);
    assert_refused(random.uniform_into(0.0..f64::NAN, &mut m), &["finite"]);
    assert_refused(random.normal_into(0.0, f64::NAN, &mut m), &["finite"]);
    assert_refused(random.integers(i64::MIN..i64::MIN, [1]), &["empty"]);
    assert_refused(random.integers((Bound::Excluded(u64::MAX), Bound::Unbounded), [1]), &["empty"]);
    assert_refused(m.clamp_in_place(f64::NAN, 0.0), &["NaN"]);
    assert_eq!(m.to_vec()?, [1.0, 0.0, 0.0, 1.0]);
    assert_refused(m.mul(f64::INFINITY)?.cholesky(Triangle::Lower), &["pivot"]);
    let lowest = dev.vector(&[i64::MIN])?;
    assert_eq!([lowest.neg()?.item()?, lowest.abs()?.item()?], [i64::MIN; 2]);
    Ok(())
}
