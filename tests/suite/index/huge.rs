//! Sizes and offsets that 32 bits do not hold.

use warpmat::{Result, ix};

use crate::common::{self, assert_refused};

const LEN: usize = (1 << 32) + 5;

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn reaches_the_end_of_a_long_vector() -> Result<()> {
    let Some((_turn, dev)) = common::gpu_for_huge_case() else { return Ok(()) };
    let (mut v, last) = (dev.zeros::<u8, _>([LEN])?, dev.vector(&[-1])?);
    v.scatter(ix![&last], &dev.vector(&[7])?)?;
    assert_eq!(v.gather(ix![&last])?.to_vec()?, [7]);
    assert_eq!(v.slice(ix![..;(1i64 << 31) + 2])?.gather(ix![&[0, 1, 2]])?.to_vec()?, [0, 0, 7]);

    // These two differ only past their lowest 32 bits.
    v.scatter_add(ix![&[1, 1 + (1i64 << 32), 1]], &dev.vector(&[1, 5, 2])?)?;
    let mask = v.cast::<bool>()?;
    assert_eq!(mask.nonzero()?[0].to_vec()?, [1, 1 + (1 << 32), LEN as i64 - 1]);
    assert_eq!(v.gather(ix![&mask])?.to_vec()?, [3, 5, 7]);
    let pairs = v.reshape([3, LEN / 3])?.gather(ix![&[0, 2], &[1, -1]])?;
    assert_eq!(pairs.to_vec()?, [3, 7]);
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn makes_a_huge_result_from_a_small_source() -> Result<()> {
    let Some((_turn, dev)) = common::gpu_for_huge_case() else { return Ok(()) };
    let m = dev.matrix([2, 1 << 16], &[[1u8; 1 << 16], [2; 1 << 16]].concat())?;
    // The reversed view cannot be moved in wide pieces.
    for (source, rows) in [(m.view(), 32769), (m.slice(ix![.., ..;-1])?, 65537)] {
        let twos = source.gather(ix![&dev.full([rows], 1i32)?])?;
        assert_eq!(twos.equal(2)?.count_nonzero()?, (rows as i64) << 16);
    }
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn takes_more_indices_than_32_bits_count() -> Result<()> {
    let Some((_turn, dev)) = common::gpu_for_huge_case() else { return Ok(()) };
    let (mut v, mut picks) = (dev.vector(&[1u8, 9])?, dev.zeros::<i32, _>([LEN])?);
    picks.slice_mut(ix![-2])?.fill(1)?;
    let picked = v.gather(ix![&picks])?;
    assert_eq!((picked.sum()?, picked.slice(ix![-2])?.item()?), (LEN as u64 + 8, 9));

    let all = picked.gather(ix![&dev.vector(&[true])?.broadcast([LEN])?])?;
    assert_eq!(all.slice(ix![-3..])?.to_vec()?, [1, 9, 1]);
    let mut counts = dev.zeros::<u64, _>([2])?;
    counts.scatter_add(ix![&picks], &dev.vector(&[1])?)?;
    assert_eq!(counts.to_vec()?, [LEN as u64 - 1, 1]);

    picks.slice_mut(ix![-1])?.fill(2)?;
    assert_refused(v.scatter(ix![&picks], &picked), &["index 2"]);
    assert_eq!(v.to_vec()?, [1, 9]);
    Ok(())
}
