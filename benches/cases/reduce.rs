//! Reductions: of everything, of a strided view, and along either axis of wide and narrow matrices.

use warpmat::{Axis, Ddof, ix};

use crate::harness::{Suite, check, data};

/// 1 GiB of `f32`.
const LEN: usize = 1 << 28;
const F32_TOLERANCE: f64 = 1e-6;
const F64_TOLERANCE: f64 = 1e-11;

pub fn add_cases(suite: &mut Suite) {
    mean_slice(suite, "mean_slice", [2048, 2048, 40]);
    mean_slice(suite, "mean_slice/odd", [2047, 2049, 41]);
    for (suffix, skipped) in [("", 0), ("/offset", 1)] {
        mean_all(suite, suffix, skipped);
        amin_all(suite, suffix, skipped);
    }
    mean_axis(suite, "mean_axis0", [1 << 20, 256], 0);
    mean_axis(suite, "mean_axis0/odd", [LEN / 257, 257], 0);
    mean_axis(suite, "mean_axis0_narrow", [1 << 26, 4], 0);
    mean_axis(suite, "mean_axis0_narrow/odd", [LEN / 5, 5], 0);
    mean_axis(suite, "mean_axis1_short", [1 << 24, 16], 1);
    mean_axis(suite, "mean_axis1_short/odd", [LEN / 17, 17], 1);
    for axis in [0, 1] {
        mean_sd_axis(suite, format!("mean_sd_axis{axis}"), [65536, 2048], axis);
        mean_sd_axis(suite, format!("mean_sd_axis{axis}/odd"), [65535, 2049], axis);
    }
    mean_sd_axis(suite, "small_mean_sd".to_owned(), [64, 64], 0);
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

/// The elements of a row-major matrix that make output `index` of a reduction along `axis`.
fn line<T: Copy + Into<f64>>(
    values: &[T],
    shape: [usize; 2],
    axis: usize,
    index: usize,
) -> impl ExactSizeIterator<Item = f64> {
    let strides = [shape[1], 1];
    (0..shape[axis]).map(move |i| values[index * strides[1 - axis] + i * strides[axis]].into())
}

fn mean_slice(suite: &mut Suite, name: &str, shape: [usize; 3]) {
    const LAYER: usize = 30;
    suite.case(name, move |dev, timer| {
        let values = data::uniform_f32(shape.iter().product(), 1);
        let array = dev.array(shape, &values)?;
        let run = || array.slice(ix![.., .., LAYER])?.mean_axis(..);
        let expected = mean(line(&values, [shape[0] * shape[1], shape[2]], 0, LAYER));
        check::close(&run()?.to_vec()?, 1, F32_TOLERANCE, |_| expected);
        timer.time(run)
    });
}

fn mean_all(suite: &mut Suite, suffix: &str, skipped: usize) {
    suite.case(format!("mean_all{suffix}"), move |dev, timer| {
        let values = data::uniform_f32(LEN, 1);
        let vector = dev.vector(&values)?;
        let view = vector.slice(ix![skipped..])?;
        let expected = mean(values[skipped..].iter().map(|&value| value.into()));
        check::close(&[view.mean()?], 1, F32_TOLERANCE, |_| expected);
        timer.time(|| view.mean_axis(..))
    });
}

fn amin_all(suite: &mut Suite, suffix: &str, skipped: usize) {
    suite.case(format!("amin_all{suffix}"), move |dev, timer| {
        let mut values = data::uniform_f32(LEN, 1);
        values[LEN / 3] = -1.0;
        let vector = dev.vector(&values)?;
        let view = vector.slice(ix![skipped..])?;
        check::equal(&[view.amin()?], 1, |_| -1.0);
        timer.time(|| view.amin_axis(..))
    });
}

fn mean_axis(suite: &mut Suite, name: &str, shape: [usize; 2], axis: usize) {
    suite.case(name, move |dev, timer| {
        let values = data::uniform_f32(shape[0] * shape[1], 1);
        let matrix = dev.matrix(shape, &values)?;
        let run = || matrix.mean_axis(Axis(axis));
        let expected = |index| mean(line(&values, shape, axis, index));
        check::close(&run()?.to_vec()?, shape[1 - axis], F32_TOLERANCE, expected);
        timer.time(run)
    });
}

fn mean_sd_axis(suite: &mut Suite, name: String, shape: [usize; 2], axis: usize) {
    suite.case(name, move |dev, timer| {
        let values = data::uniform_f64(shape[0] * shape[1], 1);
        let matrix = dev.matrix(shape, &values)?;
        let run = || matrix.mean_sd_axis(Axis(axis), Ddof(1));
        let (means, sds) = run()?;
        let (means, len) = (means.to_vec()?, shape[1 - axis]);
        check::close(&means, len, F64_TOLERANCE, |index| mean(line(&values, shape, axis, index)));
        check::close(&sds.to_vec()?, len, F64_TOLERANCE, |index| {
            let squares = line(&values, shape, axis, index).map(|x| (x - means[index]).powi(2));
            (squares.sum::<f64>() / (shape[axis] - 1) as f64).sqrt()
        });
        timer.time(run)
    });
}
