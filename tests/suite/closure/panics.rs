//! A closure that panics is an error that names it, and the device goes on working.

use warpmat::{Axis, Device, Jagged, Result, Vector, gpu};

use crate::common::{assert_refused, private_device};

const LEN: usize = 40_000;

/// Runs `call` on codes of which one is out of range, and then on good ones, whose result it returns.
#[track_caller]
fn survives<T>(line: u32, call: impl Fn(&Vector<u32>, &Vector<f32>) -> Result<T>) -> Result<T> {
    let dev = private_device();
    let table = dev.vector(&[1.0, 2.0])?;
    for bad in [0, 12_345, LEN - 1] {
        let codes = dev.vector(&Vec::from_iter((0..LEN).map(|i| if i == bad { 2 } else { 1 })))?;
        assert_refused(call(&codes, &table), &[&format!("closure at {}:{line}", file!())]);
        assert_eq!(codes.sum()?, LEN as u64 + 1);
    }
    call(&dev.full([LEN], 1)?, &table)
}

#[test]
fn in_a_map() -> Result<()> {
    let found = survives(line!() + 1, |codes, table| {
        gpu!((codes, table).map(|c: u32, table: &[f32]| table[c as usize] > 1.5))?.to_vec()
    })?;
    assert_eq!(found, [true; LEN]);
    Ok(())
}

#[test]
fn in_a_reduction() -> Result<()> {
    let found = survives(line!() + 1, |codes, table| {
        gpu!((codes, table).map(|c: u32, t: &[f32]| t[c as usize]).sum_axis(Axis(0)))?.item()
    })?;
    assert_eq!(found, 2.0 * LEN as f32);
    Ok(())
}

#[test]
fn in_a_reduction_by_segment() -> Result<()> {
    let found = survives(line!() + 2, |codes, table| {
        let j = Jagged::from_rows(codes.device(), &[vec![0u8; 3], vec![0; LEN - 3]])?;
        gpu!((codes, table).map(|c: u32, t: &[f32]| t[c as usize]).by(&j).sum())?.to_vec()
    })?;
    assert_eq!(found, [6.0, 2.0 * (LEN - 3) as f32]);
    Ok(())
}

#[test]
fn in_a_row_program() -> Result<()> {
    let found = survives(line!() + 2, |codes, table| {
        let codes = codes.reshape([8, LEN / 8])?;
        gpu!((codes, table).rows(|c: Row<u32>, t: &[f32]| c.map(|c| t[c as usize]).sum()))?.to_vec()
    })?;
    assert_eq!(found, [2.0 * (LEN / 8) as f32; 8]);
    Ok(())
}

#[test]
fn another_threads_wait_does_not_swallow_it() -> Result<()> {
    let dev: Device = private_device();
    let quotients = gpu!((&dev.vector(&[1, 0, 2])?).map(|x: i32| 6 / x));
    let elsewhere = std::thread::scope(|scope| scope.spawn(|| dev.synchronize()).join().unwrap());
    assert_eq!(elsewhere.is_ok(), dev.is_simulator());
    assert_refused(quotients.and_then(|it| it.to_vec()), &["closure at"]);
    dev.synchronize()
}
