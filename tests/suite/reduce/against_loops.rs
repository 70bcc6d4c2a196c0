//! Every reduction against plain loops, in every layout and around every edge of a batch or team.

use fastrand::Rng;
use warpmat::{Array, ArrayRef, Axis, Ddof, Device, Element, Float, Norm, Number, Result, ix};

use crate::common::{
    Sample, around, assert_close, assert_same, device, for_each_element, in_every_layout, values,
};

/// For each output, the elements that make it, in row-major order.
struct Groups {
    groups: Vec<Vec<f64>>,
    context: String,
}

impl Groups {
    fn new<T: Sample>(values: &[T], shape: &[usize], axes: &[Axis]) -> Self {
        let kept: Vec<usize> = (0..shape.len()).filter(|&a| !axes.contains(&Axis(a))).collect();
        let mut groups = vec![Vec::new(); kept.iter().map(|&axis| shape[axis]).product()];
        let strides = Vec::from_iter(
            (0..shape.len()).map(|axis| shape[axis + 1..].iter().product::<usize>()),
        );
        for (at, value) in values.iter().enumerate() {
            let output = kept
                .iter()
                .fold(0, |flat, &axis| flat * shape[axis] + at / strides[axis] % shape[axis]);
            groups[output].push(value.to_f64());
        }
        Self { groups, context: format!("{} {shape:?} over {axes:?}", T::DTYPE) }
    }

    /// `tolerance` is relative to the result, or absolute where that is below 1.
    #[track_caller]
    fn check<U: Element>(&self, found: Array<U>, tolerance: f64, of: impl Fn(&[f64]) -> f64) {
        let found = found.to_vec().unwrap();
        assert_eq!(found.len(), self.groups.len(), "{}", self.context);
        for (found, group) in found.into_iter().zip(&self.groups) {
            let expected = of(group);
            let tolerance = tolerance * expected.abs().max(1.0);
            assert_close(found.cast(), expected, tolerance, &self.context);
        }
    }
}

fn tolerance<T: Element>() -> f64 {
    if size_of::<T::Real>() == 4 { 1e-5 } else { 1e-12 }
}

fn sum(group: &[f64]) -> f64 {
    group.iter().sum()
}

fn mean(group: &[f64]) -> f64 {
    sum(group) / group.len() as f64
}

fn variance(group: &[f64]) -> f64 {
    let mean = mean(group);
    group.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / group.len() as f64
}

fn min(group: &[f64]) -> f64 {
    group.iter().copied().fold(f64::NAN, f64::min)
}

fn max(group: &[f64]) -> f64 {
    group.iter().copied().fold(f64::NAN, f64::max)
}

fn position_of(value: f64, group: &[f64]) -> f64 {
    group.iter().position(|&x| x == value).unwrap() as f64
}

/// Calls `check` with `values` in every layout. `filler` would spoil any result that it got into.
fn in_layouts<T: Sample>(
    dev: &Device,
    (values, shape, axes): (&[T], &[usize], &[Axis]),
    check: impl Fn(&ArrayRef<T>, &Groups) -> Result<()>,
) -> Result<()> {
    let mut groups = Groups::new(values, shape, axes);
    let case = groups.context.clone();
    for stored in in_every_layout(dev, shape, values, T::HIGHEST)? {
        groups.context = format!("{case}, {}", stored.name);
        check(&stored.view(), &groups)?;
    }
    Ok(())
}

/// A sum notices an element that is missed or read twice, and a position one that is misplaced.
fn visits_each_element_once<T: Sample>(dev: &Device, shape: &[usize], axes: &[Axis]) -> Result<()> {
    let values = values::<T>(shape.iter().product(), 1);
    in_layouts(dev, (&values, shape, axes), |array, groups| {
        groups.check(array.sum_axis(axes)?, 0.0, sum);
        groups.check(array.argmax_axis(axes)?, 0.0, |group| position_of(max(group), group));
        Ok(())
    })
}

