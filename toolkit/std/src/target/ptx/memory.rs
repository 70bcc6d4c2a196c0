//! Loads and stores that name their memory space. A plain Rust pointer would give generic ones.

use core::arch::asm;
use core::mem::MaybeUninit;

use crate::memory::Hint;
use crate::target::{Load, Store, Width};

/// A register's worth of a value, which may hold padding.
type Word<T> = MaybeUninit<T>;

/// Loads `$width` bytes at `$address` into `$to`. Elements of 8 bytes get registers of their own
/// size, which spares the compiler joining their halves.
macro_rules! ld {
    ($op:expr, $class:ident $address:expr, $width:expr, $wide:expr, $to:expr) => {{
        macro_rules! words {
            ($form:literal, $register:ident, $word:ty, $n:literal, $i:tt) => { ld!(@words $op, $form, $class $address, $register, $word, $n, $i, $to) };
        }
        match ($width, $wide) {
            (16, true) => words!(".v2.b64 {{{}, {}}}", reg64, u64, 2, [0 1]),
            (16, false) => words!(".v4.b32 {{{}, {}, {}, {}}}", reg32, u32, 4, [0 1 2 3]),
            (8, true) => words!(".b64 {}", reg64, u64, 1, [0]),
            (8, false) => words!(".v2.b32 {{{}, {}}}", reg32, u32, 2, [0 1]),
            (4, _) => words!(".b32 {}", reg32, u32, 1, [0]),
            (2, _) => words!(".b16 {}", reg16, u16, 1, [0]),
            (1, _) => {
                let byte: u16;
                asm!(concat!($op, ".u8 {}, [{}];"), out(reg16) byte, in($class) $address, options(nostack));
                $to.write(byte as u8);
            }
            _ => unreachable!(),
        }
    }};
    (@words $op:expr, $form:literal, $class:ident $address:expr, $register:ident, $word:ty, $n:literal, [$($i:literal)*], $to:expr) => {{
        let mut words = [Word::<$word>::uninit(); $n];
        asm!(concat!($op, $form, ", [{}];"), $(out($register) words[$i],)* in($class) $address, options(nostack));
        $to.cast::<[Word<$word>; $n]>().write_unaligned(words);
    }};
}

/// Stores `$width` bytes from `$from` at `$address`. Only a byte that `$is_lone` is known to be
/// written: one of several may be the unused part of an enum.
macro_rules! st {
    ($op:expr, $class:ident $address:expr, $width:expr, $wide:expr, $is_lone:expr, $from:expr) => {{
        macro_rules! words {
            ($form:literal, $register:ident, $word:ty, $n:literal, $i:tt) => { st!(@words $op, $form, $class $address, $register, $word, $n, $i, $from) };
        }
        match ($width, $wide) {
            (16, true) => words!(".v2.b64 [{}], {{{}, {}}};", reg64, u64, 2, [0 1]),
            (16, false) => words!(".v4.b32 [{}], {{{}, {}, {}, {}}};", reg32, u32, 4, [0 1 2 3]),
            (8, true) => words!(".b64 [{}], {};", reg64, u64, 1, [0]),
            (8, false) => words!(".v2.b32 [{}], {{{}, {}}};", reg32, u32, 2, [0 1]),
            (4, _) => words!(".b32 [{}], {};", reg32, u32, 1, [0]),
            (2, _) => words!(".b16 [{}], {};", reg16, u16, 1, [0]),
            (1, _) if $is_lone => asm!(concat!($op, ".u8 [{}], {};"), in($class) $address, in(reg16) u16::from($from.read()), options(nostack)),
            (1, _) => asm!(concat!($op, ".u8 [{}], {};"), in($class) $address, in(reg16) $from.cast::<Word<u8>>().read(), options(nostack)),
            _ => unreachable!(),
        }
    }};
    (@words $op:expr, $form:literal, $class:ident $address:expr, $register:ident, $word:ty, $n:literal, [$($i:literal)*], $from:expr) => {{
        let words = $from.cast::<[Word<$word>; $n]>().read_unaligned();
        asm!(concat!($op, $form), in($class) $address, $(in($register) words[$i],)* options(nostack));
    }};
}

/// # Safety
/// It must keep [the rules of an access](crate::memory#safety), aligned to `width`.
#[inline(always)]
pub unsafe fn load<V: Copy>(load: Load, address: u64, Width(width): Width) -> V {
    let mut value = MaybeUninit::<V>::uninit();
    // SAFETY: the pieces fill the value, and the caller vouches for the address.
    unsafe {
        for piece in 0..size_of::<V>() / width {
            let to = value.as_mut_ptr().cast::<u8>().add(piece * width);
            load_piece(load, address + (piece * width) as u64, width, align_of::<V>() == 8, to);
        }
        value.assume_init()
    }
}

