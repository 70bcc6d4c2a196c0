//! Agreement with an independent library.

use nalgebra::DVector;
use warpmat::{Result, Triangle};

use super::kinds::Kind;
use crate::common::{assert_close, large_or, unchecked_device};
use crate::linalg::dense::Dense;

fn orders() -> [usize; 3] {
    [9, 60, large_or(200, 34)]
}

#[test]
fn cholesky_agrees() -> Result<()> {
    for n in orders() {
        let a = Dense::positive::<f64>(Kind::Random, n);
        let ours = a.upload::<f64>(&unchecked_device())?.cholesky(Triangle::Lower)?;
        let theirs = Dense::from_nalgebra(&a.to_nalgebra().cholesky().unwrap().l());
        assert_close(Dense::download(&ours)?.minus(&theirs).norm(), 0.0, 1e-13 * theirs.norm(), n);
    }
    Ok(())
}

#[test]
fn lu_agrees_on_pivots_and_factors() -> Result<()> {
    for n in orders() {
        let a = Dense::general::<f64>(Kind::Random, n);
        let (ours, theirs) = (a.upload::<f64>(&unchecked_device())?.lu()?, a.to_nalgebra().lu());
        let mut rows = DVector::from_iterator(n, 0..n as i64);
        theirs.p().permute_rows(&mut rows);
        assert_eq!(ours.permutation().to_vec()?, rows.as_slice());
        let (l, u) = (Dense::from_nalgebra(&theirs.l()), Dense::from_nalgebra(&theirs.u()));
        let packed = u.map(|i, j, x| if j < i { l.at(i, j) } else { x });
        assert_close(
            Dense::download(ours.factors())?.minus(&packed).norm(),
            0.0,
            1e-11 * packed.norm(),
            n,
        );
    }
    Ok(())
}
