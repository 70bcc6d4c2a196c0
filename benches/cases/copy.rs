//! Transposes and permutations.

use warpmat::{Element, ix};

use crate::harness::{Suite, check, data};

/// The first `skipped` columns stay out of the view.
fn transpose<T: Element>(
    suite: &mut Suite,
    name: &'static str,
    [rows, columns]: [usize; 2],
    skipped: usize,
    draw: fn(usize, u64) -> Vec<T>,
) {
    suite.case(name, move |dev, timer| {
        let pitch = skipped + columns;
        let values = draw(rows * pitch, 1);
        let stored = dev.matrix([rows, pitch], &values)?;
        let m = stored.slice(ix![.., skipped..])?;
        check::equal(&m.transpose()?.to_vec()?, rows * columns, |i| {
            values[i % rows * pitch + skipped + i / rows]
        });
        timer.time(|| m.transpose())
    });
}

fn permute(suite: &mut Suite, name: &'static str, shape: [usize; 3]) {
    suite.case(name, move |dev, timer| {
        let (plane, depth) = (shape[0] * shape[1], shape[2]);
        let values = data::uniform_f32(plane * depth, 1);
        let a = dev.array(shape, &values)?;
        let permuted = || a.permute(&[2, 0, 1])?.try_clone();
        check::equal(&permuted()?.to_vec()?, values.len(), |i| {
            values[i % plane * depth + i / plane]
        });
        timer.time(permuted)
    });
}

pub fn add_cases(suite: &mut Suite) {
    transpose(suite, "transpose_f32", [16384, 16384], 0, data::uniform_f32);
    transpose(suite, "transpose_f32/odd", [16383, 16385], 0, data::uniform_f32);
    transpose(suite, "transpose_f32/offset", [16384, 16384], 1, data::uniform_f32);
    transpose(suite, "transpose_f64_odd", [8191, 8193], 0, data::uniform_f64);
    permute(suite, "permute_201", [2048, 2048, 40]);
    permute(suite, "permute_201/odd", [2047, 1999, 41]);
}
