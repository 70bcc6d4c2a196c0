//! Runs each kernel and checks its result. With the argument `speed`, times them as well.

#[cfg(feature = "cuda")]
mod beside_cust;
mod speed;

use own_kernels::{Calibration, Peak, calibrate, distances};
use warpmat::custom::Grid;
use warpmat::{Device, Jagged, Vector};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const CALIBRATION: Calibration = Calibration { gain: 0.5, offset: -10.0, ceiling: 100.0 };

fn main() -> Result {
    let dev = Device::from_env()?;
    println!("On {dev}");
    run_all(&dev)?;
    if std::env::args().any(|argument| argument == "speed") {
        speed::compare(&dev)?;
    }
    Ok(())
}

fn show(name: &str, found: Vec<f32>, expected: &[f32]) {
    println!("{name:<10} {found:?}");
    assert_eq!(found, expected);
}

fn run_all(dev: &Device) -> Result {
    let readings = dev.vector(&[20.0, 61.0, 999.0])?;
    let degrees = dev.run(calibrate::kernel(), [3], (&readings, CALIBRATION))?;
    show("calibrate", degrees.to_vec()?, &[0.0, 20.5, 100.0]);

    // Points of 25 coordinates, all equal within a point.
    let a = dev.matrix([2, 25], [[0.0; 25], [1.0; 25]].as_flattened())?;
    let b = dev.matrix([3, 25], [[1.0; 25], [3.0; 25], [-4.0; 25]].as_flattened())?;
    let apart = dev.run(distances::kernel(), [2, 3], (&a, &b))?;
    show("distances", apart.to_vec()?, &[5.0, 15.0, 20.0, 0.0, 10.0, 25.0]);

    let signals = Jagged::from_rows(dev, &[vec![1.0, -4.0, 2.0], vec![], vec![0.5]])?;
    show("peaks", signals.reduce(Peak)?.to_vec()?, &[4.0, 0.0, 0.5]);

    let mut sums: Vector<f32> = dev.zeros([3])?;
    let grid = Grid::from(1).threads([32, 1, 1]);
    if dev.is_simulator() {
        // SAFETY: `sums` is as long as `readings`.
        unsafe {
            dev.run_grid(rust_cuda_style::add::kernel(), grid, (&readings, &degrees, &mut sums))
        }?;
        show("add", sums.to_vec()?, &[20.0, 81.5, 1099.0]);
    }
    #[cfg(feature = "cuda")]
    if !dev.is_simulator() {
        beside_cust::add(&readings, &degrees, &mut sums)?;
        show("cust", sums.to_vec()?, &[20.0, 81.5, 1099.0]);
        let arguments = (degrees.data(), 3usize, degrees.data(), 3usize, sums.data_mut());
        // SAFETY: these are two slices and a pointer, to arrays of one length.
        unsafe { dev.run_ptx(beside_cust::PTX, "add", grid, arguments) }?;
        show("run_ptx", sums.to_vec()?, &[0.0, 41.0, 200.0]);
    }
    Ok(())
}

#[test]
fn on_the_checked_simulator() -> Result {
    run_all(&Device::checked_simulator(0))
}

#[test]
#[cfg(feature = "cuda")]
fn on_the_gpu() -> Result {
    run_all(&Device::cuda(0)?)
}
