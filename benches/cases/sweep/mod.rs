//! The sweep: cases that a seed draws over operations, types, shapes and views.
//!
//! A case's name says all there is to it, as `sum:1 f32 1000x77 stepped` does: the operation and its axis, the
//! type, the sizes and the view of the first input. `peer_sweep.py` makes the peers' calls from the same name.

mod arrays;
mod case;
mod draw;
mod indexing;
mod input;
mod linalg;
mod order;

use std::collections::HashSet;
use std::env;
use std::time::Duration;

use case::{Case, Op};
use input::Input;
use warpmat::{Axis, Device, Dtype, Float, Floating, Number, Result, f16};

use crate::harness::{Suite, Timer};
use crate::{signals, sparse};

/// The most elements that a drawn case has, for a card with less memory or for the simulator.
const LARGEST_VARIABLE: &str = "WARPMAT_BENCH_LARGEST";
const LARGEST: usize = 1_000_000_000;

/// Shapes that lie between what the kernels were tuned on.
const HARD: [&str; 17] = [
    "matmul f32 1x8000000x3x3 dense",
    "matmul f64 1x8000000x3x3 dense",
    "matmul f32 65536x24x24x24 dense",
    "matmul f64 65536x24x24x24 dense",
    "matmul f32 1x8000000x16x1 dense",
    "solve_triangular f64 4096x1 dense",
    "solve f32 8192x48x1 dense",
    "solve f64 8192x48x48 dense",
    "searchsorted f32 67108864x100 dense",
    "scatter_add f64 67108864x1000000 dense",
    "scatter f32 67108864x67108864 dense",
    "gather:0 f32 64x4194305 dense",
    "add u8 1000000000 dense",
    "prod:1 f32 1048576x256 dense",
    "integers i32 268435456 dense",
    "cumsum:0 f32 1048576x256 dense",
    "cumsum:0 f32 67108864x4 dense",
];

/// `choice` is a seed, `hard` or the name of a case.
fn names(choice: &str) -> Vec<String> {
    if let Ok(seed) = choice.parse() {
        let largest = env::var(LARGEST_VARIABLE).map_or(Ok(LARGEST), |it| it.parse());
        draw::names(seed, largest.expect("the largest size is a whole number"))
    } else if choice == "hard" {
        HARD.map(str::to_owned).into()
    } else {
        vec![choice.to_owned()]
    }
}

/// The `choices` have commas between them.
pub fn add_cases(suite: &mut Suite, choices: &str) {
    let mut added = HashSet::new();
    for name in choices.split(',').flat_map(names).filter(|name| added.insert(name.clone())) {
        let case = Case::named(&name);
        suite.case(name, move |dev, timer| run(&case, dev, timer.only_in_rounds()));
    }
}

fn run(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    match (case.dtype, case.op) {
        (Dtype::U8, _) => of_number::<u8>(case, dev, timer),
        (Dtype::I32, Op::Integers) => arrays::integers::<i32>(case, dev, timer),
        (Dtype::I32, _) => of_number::<i32>(case, dev, timer),
        (Dtype::I64, Op::Integers) => arrays::integers::<i64>(case, dev, timer),
        (Dtype::I64, _) => of_number::<i64>(case, dev, timer),
        (Dtype::F16, _) => of_float::<f16>(case, dev, timer),
        (Dtype::F32, Op::Rfft | Op::Convolve | Op::Spmm) => of_features::<f32>(case, dev, timer),
        (_, Op::Rfft | Op::Convolve | Op::Spmm) => of_features::<f64>(case, dev, timer),
        (Dtype::F32, op) if op.is_factoring() => linalg::factor::<f32>(case, dev, timer),
        (Dtype::F32, _) => of_float::<f32>(case, dev, timer),
        (_, op) if op.is_factoring() => linalg::factor::<f64>(case, dev, timer),
        _ => of_float::<f64>(case, dev, timer),
    }
}

fn of_features<T: Float>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let (sizes, input) = (&case.sizes, |shape| Input::<T>::new(dev, shape, case.view, 1));
    match case.op {
        Op::Rfft => signals::real_transform(&*input(sizes)?.view()?, &[Axis(case.axis)], timer),
        Op::Convolve => signals::convolution(&*input(&sizes[..1])?.view()?, sizes[1], timer),
        _ => sparse::multiply(&sparse::power_law::<T>(dev, sizes[0])?, sizes[1], timer),
    }
}

fn of_float<T: Floating>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    match case.op {
        Op::Exp | Op::Mean | Op::Sd | Op::Softmax => arrays::of_float::<T>(case, dev, timer),
        Op::Matmul => linalg::matmul::<T>(case, dev, timer),
        _ => of_number::<T>(case, dev, timer),
    }
}

fn of_number<T: Number>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    match case.op {
        Op::Gather => indexing::gather::<T>(case, dev, timer),
        Op::Scatter | Op::ScatterAdd => indexing::scatter::<T>(case, dev, timer),
        Op::Mask => indexing::mask::<T>(case, dev, timer),
        Op::Searchsorted => indexing::searchsorted::<T>(case, dev, timer),
        Op::Argsort => indexing::argsort::<T>(case, dev, timer),
        Op::Sort | Op::Median | Op::TopK => order::along_axis::<T>(case, dev, timer),
        Op::RollingMax | Op::Histogram | Op::Unique => order::of_vector::<T>(case, dev, timer),
        _ => arrays::of_number::<T>(case, dev, timer),
    }
}