#[test]
fn vectors_around_every_edge() -> Result<()> {
    let dev = device();
    for len in around(&[2, 16, 32, 256, 512, 1024, 4096]).into_iter().chain([20_001]) {
        visits_each_element_once::<i32>(&dev, &[len], &[Axis(0)])?;
        visits_each_element_once::<i64>(&dev, &[len], &[Axis(0)])?;
        visits_each_element_once::<u8>(&dev, &[len], &[Axis(0)])?;
    }
    Ok(())
}

#[test]
fn matrices_along_either_axis() -> Result<()> {
    let dev = device();
    let narrow = [[1, 1], [1100, 2], [700, 3], [300, 4], [3000, 5], [257, 8], [257, 16], [99, 17]];
    let wide = [[70, 63], [70, 64], [90, 129], [33, 257], [9, 515], [3, 1028], [2, 9001]];
    for shape in narrow.iter().chain(&wide) {
        for axis in [0, 1] {
            visits_each_element_once::<i32>(&dev, shape, &[Axis(axis)])?;
        }
    }
    visits_each_element_once::<u8>(&dev, &[5, 1101], &[Axis(1)])?;
    visits_each_element_once::<u64>(&dev, &[5, 301], &[Axis(1)])
}

/// So many blocks share these columns that they merge in groups, of which the last is not full.
#[test]
fn long_columns_on_a_large_card() -> Result<()> {
    let (dev, shape, axes) = (crate::common::large_device(), &[9000, 63][..], [Axis(0)]);
    let values = values::<f32>(shape.iter().product(), 1);
    let (array, groups) = (dev.array(shape, &values)?, Groups::new(&values, shape, &axes));
    groups.check(array.sum_axis(axes)?, tolerance::<f32>(), sum);
    groups.check(array.var_axis(axes, Ddof(0))?, tolerance::<f32>(), variance);
    Ok(())
}

#[test]
fn many_outputs_of_few_elements() -> Result<()> {
    let dev = device();
    // More outputs than the device has threads.
    let many = if crate::common::has_few_multiprocessors(&dev) { 3100 } else { 140_001 };
    for count in [2, 5, 8, 11] {
        visits_each_element_once::<i32>(&dev, &[many, count], &[Axis(1)])?;
    }
    visits_each_element_once::<i64>(&dev, &[many, 4], &[Axis(1)])?;
    visits_each_element_once::<u8>(&dev, &[5, 3, many / 5 + 1], &[Axis(1)])?;

    let points = dev.vector(&[3.0f32, 4.0, 5.0])?;
    let points = points.broadcast([many, 3])?;
    assert_same(&points.dot_axis(&points, Axis(1))?.to_vec()?, &vec![50.0; many], "dot");
    let (means, sds) = points.mean_sd_axis(Axis(1), Ddof(1))?;
    assert_eq!((means.to_vec()?, sds.to_vec()?), (vec![4.0; many], vec![1.0; many]));
    Ok(())
}

/// Each length is a kernel of its own. With so many lines, a thread loads them several times.
#[test]
fn short_lines_of_every_length() -> Result<()> {
    let dev = crate::common::unchecked_device();
    let many = if crate::common::has_few_multiprocessors(&dev) { 26_003 } else { 70_003 };
    for len in 2..=17 {
        let (shape, axes) = (if len % 2 == 0 { [3, len, many] } else { [many, len, 3] }, [Axis(1)]);
        let values = values::<f32>(3 * len * many, 1);
        let (array, groups) =
            (dev.array(&shape[..], &values)?, Groups::new(&values, &shape, &axes));
        groups.check(array.var_axis(Axis(1), Ddof(0))?, 1e-6, variance);
        groups.check(array.argmin_axis(Axis(1))?, 0.0, |group| position_of(min(group), group));
    }
    Ok(())
}

