//! Launching the built-in reductions.

/// Queues a reduction of the values of `$jagged` that writes the `$outputs`, with the instance of
/// `$kernel` that is listed for its element type.
///
/// It is unsafe: each output must have an element of the kernel's type for each segment.
macro_rules! reduce {
    ($jagged:expr, $kernel:ident $outputs:tt $options:tt, $($($dtype:ident)|+ => $generics:tt),+) => {
        match $jagged.values.dtype() {
            $($($crate::Dtype::$dtype)|+ => reduce!(@launch $jagged, $kernel $generics $outputs $options),)+
            #[allow(unreachable_patterns, reason = "some kernels have every type")]
            other => unreachable!("no {} for {other}", stringify!($kernel)),
        }
    };
    (@launch $jagged:expr, $kernel:ident [$($generic:ty),+] [$($output:expr),+] [$($option:expr),*]) => {
        $jagged.segments.reduce(|blocks, job| {
            let values = $jagged.values.data().cast();
            let arguments = ($($output.data_mut().cast(),)+ values, $($option,)* job);
            $jagged.device().launch($kernel::<$($generic),+>::kernel(), blocks, arguments)
        })
    };
}
pub(super) use reduce;
