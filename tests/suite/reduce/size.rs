//! Inputs past 32 bits, and the scratch memory that large ones take.

use warpmat::{Axis, Ddof, Result, Vector, ix};

use crate::common::{assert_little_scratch, gpu_for_huge_case, large_cases, private_device};

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn past_2_to_the_32_elements() -> Result<()> {
    const LEN: usize = (1 << 32) + 5;
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    let mut bytes: Vector<u8> = dev.zeros([LEN])?;
    bytes.slice_mut(ix![-1])?.copy_from_host(&[7])?;
    assert_eq!((bytes.amax()?, bytes.argmax()?, bytes.sum()?), (7, LEN as i64 - 1, 7));
    assert_eq!(bytes.slice(ix![..;-1])?.argmin()?, 1);
    assert_eq!(bytes.slice(ix![..;(1i64 << 31) + 2])?.argmax()?, 2);

    let triples = bytes.reshape([LEN / 3, 3])?;
    assert_eq!(triples.sum_axis(Axis(0))?.to_vec()?, [0, 0, 7]);
    assert_eq!(triples.amax_axis(Axis(1))?.argmax()?, LEN as i64 / 3 - 1);
    let outputs = bytes.reshape([LEN, 1])?.amax_axis(Axis(1))?;
    assert_eq!(outputs.argmax()?, LEN as i64 - 1);

    let tenth = dev.vector(&[0.1f32])?;
    let tenths = tenth.broadcast([LEN])?;
    assert_eq!(tenths.count_nonzero()?, LEN as i64);
    assert_eq!(tenths.mean_sd(Ddof(1))?, (0.1f32.into(), 0.0));
    assert!((tenths.mean()? - 0.1).abs() < 1e-7);
    Ok(())
}

#[test]
fn a_view_is_not_copied() -> Result<()> {
    if large_cases() {
        let dev = private_device();
        let m = dev.zeros::<f64, _>([3000, 2000])?;
        let view = m.slice(ix![..;-1, ..;2])?;
        for axes in [&[Axis(0)][..], &[Axis(1)], &[Axis(0), Axis(1)]] {
            assert_little_scratch(&dev, view.nbytes(), || view.mean_sd_axis(axes, Ddof(1)));
        }
    }
    Ok(())
}
