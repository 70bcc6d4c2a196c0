//! Conjugate gradients and LSQR.

use warpmat::{Csr, Device, Error, Float, Iterative, Norm, Result, Vector};

use super::{from_entries, from_rows, random_entries};
use crate::common::{assert_close, assert_refused, device, unchecked_device, values};

/// Second differences, with `shift` more on the diagonal.
fn chain<T: Float>(dev: &Device, len: u32, shift: f64) -> Result<Csr<T>> {
    let links = (1..len).flat_map(|at| [(at, at - 1, -1.0), (at - 1, at, -1.0)]);
    from_entries(
        dev,
        [len as usize; 2],
        &Vec::from_iter(links.chain((0..len).map(|at| (at, at, 2.0 + shift)))),
    )
}

#[track_caller]
fn assert_near<T: Float>(found: &Vector<T>, expected: &[f64], tolerance: f64) {
    assert_eq!(found.size(), expected.len());
    for (found, &expected) in found.to_vec().unwrap().into_iter().zip(expected) {
        assert_close(found.cast(), expected, tolerance, ());
    }
}

#[test]
fn a_residual_of_exactly_zero_ends_the_steps() -> Result<()> {
    let dev = device();
    let (a, guess) = (from_rows(&dev, &[[4.0, 1.0], [1.0, 3.0]])?, dev.vector(&[1.0, 2.0])?);
    let (zero, b) = (dev.zeros([2])?, dev.vector(&[6.0, 7.0])?);
    for solve in [Iterative::cg, Iterative::lsqr] {
        assert_eq!(solve(Iterative::new(&zero), &a)?.solution.to_vec()?, [0.0, 0.0]);
        let solved = solve(Iterative::new(&b).guess(&guess), &a)?;
        assert_eq!(
            (solved.solution.to_vec()?, solved.steps, solved.residual),
            (vec![1.0, 2.0], 0, 0.0)
        );
    }
    let (twice, b) = (from_rows(&dev, &[[2.0, 0.0], [0.0, 2.0]])?, dev.vector(&[2.0, 6.0])?);
    let exactly = Iterative::new(&b).tolerance(0.0).max_steps(5);
    assert_eq!(exactly.cg(&twice)?.solution.to_vec()?, [1.0, 3.0]);
    assert_eq!(exactly.cg_with(|x| x.mul(2.0), None)?.solution.to_vec()?, [1.0, 3.0]);
    Ok(())
}

#[test]
fn the_true_residual_is_within_the_tolerance() -> Result<()> {
    fn check<T: Float>(dev: &Device, len: u32, tolerance: f64) -> Result<()> {
        let (a, b) =
            (chain::<T>(dev, len, 4.0)?, dev.vector(&values::<f64>(len as usize, 1))?.cast::<T>()?);
        for solve in [Iterative::cg, Iterative::lsqr] {
            let solved = solve(Iterative::new(&b).tolerance(tolerance), &a)?;
            let residual: f64 = b.sub(&a.matmul(&solved.solution)?)?.norm(Norm::L2)?.cast();
            assert_eq!(solved.residual, residual);
            assert!(
                residual <= tolerance * b.norm(Norm::L2)?.cast::<f64>() && solved.steps < 30,
                "{solved:?}"
            );
        }
        Ok(())
    }
    check::<f64>(&unchecked_device(), 30, 1e-12)?;
    check::<f32>(&device(), 1100, 1e-2)
}

#[test]
fn jacobi_takes_out_the_units_of_the_rows() -> Result<()> {
    let dev = unchecked_device();
    let units = dev.vector(&Vec::from_iter((0..12).map(|it| 3f64.powi(it))))?;
    let (a, b) =
        (chain(&dev, 12, 1.0)?.scale_rows(&units)?.scale_columns(&units)?, dev.ones([12])?);
    assert!(Iterative::new(&b).cg(&a)?.steps <= 12);
    let plain = Iterative::new(&b).max_steps(12).cg_with(|x| a.matmul(x), None);
    assert!(matches!(plain, Err(Error::NotConverged { .. })));
    assert_refused(plain, &["after 12 steps", "the residual is", "max_steps"]);
    Ok(())
}

#[test]
fn the_size_of_b_does_not_matter() -> Result<()> {
    let dev = unchecked_device();
    let a = from_rows(&dev, &[[4.0, 1.0], [1.0, 3.0]])?;
    for size in [1e-300, 1e300] {
        let b = dev.vector(&[6.0 * size, 7.0 * size])?;
        for solve in [Iterative::cg, Iterative::lsqr] {
            assert_near(
                &solve(Iterative::new(&b), &a)?.solution,
                &[size, 2.0 * size],
                1e-12 * size,
            );
        }
    }
    Ok(())
}

