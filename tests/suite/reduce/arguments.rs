//! Naming axes, writing into existing arrays, and what is refused.

use warpmat::{Array, Axis, Ddof, Device, Matrix, Rank, Result, Vector, ix};

use crate::common::{assert_refused, device, in_every_layout};

#[test]
fn the_axes_decide_the_rank_of_the_result() -> Result<()> {
    let a = device().array([2, 1, 3], &[1, 2, 3, 4, 5, 6])?;
    let matrix: Matrix<i64> = a.sum_axis(Axis(0))?;
    let vector: Vector<i64> = a.sum_axis([Axis(2), Axis(1)])?;
    let scalar: Array<i64, Rank<0>> = a.sum_axis(..)?;
    let unreduced: Array<i64> = a.sum_axis(&Vec::new())?;
    assert_eq!((matrix.shape(), matrix.to_vec()?), (&[1, 3][..], vec![5, 7, 9]));
    assert_eq!((vector.to_vec()?, scalar.item()?), (vec![6, 15], 21));
    assert_eq!(unreduced.to_vec()?, [1, 2, 3, 4, 5, 6]);
    Ok(())
}

#[test]
fn outputs_may_have_any_layout() -> Result<()> {
    let dev = device();
    let numbers: Vec<f32> = (0..12u8).map(|i| f32::from(i * i)).collect();
    let a = dev.array([2, 3, 2], &numbers)?;
    let outputs = || in_every_layout(&dev, &[2, 3], &[0.0f32; 6], -1.0);
    for (mut means, mut sds) in outputs()?.into_iter().zip(outputs()?.into_iter().rev()) {
        a.mean_sd_axis_into(Axis(2), Ddof(0), &mut means.view_mut(), &mut sds.view_mut())?;
        assert_eq!(means.view().to_vec()?, [0.5, 6.5, 20.5, 42.5, 72.5, 110.5]);
        assert_eq!(sds.view().to_vec()?, [0.5, 2.5, 4.5, 6.5, 8.5, 10.5]);
        a.amin_axis_into(Axis(2), &mut means.view_mut())?;
        assert_eq!(means.view().to_vec()?, [0.0, 4.0, 16.0, 36.0, 64.0, 100.0]);
        let fillers = means.storage.to_vec()?.into_iter().filter(|&x| x == -1.0).count();
        assert_eq!(fillers, means.storage.size() - 6, "{}", means.name);
    }
    Ok(())
}

#[test]
fn a_dot_product_broadcasts_its_second_array() -> Result<()> {
    let dev = device();
    let (m, weights) = (dev.matrix([2, 2], &[1, 2, 3, 4])?, dev.vector(&[10, -1])?);
    let mut out = dev.vector(&[7i64; 3])?;
    m.dot_axis_into(&weights, Axis(1), &mut out.slice_mut(ix![1..])?)?;
    assert_eq!(out.to_vec()?, [7, 8, 26]);
    Ok(())
}

#[test]
fn bad_arguments_are_refused_and_change_nothing() -> Result<()> {
    let dev = device();
    let (m, mut out) = (dev.matrix([2, 3], &[1.0; 6])?, dev.vector(&[7.0; 2])?);
    assert_refused(m.mean_axis(Axis(2)), &["mean_axis", "axis 2", "rank 2"]);
    assert_refused(m.sum_axis([Axis(1), Axis(1)]), &["sum_axis", "axis 1", "twice"]);
    assert_refused(m.sum_axis_into(Axis(0), &mut out), &["sum_axis_into", "[3]", "[2]"]);
    let mut long = dev.vector(&[0.0; 3])?;
    assert_refused(m.mean_sd_axis_into(Axis(1), Ddof(0), &mut out, &mut long), &["[2]", "[3]"]);
    assert_refused(out.dot(&long), &["dot", "[2]", "[3]"]);
    assert_refused(m.dot(&m), &["dot", "matmul"]);
    assert_refused(m.dot_axis(&out, Axis(0)), &["dot_axis", "[2]", "[2, 3]"]);

    let mut elsewhere = Device::simulator().vector(&[0.0; 2])?;
    assert_refused(m.sum_axis_into(Axis(1), &mut elsewhere), &["opened apart"]);
    assert_refused(out.dot(&elsewhere), &["opened apart"]);
    assert_eq!((out.to_vec()?, m.sum()?), (vec![7.0; 2], 6.0));
    Ok(())
}
