//! Functions whose names end in how they round: `rn` to the nearest, `rd` down, `ru` up and `rz` towards zero.

use warpmat_std::GpuFloat;

/// On a GPU each is an instruction, which no option of the builder loosens. Elsewhere only `rn` is to be had.
macro_rules! to_floats {
    ($($name:ident $parameters:tt -> $result:ident = $operation:literal $types:literal or $nearest:expr;)*) => {$(
        to_floats!($name rn $parameters -> $result = $operation $types or $nearest);
        to_floats!($name rd $parameters -> $result = $operation $types in "rm");
        to_floats!($name ru $parameters -> $result = $operation $types in "rp");
        to_floats!($name rz $parameters -> $result = $operation $types in "rz");
    )*};
    ($name:ident rn $parameters:tt -> $result:ident = $operation:literal $types:literal or $nearest:expr) => {
        to_floats!($name rn $parameters -> $result = $operation "rn" $types, $nearest);
    };
    ($name:ident $ending:ident $parameters:tt -> $result:ident = $operation:literal $types:literal in $mode:literal) => {
        to_floats!($name $ending $parameters -> $result = $operation $mode $types, only_on_gpu(stringify!($name), stringify!($ending)));
    };
    ($name:ident $ending:ident ($($x:ident: $type:ident $class:ident),*) -> $result:ident = $operation:literal $mode:literal $types:literal, $elsewhere:expr) => {
        #[cfg(target_os = "cuda")]
        functions!([< $name $ending >]($($x: $type),*) -> $result = {
            let result: $result;
            instruction!($result result, concat!($operation, ".", $mode, $types, " {}", $(", {", stringify!($x), "}",)* ";"), $($x $class)*);
            result
        };);
        #[cfg(not(target_os = "cuda"))]
        functions!([< $name $ending >]($($x: $type),*) -> $result = { $(let _ = $x;)* $elsewhere };);
    };
}

#[cfg(target_os = "cuda")]
macro_rules! instruction {
    (f32 $($rest:tt)*) => { instruction!(reg32 $($rest)*) };
    (f64 $($rest:tt)*) => { instruction!(reg64 $($rest)*) };
    ($own:ident $result:ident, $text:expr, $($x:ident $class:ident)*) => {
        core::arch::asm!($text, out($own) $result, $($x = in($class) $x,)* options(pure, nomem, nostack))
    };
}

#[cfg(not(target_os = "cuda"))]
fn only_on_gpu(name: &str, ending: &str) -> ! {
    panic!("`{name}_{ending}` needs a GPU: the host and the simulator round only to the nearest")
}

to_floats! {
    fadd(x: f32 reg32, y: f32 reg32) -> f32 = "add" ".f32" or x + y;
    fsub(x: f32 reg32, y: f32 reg32) -> f32 = "sub" ".f32" or x - y;
    fmul(x: f32 reg32, y: f32 reg32) -> f32 = "mul" ".f32" or x * y;
    fdiv(x: f32 reg32, y: f32 reg32) -> f32 = "div" ".f32" or x / y;
    frcp(x: f32 reg32) -> f32 = "rcp" ".f32" or 1.0 / x;
    fsqrt(x: f32 reg32) -> f32 = "sqrt" ".f32" or GpuFloat::sqrt(x);
    fmaf(x: f32 reg32, y: f32 reg32, z: f32 reg32) -> f32 = "fma" ".f32" or GpuFloat::mul_add(x, y, z);
    dadd(x: f64 reg64, y: f64 reg64) -> f64 = "add" ".f64" or x + y;
    dmul(x: f64 reg64, y: f64 reg64) -> f64 = "mul" ".f64" or x * y;
    ddiv(x: f64 reg64, y: f64 reg64) -> f64 = "div" ".f64" or x / y;
    drcp(x: f64 reg64) -> f64 = "rcp" ".f64" or 1.0 / x;
    dsqrt(x: f64 reg64) -> f64 = "sqrt" ".f64" or GpuFloat::sqrt(x);
    fma(x: f64 reg64, y: f64 reg64, z: f64 reg64) -> f64 = "fma" ".f64" or GpuFloat::mul_add(x, y, z);

    double2float(x: f64 reg64) -> f32 = "cvt" ".f32.f64" or x as f32;
    int2float(x: i32 reg32) -> f32 = "cvt" ".f32.s32" or x as f32;
    uint2float(x: i32 reg32) -> f32 = "cvt" ".f32.u32" or x as u32 as f32;
    ll2float(x: i64 reg64) -> f32 = "cvt" ".f32.s64" or x as f32;
    ull2float(x: i64 reg64) -> f32 = "cvt" ".f32.u64" or x as u64 as f32;
    ll2double(x: i64 reg64) -> f64 = "cvt" ".f64.s64" or x as f64;
    ull2double(x: i64 reg64) -> f64 = "cvt" ".f64.u64" or x as u64 as f64;
}

functions! {
    int2double_rn(x: i32) -> f64 = x.into();
    uint2double_rn(x: i32) -> f64 = (x as u32).into();
}

/// Each stops at the bounds of `$integer`, and gives its bits as `$result`.
macro_rules! to_integers {
    ($($name:ident: $float:ty => $integer:ty as $result:ty;)*) => {
        functions! {$(
            [< $name rn >](x: $float) -> $result = GpuFloat::round_ties_even(x) as $integer as $result;
            [< $name rd >](x: $float) -> $result = GpuFloat::floor(x) as $integer as $result;
            [< $name ru >](x: $float) -> $result = GpuFloat::ceil(x) as $integer as $result;
            [< $name rz >](x: $float) -> $result = x as $integer as $result;
        )*}
    };
}

to_integers! {
    float2int: f32 => i32 as i32;
    float2uint: f32 => u32 as i32;
    float2ll: f32 => i64 as i64;
    float2ull: f32 => u64 as i64;
    double2int: f64 => i32 as i32;
    double2uint: f64 => u32 as i32;
    double2ll: f64 => i64 as i64;
    double2ull: f64 => u64 as i64;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_picks_the_integer() {
        // SAFETY: they take no pointer.
        unsafe {
            let ways = [float2int_rn, float2int_rd, float2int_ru, float2int_rz];
            assert_eq!(ways.map(|way| [way(2.5), way(-1.5)]), [[2, -2], [2, -2], [3, -1], [2, -1]]);
            assert_eq!([double2uint_rd(-0.5), double2uint_rz(1e10)], [0, -1]);
            assert_eq!((uint2float_rn(-1), fsub_rn(3.0, 1.0)), (4_294_967_296.0, 2.0));
        }
    }

    #[test]
    #[should_panic = "`fadd_ru` needs a GPU"]
    fn the_host_does_not_pretend_to_round_up() {
        // SAFETY: it takes no pointer.
        unsafe { fadd_ru(1.0, 1e-20) };
    }
}