/// # Safety
/// As for [`load`], and `to` must have room for `width` bytes.
#[inline(always)]
unsafe fn load_piece(load: Load, address: u64, width: usize, wide: bool, to: *mut u8) {
    // SAFETY: as the caller promises.
    unsafe {
        match load {
            Load::ReadOnly => ld!("ld.global.nc", reg64 address, width, wide, to),
            Load::Hinted(Hint::Streaming) => ld!("ld.global.cs.nc", reg64 address, width, wide, to),
            Load::Hinted(Hint::Sparse) => {
                ld!("ld.global.nc.L1::no_allocate.L2::64B", reg64 address, width, wide, to)
            }
            Load::Hinted(Hint::Dense) => {
                // The builder fills in the size, so that one compilation serves every architecture.
                ld!("ld.global.nc.L2::__warpmat_widest_fetch", reg64 address, width, wide, to)
            }
            Load::Global => ld!("ld.global", reg64 address, width, wide, to),
            Load::L2 => ld!("ld.global.cg", reg64 address, width, wide, to),
            Load::Relaxed => ld!("ld.relaxed.gpu.global", reg64 address, width, wide, to),
            Load::Acquire => ld!("ld.acquire.gpu.global", reg64 address, width, wide, to),
            Load::Shared => ld!("ld.shared", reg32 address as u32, width, wide, to),
        }
    }
}

/// # Safety
/// It must keep [the rules of an access](crate::memory#safety), aligned to `width`.
#[inline(always)]
pub unsafe fn store<V: Copy>(store: Store, address: u64, Width(width): Width, value: V) {
    for piece in 0..size_of::<V>() / width {
        // SAFETY: the pieces lie within the value, and the caller vouches for the address.
        unsafe {
            let from = (&raw const value).cast::<u8>().add(piece * width);
            store_piece::<V>(store, address + (piece * width) as u64, width, from);
        }
    }
}

/// # Safety
/// As for [`store`], and `from` must hold `width` bytes.
#[inline(always)]
unsafe fn store_piece<V>(store: Store, address: u64, width: usize, from: *const u8) {
    let (wide, is_lone) = (align_of::<V>() == 8, size_of::<V>() == 1);
    // SAFETY: as the caller promises.
    unsafe {
        match store {
            Store::Global => st!("st.global", reg64 address, width, wide, is_lone, from),
            Store::Streaming => st!("st.global.cs", reg64 address, width, wide, is_lone, from),
            Store::Relaxed => {
                st!("st.relaxed.gpu.global", reg64 address, width, wide, is_lone, from)
            }
            Store::Release => {
                st!("st.release.gpu.global", reg64 address, width, wide, is_lone, from)
            }
            Store::Shared => st!("st.shared", reg32 address as u32, width, wide, is_lone, from),
        }
    }
}

/// # Safety
/// `address` must be in bounds.
#[inline(always)]
pub unsafe fn prefetch(address: u64) {
    // SAFETY: as the caller promises.
    unsafe { asm!("prefetch.global.L2 [{}];", in(reg64) address, options(nostack)) }
}

#[inline(always)]
pub fn dynamic_shared() -> u32 {
    let address;
    // SAFETY: it only takes an address.
    unsafe {
        asm!("mov.u32 {}, __warpmat_dynamic_shared;", out(reg32) address, options(pure, nomem, nostack))
    };
    address
}

/// # Safety
/// As for [`crate::shared::copy_async`], on sm_80 or later.
#[inline(always)]
pub unsafe fn copy_async<T>(target: u32, source: u64, valid_bytes: u32) {
    macro_rules! copy {
        ($op:literal) => {
            asm!(concat!($op, " [{}], [{}], {}, {};"), in(reg32) target, in(reg64) source, const size_of::<T>(), in(reg32) valid_bytes, options(nostack))
        };
    }
    // SAFETY: as the caller promises. Only copies of 16 bytes may bypass the L1 cache.
    unsafe {
        if size_of::<T>() == 16 {
            copy!("cp.async.cg.shared.global")
        } else {
            copy!("cp.async.ca.shared.global")
        }
    }
}

#[inline(always)]
pub fn commit_copies() {
    // SAFETY: it touches no memory by itself.
    unsafe { asm!("cp.async.commit_group;", options(nostack)) }
}

#[inline(always)]
pub fn wait_for_copies<const PENDING: u32>() {
    // SAFETY: it only waits.
    unsafe { asm!("cp.async.wait_group {};", const PENDING, options(nostack)) }
}

#[inline(always)]
pub fn global_pointer<T>(address: *mut T) -> *mut T {
    address
}

/// The builder follows the result, and makes the accesses through it global ones.
#[inline(always)]
pub fn marked_global<T>(address: *mut T) -> *mut T {
    let pointer: u64;
    // SAFETY: it only converts an address.
    unsafe {
        asm!("cvta.global.u64 {}, {};", out(reg64) pointer, in(reg64) address as u64, options(pure, nomem, nostack))
    };
    pointer as *mut T
}

/// The builder follows the result, and makes the accesses through it shared ones.
#[inline(always)]
pub fn shared_pointer<T>(address: u32) -> *mut T {
    let pointer: u64;
    // SAFETY: it only converts an address.
    unsafe {
        asm!("cvta.shared.u64 {}, {};", out(reg64) pointer, in(reg64) u64::from(address), options(pure, nomem, nostack))
    };
    pointer as *mut T
}
