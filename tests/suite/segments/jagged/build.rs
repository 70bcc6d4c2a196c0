//! Building jagged arrays, and refusing to.

use warpmat::{Jagged, Rank, Result};

use super::{assert_rows, mixed_lengths, sample};
use crate::common::{Sample, assert_refused, device, for_each_element, in_every_layout};

#[test]
fn rows_come_back() -> Result<()> {
    fn round_trip<T: Sample>() -> Result<()> {
        for lengths in [vec![], vec![0, 0], mixed_lengths(2)] {
            let (rows, jagged) = sample::<T>(&device(), &lengths)?;
            assert_eq!((jagged.len(), jagged.is_empty()), (rows.len(), rows.is_empty()));
            assert_eq!(jagged.to_rows()?, rows);
        }
        Ok(())
    }
    for_each_element!(round_trip());
    Ok(())
}

#[test]
fn offsets_and_lengths_in_any_layout_cut_the_values() -> Result<()> {
    let dev = device();
    let (values, rows) = (|| dev.vector(&[4, 1, 7]), [vec![], vec![4, 1], vec![7], vec![]]);
    for offsets in in_every_layout(&dev, &[5], &[0u32, 0, 2, 3, 3], 99)? {
        let jagged = Jagged::from_offsets(values()?, &offsets.view().as_rank::<Rank<1>>()?)?;
        assert_rows(&jagged, &rows, offsets.name)?;
    }
    for lengths in in_every_layout(&dev, &[4], &[0i32, 2, 1, 0], 99)? {
        let jagged = Jagged::from_lengths(values()?, &lengths.view().as_rank::<Rank<1>>()?)?;
        assert_rows(&jagged, &rows, lengths.name)?;
    }
    Ok(())
}

#[test]
fn bad_offsets_are_named() -> Result<()> {
    let dev = device();
    let build =
        |offsets: &[i64]| Jagged::from_offsets(dev.vector(&[4i32, 1, 7])?, &dev.vector(offsets)?);
    assert_refused(build(&[0, 3, 1]), &["from_offsets", "position 2", "fall from 3 to 1"]);
    assert_refused(build(&[0, 2, 4]), &["position 2", "offset 4 is past the end of the 3"]);
    assert_refused(build(&[0, 2]), &["position 1", "end at 2, short of the 3"]);
    assert_refused(build(&[1, 3]), &["position 0", "start at 1"]);
    assert_refused(build(&[0, i64::MIN, 3]), &["position 1", "fall from 0"]);
    assert_refused(build(&[]), &["no offsets"]);
    let late = [vec![0; 700], vec![2, 1], vec![9; 700]].concat();
    assert_refused(build(&late), &["position 701", "fall from 2 to 1"]);
    let huge = Jagged::from_offsets(dev.vector(&[4])?, &dev.vector(&[0, u64::MAX])?);
    assert_refused(huge, &["position 1", "18446744073709551615 is past the end"]);
    assert_eq!(build(&[0, 3])?.sum()?.to_vec()?, [12]);
    Ok(())
}

#[test]
fn bad_lengths_are_named() -> Result<()> {
    let dev = device();
    let build =
        |lengths: &[i64]| Jagged::from_lengths(dev.vector(&[4, 1, 7])?, &dev.vector(lengths)?);
    assert_refused(build(&[2, -1, 2]), &["from_lengths", "position 1", "-1 is negative"]);
    assert_refused(build(&[2, 2, 0]), &["position 1", "add up to 4", "3 values"]);
    assert_refused(build(&[1, 1]), &["position 1", "add up to 2"]);
    assert_refused(build(&[1, i64::MAX, i64::MAX, 4]), &["position 1", "9223372036854775808"]);
    assert_refused(build(&[]), &["no lengths"]);
    Ok(())
}

#[test]
fn other_lengths_and_devices_are_refused() -> Result<()> {
    let (dev, other) = (device(), warpmat::Device::simulator());
    let jagged = Jagged::from_rows(&dev, &[vec![1, 2], vec![3]])?;
    assert_refused(jagged.with_values(dev.vector(&[1.0])?), &["with_values", "3 values, not 1"]);
    assert_refused(jagged.spread(&dev.vector(&[1.0])?), &["spread", "2 segments", "1 values"]);
    assert_refused(jagged.with_values(other.vector(&[1, 2, 3])?), &["opened apart"]);
    assert_refused(jagged.spread(&other.vector(&[1, 2])?), &["opened apart"]);
    assert_refused(Jagged::from_offsets(other.vector(&[1, 2, 3])?, jagged.offsets()), &["apart"]);
    Ok(())
}
