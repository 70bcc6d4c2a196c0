//! Gathers by index arrays, against plain loops.

use warpmat::{Axis, CheckedIndices, Device, Matrix, Result, Vector, ix};

use super::{indices, position};
use crate::common::{
    self, Sample, around, assert_refused, assert_same, for_each_element, in_every_layout,
    positions, values,
};

/// Takes `count` slices along `axis`, from every layout and into every layout.
fn take<T: Sample>(dev: &Device, shape: [usize; 2], axis: usize, count: usize) -> Result<()> {
    let (data, picks) = (values::<T>(shape[0] * shape[1], 1), indices(count, shape[axis], 2));
    let mut result = shape;
    result[axis] = count;
    let element = |mut at: Vec<usize>| {
        at[axis] = position(picks[at[axis]], shape[axis]);
        data[at[0] * shape[1] + at[1]]
    };
    let expected: Vec<T> = positions(&result).map(element).collect();
    let picks = dev.vector(&picks)?;
    let index = || {
        let mut index = warpmat::Ix::new();
        (0..axis).for_each(|_| index.push(..));
        index.push(&picks);
        index
    };
    let sources = in_every_layout(dev, &shape, &data, T::ONE)?;
    let outs = in_every_layout(dev, &result, &vec![T::ZERO; expected.len()], T::ONE)?;
    for (source, mut out) in sources.iter().zip(outs) {
        let context = (T::DTYPE, source.name, shape, axis, count);
        assert_same(&source.view().gather(index())?.to_vec()?, &expected, context);
        sources[0].view().gather_into(index(), &mut out.view_mut())?;
        assert_same(&out.view().to_vec()?, &expected, context);
    }
    Ok(())
}

#[test]
fn takes_rows_of_every_width() -> Result<()> {
    let dev = common::device();
    for width in [1, 4, 7, 8, 9, 32, 128] {
        for_each_element!(take(&dev, [5, width], 0, 9): f32, f64, u8, u16);
    }
    for_each_element!(take(&dev, [4, 3], 1, 5));
    Ok(())
}

#[test]
fn takes_across_the_edges_of_tiles() -> Result<()> {
    let dev = common::device();
    for count in around(&[1024]) {
        take::<f32>(&dev, [50, 1], 0, count)?;
    }
    for (width, count) in [(9, 456), (64, 65), (4095, 2), (4096, 2), (4097, 3)] {
        take::<f32>(&dev, [3, width], 0, count)?;
    }
    take::<f64>(&dev, [2, 2049], 0, 3)
}

#[test]
fn copies_many_columns_of_long_rows() -> Result<()> {
    let dev = common::device();
    let rows = if common::has_few_multiprocessors(&dev) { 3 } else { 300 };
    take::<f64>(&dev, [rows, 2049], 1, 2049)?;
    take::<f32>(&dev, [rows, 4096], 1, 513)?;

    let (m, mut picks) = (dev.zeros::<f64, _>([rows, 2048])?, vec![0; 3000]);
    (picks[2500], picks[700]) = (-2049, 2048);
    assert_refused(m.copycols(&dev.vector(&picks)?), &["copycols", "index 2048", "axis 1"]);
    Ok(())
}

#[test]
fn copies_columns_into_a_matrix() -> Result<()> {
    let dev = common::device();
    let (m, mut out) = (dev.matrix([2, 2], &[1, 2, 3, 4])?, dev.zeros([2, 3])?);
    m.copycols_into(&dev.vector(&[1u32, 1, 0])?, &mut out)?;
    assert_refused(m.copycols_into(&dev.vector(&[0u64, 0, 2])?, &mut out), &["index 2", "axis 1"]);
    assert_refused(m.copycols_into(&dev.vector(&[0])?, &mut out), &["[2, 1]", "[2, 3]"]);
    assert_eq!(out.to_vec()?, [2, 2, 1, 4, 4, 3]);
    Ok(())
}

#[test]
fn pairs_index_arrays_of_every_layout() -> Result<()> {
    let (dev, shape) = (common::device(), [5, 9, 6]);
    let (data, is, js) = (values::<i32>(270, 1), indices(12, 5, 2), indices(4, 6, 3));
    let element = |at: Vec<usize>| {
        data[(position(is[at[0] * 4 + at[1]], 5) * 9 + at[2]) * 6 + position(js[at[1]], 6)]
    };
    let expected: Vec<i32> = positions(&[3, 4, 9]).map(element).collect();
    let j = dev.vector(&js.iter().map(|&j| j as i32).collect::<Vec<_>>())?;
    for source in in_every_layout(&dev, &shape, &data, 0)? {
        for i in in_every_layout(&dev, &[3, 4], &is, 99)? {
            let found = source.view().gather(ix![&i.view(), .., &j])?;
            assert_eq!(found.shape(), [3, 4, 9]);
            assert_same(&found.to_vec()?, &expected, (source.name, i.name));
        }
    }
    Ok(())
}

