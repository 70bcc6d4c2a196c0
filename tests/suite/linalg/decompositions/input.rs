//! Views, empty matrices and bad input, in every decomposition.

use warpmat::Triangle::Lower;
use warpmat::{ArrayRef, Result};

use crate::common::{assert_refused, assert_same, device, gpu_for_huge_case, unchecked_device};
use crate::linalg::dense::Dense;

type Decompose = fn(&ArrayRef<f64>) -> Result<Vec<f64>>;

/// With the most that each may hold beside its input, in matrices, results included.
const ALL: [(&str, Decompose, usize); 5] = [
    ("qr", |a| a.qr()?.q()?.to_vec(), 4),
    ("eigh", |a| a.eigh(Lower)?.vectors.to_vec(), 5),
    ("svd", |a| a.svd()?.vt.to_vec(), 12),
    ("pinv", |a| a.pinv()?.to_vec(), 13),
    ("lstsq", |a| a.lstsq(&a.device().ones(&a.shape()[..a.rank() - 1])?)?.solution.to_vec(), 4),
];

#[test]
fn any_view_gives_the_same_bits() -> Result<()> {
    let (dev, a) = (unchecked_device(), Dense::random([5, 5], 1));
    for (name, decompose, _) in ALL {
        let expected = decompose(&a.upload::<f64>(&dev)?.as_rank()?)?;
        for stored in a.in_every_layout::<f64>(&dev)? {
            assert_same(&decompose(&stored.view())?, &expected, name);
        }
    }
    Ok(())
}

#[test]
fn an_element_that_is_not_finite_is_a_prompt_error() -> Result<()> {
    let dev = unchecked_device();
    for (n, bad) in [(3, f64::INFINITY), (3, f64::NAN), (65, f64::NAN)] {
        let mut elements = Dense::identity(n).values.repeat(2);
        elements[n * n + n + 1] = bad;
        let batch = dev.array(&[2, n, n], &elements)?;
        for (name, decompose, _) in &ALL[..if n == 3 { ALL.len() } else { 3 }] {
            assert_refused(decompose(&batch), &[name, "matrix 1 of the batch is not finite"]);
        }
        let values = batch.eigvalsh_deferred(Lower)?.value().to_vec()?;
        assert_same(&values, &[vec![1.0; n], vec![f64::NAN; n]].concat(), n);
    }
    let mut tall = Dense::random([400, 2], 1);
    let (good, nan) = (tall.upload::<f64>(&dev)?, dev.full([400], f64::NAN)?);
    assert!(dev.full([3, 2], f64::NAN)?.pinv_deferred()?.value().is_nan()?.all()?);
    assert_refused(good.lstsq(&nan), &["lstsq", "right-hand side", "NaN"]);
    tall.values[799] = f64::INFINITY;
    assert_refused(tall.upload::<f64>(&dev)?.svdvals(), &["svdvals", "the matrix is not finite"]);
    Ok(())
}

#[test]
fn shapes_that_do_not_fit_are_named() -> Result<()> {
    let dev = device();
    for (name, decompose, _) in ALL {
        assert_refused(decompose(&dev.zeros(&[4])?), &[name, "[4]"]);
        assert_refused(decompose(&dev.zeros(&[1, 1, 2, 2])?), &[name, "[1, 1, 2, 2]"]);
    }
    let (a, b) = (dev.ones::<f64, _>([3, 2])?, dev.ones([2])?);
    assert_refused(a.eigh(Lower), &["eigh", "[3, 2]", "square"]);
    assert_refused(a.lstsq(&b), &["lstsq", "[2]", "[3]"]);
    assert_refused(a.qr()?.apply_qt(&b), &["apply_qt", "[2]", "[3]"]);
    assert_refused(dev.eye::<f64>(2)?.eigh_generalised(&dev.eye(3)?, Lower), &["[2, 2]", "[3, 3]"]);
    Ok(())
}

#[test]
fn empty_matrices_and_batches_work() -> Result<()> {
    let dev = device();
    for (name, decompose, _) in ALL {
        for shape in [&[0, 0][..], &[0, 3, 3], &[0, 70, 70], &[2, 0, 0]] {
            assert!(decompose(&dev.zeros(shape)?)?.is_empty(), "{name}");
        }
    }
    let (tall, wide) = (dev.zeros::<f64, _>([2, 0])?, dev.zeros::<f64, _>([0, 2])?);
    assert_eq!(tall.qr()?.q_full()?.to_vec()?, [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(wide.svd_full()?.vt.to_vec()?, [1.0, 0.0, 0.0, 1.0]);
    assert_eq!((wide.qr()?.r()?.shape(), wide.pinv()?.shape()), (&[0, 2][..], &[2, 0][..]));
    assert_eq!(wide.lstsq(&dev.zeros([0])?)?.solution.to_vec()?, [0.0; 2]);
    assert_eq!(tall.lstsq(&dev.vector(&[3.0, 4.0])?)?.residuals.item()?, 25.0);
    assert_eq!(tall.matrix_rank()?, 0);
    assert_refused(tall.cond(), &["cond", "[2, 0]"]);
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn scratch_is_a_small_multiple_of_the_matrix() -> Result<()> {
    const FIXED: usize = 48 << 20;
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    let a = Dense::random([4097; 2], 1).upload::<f64>(&dev)?;
    for (name, decompose, matrices) in ALL {
        dev.synchronize().and_then(|()| dev.reset_peak())?;
        decompose(&a.as_rank()?)?;
        let memory = dev.memory()?;
        assert!(memory.peak - memory.in_use <= matrices * a.nbytes() + FIXED, "{name}: {memory:?}");
    }
    Ok(())
}
