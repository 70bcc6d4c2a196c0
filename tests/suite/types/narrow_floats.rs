//! `f16` and `bf16`: stored narrow, computed wide, and rounded once.

use warpmat::Direction::{Ascending, Descending};
use warpmat::{Axis, Ddof, Floating, Jagged, Norm, Result, bf16, f16, io, ix};

use crate::common::{
    assert_close, assert_refused, assert_same, device, in_every_layout, unchecked_device, values,
};

fn narrowed<T: Floating>(values: &[f64]) -> Vec<T> {
    values.iter().map(|&value| T::from_f64(value)).collect()
}

fn widened<T: Floating>(values: Vec<T>) -> Vec<f64> {
    values.into_iter().map(T::cast).collect()
}

#[test]
fn sums_neither_stall_nor_overflow() -> Result<()> {
    let dev = device();
    let ones = dev.ones::<f16, _>([3000, 2])?;
    assert_eq!(widened(ones.sum_axis(Axis(0))?.to_vec()?), [3000.0; 2]);
    assert_eq!(ones.cumsum_axis(Axis(0))?.slice(ix![-1, 0])?.item()?.to_f32(), 3000.0);
    assert_eq!(ones.cumsum()?.slice(ix![-1])?.item()?.to_f32(), 6000.0);
    assert_eq!(dev.vector(&narrowed::<f16>(&[49152.0; 2]))?.mean()?, 49152.0);
    let ones = dev.ones::<bf16, _>([300])?;
    assert_eq!((ones.sum()?.to_f32(), ones.dot(&ones)?.to_f32()), (300.0, 300.0));
    let rows = Jagged::from_lengths(ones, &dev.vector(&[0, 300])?)?;
    assert_eq!(widened(rows.sum()?.to_vec()?), [0.0, 300.0]);
    assert_eq!(rows.cumsum()?.values().amax()?.to_f32(), 300.0);
    let mut counts = dev.zeros::<bf16, _>([2])?;
    counts.scatter_add(ix![&dev.ones::<i32, _>([300])?], bf16::ONE)?;
    assert_eq!(widened(counts.to_vec()?), [0.0, 300.0]);
    Ok(())
}

/// Just above and below the middle between each two neighbours, where the nearest `f32` is the middle.
fn rounds_once<T: Floating>(finite: impl Iterator<Item = T>) -> Result<()> {
    let (dev, finite) = (unchecked_device(), widened(finite.collect()));
    let (mut wide, mut expected) = (Vec::new(), Vec::new());
    for (place, &[low, high]) in finite.array_windows().enumerate() {
        let middle = f64::midpoint(low, high);
        wide.extend([middle.next_down(), middle, middle.next_up(), -middle.next_up()]);
        expected.extend([low, if place % 2 == 0 { low } else { high }, high, -high]);
    }
    wide.extend([1e300, f64::NEG_INFINITY, f64::NAN, 1e-300]);
    expected.extend([f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 0.0]);
    let found = dev.vector(&wide)?.cast::<T>()?.cast::<f64>()?.to_vec()?;
    assert_same(&found, &expected, T::DTYPE);
    Ok(())
}

#[test]
fn a_cast_rounds_once() -> Result<()> {
    rounds_once((0..f16::INFINITY.to_bits()).map(f16::from_bits))?;
    rounds_once((0..bf16::INFINITY.to_bits()).map(bf16::from_bits))?;
    let (dev, middle) = (device(), (1i64 << 60) + (1 << 52));
    let found =
        dev.vector(&[middle - 1, middle, middle + 1, -middle - 1, i64::MIN])?.cast::<bf16>()?;
    let above = (1 << 60) + (1 << 53);
    assert_eq!(found.cast::<i64>()?.to_vec()?, [1 << 60, 1 << 60, above, -above, i64::MIN]);
    let found = dev.vector(&[(1u32 << 30) + (1 << 22) + 1, 0])?.cast::<bf16>()?;
    assert_eq!(found.cast::<u32>()?.to_vec()?, [(1 << 30) + (1 << 23), 0]);
    Ok(())
}

fn agree_with_wide_floats<T: Floating>() -> Result<()> {
    let (dev, epsilon) = (device(), T::EPSILON.cast::<f64>());
    let mut numbers = narrowed::<T>(&values(7 * 45, 1));
    numbers[100] = T::NAN;
    for stored in in_every_layout(&dev, &[7, 45], &numbers, T::HIGHEST)? {
        let (narrow, wide) = (stored.view(), stored.view().cast::<f64>()?);
        macro_rules! compare {
            ($(|$it:ident| $call:expr;)*) => {$({
                let found = { let $it = &narrow; $call }?.cast::<f64>()?.to_vec()?;
                let expected = { let $it = &wide; $call }?.cast::<f64>()?.to_vec()?;
                for (found, expected) in found.into_iter().zip(expected) {
                    let context = (T::DTYPE, stored.name, stringify!($call));
                    assert_close(found, expected, 0.51 * epsilon * expected.abs() + 1e-6, context);
                }
            })*};
        }
        compare! {
            |a| a.add(&a.slice(ix![0])?);
            |a| a.div(&a.slice(ix![1])?);
            |a| a.minimum(&a.slice(ix![1])?);
            |a| a.less(&a.slice(ix![1])?);
            |a| a.neg()?.abs()?.sqrt();
            |a| a.exp();
            |a| a.tanh();
            |a| a.asinh();
            |a| a.abs()?.ln();
            |a| a.sin();
            |a| a.normal_cdf();
            |a| a.is_finite();
            |a| a.sum_axis(Axis(1));
            |a| a.nanmean_axis(Axis(0));
            |a| a.sd_axis(Axis(1), Ddof(1));
            |a| a.prod_axis(Axis(0));
            |a| a.norm_axis(Axis(1), Norm::L2);
            |a| a.norm_axis(Axis(1), Norm::Infinity);
            |a| a.log_sum_exp_axis(Axis(1));
            |a| a.amin_axis(Axis(1));
            |a| a.nanmax_axis(Axis(1));
            |a| a.argmax_axis(Axis(0));
            |a| a.dot_axis(a, Axis(1));
            |a| a.cumsum_axis(Axis(1));
            |a| a.cumprod_axis(Axis(0));
        }
    }
    Ok(())
}

