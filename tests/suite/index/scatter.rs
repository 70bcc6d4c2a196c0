//! Scatters, against plain loops.

use warpmat::{Device, Ix, Result, ix};

use super::{indices, position};
use crate::common::{
    self, Sample, around, assert_close, assert_refused, assert_same, for_each_element,
    in_every_layout, positions, values,
};

/// Writes, and adds, `count` slices along `axis`, in every layout of target and values.
fn put<T: Sample>(
    dev: &Device,
    shape: [usize; 2],
    axis: usize,
    count: usize,
    layouts: usize,
) -> Result<()> {
    // Whole numbers add up exactly in any order.
    let whole = |len, seed| {
        values::<u8>(len, seed).into_iter().map(|n| T::from_u32((n % 3).into())).collect::<Vec<T>>()
    };
    let mut of_values = shape;
    of_values[axis] = count;
    let (old, new) = (whole(shape[0] * shape[1], 1), whole(of_values[0] * of_values[1], 2));
    let picks = indices(count, shape[axis], 3);
    let (mut written, mut added) = (old.clone(), old.clone());
    for (mut at, &value) in positions(&of_values).zip(&new) {
        at[axis] = position(picks[at[axis]], shape[axis]);
        let flat = at[0] * shape[1] + at[1];
        (written[flat], added[flat]) = (value, added[flat].plus(value));
    }

    let places = Vec::from_iter(picks.iter().map(|&pick| position(pick, shape[axis]) as u32));
    let (picks, places) = (dev.vector(&picks)?, dev.vector(&places)?);
    let (mut index, mut of_places, mut head) = (Ix::new(), Ix::new(), Ix::new());
    for index in [&mut index, &mut of_places, &mut head] {
        (0..axis).for_each(|_| index.push(..));
    }
    index.push(&picks);
    of_places.push(&places);
    head.push(..shape[axis] as i64);
    // So long a target has its indices sorted.
    let mut long = shape;
    long[axis] += if common::has_few_multiprocessors(dev) { 50_000 } else { 2_200_000 }
        / shape[1 - axis]
        + 4 * count;
    let (mut plain, mut turned) =
        (dev.zeros::<T, _>(long)?, dev.zeros::<T, _>([long[1], long[0]])?);

    let targets = in_every_layout(dev, &shape, &old, T::ONE)?;
    for (mut target, new) in
        targets.into_iter().zip(in_every_layout(dev, &of_values, &new, T::ONE)?).take(layouts)
    {
        let context = (T::DTYPE, target.name, shape, axis, count);
        target.view_mut().scatter_add(index.clone(), &new.view())?;
        assert_same(&target.view().to_vec()?, &added, ("add", context));
        target.view_mut().copy_from_host(&old)?;
        target.view_mut().scatter(index.clone(), &new.view())?;
        assert_same(&target.view().to_vec()?, &written, context);

        let mut long = if target.name == "stepped" { turned.t_mut() } else { plain.view_mut() };
        long.slice_mut(head.clone())?.copy_from_host(&old)?;
        long.scatter_add(of_places.clone(), &new.view())?;
        assert_same(&long.slice(head.clone())?.to_vec()?, &added, ("add, sorted", context));
        long.slice_mut(head.clone())?.copy_from_host(&old)?;
        long.scatter(of_places.clone(), &new.view())?;
        assert_same(&long.slice(head.clone())?.to_vec()?, &written, ("sorted", context));
    }
    Ok(())
}

#[test]
fn writes_rows_and_columns_of_every_layout() -> Result<()> {
    let dev = common::device();
    for_each_element!(put(&dev, [5, 8], 0, 40, 1));
    for (shape, axis) in [([7, 4], 0), ([7, 3], 0), ([3, 7], 1)] {
        put::<f32>(&dev, shape, axis, 35, usize::MAX)?;
    }
    put::<f64>(&dev, [7, 3], 0, 35, 1)
}

#[test]
fn adds_long_rows_of_odd_lengths() -> Result<()> {
    let dev = common::device();
    for width in [31, 33, 65, 95, 97, 193] {
        put::<f32>(&dev, [3, width], 0, 35, 1)?;
    }
    put::<f32>(&dev, [5, 33], 0, 18, usize::MAX)?;
    put::<f32>(&dev, [2, 33], 0, 300, 1)?;
    for_each_element!(put(&dev, [3, 67], 0, 18, 1));
    Ok(())
}

#[test]
fn adds_long_rows_between_kept_axes() -> Result<()> {
    let (dev, count, width) = (common::device(), 20, 33);
    let new: Vec<i32> = (0..).take(2 * count * width).collect();
    let shape = [2, 3, width];
    let mut sums = dev.zeros(shape)?;
    let added = dev.array([2, count, width], &new)?;
    sums.scatter_add(ix![.., &dev.vector(&vec![1; count])?], &added)?;
    let expected = positions(&shape).map(|at| {
        let terms = (0..count).map(|i| new[(at[0] * count + i) * width + at[2]]);
        if at[1] == 1 { terms.sum() } else { 0 }
    });
    assert_eq!(sums.to_vec()?, expected.collect::<Vec<i32>>());
    Ok(())
}

