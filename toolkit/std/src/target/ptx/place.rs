//! The special registers that tell a thread where it runs.

macro_rules! registers {
    ($($name:ident: [$($local:ident $link:literal),*];)*) => {$(
        #[inline(always)]
        pub fn $name() -> [u32; [$($link),*].len()] {
            // SAFETY: any thread may read these registers.
            llvm_intrinsics! {$(
                #[link_name = concat!("llvm.nvvm.read.ptx.sreg.", $link)]
                safe fn $local() -> u32;
            )*}
            [$($local()),*]
        }
    )*};
}

registers! {
    thread_index: [x "tid.x", y "tid.y", z "tid.z"];
    block_index: [x "ctaid.x", y "ctaid.y", z "ctaid.z"];
    block_size: [x "ntid.x", y "ntid.y", z "ntid.z"];
    grid_size: [x "nctaid.x", y "nctaid.y", z "nctaid.z"];
    lane_register: [lane "laneid"];
}

#[inline(always)]
pub fn lane() -> u32 {
    lane_register()[0]
}

#[inline(always)]
pub fn arch() -> u32 {
    const ARCH: u32 = match u32::from_str_radix(env!("WARPMAT_BUILD_ARCH"), 10) {
        Ok(arch) => arch,
        Err(_) => panic!("warpmat-builder names the architecture as a number"),
    };
    // SAFETY: it is a comment, which tells the builder that this code suits no other.
    unsafe { core::arch::asm!("// warpmat asks for the architecture", options(nomem, nostack)) };
    ARCH
}

/// Returns `value`. Before a kernel is loaded, `warpmat` may put in the number that it will be, for
/// the driver's compiler to fold.
#[inline(always)]
pub fn known(value: u64) -> u64 {
    let known;
    // SAFETY: a move between registers.
    unsafe {
        core::arch::asm!(
            "{{ .reg .b64 %known;\nmov.b64 %known, {1};\nmov.b64 {0}, %known; }}",
            out(reg64) known,
            in(reg64) value,
            options(pure, nomem, nostack),
        )
    };
    known
}

#[inline(always)]
pub fn opaque(value: u32) -> u32 {
    let hidden;
    // SAFETY: a move between registers.
    unsafe {
        core::arch::asm!("mov.u32 {}, {};", out(reg32) hidden, in(reg32) value, options(pure, nomem, nostack))
    };
    hidden
}

/// Returns `address`, which the compiler then cannot take apart.
#[inline(always)]
pub fn opaque_address(address: u64) -> u64 {
    let hidden;
    // SAFETY: a move between registers.
    unsafe {
        core::arch::asm!("mov.b64 {}, {};", out(reg64) hidden, in(reg64) address, options(pure, nomem, nostack))
    };
    hidden
}
