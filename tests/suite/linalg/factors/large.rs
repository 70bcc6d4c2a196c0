//! Sizes that only a GPU gets through, and what only a GPU can get wrong.

use warpmat::Triangle::{Lower, Upper};
use warpmat::{Result, ix};

use super::kinds::{KINDS, Kind};
use super::ratios::{assert_cholesky, assert_lu, check_cholesky, check_lu};
use crate::common::{
    assert_little_scratch, assert_same, gpu_for_huge_case, large_or, unchecked_device,
};
use crate::linalg::dense::Dense;

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn every_kind_passes_the_ratios() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    for (kind, n) in KINDS.into_iter().zip([2561, 1025, 2047, 1300]) {
        check_cholesky::<f64>(&dev, kind, n, Lower)?;
        check_cholesky::<f32>(&dev, kind, n, Upper)?;
        check_lu::<f64>(&dev, kind, n)?;
        check_lu::<f32>(&dev, kind, n)?;
    }
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn cholesky_of_order_8191_passes_the_ratios() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    check_cholesky::<f64>(&dev, Kind::Random, 8191, Upper)
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn lu_of_order_8191_passes_the_ratios() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    check_lu::<f64>(&dev, Kind::Random, 8191)
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn batches_share_blocks_or_take_turns() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    for (len, n) in [(3, 400), (70, 900), (4100, 200)] {
        let (positive, general) =
            (Dense::positive::<f64>(Kind::Random, n), Dense::general::<f64>(Kind::Random, n));
        let factors = positive.upload::<f64>(&dev)?.broadcast([len, n, n])?.cholesky(Lower)?;
        let lu = general.upload::<f64>(&dev)?.broadcast([len, n, n])?.lu()?;
        for m in [0, len / 2, len - 1] {
            assert_cholesky::<f64>(
                &positive,
                &Dense::download(&factors.slice(ix![m])?)?,
                Lower,
                (n, m),
            );
            let permutation = lu.permutation().slice(ix![m])?.to_vec()?;
            assert_lu::<f64>(
                &general,
                &Dense::download(&lu.factors().slice(ix![m])?)?,
                &permutation,
                (n, m),
            );
        }
    }
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn in_place_needs_little_scratch() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    let a = Dense::positive::<f64>(Kind::Random, 3000);
    let [mut first, mut second] = [a.upload::<f64>(&dev)?, a.upload::<f64>(&dev)?];
    assert_little_scratch(&dev, first.nbytes(), || first.cholesky_in_place(Lower));
    assert_cholesky::<f64>(&a, &Dense::download(&first)?, Lower, "in place");
    assert_little_scratch(&dev, second.nbytes(), || {
        let lu = second.lu_in_place()?;
        assert_lu::<f64>(
            &a,
            &Dense::download(lu.factors())?,
            &lu.permutation().to_vec()?,
            "in place",
        );
        Ok(())
    });
    Ok(())
}

#[test]
fn repeats_give_the_same_bits() -> Result<()> {
    let dev = unchecked_device();
    // The simulator only shows that the test works.
    let (n, repeats) = large_or(if dev.is_simulator() { (130, 1) } else { (700, 100) }, (40, 1));
    let general = Dense::general::<f64>(Kind::Random, n).upload::<f64>(&dev)?;
    let positive = Dense::positive::<f64>(Kind::Random, n).upload::<f64>(&dev)?;
    let run = || {
        Ok::<_, warpmat::Error>(
            [general.inverse()?.to_vec()?, positive.inverse_cholesky(Lower)?.to_vec()?].concat(),
        )
    };
    let first = run()?;
    for repeat in 0..repeats {
        assert_same(&run()?, &first, repeat);
    }
    Ok(())
}