#[test]
fn any_set_of_axes() -> Result<()> {
    let (dev, mut rng) = (device(), Rng::with_seed(2));
    for _ in 0..40 {
        let rank = rng.usize(0..=8);
        let longest = [1, 600, 50, 16, 8, 5, 4, 3, 3][rank];
        let shape: Vec<usize> = (0..rank).map(|_| rng.usize(1..=longest)).collect();
        let mut axes: Vec<Axis> = (0..rank).filter(|_| rng.bool()).map(Axis).collect();
        rng.shuffle(&mut axes);
        visits_each_element_once::<i32>(&dev, &shape, &axes)?;
    }
    Ok(())
}

#[test]
fn every_alignment_of_a_long_run() -> Result<()> {
    let (dev, bytes) = (device(), values::<u8>(1200, 3));
    let vector = dev.vector(&bytes)?;
    for (start, end) in (0..17).flat_map(|start| [1168, 1169, 1183].map(|end| (start, end))) {
        let expected: u64 = bytes[start..end].iter().map(|&byte| u64::from(byte)).sum();
        assert_eq!(vector.slice(ix![start..end])?.sum()?, expected, "{start}..{end}");
    }
    Ok(())
}

#[test]
fn broadcast_and_sparse_views() -> Result<()> {
    let dev = device();
    let row = dev.vector(&[3i32, 9, 4])?;
    let rows = row.broadcast([500, 3])?;
    assert_eq!(rows.sum_axis(Axis(0))?.to_vec()?, [1500, 4500, 2000]);
    assert_same(&rows.argmax_axis(Axis(1))?.to_vec()?, &[1; 500], "argmax");
    assert_eq!((rows.sum()?, rows.argmax()?), (8000, 1));

    let numbers: Vec<i32> = (0..8000).collect();
    let layer: i32 = numbers[30..].iter().step_by(40).sum();
    assert_eq!(dev.array([10, 20, 40], &numbers)?.slice(ix![.., .., 30])?.sum()?, layer.into());
    Ok(())
}

/// Rows that one thread reduces, rows for a team, columns, and a whole that blocks share.
const CASES: [(&[usize], &[Axis]); 4] = [
    (&[9, 3], &[Axis(1)]),
    (&[3, 100], &[Axis(1)]),
    (&[40, 5], &[Axis(0)]),
    (&[2, 3, 2801], &[Axis(0), Axis(1), Axis(2)]),
];

fn in_cases<T: Sample>(
    draw: impl Fn(usize) -> Vec<T>,
    check: impl Fn(&ArrayRef<T>, &[Axis], &Groups) -> Result<()>,
) -> Result<()> {
    let dev = device();
    CASES.into_iter().try_for_each(|(shape, axes)| {
        let values = draw(shape.iter().product());
        check(&*dev.array(shape, &values)?, axes, &Groups::new(&values, shape, axes))
    })
}

#[test]
fn reductions_of_every_element_type() -> Result<()> {
    fn of<T: Sample>() -> Result<()> {
        let close = tolerance::<T>();
        let nonzero = |group: &[f64]| group.iter().filter(|&&x| x != 0.0).count();
        in_cases(
            |len| values::<T>(len, 4),
            |array, axes, groups| {
                groups.check(array.sum_axis(axes)?, close, sum);
                groups.check(array.mean_axis(axes)?, close, mean);
                groups.check(array.var_axis(axes, Ddof(0))?, close, variance);
                let (means, sds) = array.mean_sd_axis(axes, Ddof(0))?;
                groups.check(means, close, mean);
                groups.check(sds, close, |group| variance(group).sqrt());
                groups.check(array.amin_axis(axes)?, 0.0, min);
                groups.check(array.amax_axis(axes)?, 0.0, max);
                groups.check(array.argmin_axis(axes)?, 0.0, |g| position_of(min(g), g));
                groups.check(array.argmax_axis(axes)?, 0.0, |g| position_of(max(g), g));
                groups.check(array.count_nonzero_axis(axes)?, 0.0, |g| nonzero(g) as f64);
                groups.check(array.any_axis(axes)?, 0.0, |g| f64::from(nonzero(g) > 0));
                groups.check(array.all_axis(axes)?, 0.0, |g| f64::from(nonzero(g) == g.len()));
                Ok(())
            },
        )
    }
    for_each_element!(of());
    Ok(())
}

