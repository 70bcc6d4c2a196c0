//! A closure in the scan of lines.

use core::marker::PhantomData;

use warpmat_std::prelude::*;
use warpmat_std::{bf16, f16};

use super::indexed::{ByIndex, Values};
use super::{Facts, Fold, Function, Launch, Options, Parameters, Program};
use crate::Scalar;
use crate::algorithms::scan::LookBack;
use crate::algorithms::scan::lines::{LinesPlan, THREADS, items, scan_staged};
use crate::instances::Ranked;
use crate::ops::scanners::{RunningProduct, RunningSum, Scanner, WrappingProduct};

/// How a closure's values `T` are scanned.
#[diagnostic::on_unimplemented(
    message = "there is no such scan of `{T}`",
    note = "`scan(identity, merge)` takes any type"
)]
pub trait Scanning<T>: Copy + 'static {
    type Scanner: Scanner;

    fn value(value: T) -> <Self::Scanner as Scanner>::Value;
}

#[derive(Clone, Copy)]
pub struct Sums;

impl<T: Ranked> Scanning<T> for Sums {
    type Scanner = RunningSum<T::Measured>;

    #[inline(always)]
    fn value(value: T) -> <Self::Scanner as Scanner>::Value {
        value.cast()
    }
}

#[derive(Clone, Copy)]
pub struct Products;

macro_rules! products {
    ($scanner:ty: $($type:ty),*) => {$(
        impl Scanning<$type> for Products {
            type Scanner = $scanner;

            #[inline(always)]
            fn value(value: $type) -> <$scanner as Scanner>::Value {
                value.cast()
            }
        }
    )*};
}
macro_rules! of_floats {
    ($($float:ty),*) => { $(products!(RunningProduct<$float>: $float);)* };
}
macro_rules! of_integers {
    ($($integer:ty),*) => { products!(WrappingProduct: $($integer),*); };
}
crate::element::for_types!(floats, of_floats);
crate::element::for_types!(narrow, of_floats);
crate::element::for_types!(integers, of_integers);

impl<T: 'static, I: 'static, M: 'static> Scanning<T> for Fold<T, I, M>
where
    Self: Scanner<Value = T>,
{
    type Scanner = Self;

    #[inline(always)]
    fn value(value: T) -> T {
        value
    }
}

/// The facts of a scan of values `T`.
pub(super) fn facts<T: 'static, O: Scanner>() -> Facts {
    let mut facts = Facts::of::<T>();
    facts.result_bytes[0] = size_of::<O::Value>();
    Facts { state_bytes: size_of::<crate::algorithms::scan::Running<O::State>>(), ..facts }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plan<const W: usize> {
    pub by_index: ByIndex<W>,
    pub lines: LinesPlan,
    pub output: GlobalMut<u8>,
    pub look_back: LookBack<()>,
}

pub struct Scan<P, T, F, S, const W: usize>(F, PhantomData<fn(P, S) -> T>);
super::program!(Scan<P, T, F, S>);

impl<P: Parameters, T: Copy + 'static, F: Function<P::Loaded, T>, S: Scanning<T>, const W: usize>
    Program for Scan<P, T, F, S, W>
{
    type Launch = Launch<P, Plan<W>>;
    const THREADS: u32 = THREADS;
    const MIN_BLOCKS: u32 = if size_of::<T>() <= size_of::<f32>() { 4 } else { 2 };
    const SIZES: [usize; 2] = [P::DIGEST as usize, size_of::<T>()];

    fn facts(_: Options) -> Facts {
        facts::<T, S::Scanner>()
    }

    #[inline(always)]
    unsafe fn run(self, Launch { variant, parameters, plan, .. }: &Self::Launch) {
        let values = Values {
            by_index: &plan.by_index,
            parameters,
            variant: variant.known(),
            function: self.0,
        };
        let stage = |first: u64, staged: Shared<_>| {
            let (lane, count) = (warp::lane_id(), items::<<S::Scanner as Scanner>::Value>());
            let indices = (first + u64::from(lane), WARP_SIZE, count);
            // A user's merge may panic on more values than there are.
            let padding = S::Scanner::finish(S::Scanner::identity());
            let padded = |value, is_real| if is_real { S::value(value) } else { padding };
            values.stage::<T, T, _>(indices, plan.lines.size - 1, staged.at(lane), padded);
        };
        scan_staged::<S::Scanner>(stage, plan.output.cast(), &plan.lines, plan.look_back.cast());
    }
}
