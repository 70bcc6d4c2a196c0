//! Least squares, and the pseudo-inverse.

use warpmat::{Device, Result};

use super::kinds::with_values;
use super::{assert_near, download, roundoff, sizes, upload};
use crate::common::{assert_close, assert_refused, device, unchecked_device};
use crate::linalg::dense::{Dense, Real};

/// A matrix of this rank whose condition is 2, and its pseudo-inverse.
fn with_inverse(shape @ [m, n]: [usize; 2], rank: usize) -> [Dense; 2] {
    let values = |power| {
        Vec::from_iter(
            (0..m.min(n))
                .map(|i| if i < rank { (1.0 + i as f64 / rank as f64).powi(power) } else { 0.0 }),
        )
    };
    [with_values(shape, &values(1), false), with_values(shape, &values(-1), false).t()]
}

fn check<T: Real>(dev: &Device, shape @ [m, n]: [usize; 2], rank: usize, scale: f64) -> Result<()> {
    let ([a, inverse], b) = (with_inverse(shape, rank), Dense::random([m, 2], 1));
    let given = a.map(|_, _, x| x * scale).upload::<T>(dev)?;
    let fit = given.lstsq(&b.upload::<T>(dev)?)?;
    let unscaled = |result| Dense::download(result).map(|it| it.map(|_, _, x| x * scale));
    let (x, context, noise) =
        (inverse.times(&b), (shape, rank, scale, T::DTYPE), m.max(n) as f64 * roundoff::<T>());
    assert_eq!(fit.rank.item()?, rank as i64, "{context:?}");
    assert_near(&unscaled(&fit.solution)?, &x, noise, &context);
    assert_near(&unscaled(&given.pinv()?)?, &inverse, noise, &context);
    let squares =
        Dense::from_fn([1, m], |_, _| 1.0).times(&b.minus(&a.times(&x)).map(|_, _, it| it * it));
    assert_near(&Dense::download(&fit.residuals)?, &squares.t(), noise * b.t().norm(), &context);
    Ok(())
}

#[test]
fn tall_wide_and_deficient_matrices_get_the_shortest_solution() -> Result<()> {
    let dev = unchecked_device();
    for shape @ [m, n] in
        sizes(&[[12, 5], [5, 12], [9, 9], [400, 4], [4, 400]], &[[500, 200], [90, 30_000]])
    {
        for rank in [m.min(n), m.min(n) / 2] {
            check::<f64>(&dev, shape, rank, 1.0)?;
            check::<f32>(&dev, shape, rank, 1.0)?;
        }
    }
    Ok(())
}

#[test]
fn the_size_of_the_elements_does_not_matter() -> Result<()> {
    let dev = unchecked_device();
    for (shape, rank, scale) in
        [([400, 3], 3, 1e300), ([400, 3], 3, 1e-300), ([400, 3], 3, 1e-158), ([6, 9], 2, 1e-300)]
    {
        check::<f64>(&dev, shape, rank, scale)?;
    }
    // The largest singular value overflows.
    let fit = dev.full([4, 2], 1e308)?.lstsq(&dev.full([4], 1e308)?)?;
    fit.solution.to_vec()?.into_iter().for_each(|x| assert_close(x, 0.5, 1e-15, "huge"));
    Ok(())
}

#[test]
fn a_matrix_without_full_rank_gives_no_junk() -> Result<()> {
    let dev = device();
    let fit = dev
        .matrix([3, 2], &[1.0, 2.0, 2.0, 4.0, 2.0, 4.0])?
        .lstsq(&dev.vector(&[5.0, 10.0, 10.0])?)?;
    assert_near(
        &Dense::download(&fit.solution)?,
        &Dense::new([2, 1], &[1.0, 2.0]),
        1e-16,
        &"rank 1",
    );
    assert_eq!(fit.rank.item()?, 1);
    let fit = dev.zeros([2, 2])?.lstsq(&dev.vector(&[1.0, 2.0])?)?;
    assert_eq!(
        (fit.solution.to_vec()?, fit.rank.item()?, fit.residuals.item()?),
        (vec![0.0; 2], 0, 5.0)
    );

    let a = Dense::new([2, 2], &[1.0, 2.0, 2.0, 4.0]);
    assert_near(
        &Dense::download(&a.upload::<f32>(&dev)?.pinv()?)?,
        &a.map(|_, _, x| x / 25.0),
        1e-8,
        &"f32",
    );
    Ok(())
}

#[test]
fn each_matrix_of_a_batch_has_its_own_rank_and_need_not_wait() -> Result<()> {
    let (dev, b) = (device(), Dense::random([7, 1], 1));
    let [full, deficient] = [4, 2].map(|rank| with_inverse([7, 4], rank));
    let a = upload::<f64>(&dev, &[full[0].clone(), deficient[0].clone()])?;
    let sides = dev.vector(&b.values)?.broadcast([2, 7])?.try_clone()?;
    let (_recording, fit) = dev.record(|| a.lstsq_deferred(&sides))?;
    for fit in [fit.wait()?, a.lstsq(&sides)?] {
        assert_eq!((fit.rank.to_vec()?, fit.residuals.shape()), (vec![4, 2], &[2][..]));
        for (x, inverse) in download(&fit.solution)?.iter().zip([&full[1], &deficient[1]]) {
            assert_near(&x.t(), &inverse.times(&b), 1e-15, &"a batch");
        }
    }
    Ok(())
}

#[test]
fn a_tolerance_says_which_values_count() -> Result<()> {
    let dev = device();
    let (a, b) = (dev.matrix([2, 2], &[1.0, 0.0, 0.0, 1e-20])?, dev.vector(&[1.0, 1e-20])?);
    assert_eq!(a.lstsq(&b)?.solution.to_vec()?, [1.0, 0.0]);
    assert_eq!(a.lstsq_with(&b, 0.0)?.solution.to_vec()?, [1.0, 1.0]);
    assert_eq!(a.pinv_with(1e-21)?.to_vec()?, [1.0, 0.0, 0.0, 1e20]);
    assert_eq!(
        dev.matrix([2, 2], &[1.0, 0.0, 0.0, 1e-310])?.pinv_with(0.0)?.to_vec()?,
        [1.0, 0.0, 0.0, 0.0]
    );
    assert_refused(a.lstsq_with(&b, -1.0), &["lstsq", "tolerance -1"]);
    assert_refused(a.pinv_with(f64::NAN), &["pinv", "tolerance NaN"]);
    Ok(())
}
