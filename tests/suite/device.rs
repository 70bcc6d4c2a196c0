//! Opening devices, and the life of their memory.

use std::thread;

use warpmat::{Device, Error, Result, ix};

use crate::common::{
    around, assert_refused, assert_same, device, gpu_for_huge_case, in_own_process_with,
    private_device, skip, values,
};

#[test]
fn no_gpu() {
    if !cfg!(feature = "cuda") {
        assert_refused(Device::cuda(0), &["cuda:0", "feature `cuda`"]);
    } else if std::env::var_os("WARPMAT_TEST_STUB_DRIVER").is_some() {
        assert_refused(Device::cuda(0), &["cuda:0", "finds no GPU", "simulator"]);
    } else {
        assert_refused(Device::cuda(4096), &["cuda:4096", "driver finds"]);
    }
}

#[test]
fn a_device_says_what_it_is() {
    let dev = device();
    assert!(dev.to_string().contains(if dev.is_simulator() { "simulator" } else { "cuda:" }));
}

#[test]
fn devices_do_not_mix() -> Result<()> {
    let (mut here, there) = (device().vector(&[1])?, Device::simulator().vector(&[2])?);
    assert_refused(here.copy_from(&there), &["copy_from", "opened apart"]);
    assert_eq!(here.to_vec()?, [1]);
    Ok(())
}

#[test]
fn transfers_keep_every_byte_around_their_chunk_sizes() -> Result<()> {
    let dev = device();
    for len in around(&[64 << 10, 2 << 20, 21 << 20]) {
        let bytes = values::<u8>(len, 7);
        assert_same(&dev.vector(&bytes)?.slice(ix![1..])?.to_vec()?, &bytes[1..], len);
    }
    Ok(())
}

#[test]
fn queued_work_sees_an_array_that_was_dropped() -> Result<()> {
    let dev = device();
    let (len, repeats) = if dev.is_simulator() { (1 << 8, 2) } else { (1 << 12, 1 << 12) };
    let old = dev.vector(&vec![1u32; len])?;
    let slow_copy = old.broadcast([repeats, len])?.try_clone()?;
    drop(old);
    let _new = dev.vector(&vec![2u32; len])?;
    assert!(slow_copy.to_vec()?.iter().all(|&value| value == 1));
    Ok(())
}

#[test]
fn an_array_outlives_its_device_on_another_thread() -> Result<()> {
    let array = private_device().vector(&[1, 2, 3])?;
    let reversed = thread::spawn(move || array.slice(ix![..;-1])?.to_vec()).join().unwrap()?;
    assert_eq!(reversed, [3, 2, 1]);
    Ok(())
}

#[test]
fn memory_comes_back_from_any_thread() -> Result<()> {
    let dev = private_device();
    let before = dev.memory()?.in_use;
    let array = dev.zeros::<u8, _>([1 << 20])?;
    assert!(dev.memory()?.in_use >= before + (1 << 20));
    thread::spawn(move || drop(array)).join().unwrap();
    dev.empty_pool()?;
    assert_eq!(dev.memory()?.in_use, before);
    assert!(dev.memory()?.peak >= before + (1 << 20));
    dev.reset_peak()?;
    assert_eq!(dev.memory()?.peak, before);
    Ok(())
}

/// They come from a stock, which runs out.
#[test]
fn many_verdicts_that_are_held_at_once_stay_apart() -> Result<()> {
    let dev = private_device();
    let (v, indices) = (dev.vector(&[7])?, dev.vector(&[0, 0, 1])?);
    for _ in 0..2 {
        let gather =
            |call: i64| v.gather_deferred(ix![&indices.slice(ix![call % 3..call % 3 + 1])?]);
        let held = (0..600).map(gather).collect::<Result<Vec<_>>>()?;
        assert!(held.iter().enumerate().all(|(call, it)| it.check().is_err() == (call % 3 == 2)));
    }
    Ok(())
}

#[test]
fn memory_works_alike_where_the_driver_has_no_pools() {
    if device().is_simulator() {
        return skip("it needs a GPU");
    }
    in_own_process_with(&[("WARPMAT_POOLS", "0")], || {
        queued_work_sees_an_array_that_was_dropped().unwrap();
        memory_comes_back_from_any_thread().unwrap();
        an_impossible_size_is_an_error_and_the_next_call_works().unwrap();
        let dev = private_device();
        let address = dev.vector(&[1]).unwrap().data().address();
        let before = dev.memory().unwrap();
        assert!(before.reserved > before.in_use);
        assert_eq!(dev.vector(&[2]).unwrap().data().address(), address);
        dev.empty_pool().unwrap();
        assert_eq!(dev.memory().unwrap().reserved, before.in_use);
        for extra in 0..20 {
            dev.zeros::<u8, _>([(64 << 20) + extra]).unwrap();
        }
        assert!(dev.memory().unwrap().reserved < 512 << 20);
    });
}

#[test]
#[cfg(feature = "cuda")]
fn only_raw_stream_changes_the_current_context() -> Result<()> {
    unsafe extern "C" {
        safe fn cuCtxGetCurrent(context: &mut usize) -> u32;
    }
    let current = || {
        let mut context = 0;
        assert_eq!(cuCtxGetCurrent(&mut context), 0);
        context
    };
    let use_and_close = || -> Result<()> {
        let dev = private_device();
        let mut x = dev.vector(&vec![1.0f32; 1 << 20])?;
        let (step, ()) = dev.record(|| x.add_in_place(1.0))?;
        dev.time(|| step.try_replay())?;
        assert_eq!(x.to_vec()?, vec![3.0; 1 << 20]);
        Ok(())
    };
    if device().is_simulator() {
        skip("it needs a GPU");
        return Ok(());
    }
    let on_new_thread = move || {
        use_and_close()?;
        assert_eq!(current(), 0);
        device().raw_stream();
        let primary = current();
        use_and_close()?;
        assert!(primary != 0 && current() == primary);
        Ok(())
    };
    thread::spawn(on_new_thread).join().unwrap()
}

#[test]
fn an_impossible_size_is_an_error_and_the_next_call_works() -> Result<()> {
    let dev = device();
    let error = dev.zeros::<u8, _>([1 << 50]).unwrap_err();
    assert!(matches!(error, Error::OutOfMemory { bytes, .. } if bytes == 1 << 50), "{error}");
    assert_eq!(dev.zeros::<u8, _>([1024])?.to_vec()?, [0; 1024]);
    Ok(())
}

#[test]
#[ignore = "it fills the card, so it runs alone: pass --ignored"]
fn the_pool_makes_room_for_a_larger_array() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    let total = dev.memory()?.total.unwrap();
    drop(dev.zeros::<u8, _>([total / 10 * 6])?);
    let large = dev.zeros::<u8, _>([total / 10 * 8])?;
    assert_refused(dev.zeros::<u8, _>([total / 2]), &["out of memory", &(total / 2).to_string()]);
    assert_eq!(large.slice(ix![-1])?.item()?, 0);
    Ok(())
}
