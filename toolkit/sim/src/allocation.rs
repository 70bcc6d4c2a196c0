//! Global memory. An address holds its allocation's number in the upper bits, so every access is
//! checked against the allocation that its pointer came from, however far it strays.

use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::region::Region;

const OFFSET_BITS: u32 = 42;
const MAX_BYTES: usize = 1 << (OFFSET_BITS - 2);
const MAX_ALLOCATIONS: usize = 1 << 21;

static REGIONS: [AtomicPtr<Region>; MAX_ALLOCATIONS] =
    [const { AtomicPtr::new(ptr::null_mut()) }; MAX_ALLOCATIONS];
/// The highest number given out so far, and the numbers given back. Number 0 is the null pointer.
static NUMBERS: Mutex<(usize, Vec<usize>)> = Mutex::new((0, Vec::new()));

/// A piece of simulated global memory, freed on drop.
#[derive(Debug)]
pub struct Allocation {
    number: usize,
    region: NonNull<Region>,
}

// SAFETY: the region is touched only by launches and copies, which its device runs one at a time.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl Allocation {
    /// `bytes` of unwritten memory, or `None` if the host has too little.
    pub fn new(bytes: usize) -> Option<Self> {
        Self::of(Region::new("global", Some(bytes).filter(|&bytes| bytes <= MAX_BYTES)?)?)
    }

    /// Host memory of another owner, which is not freed on drop. `None` if it is too large.
    ///
    /// # Safety
    /// `start` must be aligned to 16, and those of the bytes that are accessed must be valid then.
    pub unsafe fn borrowed(start: NonNull<u8>, bytes: usize) -> Option<Self> {
        Self::of((bytes <= MAX_BYTES).then(|| Region::borrowed("global", start, bytes))?)
    }

    fn of(region: Region) -> Option<Self> {
        let (highest, free) = &mut *NUMBERS.lock().unwrap_or_else(PoisonError::into_inner);
        let number = free.pop().or(Some(*highest + 1).filter(|&next| next < MAX_ALLOCATIONS))?;
        *highest = number.max(*highest);
        let region = NonNull::from(Box::leak(Box::new(region)));
        REGIONS[number].store(region.as_ptr(), Ordering::Release);
        Some(Self { number, region })
    }

    /// The device address of the first byte. It is not a host pointer.
    pub fn address(&self) -> u64 {
        (self.number as u64) << OFFSET_BITS
    }

    /// Where on the host the byte at `offset` lies, if in this allocation.
    pub fn host_pointer(&self, offset: usize) -> Option<*mut u8> {
        self.region().locate(offset as i64, 0, 1).ok()
    }

    pub(crate) fn region(&self) -> &Region {
        // SAFETY: the region lives until `self` is dropped.
        unsafe { self.region.as_ref() }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        REGIONS[self.number].store(ptr::null_mut(), Ordering::Release);
        // SAFETY: `of` leaked this box, and no launch outlives the allocations it reaches.
        drop(unsafe { Box::from_raw(self.region.as_ptr()) });
        NUMBERS.lock().unwrap_or_else(PoisonError::into_inner).1.push(self.number);
    }
}

/// Splits an address into a number and the signed offset from the nearest start.
pub(crate) fn split(address: u64, offset_bits: u32) -> (usize, i64) {
    let number = address.wrapping_add(1 << (offset_bits - 1)) >> offset_bits;
    (number as usize, address.wrapping_sub(number << offset_bits) as i64)
}

/// The live region that `address` points into or near, and the offset from its start.
///
/// # Safety
/// The region must not be used once its allocation is dropped.
pub(crate) unsafe fn find<'a>(address: u64) -> (Option<&'a Region>, i64) {
    let (number, offset) = split(address, OFFSET_BITS);
    let region = REGIONS.get(number).map_or(ptr::null_mut(), |slot| slot.load(Ordering::Acquire));
    // SAFETY: a slot is null or points to a live region.
    (unsafe { region.as_ref() }, offset)
}
