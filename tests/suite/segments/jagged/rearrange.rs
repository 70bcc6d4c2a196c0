//! Padding, selecting and joining.

use warpmat::{Jagged, NewAxis, Rank, Result, ix};

use super::{assert_rows, mixed_lengths, patterns, per_row, rows_of, sample};
use crate::common::{
    Sample, assert_refused, assert_same, device, for_each_element, in_every_layout, values,
};

#[test]
fn padded_matrices_go_both_ways() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let dev = device();
        for lengths in [vec![], vec![0, 0], vec![3, 0, 70, 1], (0..100).collect()] {
            let (rows, jagged) = sample::<T>(&dev, &lengths)?;
            let width = lengths.iter().copied().max().unwrap_or(0);
            let expected = per_row(&rows, |row| [row, &vec![T::ONE; width - row.len()]].concat());
            let padded = jagged.to_padded(T::ONE)?;
            assert_eq!(padded.shape(), [rows.len(), width]);
            assert_same(&padded.to_vec()?, &expected.concat(), &lengths);
            assert_rows(&Jagged::from_padded(&padded, &jagged.lengths()?)?, &rows, "back")?;
        }
        Ok(())
    }
    for_each_element!(check(): u8, u16, f32, i64);
    Ok(())
}

#[test]
fn padded_matrices_may_have_any_layout_but_not_any_lengths() -> Result<()> {
    let dev = device();
    for stored in in_every_layout(&dev, &[3, 2], &[1, 2, 3, 4, 5, 6], 99)? {
        let padded = stored.view().as_rank::<Rank<2>>()?;
        let build = |lengths: &[i32]| Jagged::from_padded(&padded, &dev.vector(lengths)?);
        assert_rows(&build(&[2, 0, 1])?, &[vec![1, 2], vec![], vec![5]], stored.name)?;
        assert_refused(
            build(&[2, 3, 9]),
            &["from_padded", "position 1", "3 does not fit a row of 2"],
        );
        assert_refused(build(&[2, 2, -1]), &["position 2", "length -1"]);
        assert_refused(build(&[2, 2]), &["3 rows", "2 lengths"]);
    }
    Ok(())
}

#[test]
fn segments_are_gathered_by_index_mask_or_range() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let dev = device();
        let (rows, jagged) = sample::<T>(&dev, &mixed_lengths(9))?;
        let mut rng = fastrand::Rng::with_seed(10);
        let indices: Vec<_> = (0..300).map(|_| rng.u32(..rows.len() as u32)).collect();
        let expected: Vec<_> = indices.iter().map(|&index| rows[index as usize].clone()).collect();
        assert_rows(&jagged.gather(ix![&dev.vector(&indices)?])?, &expected, "indices")?;

        let mask = values::<bool>(rows.len(), 11);
        let kept = rows.iter().zip(&mask).filter(|(_, keeps)| **keeps).map(|(row, _)| row.clone());
        assert_rows(&jagged.gather(ix![&mask])?, &kept.collect::<Vec<_>>(), "mask")?;
        let reversed: Vec<_> = rows.iter().rev().cloned().collect();
        assert_rows(&jagged.gather(ix![..;-1])?, &reversed, "reversed")?;
        assert_rows(&jagged.gather(ix![3..3])?, &[], "none")
    }
    for_each_element!(check(): bool, f32, f64);
    Ok(())
}

#[test]
fn bad_selections_are_refused() -> Result<()> {
    let dev = device();
    let jagged = Jagged::from_rows(&dev, &[vec![1, 2], vec![], vec![3]])?;
    assert_refused(jagged.gather(ix![&[0, 3]]), &["gather", "index 3", "length is 3"]);
    assert_refused(jagged.gather(ix![&dev.vector(&[i64::MIN])?]), &["gather", "out of range"]);
    assert_refused(jagged.gather(ix![&[true, false]]), &["gather"]);
    assert_refused(jagged.gather(ix![.., NewAxis]), &["shape [3, 1]"]);
    assert_refused(jagged.filter(&dev.vector(&[true])?), &["filter", "3 elements", "mask of 1"]);
    assert_refused(Jagged::<f32>::concatenate(&[]), &["no arrays"]);
    assert_rows(&jagged.gather(ix![&[-1]])?, &[vec![3]], "after the errors")
}

#[test]
fn elements_are_filtered_within_their_segments() -> Result<()> {
    let dev = device();
    for (name, lengths) in patterns().into_iter().step_by(2) {
        let (rows, jagged) = sample::<i32>(&dev, &lengths)?;
        let expected =
            per_row(&rows, |row| row.iter().copied().filter(|&value| value > 0).collect());
        assert_rows(&jagged.filter(&jagged.values().greater(0)?)?, &expected, &name)?;
    }
    let jagged = Jagged::from_rows(&dev, &[vec![1, 2], vec![3]])?;
    for mask in in_every_layout(&dev, &[3], &[false, true, false], true)? {
        let filtered = jagged.filter(&mask.view().as_rank::<Rank<1>>()?)?;
        assert_rows(&filtered, &[vec![2], vec![]], mask.name)?;
    }
    Ok(())
}

#[test]
fn arrays_are_joined_end_to_end() -> Result<()> {
    let dev = device();
    let (first_rows, first) = sample::<f32>(&dev, &mixed_lengths(12))?;
    let (last_rows, last) = sample::<f32>(&dev, &[0, 5, 0])?;
    let joined = Jagged::concatenate(&[&first, &sample(&dev, &[])?.1, &last])?;
    assert_rows(&joined, &[first_rows, last_rows].concat(), "joined")
}

#[test]
fn maths_on_the_values_keeps_the_segments() -> Result<()> {
    let mut jagged = Jagged::from_rows(&device(), &rows_of(&[1.0, 5.0, 7.0], &[2, 0, 1]))?;
    let means = jagged.spread(&jagged.mean()?)?;
    jagged.values_mut().sub_in_place(means.values())?;
    assert_rows(&jagged, &[vec![-2.0, 2.0], vec![], vec![0.0]], "centred")?;
    let is_high = jagged.with_values(jagged.values().greater(1.0)?)?;
    assert_eq!(is_high.any()?.to_vec()?, [true, false, false]);
    Ok(())
}
