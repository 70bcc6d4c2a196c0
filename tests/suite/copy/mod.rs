//! Copies, transposes and printing.

mod display;
mod matrix;
mod rearrange;

use warpmat::{Axis, Result, ix};

use crate::common::*;

#[test]
fn copies_go_between_all_layouts() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let dev = device();
        for shape in [&[67][..], &[5, 3], &[3, 70], &[2, 23, 25]] {
            let values = values::<T>(shape.iter().product(), 2);
            for source in in_every_layout(&dev, shape, &values, T::default())? {
                for mut target in
                    in_every_layout(&dev, shape, &vec![T::default(); values.len()], T::default())?
                {
                    target.view_mut().copy_from(&source.view())?;
                    assert_same(
                        &target.view().to_vec()?,
                        &values,
                        (shape, source.name, target.name),
                    );
                    let is_set = |value: &&T| **value != T::default();
                    let stray = target.storage.to_vec()?.iter().filter(is_set).count()
                        - values.iter().filter(is_set).count();
                    assert_eq!(stray, 0, "written outside the view");
                }
            }
        }
        Ok(())
    }
    for_each_element!(check(): u8, u16, f32, f64);
    Ok(())
}

#[test]
fn a_fill_touches_only_its_view_at_every_alignment() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let dev = device();
        for (start, len) in (0..9).flat_map(|start| [0, 1, 7, 33, 2048].map(|len| (start, len))) {
            let mut a = dev.zeros::<T, _>([len + 20])?;
            a.slice_mut(ix![start..start + len])?.fill(T::ONE)?;
            let expected: Vec<T> = (0..len + 20)
                .map(|i| if (start..start + len).contains(&i) { T::ONE } else { T::ZERO })
                .collect();
            assert_same(&a.to_vec()?, &expected, (start, len));
        }
        Ok(())
    }
    for_each_element!(check(): bool, i32, u64);
    Ok(())
}

#[test]
fn transposes_agree_with_a_loop_around_every_tile_edge() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let dev = device();
        let squarish = around(&[64, 128])
            .into_iter()
            .flat_map(|rows| [64, 65, 132].map(|columns| [rows, columns]));
        let thin =
            [[2, 1345], [3, 1376], [4, 1028], [40, 97], [40, 196], [63, 129], [0, 3], [1, 600]];
        for [rows, columns] in
            squarish.chain(thin).chain(thin.map(|[rows, columns]| [columns, rows]))
        {
            let values = values::<T>(rows * columns, 3);
            let transposed = dev.matrix([rows, columns], &values)?.transpose()?;
            let expected: Vec<T> =
                (0..rows * columns).map(|i| values[i % rows * columns + i / rows]).collect();
            assert_eq!(transposed.shape(), [columns, rows]);
            assert_same(&transposed.to_vec()?, &expected, (rows, columns));
        }
        Ok(())
    }
    for_each_element!(check(): u8, u16, f32, f64);
    Ok(())
}

#[test]
fn every_permutation_agrees_with_a_loop() -> Result<()> {
    let (dev, shape) = (device(), [20, 3, 36, 2]);
    let a = dev.arange(0, 4320, 1)?.into_shape(shape)?;
    for order in positions(&[4; 4]).filter(|order| (0..4).all(|axis| order.contains(&axis))) {
        let permuted = a.permute(&order)?;
        let flat = |position: Vec<usize>| {
            position.iter().zip(&order).map(|(&i, &axis)| i as i32 * a.strides()[axis] as i32).sum()
        };
        assert_same(
            &permuted.to_vec()?,
            &positions(permuted.shape()).map(flat).collect::<Vec<i32>>(),
            &order,
        );
    }
    Ok(())
}

#[test]
fn a_transpose_keeps_every_bit() -> Result<()> {
    let (dev, fine) = (device(), 1.0 + 2f64.powi(-40));
    let mut output = dev.zeros([40, 30])?;
    dev.full([30, 40], fine)?.transpose_into(&mut output)?;
    assert_refused(
        dev.full([40, 30], 0.0)?.transpose_into(&mut output),
        &["transpose_into", "[30, 40]"],
    );
    assert_eq!(output.to_vec()?, [fine; 1200]);
    Ok(())
}

#[test]
fn a_transpose_may_be_longer_than_a_grid_is_wide() -> Result<()> {
    if !large_cases() {
        return Ok(());
    }
    let (dev, rows) = (unchecked_device(), (1 << 24) + 1);
    let values: Vec<u8> = (0..2 * rows).map(|i| (i % 251) as u8).collect();
    let wide = dev.matrix([rows, 2], &values)?.transpose()?;
    assert!(
        wide.to_vec()?
            .iter()
            .enumerate()
            .all(|(i, &value)| value == values[i % rows * 2 + i / rows])
    );
    assert!(wide.transpose()?.to_vec()? == values);
    Ok(())
}

#[test]
fn a_transpose_needs_no_scratch() -> Result<()> {
    let dev = private_device();
    let m = dev.zeros::<f32, _>([300, 200])?;
    assert_little_scratch(&dev, m.nbytes(), || m.transpose());
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn offsets_pass_32_bits() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    let mut a = dev.zeros::<u8, _>([(1 << 32) + 5])?;
    a.slice_mut(ix![-1])?.fill(7)?;
    assert_eq!(a.slice(ix![..;(1i64 << 31) + 2])?.to_vec()?, [0, 0, 7]);
    assert_eq!(a.add(1)?.cast::<bool>()?.select(&a, 9)?.slice(ix![-2..])?.to_vec()?, [0, 7]);
    let rows = a.slice(ix![1..])?.reshape([(1 << 30) + 1, 4])?.transpose()?;
    assert_eq!(rows.slice(ix![.., -1])?.to_vec()?, [0, 0, 0, 7]);
    Ok(())
}

#[test]
fn arrays_join_along_any_axis() -> Result<()> {
    let dev = device();
    let (m, none) = (dev.matrix([2, 2], &[1, 2, 3, 4])?, dev.zeros([0, 2])?);
    assert_eq!(dev.concatenate(&[&m, &none, &m.t()], Axis(0))?.to_vec()?, [1, 2, 3, 4, 1, 3, 2, 4]);
    assert_eq!(dev.stack(&[&m, &m.t()], Axis(2))?.to_vec()?, [1, 1, 2, 3, 3, 2, 4, 4]);
    assert_eq!(dev.stack(&[&none, &none, &none], Axis(1))?.shape(), [0, 3, 2]);
    assert_refused(dev.concatenate(&[&m, &none], Axis(1)), &["array 1", "[0, 2]"]);
    assert_refused(dev.stack(&[&m, &none], Axis(0)), &["array 1", "[0, 2]"]);
    assert_refused(dev.stack(&[&m], Axis(3)), &["no axis 3"]);
    assert_refused(dev.concatenate::<i32, warpmat::AnyRank>(&[], Axis(0)), &["at least one"]);
    Ok(())
}
