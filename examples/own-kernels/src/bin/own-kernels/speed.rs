//! Times the kernels against the built-in calls that move as much memory.

use own_kernels::{Peak, calibrate};
use warpmat::{Device, Jagged, Vector};

use crate::{CALIBRATION, Result};

const RUNS: usize = 21;
const SEGMENT_LEN: usize = 100;

/// The median time of `work`, in milliseconds.
fn time<T>(dev: &Device, mut work: impl FnMut() -> warpmat::Result<T>) -> Result<f64> {
    let mut times = (0..RUNS).map(|_| dev.time(&mut work)).collect::<warpmat::Result<Vec<_>>>()?;
    times.sort();
    Ok(times[RUNS / 2].as_secs_f64() * 1e3)
}

fn report(name: &str, own: f64, built_in_name: &str, built_in: f64) {
    let percent = 100.0 * built_in / own;
    println!(
        "{name:<16}{own:.3} ms: {percent:.0}% of the speed of {built_in_name} ({built_in:.3} ms)"
    );
}

pub fn compare(dev: &Device) -> Result {
    let len = if dev.is_simulator() { 1 << 12 } else { 1 << 28 };
    let (x, mut y): (_, Vector<f32>) = (dev.full([len], 1.5f32)?, dev.zeros([len])?);
    println!("{len} elements of f32");

    let own = time(dev, || dev.run_into(calibrate::kernel(), (&x, CALIBRATION), &mut y))?;
    report("calibrate", own, "a copy", time(dev, || y.copy_from(&x))?);

    let own = time(dev, || x.reduce_axis(Peak, ..))?;
    report("reduce", own, "sum", time(dev, || x.sum_axis(..))?);

    let offsets = Vec::from_iter((0..len as i64).step_by(SEGMENT_LEN).chain([len as i64]));
    let jagged = Jagged::from_offsets(x, &dev.vector(&offsets)?)?;
    let own = time(dev, || jagged.reduce(Peak))?;
    report("reduce segments", own, "their sums", time(dev, || jagged.sum())?);

    let x = jagged.values();
    let own = time(dev, || x.scan(Peak))?;
    report("scan", own, "cumsum", time(dev, || x.cumsum())?);
    Ok(())
}