#[test]
fn results_are_those_of_f64_rounded() -> Result<()> {
    agree_with_wide_floats::<f16>()?;
    agree_with_wide_floats::<bf16>()
}

#[test]
fn they_sort_step_and_print_as_themselves() -> Result<()> {
    let dev = device();
    let v = dev.vector(&narrowed::<f16>(&[0.1, f64::NAN, -0.0, -2.5, 0.0]))?;
    assert_eq!(v.argsort(Ascending)?.to_vec()?, [3, 2, 4, 0, 1]);
    assert_eq!(v.cast::<bf16>()?.argsort(Descending)?.to_vec()?, [0, 2, 4, 3, 1]);
    assert_eq!(v.to_string(), "[ 0.1  nan -0.  -2.5  0. ]");
    assert_eq!(v.slice(ix![0])?.to_string(), "0.1");
    let steps = dev.vector(&[f16::ONE, f16::ZERO])?.next_after(f16::INFINITY)?.to_vec()?;
    assert_eq!(steps, [f16::ONE + f16::EPSILON, f16::MIN_POSITIVE_SUBNORMAL]);
    assert_eq!((f16::ONE - &v * f16::from_f32(2.0)).slice(ix![3])?.item()?.to_f32(), 6.0);
    assert_eq!(dev.arange(bf16::ZERO, bf16::from_f32(256.0), bf16::ONE)?.len(), 256);
    assert_refused(dev.arange(bf16::ZERO, bf16::from_f32(300.0), bf16::ONE), &["finer"]);
    Ok(())
}

#[test]
fn files_hold_them_exactly() -> Result<()> {
    let (dev, file) = (device(), tempfile::NamedTempFile::new().unwrap());
    let numbers = [0.1, -3e4, 1e-7];
    io::write_npy(file.path(), &dev.vector(&narrowed::<f16>(&numbers))?)?;
    assert!(String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).contains("'<f2'"));
    assert_eq!(io::read_npy::<f16>(&dev, file.path())?.to_vec()?, narrowed(&numbers));
    assert_refused(io::read_npy::<bf16>(&dev, file.path()), &["f16"]);
    io::write_npy(file.path(), &dev.vector(&narrowed::<bf16>(&numbers))?)?;
    assert_eq!(io::read_npy::<bf16>(&dev, file.path())?.to_vec()?, narrowed(&numbers));
    io::write_npy(file.path(), &dev.vector(&[0.1f32])?)?;
    assert_refused(io::read_npy::<bf16>(&dev, file.path()), &["bf16 cannot hold 0.1"]);
    Ok(())
}

#[cfg(feature = "arrow")]
#[test]
fn arrow_holds_them_exactly() -> Result<()> {
    use arrow_schema::DataType;
    use warpmat::Nullable;

    fn round_trip<T: Floating>(held_as: &DataType) -> Result<()> {
        let (dev, options) = (device(), [Some(T::from_f64(0.1)), None]);
        let array = Nullable::from_options(&dev, &options)?.to_arrow()?;
        assert_eq!(array.data_type(), held_as);
        assert_eq!(Nullable::<T>::from_arrow(&dev, &array)?.to_vec()?, options);
        Ok(())
    }
    round_trip::<f16>(&DataType::Float16)?;
    round_trip::<bf16>(&DataType::Float32)
}

#[test]
fn arange_keeps_the_float_next_to_stop() -> Result<()> {
    fn last<T: Floating>(stop: f64, step: f64) -> Result<f64> {
        let values = device().arange(T::ZERO, T::from_f64(stop), T::from_f64(step))?;
        Ok(values.slice(ix![-1])?.item()?.cast())
    }
    assert_eq!(last::<f16>(4100.0, 1024.0)?, 4096.0);
    assert_eq!(last::<f16>(100.0, 0.3)?, 99.9375);
    assert_eq!(last::<bf16>(1024.0, 68.0)?, 1020.0);
    assert_eq!(last::<f16>(0.3, 0.1)?, f16::from_f64(0.2).to_f64());
    Ok(())
}

#[test]
fn axpy_rounds_once() -> Result<()> {
    // Three times `x` lies midway between two floats, so the least `y` decides.
    fn sums<T: Floating>(least: f64) -> Result<Vec<f64>> {
        let epsilon: f64 = T::EPSILON.cast();
        let x = device().vector(&narrowed::<T>(&[1.0 + epsilon; 2]))?;
        let mut y = x.device().vector(&narrowed::<T>(&[-least, least]))?;
        y.axpy(T::from_f64(3.0), &x)?;
        Ok(widened(y.to_vec()?).iter().map(|sum| (sum - 3.0) / epsilon).collect())
    }
    assert_eq!(sums::<f16>(2f64.powi(-24))?, [2.0, 4.0]);
    assert_eq!(sums::<bf16>(1e-30)?, [2.0, 4.0]);
    Ok(())
}
