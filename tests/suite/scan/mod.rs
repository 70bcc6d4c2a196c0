//! Cumulative sums.

mod products;
mod rounding;

use warpmat::{Axis, Device, Element, Result, ix};
use warpmat_kernels::{Scalar, Value};

use crate::common::{self, Sample, around, assert_refused, assert_same, for_each_element};

/// The elements of a tile, for sums of 4 and of 8 bytes.
const TILES: [usize; 2] = [7936, 3840];

/// Values whose sums are exact in any order.
fn whole_numbers<T: Sample>(len: usize) -> Vec<T> {
    common::values::<i32>(len, len as u64).into_iter().map(Scalar::cast).collect()
}

fn reference<T: Element>(values: &[T], shape: &[usize], axis: usize) -> Vec<T::Sum> {
    let step: usize = shape[axis + 1..].iter().product();
    let mut sums: Vec<T::Sum> = values.iter().map(|&value| value.cast()).collect();
    for i in (0..sums.len()).filter(|i| !(i / step).is_multiple_of(shape[axis])) {
        sums[i] = sums[i - step].plus(sums[i]);
    }
    sums
}

fn check_axis<T: Sample>(dev: &Device, shape: &[usize], axis: usize) -> Result<()> {
    let values = whole_numbers::<T>(shape.iter().product());
    let sums = dev.array(shape, &values)?.cumsum_axis(Axis(axis))?;
    assert_eq!(sums.shape(), shape);
    assert_same(&sums.to_vec()?, &reference(&values, shape, axis), (T::DTYPE, shape, axis));
    Ok(())
}

#[test]
fn every_element_type_sums_along_and_across() -> Result<()> {
    let dev = common::device();
    for_each_element!(check_axis(&dev, &[8000], 0));
    for_each_element!(check_axis(&dev, &[300, 7], 0));
    Ok(())
}

#[test]
fn lengths_around_the_edges_of_warps_and_tiles() -> Result<()> {
    let dev = common::device();
    for len in around(&[1, 992, TILES[0]]) {
        check_axis::<f32>(&dev, &[len], 0)?;
    }
    around(&[480, TILES[1]]).into_iter().try_for_each(|len| check_axis::<i64>(&dev, &[len], 0))
}

#[test]
fn lines_and_strips_of_any_length() -> Result<()> {
    let dev = common::device();
    for len in [1, 2, 3, 30, 31, 32, 33, 1000, 9000] {
        check_axis::<f32>(&dev, &[9000 / len + 1, len], 1)?;
    }
    for len in around(&[1, 16, 64, 128, 192, 256]) {
        check_axis::<i32>(&dev, &[2, len, 9], 1)?;
    }
    for len in [2, 5, 8, 9] {
        check_axis::<f32>(&dev, &[3, len, 37], 1)?;
    }
    for columns in [2, 3, 4, 7, 16, 17] {
        check_axis::<f32>(&dev, &[2049, columns], 0)?;
    }
    check_axis::<f64>(&dev, &[70, 1600], 0)
}

#[test]
fn any_layout_into_any_layout() -> Result<()> {
    // The longer lines take several strips.
    [[3, 70, 4], [2, 210, 2]].into_iter().try_for_each(check_layouts)
}

fn check_layouts(shape: [usize; 3]) -> Result<()> {
    let dev = common::device();
    let values = whole_numbers::<f32>(840);
    let mut outputs = common::in_every_layout(&dev, &shape, &values, 0.0)?;
    let inputs = common::in_every_layout(&dev, &shape, &values, f32::NAN)?;
    for (i, input) in inputs.iter().enumerate() {
        assert_same(&input.view().cumsum()?.to_vec()?, &reference(&values, &[840], 0), input.name);
        for axis in 0..3 {
            let output = &mut outputs[(i + axis) % inputs.len()];
            input.view().cumsum_axis_into(Axis(axis), &mut output.view_mut())?;
            let context = (input.name, output.name, axis);
            assert_same(&output.view().to_vec()?, &reference(&values, &shape, axis), context);
        }
    }
    Ok(())
}

#[test]
fn long_rows_with_gaps_between_them() -> Result<()> {
    let (dev, shape) = (common::device(), [3, 2500]);
    let values = whole_numbers::<f32>(7500);
    for input in common::in_every_layout(&dev, &shape, &values, f32::NAN)? {
        let sums = input.view().cumsum_axis(Axis(1))?;
        assert_same(&sums.to_vec()?, &reference(&values, &shape, 1), input.name);
    }
    Ok(())
}

