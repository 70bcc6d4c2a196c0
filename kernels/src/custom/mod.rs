//! Lets a user's crate compile the built-in reduction and scan kernels with an operator of its own.

#[cfg(not(target_os = "cuda"))]
mod compiled;

#[cfg(not(target_os = "cuda"))]
pub use compiled::{CompiledOperator, Kernels};

/// Compiles the kernels behind `warpmat`'s `reduce`, `scan` and `Jagged::reduce` for an
/// [`Operator`](warpmat_std::Operator) whose values are elements: `operator_kernels!(Gcd);`.
///
/// Use it once for each operator, in the kernel crate. The operator's name must be unique there.
#[macro_export]
macro_rules! operator_kernels {
    ($operator:ty) => {
        const _: () = {
            use $crate::__std::{Global, GlobalMut, kernel};
            use $crate::algorithms::segments::balance;
            use $crate::algorithms::{reduce, scan};
            use $crate::ops::{Adapter, OnElements, reducers};

            #[kernel(threads = reduce::THREADS, min_blocks = reducers::MIN_BLOCKS, for O in [$operator])]
            unsafe fn reduce_with<O: OnElements>(
                adapter: Adapter<O>,
                values: Global<O::Value>,
                results: GlobalMut<O::Value>,
                job: reduce::Job,
            ) {
                // SAFETY: the host launches it as it does the built-in one.
                unsafe { reduce::reduce(adapter, values, results, job) }
            }

            #[kernel(threads = scan::lines::THREADS, min_blocks = 4, for O in [$operator])]
            unsafe fn scan_with<O: OnElements>(
                values: Global<O::Value>,
                results: GlobalMut<O::Value>,
                plan: scan::lines::LinesPlan,
                look_back: scan::LookBack<scan::Running<O::Value>>,
            ) {
                // SAFETY: as above.
                unsafe { scan::lines::scan_lines::<Adapter<O>>(values, results, &plan, look_back) }
            }

            #[kernel(threads = balance::THREADS, for O in [$operator])]
            unsafe fn reduce_segments_with<O: OnElements>(
                values: Global<O::Value>,
                results: GlobalMut<O::Value>,
                job: balance::Reduction<O::Value>,
            ) {
                // SAFETY: as above.
                unsafe {
                    let store = |segment, _, result| results.store(segment, result);
                    balance::reduce_segments(job, Adapter::<O>::NEW, |at: u64| values.load(at), store)
                }
            }

            #[kernel(for O in [$operator])]
            fn witness_of<O: OnElements>(_: usize) -> O::Value {
                O::IDENTITY
            }

            #[cfg(not(target_os = "cuda"))]
            // SAFETY: these are the kernels that the trait describes.
            unsafe impl $crate::custom::CompiledOperator for $operator {
                fn kernels() -> $crate::custom::Kernels<Self> {
                    $crate::custom::Kernels {
                        reduce: reduce_with::kernel(),
                        scan: scan_with::<Self>::kernel(),
                        reduce_segments: reduce_segments_with::<Self>::kernel(),
                        witness: witness_of::<Self>::kernel(),
                    }
                }
            }
        };
    };
}