#[test]
fn repeats_targets_across_chunks_and_blocks() -> Result<()> {
    let dev = common::device();
    for count in around(&[1, 16, 256]) {
        put::<i32>(&dev, [2, 1], 0, count, 1)?;
    }
    for (len, width, count) in [(1, 4, 4097), (3, 1, 9000), (700, 2, 1025)] {
        put::<f32>(&dev, [len, width], 0, count, 1)?;
    }
    Ok(())
}

#[test]
fn the_last_write_wins_and_all_are_added() -> Result<()> {
    let dev = common::device();
    let (targets, new) = (dev.vector(&[2, 0, 2, 2])?, dev.vector(&[5, 6, 7, 8])?);
    let (mut written, mut added) = (dev.zeros([3])?, dev.zeros([3])?);
    written.scatter(ix![&targets], &new)?;
    added.scatter_add(ix![&targets], &new)?;
    assert_eq!((written.to_vec()?, added.to_vec()?), (vec![6, 0, 8], vec![6, 0, 20]));

    written.scatter(ix![&dev.vector(&[1; 9000])?], &dev.vector(&(0..9000).collect::<Vec<_>>())?)?;
    assert_eq!(written.to_vec()?, [6, 8999, 8]);
    Ok(())
}

#[test]
fn broadcasts_its_values() -> Result<()> {
    let dev = common::device();
    let mut m = dev.zeros([3, 2])?;
    m.scatter(ix![&[2, 0]], &dev.vector(&[7, 8])?)?;
    assert_refused(
        m.scatter(ix![&[2, 0]], &dev.vector(&[1, 2, 3])?),
        &["scatter", "[3]", "[2, 2]"],
    );
    assert_refused(m.scatter(ix![0], &Device::simulator().vector(&[1])?), &["opened apart"]);
    assert_eq!(m.to_vec()?, [7, 8, 0, 0, 7, 8]);
    Ok(())
}

#[test]
fn takes_a_scalar() -> Result<()> {
    let dev = common::device();
    let mut m = dev.zeros::<i32, _>([3, 2])?;
    m.scatter(ix![&[0, 2]], 5)?;
    m.scatter_add(ix![&dev.vector(&[2, 1, 2])?, 1], 1)?;
    let untouched = m.equal(0)?;
    m.scatter(ix![&untouched], -1)?;
    assert_eq!(m.to_vec()?, [5, 5, -1, 1, 5, 7]);
    Ok(())
}

#[test]
fn writes_nothing_after_an_index_error() -> Result<()> {
    let dev = common::device();
    let (mut v, nine) = (dev.vector(&[1, 2, 3])?, dev.vector(&[9])?);
    let bad = dev.vector(&[[0; 2000].as_slice(), &[7]].concat())?;
    assert_refused(v.scatter(ix![&[0, 7]], &nine), &["scatter", "index 7", "axis 0"]);
    assert_refused(v.scatter(ix![&bad], &nine), &["scatter", "index 7", "axis 0"]);
    let pending = v.scatter_add_deferred(ix![&bad], &nine)?;
    assert_eq!(v.to_vec()?, [1, 2, 3]);
    assert_refused(pending.wait(), &["scatter_add", "index 7"]);
    assert_refused(dev.zeros([0])?.scatter(ix![&bad], &nine), &["index 0", "length is 0"]);
    Ok(())
}

#[test]
fn writes_through_a_mask() -> Result<()> {
    let dev = common::device();
    for shape in [[8300, 1], [30, 3], [30, 24]] {
        let (mask, old) = (values::<bool>(shape[0], 1), values::<f32>(shape[0] * shape[1], 2));
        let chosen: Vec<usize> = (0..old.len()).filter(|i| mask[i / shape[1]]).collect();
        let (new, mut expected) = (values::<f32>(chosen.len(), 3), old.clone());
        chosen.iter().zip(&new).for_each(|(&i, value)| expected[i] = value + value);
        let (mask, new) =
            (dev.vector(&mask)?, dev.matrix([chosen.len() / shape[1], shape[1]], &new)?);
        for mut target in in_every_layout(&dev, &shape, &old, 0.0)? {
            target.view_mut().scatter(ix![&mask], &new)?;
            target.view_mut().scatter_add(ix![&mask], &new)?;
            assert_same(&target.view().to_vec()?, &expected, (target.name, shape));
        }
    }
    Ok(())
}

#[test]
fn sums_a_million_values_accurately_and_repeatably() -> Result<()> {
    if !common::large_cases() {
        return Ok(());
    }
    let (dev, len) = (common::unchecked_device(), 1 << 20);
    let data: Vec<f32> = values::<f32>(len, 1).iter().map(|value| 0.1 + value / 100.0).collect();
    let (added, targets) = (dev.vector(&data)?, dev.zeros::<u32, _>([len])?);
    let sum = || {
        let mut sum = dev.zeros([1])?;
        sum.scatter_add(ix![&targets], &added)?;
        sum.item()
    };
    let (found, exact) = (sum()?, data.iter().map(|&value| f64::from(value)).sum::<f64>());
    assert_close(found.into(), exact, 1e-6 * exact, "one target");
    assert_eq!(sum()?.to_bits(), found.to_bits());
    Ok(())
}