#[test]
fn results_carry_their_rank() -> Result<()> {
    let dev = common::device();
    let (a, i) = (dev.zeros::<f32, _>([2, 3, 4])?, dev.vector(&[0, 1, 2, 3, 0])?);
    let beside: Matrix<f32> = a.gather(ix![1, .., &i])?;
    let adjacent: Matrix<f32> = a.gather(ix![.., 1, &i])?;
    let masked: Vector<f32> = a.gather(ix![&dev.zeros::<bool, _>([2, 3])?, 0])?;
    assert_eq!([beside.shape(), adjacent.shape(), masked.shape()], [&[5, 3][..], &[2, 5], &[0]]);
    Ok(())
}

#[test]
fn names_the_index_that_is_out_of_range() -> Result<()> {
    let dev = common::device();
    let v = dev.vector(&[10, 20, 30])?;
    for bad in [&[0, 3][..], &[-4], &[i64::MIN], &[i64::MAX]] {
        let words = [&format!("index {} ", bad[bad.len() - 1]), "axis 0", "length is 3"];
        assert_refused(v.gather(ix![bad]), &words);
        assert_refused(v.gather(ix![&dev.vector(bad)?]), &words);
        assert_eq!(v.gather(ix![&dev.vector(&[-1])?])?.to_vec()?, [30]);
    }
    assert_refused(v.gather(ix![&dev.vector(&[u32::MAX])?]), &["index 4294967295"]);
    assert_refused(v.gather(ix![&dev.vector(&[u64::MAX])?]), &["index 18446744073709551615"]);
    assert_refused(v.gather(ix![&dev.vector(&[i32::MIN])?]), &["index -2147483648"]);
    let m = dev.zeros::<f32, _>([2, 3])?;
    assert_refused(m.gather(ix![&dev.vector(&[0])?, &dev.vector(&[4])?]), &["index 4", "axis 1"]);
    Ok(())
}

#[test]
fn names_the_first_of_many_offenders() -> Result<()> {
    let dev = common::device();
    let from = |first: i64| {
        dev.vector(&(0..5000).map(|i| if i < first { 0 } else { 9000 - i }).collect::<Vec<_>>())
    };
    let (early, late) = (from(10)?, from(1500)?);
    let (m, mut out) = (dev.zeros::<u8, _>([3, 9])?, dev.zeros([5000])?);
    assert_refused(m.gather(ix![&late, 0]), &["index 7500"]);
    assert_refused(m.gather(ix![&late]), &["index 7500"]);
    assert_refused(m.gather(ix![.., &late]), &["index 7500", "axis 1"]);
    assert_refused(m.gather(ix![&late, &early]), &["index 7500", "axis 0"]);
    assert_refused(m.gather_into(ix![&late, &early], &mut out), &["index 7500", "axis 0"]);
    Ok(())
}

#[test]
fn defers_only_the_verdict_on_device_indices() -> Result<()> {
    let dev = common::device();
    let (v, mut picks) = (dev.vector(&[10, 20, 30])?, dev.vector(&[2, 5])?);
    let bad = v.gather_deferred(ix![&picks])?;
    picks.copy_from_host(&[2, 0])?;
    assert_eq!(v.gather_deferred(ix![&picks])?.wait()?.to_vec()?, [30, 10]);
    assert_eq!(bad.value().to_vec()?.len(), 2);
    assert_refused(bad.wait(), &["index 5"]);
    assert_refused(v.gather_deferred(ix![&[5]]), &["index 5"]);
    Ok(())
}

#[test]
fn checks_indices_again_only_on_a_shorter_axis() -> Result<()> {
    let dev = common::device();
    let picks = dev.vector(&[2, -3])?;
    assert_refused(CheckedIndices::new(&picks, 2), &["index 2", "length is 2"]);
    let checked = CheckedIndices::new(&picks, 3)?;
    assert_eq!(dev.vector(&[1, 2, 3, 4])?.gather(ix![&checked])?.to_vec()?, [3, 2]);
    assert_refused(dev.vector(&[1, 2])?.gather(ix![&checked]), &["index 2", "axis 0"]);
    Ok(())
}

#[test]
fn handles_empty_arrays() -> Result<()> {
    let dev = common::device();
    let (no_rows, no_columns) = (dev.zeros::<f64, _>([0, 3])?, dev.zeros::<f64, _>([2, 0])?);
    assert_eq!(no_rows.gather(ix![&dev.vector::<i64>(&[])?])?.shape(), [0, 3]);
    assert_eq!(no_columns.gather(ix![&dev.vector(&[1, 1, 0])?])?.shape(), [3, 0]);
    assert_refused(no_columns.gather(ix![&dev.vector(&[5])?]), &["index 5", "axis 0"]);
    let from_nothing = no_rows.gather_deferred(ix![&dev.vector(&[0])?])?;
    assert_eq!(from_nothing.value().to_vec()?.len(), 3);
    assert_refused(from_nothing.wait(), &["index 0", "length is 0"]);
    Ok(())
}

