//! Reductions, folds and scans of a closure's values.

use warpmat::{ArrayRef, Axis, Complex, Ddof, KeepDims, NewAxis, Norm, Result, gpu, ix};

use crate::common::{
    around, assert_close, assert_little_scratch, assert_refused, assert_same, device,
    in_every_layout, private_device, values,
};

#[warpmat::gpu_module]
pub mod affine {
    /// The map `x -> scale * x + shift`, which wraps. Composing them does not commute.
    #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    pub struct Map {
        pub scale: u64,
        pub shift: u64,
    }

    pub const IDENTITY: Map = Map { scale: 1, shift: 0 };

    pub fn of(x: i32) -> Map {
        Map { scale: x as u64 | 1, shift: x as u64 }
    }

    pub fn then(first: Map, second: Map) -> Map {
        let shift = second.scale.wrapping_mul(first.shift).wrapping_add(second.shift);
        Map { scale: second.scale.wrapping_mul(first.scale), shift }
    }
}

/// The closures' values are small integers, so any order of summing gives the same.
#[test]
fn any_axes_of_any_views_give_what_the_stored_values_would() -> Result<()> {
    let dev = device();
    let lens = around(&[1, 16, 600]).into_iter().map(|len| vec![len]);
    for shape in
        lens.chain([vec![20_001], vec![2000, 3], vec![5, 260], vec![33, 8], vec![4, 3, 20]])
    {
        let [x, y] = [1, 2].map(|seed| values::<i32>(shape.iter().product(), seed));
        let (last, y) = (Axis(shape.len() - 1), dev.array(&shape, &y)?.cast::<f32>()?);
        let stored = dev.array(&shape, &x)?.cast::<f32>()?.mul(&y)?;
        for x in in_every_layout(&dev, &shape, &x, i32::MAX)? {
            for axes in [&[Axis(0)][..], &[last], &Vec::from_iter((0..shape.len()).map(Axis))] {
                let found = gpu!((x.view(), &y).map(|x: i32, y: f32| x as f32 * y).sum_axis(axes))?;
                assert_same(
                    &found.to_vec()?,
                    &stored.sum_axis(axes)?.to_vec()?,
                    (&shape, x.name, axes),
                );
                if !y.is_empty() {
                    let found =
                        gpu!((x.view(), &y).map(|x: i32, y: f32| x as f32 * y).argmin_axis(axes))?;
                    assert_same(
                        &found.to_vec()?,
                        &stored.argmin_axis(axes)?.to_vec()?,
                        (&shape, x.name, axes),
                    );
                }
            }
        }
    }
    Ok(())
}

#[test]
fn the_catalogue_is_there_with_its_types_and_its_errors() -> Result<()> {
    let dev = device();
    let m = dev.matrix([2, 2], &[1i64, 2, 3, 6])?;
    assert_close(gpu!((&m).map(|x: i64| x as f64).sd(Ddof(1)))?, (14f64 / 3.0).sqrt(), 1e-15, "sd");
    assert_eq!(gpu!((&m).map(|x: i64| x as f32).norm(Norm::L1))?, 12.0);
    assert_eq!(
        gpu!((&m).map(|x: i64| Complex::new(x as f64, 1.0)).mean())?,
        Complex::new(3.0, 1.0)
    );
    let mut found = dev.zeros([2, 1])?;
    gpu!((&m).map(|x: i64| x > 2).any_axis_into(KeepDims(Axis(1)), &mut found))?;
    assert_eq!(found.to_vec()?, [false, true]);

    let sum = |m: &ArrayRef<i64, _>| gpu!((m).map(|x: i64| -x).sum());
    assert_eq!(sum(&m)?, -12);
    assert_refused(sum(&dev.full([2, 2], i64::MAX)?), &["past the range"]);
    let least = |m: &ArrayRef<i64, _>| gpu!((m).map(|x: i64| -x as i8).min());
    assert_eq!(least(&m)?, -6);
    assert_refused(least(&dev.zeros([0, 2])?), &["no elements"]);
    Ok(())
}

#[test]
fn all_pairs_give_what_their_stored_values_would() -> Result<()> {
    let dev = device();
    for (outputs, len) in [(256, 2), (300, 77), (513, 403), (7000, 9)] {
        let (points, others) = (values::<i32>(3 * outputs, 1), values::<i32>(3 * len + 3, 2));
        let (points, others) =
            (dev.matrix([outputs, 3], &points)?, dev.matrix([len + 1, 3], &others)?);
        let weights = dev.vector(&values::<i32>(len + 1, 3))?.cast::<f32>()?;
        for skipped in [0, 1] {
            let (others, weights) = (
                others.slice(ix![skipped..len + skipped])?,
                weights.slice(ix![skipped..len + skipped])?,
            );
            let (points, firsts) = (points.slice(ix![.., NewAxis])?, points.slice(ix![.., ..1])?);
            let stored = points.mul(&others)?.sum_axis(Axis(2))?;
            let found = gpu!(
                (&points, &others)
                    .map(|p: [i32; 3], q: [i32; 3]| p[0] * q[0] + p[1] * q[1] + p[2] * q[2])
                    .argmax_axis(Axis(1))
            )?;
            assert_same(&found.to_vec()?, &stored.argmax_axis(Axis(1))?.to_vec()?, (outputs, len));
            let found = gpu!(
                (&firsts, &weights, 2.0)
                    .map(|p: i32, w: f32, a: f32| (p as f32 - a * w).abs())
                    .sum_axis(Axis(1))
            )?;
            let stored = firsts.cast::<f32>()?.sub(&weights.mul(2.0)?)?.abs()?;
            assert_same(&found.to_vec()?, &stored.sum_axis(Axis(1))?.to_vec()?, (outputs, len));
        }
    }
    Ok(())
}

