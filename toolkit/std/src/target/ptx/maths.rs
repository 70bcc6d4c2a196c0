//! The float functions that the hardware has an instruction for.

macro_rules! maths {
    ($($name:ident($($arg:ident),*): $float:ty = $intrinsic:literal;)*) => {
        // SAFETY: these are LLVM's signatures, and each is defined for every float.
        llvm_intrinsics! {$(
            #[link_name = $intrinsic]
            pub safe fn $name($($arg: $float),*) -> $float;
        )*}
    };
}

maths! {
    fma_f32(a, b, c): f32 = "llvm.fma.f32";
    fma_f64(a, b, c): f64 = "llvm.fma.f64";
    sqrt_f32(x): f32 = "llvm.nvvm.sqrt.rn.f";
    sqrt_f64(x): f64 = "llvm.sqrt.f64";
    rsqrt_f32(x): f32 = "llvm.nvvm.rsqrt.approx.f";
    rsqrt_f64(x): f64 = "llvm.nvvm.rsqrt.approx.d";
    floor_f32(x): f32 = "llvm.floor.f32";
    floor_f64(x): f64 = "llvm.floor.f64";
    ceil_f32(x): f32 = "llvm.ceil.f32";
    ceil_f64(x): f64 = "llvm.ceil.f64";
    rint_f32(x): f32 = "llvm.roundeven.f32";
    rint_f64(x): f64 = "llvm.roundeven.f64";
    exp2_f32(x): f32 = "llvm.nvvm.ex2.approx.f32";
    sin_approx(x): f32 = "llvm.nvvm.sin.approx.ftz.f";
    cos_approx(x): f32 = "llvm.nvvm.cos.approx.ftz.f";
    log2_approx(x): f32 = "llvm.nvvm.lg2.approx.ftz.f";
    exp2_approx(x): f32 = "llvm.nvvm.ex2.approx.ftz.f32";
    reciprocal_approx(x): f32 = "llvm.nvvm.rcp.approx.ftz.f";
    reciprocal_high_word(x): f64 = "llvm.nvvm.rcp.approx.ftz.d";
    sqrt_approx(x): f32 = "llvm.nvvm.sqrt.approx.ftz.f";
}

/// In `asm!`, as the builder takes any other truncation for the compiler's inexact `%`.
macro_rules! truncations {
    ($($name:ident: $float:ty, $register:ident, $instruction:literal;)*) => {$(
        #[inline(always)]
        pub fn $name(x: $float) -> $float {
            let whole;
            // SAFETY: it only computes.
            unsafe { core::arch::asm!($instruction, out($register) whole, in($register) x, options(pure, nomem, nostack)) };
            whole
        }
    )*};
}

truncations! {
    trunc_f32: f32, reg32, "cvt.rzi.f32.f32 {}, {};";
    trunc_f64: f64, reg64, "cvt.rzi.f64.f64 {}, {};";
}
