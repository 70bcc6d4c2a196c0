//! Shares a GPU's memory with other libraries, which use its primary context as we do.

use std::ptr;

use cust::sys::CUevent_flags::CU_EVENT_DISABLE_TIMING;
use cust::sys::CUpointer_attribute::{
    self, CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
};
use cust::sys::CUstream;

use super::stream::Event;
use super::{Cuda, driver};
use crate::device::sharing::{Sharing, Stream};
use crate::error::ensure;
use crate::{Error, Result};

/// A number or a handle, or `None` if the driver does not know the address.
fn attribute(address: u64, which: CUpointer_attribute) -> Result<Option<u64>> {
    let mut value = 0u64;
    // SAFETY: no attribute that is asked for has more than 8 bytes. A narrower one fills the low ones.
    match unsafe { driver::get_pointer_attribute((&raw mut value).cast(), which, address) } {
        Err(Error::Driver { code: driver::INVALID_VALUE, .. }) => Ok(None),
        other => other.map(|()| Some(value)),
    }
}

impl Sharing for Cuda {
    fn ordinal(&self) -> Option<u32> {
        Some(self.card.ordinal)
    }

    fn own_stream(&self) -> Stream {
        // SAFETY: it is used in this device's own calls, and only its number is handed out.
        unsafe { Stream::from_raw(self.stream.raw()) }
    }

    unsafe fn adopt(&self, op: &'static str, first: *mut u8, lead: usize, _: usize) -> Result<u64> {
        let address = first.addr() as u64;
        self.enter(|| {
            let ordinal = attribute(address, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)?;
            ensure!(
                ordinal == Some(self.card.ordinal.into()),
                Argument,
                op,
                "the memory at {address:#x} is on {}, not on {self}",
                ordinal.map_or_else(|| "no GPU".to_owned(), |ordinal| format!("cuda:{ordinal}"))
            );
            // The memory of pools belongs to no context.
            let context = attribute(address, CU_POINTER_ATTRIBUTE_CONTEXT)?.unwrap_or(0);
            ensure!(
                [0, self.card.context.raw().addr() as u64].contains(&context),
                Argument,
                op,
                "the memory at {address:#x} belongs to a context of its own; allocate it in the GPU's primary context"
            );
            Ok(address - lead as u64)
        })
    }

    fn disown(&self, _: u64) {}

    fn pointer_to(&self, address: u64) -> *mut u8 {
        ptr::without_provenance_mut(address as usize)
    }

    fn order(&self, first: Stream, then: Stream) -> Result<()> {
        if first == then || [first, then].contains(&Stream::NONE) {
            return Ok(());
        }
        // The driver's handles of the default streams are DLPack's numbers for them.
        let [first, then] = [first, then].map(|stream| stream.number() as CUstream);
        // SAFETY: a `Stream` is live whenever it is used.
        self.enter(|| unsafe { Event::new(CU_EVENT_DISABLE_TIMING)?.order(first, then) })
    }

    fn finish_queue(&self) {
        // It fails only on a spoilt card, which runs nothing more.
        let _ = self.enter(|| self.stream.wait());
    }

    fn finish_all_streams(&self) -> Result<()> {
        // SAFETY: the context is current.
        self.enter(|| unsafe { driver::wait_for_context() })
    }
}