#[test]
fn products_of_every_element_type() -> Result<()> {
    fn of<T: Sample>() -> Result<()> {
        // Few enough factors other than one that the product is exact.
        let sparse = |len: usize| {
            let factor = |(i, x)| if i % len.div_ceil(6) == 1 { x } else { T::ONE };
            values::<T>(len, 5).into_iter().enumerate().map(factor).collect()
        };
        in_cases(sparse, |array, axes, groups| {
            groups.check(array.prod_axis(axes)?, tolerance::<T>(), |g| g.iter().product());
            Ok(())
        })
    }
    for_each_element!(of());
    Ok(())
}

#[test]
fn reductions_of_floats() -> Result<()> {
    fn of<T: Sample + Float>() -> Result<()> {
        let close = tolerance::<T>();
        let total = |group: &[f64], term: fn(f64) -> f64| group.iter().map(|&x| term(x)).sum();
        in_cases(
            |len| values::<T>(len, 6),
            |array, axes, groups| {
                let norm = |norm| array.norm_axis(axes, norm);
                groups.check(norm(Norm::L1)?, close, |g| total(g, f64::abs));
                groups.check(norm(Norm::L2)?, close, |g| f64::sqrt(total(g, |x| x * x)));
                groups.check(norm(Norm::Infinity)?, 0.0, |g| max(g).max(-min(g)));
                groups.check(array.log_sum_exp_axis(axes)?, close, |g| f64::ln(total(g, f64::exp)));
                Ok(())
            },
        )
    }
    for_each_element!(of(): f32, f64);
    Ok(())
}

#[test]
fn reductions_that_skip_nan() -> Result<()> {
    fn of<T: Sample + Float>() -> Result<()> {
        fn skipping(of: fn(&[f64]) -> f64) -> impl Fn(&[f64]) -> f64 {
            move |group| of(&group.iter().copied().filter(|x| !x.is_nan()).collect::<Vec<_>>())
        }
        let close = tolerance::<T>();
        let with_nan = |x: T| if x.to_f64().abs() < 0.6 { T::NAN } else { x };
        in_cases(
            |len| values::<T>(len, 7).into_iter().map(with_nan).collect(),
            |array, axes, groups| {
                groups.check(array.nansum_axis(axes)?, close, skipping(sum));
                groups.check(array.nanmean_axis(axes)?, close, skipping(mean));
                let sd = skipping(|group| variance(group).sqrt());
                groups.check(array.nansd_axis(axes, Ddof(0))?, close, sd);
                groups.check(array.nanmin_axis(axes)?, 0.0, skipping(min));
                groups.check(array.nanmax_axis(axes)?, 0.0, skipping(max));
                Ok(())
            },
        )
    }
    for_each_element!(of(): f32, f64);
    Ok(())
}

#[test]
fn dot_products_of_any_two_layouts() -> Result<()> {
    fn of<T: Sample + Number>(shape: &[usize], axis: usize) -> Result<()> {
        let (dev, axes) = (device(), &[Axis(axis)][..]);
        let [a, b] = [8, 9].map(|seed| values::<T>(shape.iter().product(), seed));
        let products: Vec<f64> = a.iter().zip(&b).map(|(a, b)| a.to_f64() * b.to_f64()).collect();
        let groups = Groups::new(&products, shape, axes);
        let others = in_every_layout(&dev, shape, &b, T::HIGHEST)?;
        for (i, stored) in in_every_layout(&dev, shape, &a, T::HIGHEST)?.iter().enumerate() {
            for other in [&others[0], &others[i]] {
                groups.check(stored.view().dot_axis(&other.view(), axes)?, tolerance::<T>(), sum);
            }
        }
        Ok(())
    }
    for_each_element!(of(&[3, 301], 1): f32, f64, i8, i16, i32, i64, u32, u64, u16, u8);
    for_each_element!(of(&[20, 8], 0): f32, i64);
    for_each_element!(of(&[20, 8], 1): f32, i64);
    Ok(())
}