/// Two tiles, whose many blocks merge in groups. As the closure may panic, they have counters of their own.
#[test]
fn a_fold_down_long_columns_keeps_their_order() -> Result<()> {
    const SHAPE: [usize; 3] = [2, 4500, 63];
    let [matrices, rows, columns] = SHAPE;
    let (dev, x) = (crate::common::large_device(), values::<i64>(SHAPE.iter().product(), 1));
    let mut expected = vec![affine::IDENTITY; matrices * columns];
    for (at, &x) in x.iter().enumerate() {
        let so_far = &mut expected[at / (rows * columns) * columns + at % columns];
        *so_far = affine::then(*so_far, affine::of(x as i32));
    }
    let x = dev.array(SHAPE, &x)?;
    let found = gpu!((&x).map(|x: i64| affine::of(i32::try_from(x).unwrap())).fold_axis(
        Axis(1),
        affine::IDENTITY,
        affine::then
    ))?;
    assert_same(&found.to_vec()?, &expected, "columns");
    Ok(())
}

#[test]
fn folds_and_scans_keep_the_order_of_the_elements() -> Result<()> {
    let dev = device();
    for [rows, columns] in [[1, 0], [1, 5000], [7, 300], [300, 7]] {
        let x = values::<i32>(rows * columns, 1);
        let prefixes = |line: &[i32]| {
            let step = |so_far: &mut _, &x| {
                *so_far = affine::then(*so_far, affine::of(x));
                Some(*so_far)
            };
            Vec::from_iter(line.iter().scan(affine::IDENTITY, step))
        };
        let column = |j: usize| prefixes(&Vec::from_iter((0..rows).map(|i| x[i * columns + j])));
        for m in in_every_layout(&dev, &[rows, columns], &x, 0)? {
            let fold = |axes: &[Axis]| {
                gpu!(m.view().map(|x: i32| affine::of(x)).fold_axis(
                    axes,
                    affine::IDENTITY,
                    affine::then
                ))
            };
            assert_eq!(
                fold(&[Axis(0), Axis(1)])?.item()?,
                *prefixes(&x).last().unwrap_or(&affine::IDENTITY)
            );
            assert_same(
                &fold(&[Axis(0)])?.to_vec()?,
                &Vec::from_iter((0..columns).map(|j| column(j)[rows - 1])),
                m.name,
            );
            let scanned = gpu!(m.view().map(|x: i32| affine::of(x)).scan_axis(
                Axis(0),
                affine::IDENTITY,
                affine::then
            ))?;
            assert_same(
                &scanned.t().to_vec()?,
                &Vec::from_iter((0..columns).flat_map(column)),
                m.name,
            );
        }
    }
    Ok(())
}

#[test]
fn a_merge_meets_no_more_values_than_there_are() -> Result<()> {
    let (dev, most) = (device(), u32::MAX);
    let x = dev.vector(&[1, most - 1])?;
    let lists = warpmat::Jagged::from_rows(&dev, &[vec![1, most - 1], vec![], vec![most]])?;
    assert_eq!(gpu!((&x).map(|x: u32| x).fold(0, u32::strict_add))?, most);
    assert_eq!(gpu!((&x).map(|x: u32| x).scan(0, u32::strict_add))?.to_vec()?, [1, most]);
    let sums = gpu!((&lists).map(|x: u32| x).by(&lists).fold(0, u32::strict_add))?;
    assert_eq!(sums.to_vec()?, [most, 0, most]);
    let running = gpu!((&lists).map(|x: u32| x).by(&lists).scan(0, u32::strict_add))?;
    assert_eq!(running.to_vec()?, [1, most, most]);
    Ok(())
}

#[test]
fn running_sums_and_products_are_those_of_arrays() -> Result<()> {
    let dev = device();
    let x = dev.matrix([3, 4001], &values::<f32>(12_003, 1))?;
    assert_eq!(
        gpu!(x.t().map(|x: f32| x * x).cumsum())?.to_vec()?,
        x.mul(&x)?.t().cumsum()?.to_vec()?
    );
    let factorials = gpu!(dev.positions([4]).map(|i: usize| i as i8 + 1).cumprod())?;
    assert_eq!(factorials.to_vec()?, [1i64, 2, 6, 24]);
    Ok(())
}

#[test]
fn no_value_is_stored() -> Result<()> {
    const LEN: usize = 3000;
    let dev = private_device();
    let v = dev.full([LEN], 1.0)?;
    assert_little_scratch(&dev, 0, || {
        let total = gpu!((v.slice(ix![.., NewAxis])?, &v).map(|a: f64, b: f64| a + b).sum())?;
        assert_eq!(total, (2 * LEN * LEN) as f64);
        Ok(())
    });
    Ok(())
}
