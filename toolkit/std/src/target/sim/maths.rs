//! The float functions that a GPU has an instruction for.

macro_rules! maths {
    ($($name:ident($($arg:ident),*): $float:ty = $body:expr;)*) => {$(
        #[inline]
        pub fn $name($($arg: $float),*) -> $float {
            $body
        }
    )*};
}

maths! {
    fma_f32(a, b, c): f32 = a.mul_add(b, c);
    fma_f64(a, b, c): f64 = a.mul_add(b, c);
    sqrt_f32(x): f32 = x.sqrt();
    sqrt_f64(x): f64 = x.sqrt();
    rsqrt_f32(x): f32 = x.sqrt().recip();
    rsqrt_f64(x): f64 = x.sqrt().recip();
    floor_f32(x): f32 = x.floor();
    floor_f64(x): f64 = x.floor();
    ceil_f32(x): f32 = x.ceil();
    ceil_f64(x): f64 = x.ceil();
    trunc_f32(x): f32 = x.trunc();
    trunc_f64(x): f64 = x.trunc();
    rint_f32(x): f32 = x.round_ties_even();
    rint_f64(x): f64 = x.round_ties_even();
    exp2_f32(x): f32 = x.exp2();
    sin_approx(x): f32 = x.sin();
    cos_approx(x): f32 = x.cos();
    log2_approx(x): f32 = x.log2();
    exp2_approx(x): f32 = flushed(x.exp2());
    reciprocal_approx(x): f32 = flushed(flushed(x).recip());
    reciprocal_high_word(x): f64 = high_word(high_word(x).recip());
    sqrt_approx(x): f32 = x.sqrt();
}

/// The quick instructions take subnormal numbers for zero.
#[inline]
pub(super) fn flushed(x: f32) -> f32 {
    if x.is_subnormal() { 0f32.copysign(x) } else { x }
}

#[inline]
fn high_word(x: f64) -> f64 {
    if x.is_subnormal() { 0f64.copysign(x) } else { f64::from_bits(x.to_bits() >> 32 << 32) }
}