#[test]
fn lsqr_agrees_with_the_dense_solution_of_least_norm() -> Result<()> {
    let dev = unchecked_device();
    for (shape, count) in [([20, 6], 50), ([5, 12], 30), ([9, 9], 7), ([3, 2], 0)] {
        let a = from_entries::<f64>(&dev, shape, &random_entries(shape, count, 2))?;
        let (b, dense) = (dev.vector(&values(shape[0], 3))?, a.to_dense()?);
        let expected = dense.lstsq(&b)?.solution.to_vec()?;
        let solver = Iterative::new(&b).tolerance(1e-12);
        assert_near(&solver.lsqr(&a)?.solution, &expected, 1e-10);
        assert_near(
            &solver.lsqr_with(shape[1], |x| dense.matmul(x), |y| dense.t().matmul(y))?.solution,
            &expected,
            1e-10,
        );
    }
    Ok(())
}

#[test]
fn lsqr_does_not_stop_before_the_small_singular_values() -> Result<()> {
    let dev = unchecked_device();
    let diagonal = [1.0, 0.5, 0.3, 1e-4, 2e-4, 3e-4];
    let a = from_entries::<f32>(
        &dev,
        [6, 6],
        &Vec::from_iter((0..6).map(|at| (at, at, diagonal[at as usize]))),
    )?;
    let b = dev.ones([6])?;
    assert_near(&a.matmul(&Iterative::new(&b).lsqr(&a)?.solution)?, &[1.0; 6], 1e-3);
    assert_refused(Iterative::new(&b).max_steps(6).lsqr(&a), &["nor orthogonal", "max_steps"]);
    assert!(Iterative::new(&b).orthogonality(1e-2).lsqr(&a)?.residual > 1.0);
    Ok(())
}

#[test]
fn lsqr_keeps_what_the_matrix_does_not_see_of_a_guess() -> Result<()> {
    let dev = unchecked_device();
    let (zero, guess) = (dev.zeros([2])?, dev.vector(&[3.0, 1.0])?);
    for (rows, expected) in
        [([[1.0, 1.0], [0.0, 0.0]], [1.0, -1.0]), ([[4.0, 1.0], [1.0, 3.0]], [0.0; 2])]
    {
        assert_near(
            &Iterative::new(&zero).guess(&guess).lsqr(&from_rows(&dev, &rows)?)?.solution,
            &expected,
            1e-14,
        );
    }
    Ok(())
}

#[test]
fn cg_solves_the_laplacian_of_a_graph_with_a_lone_node() -> Result<()> {
    let dev = unchecked_device();
    let a = from_rows(&dev, &[[1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [0.0; 3]])?;
    assert_near(
        &Iterative::new(&dev.vector(&[2.0, -2.0, 0.0])?).cg(&a)?.solution,
        &[1.0, -1.0, 0.0],
        1e-15,
    );
    assert_refused(
        Iterative::new(&dev.vector(&[1.0, 1.0, 0.0])?).cg(&a),
        &["the residual is", "singular"],
    );
    Ok(())
}

#[test]
fn a_tolerance_that_rounding_forbids_is_an_error_that_comes_soon() -> Result<()> {
    let dev = unchecked_device();
    let (a, b) = (chain::<f32>(&dev, 8, 0.1)?, dev.vector(&values(8, 1))?);
    assert_refused(
        Iterative::new(&b).tolerance(1e-12).cg(&a),
        &["the residual is", "more would not help"],
    );
    Ok(())
}

#[test]
fn what_cannot_be_solved_is_refused() -> Result<()> {
    let dev = unchecked_device();
    let (b, longer) = (dev.vector(&[1.0, -1.0])?, dev.ones([3])?);
    let (solver, good) = (Iterative::new(&b), chain(&dev, 2, 0.0)?);
    assert_refused(
        solver.cg(&from_rows(&dev, &[[1.0, 2.0], [2.0, 1.0]])?),
        &["not positive definite", "the residual is"],
    );
    assert_refused(
        solver.cg(&from_rows(&dev, &[[1.0, 2.0], [2.0, -1.0]])?),
        &["diagonal has -1 in row 1"],
    );
    let spoilt = from_rows(&dev, &[[1.0, f64::NAN], [0.0, 1.0]])?;
    for solve in [Iterative::cg, Iterative::lsqr] {
        assert_refused(solve(solver, &spoilt), &["not finite"]);
        assert_refused(solve(Iterative::new(&longer), &good), &["3 elements", "[2, 2]"]);
        assert_refused(solve(solver.guess(&longer), &good), &["the guess has 3"]);
        assert_refused(solve(solver.tolerance(-1.0), &good), &["-1"]);
        assert_refused(solve(solver.max_steps(0), &good), &["after 0 steps"]);
    }
    assert_refused(Iterative::new(&dev.full([2], f64::INFINITY)?).cg(&good), &["b is not finite"]);
    assert_refused(solver.cg_with(|_| longer.try_clone(), None), &["closure", "3 elements, not 2"]);
    assert_refused(solver.cg_with(|x| x.reshape([3])?.try_clone(), None), &["reshape"]);
    Ok(())
}
