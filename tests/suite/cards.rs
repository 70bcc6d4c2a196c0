//! The calls whose plans depend on the card, on simulators that have the limits of real ones.

use warpmat::{Axis, Device, Floating, Matrix, Random, Result, Triangle, bf16, ix};

use crate::common::{assert_close, unchecked_device};

/// Checks that `call` gives on each card what it does on the device of the other tests.
fn assert_alike(tolerance: f64, call: impl Fn(&Device) -> Result<Vec<f64>>) -> Result<()> {
    let expected = call(&unchecked_device())?;
    for (card, dev) in Device::__simulated_cards(0) {
        let found = call(&dev)?;
        assert_eq!(found.len(), expected.len(), "on the {card}");
        for (&found, &expected) in found.iter().zip(&expected) {
            assert_close(found, expected, tolerance, card);
        }
    }
    Ok(())
}

/// Small whole numbers, whose sums are exact in any order.
fn whole(dev: &Device, shape: [usize; 2], seed: u64) -> Result<Matrix<f64>> {
    Random::new(dev, seed)?.uniform(-1.0..2.0, shape)?.floor()
}

fn product<T: Floating>(dev: &Device, [rows, depth, columns]: [usize; 3]) -> Result<Vec<f64>> {
    let (a, b) = (whole(dev, [rows, depth], 1)?, whole(dev, [depth, columns], 2)?);
    a.cast::<T>()?.matmul(&b.cast::<T>()?)?.cast::<f64>()?.to_vec()
}

#[test]
fn products() -> Result<()> {
    for shape in [[70, 40, 33], [33, 200, 17], [5, 200, 1]] {
        for product in [product::<f64>, product::<f32>, product::<bf16>] {
            assert_alike(0.0, |dev| product(dev, shape))?;
        }
    }
    Ok(())
}

#[test]
fn factors_and_solves() -> Result<()> {
    const ORDER: usize = 70;
    assert_alike(1e-10, |dev| {
        let (a, b) = (whole(dev, [ORDER; 2], 1)?, whole(dev, [ORDER, 2], 2)?);
        let mut definite = a.matmul(&a.t())?;
        definite.diagonal_mut(0)?.add_in_place(1.0)?;
        let solutions =
            [definite.cholesky_factor(Triangle::Lower)?.solve(&b)?, definite.solve(&b)?];
        Ok([solutions[0].to_vec()?, solutions[1].to_vec()?].concat())
    })
}

#[test]
fn reductions_scans_and_gathers() -> Result<()> {
    assert_alike(0.0, |dev| {
        let x = whole(dev, [9, 3001], 1)?;
        let results = [
            vec![x.sum()?],
            x.sum_axis(Axis(0))?.to_vec()?,
            x.sum_axis(Axis(1))?.to_vec()?,
            x.cumsum_axis(Axis(0))?.to_vec()?,
            x.cumsum_axis(Axis(1))?.to_vec()?,
            x.gather(ix![.., &[3000, 0, 7]])?.to_vec()?,
        ];
        Ok(results.concat())
    })
}

#[test]
fn scatters_and_counts() -> Result<()> {
    assert_alike(0.0, |dev| {
        let (x, bins) =
            (whole(dev, [9, 1001], 1)?, Random::new(dev, 2)?.integers(0..30, [9, 1001])?);
        let counts = bins.bincount(0)?.cast::<f64>()?;
        Ok([bins.bincount_weighted(0, &x)?.to_vec()?, counts.to_vec()?].concat())
    })
}
