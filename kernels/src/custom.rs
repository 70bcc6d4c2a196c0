//! Lets a user's crate compile the built-in reduction and scan kernels with an operator of its own.

use core::marker::PhantomData;

use warpmat_std::Operator;

use crate::reduce::{Batch, Reducer};
use crate::{Scalar, scan};

/// Compiles the kernels behind `reduce`, `scan` and `Jagged::reduce` for an
/// [`Operator`](warpmat_std::Operator) on elements: `operator_kernels!(Gcd);`.
#[macro_export]
macro_rules! operator_kernels {
    ($operator:ty) => {
        const _: () = {
            use ::warpmat_std::{Global, GlobalMut, kernel};
            use $crate::custom::{Adapter, OnElements};
            use $crate::segments::balance;
            use $crate::{reduce, scan};

            #[kernel(threads = reduce::THREADS, min_blocks = reduce::MIN_BLOCKS, for O in [$operator])]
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
                plan: scan::lines::Plan,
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
                    balance::reduce_segments(job, Adapter::<O>::NEW, |at| values.load(at), store)
                }
            }

            ::warpmat_std::__for_target! {
                gpu {}
                host {
                    // SAFETY: these are the kernels that the trait describes.
                    unsafe impl $crate::custom::CompiledOperator for $operator {
                        fn kernels() -> $crate::custom::Kernels<Self> {
                            $crate::custom::Kernels {
                                reduce: reduce_with::kernel(),
                                scan: scan_with::<Self>::kernel(),
                                reduce_segments: reduce_segments_with::<Self>::kernel(),
                            }
                        }
                    }
                }
            }
        };
    };
}

/// An operator whose values an array can hold.
pub trait OnElements: Operator<Value: Scalar> {}

impl<O: Operator<Value: Scalar>> OnElements for O {}

/// An operator, in the terms of the reductions and of the scans.
pub struct Adapter<O>(PhantomData<fn() -> O>);

impl<O> Adapter<O> {
    pub const NEW: Self = Self(PhantomData);
}

impl<O> Clone for Adapter<O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O> Copy for Adapter<O> {}

impl<O: OnElements> Reducer for Adapter<O> {
    type Item = O::Value;
    type State = O::Value;
    type Output = O::Value;
    const IS_COMMUTATIVE: bool = O::IS_COMMUTATIVE;

    fn identity(&self) -> O::Value {
        O::IDENTITY
    }

    fn fold<const N: usize>(
        &self,
        state: O::Value,
        batch: Batch<O::Value, N>,
        _: impl Fn(u32) -> u64,
    ) -> O::Value {
        O::combine(state, batch.tree(O::IDENTITY, O::map, O::combine))
    }

    fn merge(&self, earlier: O::Value, later: O::Value) -> O::Value {
        O::combine(earlier, later)
    }

    fn finish(&self, state: O::Value, _: u64) -> O::Value {
        state
    }
}

impl<O: OnElements> scan::Operator for Adapter<O> {
    type Input = O::Value;
    type Value = O::Value;
    type State = O::Value;

    fn identity() -> O::Value {
        O::IDENTITY
    }

    fn read(input: O::Value) -> O::Value {
        O::map(input)
    }

    fn lift(value: O::Value) -> O::Value {
        value
    }

    fn combine(earlier: O::Value, later: O::Value) -> O::Value {
        O::combine(earlier, later)
    }

    fn finish(state: O::Value) -> O::Value {
        state
    }
}

warpmat_std::__for_target! {
    gpu {}
    host {
        use warpmat_std::launcher::Kernel;
        use warpmat_std::{Global, GlobalMut};

        use crate::reduce::Job;
        use crate::scan::{LookBack, Running, lines::Plan};
        use crate::segments::balance::Reduction;

        /// An operator that [`operator_kernels!`](crate::operator_kernels!) has been used on.
        ///
        /// # Safety
        /// Only that macro may implement it.
        #[diagnostic::on_unimplemented(
            message = "`{Self}` has no kernels",
            note = "add `warpmat_kernels::operator_kernels!({Self});` to the kernel crate"
        )]
        pub unsafe trait CompiledOperator: OnElements + Sized {
            #[doc(hidden)]
            fn kernels() -> Kernels<Self>;
        }

        #[allow(clippy::type_complexity, reason = "these are the kernels' signatures")]
        pub struct Kernels<O: Operator, T: Copy = <O as Operator>::Value> {
            pub reduce: Kernel<(Adapter<O>, Global<T>, GlobalMut<T>, Job)>,
            pub scan: Kernel<(Global<T>, GlobalMut<T>, Plan, LookBack<Running<T>>)>,
            pub reduce_segments: Kernel<(Global<T>, GlobalMut<T>, Reduction<T>)>,
        }
    }
}