#[test]
fn the_rows_of_a_large_transpose_are_summed() -> Result<()> {
    let dev = common::unchecked_device();
    let to_fill = |len| common::rows_to_fill(&dev, len);
    for shape in [[to_fill(600), 600], [to_fill(90), 90], [2, to_fill(2)]] {
        let values = whole_numbers::<f32>(shape[0] * shape[1]);
        let stored = dev.matrix(shape, &values)?.t().try_clone()?;
        let sums = stored.t().cumsum_axis(Axis(1))?;
        assert_same(&sums.to_vec()?, &reference(&values, &shape, 1), shape);
    }
    Ok(())
}

#[test]
fn the_look_back_climbs_its_tree() -> Result<()> {
    check_axis::<u8>(&common::device(), &[34 * TILES[1]], 0)?;
    check_axis::<u8>(&common::unchecked_device(), &[3, 170 * TILES[1] + 9], 1)?;
    if common::large_cases() {
        check_axis::<i32>(&common::unchecked_device(), &[1200 * TILES[1] + 1], 0)?;
    }
    Ok(())
}

#[test]
fn floats_stay_accurate_and_repeat() -> Result<()> {
    let (dev, len) = (common::unchecked_device(), 300_000);
    let (singles, doubles) = (dev.vector(&[0.1f32])?, dev.vector(&[0.1f64])?);
    for shape in [[len, 1], [len / 2, 2]] {
        let sums = singles.broadcast(shape)?.cumsum_axis(Axis(0))?.to_vec()?;
        let wide = doubles.broadcast(shape)?.cumsum_axis(Axis(0))?.to_vec()?;
        for i in 0..len {
            let exact = (i / shape[1] + 1) as f64 * 0.1;
            common::assert_close(sums[i].into(), exact, 1e-7 * exact, i);
            common::assert_close(wide[i], exact, 1e-14 * exact, i);
        }
    }
    let noise = dev.vector(&common::values::<f64>(len, 1))?;
    assert_same(&noise.cumsum()?.to_vec()?, &noise.cumsum()?.to_vec()?, "a second run");
    Ok(())
}

#[test]
fn special_values_stay_in_their_line() -> Result<()> {
    let m = common::device().matrix([3, 2], &[f32::NAN, 1.0, f32::INFINITY, 1.0, -0.0, 2.0])?;
    let sums = m.cumsum_axis(Axis(1))?.to_vec()?;
    assert_same(&sums, &[f32::NAN, f32::NAN, f32::INFINITY, f32::INFINITY, 0.0, 2.0], "rows");
    assert!(sums[4].is_sign_negative());
    Ok(())
}

#[test]
fn a_replay_sums_the_new_values() -> Result<()> {
    let (dev, len) = (common::device(), 2 * TILES[1] + 1);
    let mut v = dev.zeros::<i32, _>([len])?;
    let (recording, sums) = dev.record(|| v.cumsum())?;
    let values = whole_numbers(len);
    v.copy_from_host(&values)?;
    recording.try_replay()?;
    assert_same(&sums.to_vec()?, &reference(&values, &[len], 0), "the replay");
    Ok(())
}

#[test]
fn bad_axes_and_outputs_are_refused() -> Result<()> {
    let dev = common::device();
    let (m, mut out) = (dev.zeros::<f32, _>([2, 3])?, dev.vector(&[7.0; 5])?);
    assert_refused(m.cumsum_axis(Axis(2)), &["cumsum_axis", "axis 2"]);
    assert_refused(m.cumsum_into(&mut out), &["[6]", "[5]"]);
    assert_refused(m.cumsum_axis_into(Axis(0), &mut out), &["[2, 3]", "[5]"]);
    assert_eq!(out.to_vec()?, [7.0; 5]);
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn more_than_2_to_the_32_elements() -> Result<()> {
    let Some((_turn, dev)) = common::gpu_for_huge_case() else { return Ok(()) };
    let len = (1 << 32) + 512;
    let sums = dev.vector(&[1.0f32])?.broadcast([len])?.cumsum()?;
    assert_eq!(sums.slice(ix![-1])?.item()?, len as f32);
    Ok(())
}