#[test]
fn refuses_indices_that_do_not_fit() -> Result<()> {
    let dev = common::device();
    let m = dev.zeros::<f32, _>([2, 3])?;
    assert_refused(m.gather(ix![&[0, 1], &[0, 1, 2]]), &["[2]", "[3]", "broadcast"]);
    assert_refused(m.gather(ix![&[0], 0, &[0]]), &["3 axes", "[2, 3]"]);
    assert_refused(m.gather(ix![&dev.zeros::<i64, _>([1; 8])?]), &["9 axes", "limit"]);
    assert_refused(m.gather(ix![&Device::simulator().vector(&[0])?]), &["gather", "opened apart"]);
    Ok(())
}

#[test]
fn takes_along_each_axis() -> Result<()> {
    let (dev, shape) = (common::device(), [3, 9, 4]);
    let data = values::<f64>(108, 1);
    for (axis, of_indices, result) in
        [(0, [2, 9, 4], [2, 9, 4]), (1, [3, 11, 1], [3, 11, 4]), (2, [1, 9, 5], [3, 9, 5])]
    {
        let picks = indices(of_indices.iter().product(), shape[axis], 2);
        let flat = |at: &[usize], shape: [usize; 3]| {
            (0..3).fold(0, |flat, i| flat * shape[i] + at[i] % shape[i])
        };
        let element = |mut at: Vec<usize>| {
            at[axis] = position(picks[flat(&at, of_indices)], shape[axis]);
            data[flat(&at, shape)]
        };
        let expected: Vec<f64> = positions(&result).map(element).collect();
        for source in in_every_layout(&dev, &shape, &data, 0.0)? {
            let found =
                source.view().take_along_axis(&dev.array(of_indices, &picks)?, Axis(axis))?;
            assert_same(&found.to_vec()?, &expected, (source.name, axis));
        }
    }
    let (m, picks) = (dev.zeros::<f32, _>([2, 3])?, dev.matrix([3, 1], &[0, 1, 2])?);
    assert_refused(m.take_along_axis(&picks, Axis(0)), &["index 2", "axis 0"]);
    assert_refused(m.take_along_axis(&picks, Axis(1)), &["[3, 1]", "[2, 3]"]);
    assert_refused(m.take_along_axis(&picks, Axis(2)), &["no axis 2"]);
    assert_refused(m.take_along_axis(&dev.vector(&[0])?, Axis(1)), &["rank"]);
    Ok(())
}

#[test]
fn needs_little_scratch_for_millions_of_pairs() -> Result<()> {
    if !common::large_cases() {
        return Ok(());
    }
    let (dev, side) = (common::private_device(), 2101);
    let (data, mut is, js) = (values::<u8>(35, 1), indices(side, 5, 2), indices(side, 7, 3));
    let (m, i, j) = (dev.matrix([5, 7], &data)?, dev.matrix([side, 1], &is)?, dev.vector(&js)?);
    let mut found = None;
    common::assert_little_scratch(&dev, m.nbytes(), || {
        m.gather(ix![&i, &j]).map(|m| found = Some(m))
    });
    let element = |n: usize| data[position(is[n / side], 5) * 7 + position(js[n % side], 7)];
    let expected: Vec<u8> = (0..side * side).map(element).collect();
    assert_same(&found.unwrap().to_vec()?, &expected, "pairs");
    if !dev.is_simulator() {
        (is[500], is[530]) = (77, 88);
        assert_refused(m.gather(ix![&dev.matrix([side, 1], &is)?, &j]), &["index 77"]);
    }
    Ok(())
}

#[test]
fn takes_millions_of_elements_from_strided_rows() -> Result<()> {
    if !common::large_cases() {
        return Ok(());
    }
    let (dev, [width, len], count) = (common::unchecked_device(), [509, 300], 8300);
    let (data, mut picks) = (values::<f32>(width * len, 1), indices(count, len, 2));
    let m = dev.matrix([width, len], &data)?;
    let element = |n: usize| data[n % width * len + position(picks[n / width], len)];
    let expected: Vec<f32> = (0..count * width).map(element).collect();
    assert_same(&m.t().gather(ix![&dev.vector(&picks)?])?.to_vec()?, &expected, "sorted rows");
    (picks[40], picks[50]) = (400, 300);
    assert_refused(m.t().gather(ix![&dev.vector(&picks)?]), &["index 400"]);
    Ok(())
}
