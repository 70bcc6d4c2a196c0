//! Launches the kernel from rust-cuda as its users do, by `cust`, but on warpmat's stream and arrays.

use std::ffi::c_void;
use std::mem::{ManuallyDrop, transmute};

use cust::launch;
use cust::module::Module;
use cust::stream::Stream;
use warpmat::Vector;

use crate::Result;

pub const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/ported.ptx"));
const THREADS: u32 = 256;

pub fn add(a: &Vector<f32>, b: &Vector<f32>, c: &mut Vector<f32>) -> Result {
    assert!(a.size() == c.size() && a.device() == b.device() && a.device() == c.device());
    let raw = a.device().raw_stream().ok_or("cust needs a GPU")?;
    // SAFETY: cust's stream is just the handle, and it is not dropped, for the device owns it.
    let stream = ManuallyDrop::new(unsafe { transmute::<*mut c_void, Stream>(raw) });
    let module = Module::from_ptx(PTX, &[])?;
    let blocks = u32::try_from(a.size())?.div_ceil(THREADS);
    // SAFETY: these are two slices and a pointer, and `c` is as long as `a`.
    unsafe {
        launch!(module.add<<<blocks, THREADS, 0, stream>>>(
            a.data().address(), a.size(), b.data().address(), b.size(), c.data_mut().address()
        ))?;
    }
    // The module must stay loaded until the kernel has run.
    Ok(stream.synchronize()?)
}
