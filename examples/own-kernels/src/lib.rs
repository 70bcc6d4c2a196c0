//! The kernels. None needs `unsafe`.

#![no_std]
#![forbid(unsafe_code)]

use bytemuck::{Pod, Zeroable};
use warpmat_std::safe::{Phases, View, repeat};
use warpmat_std::{GpuFloat, Operator, kernel};

/// What turns a sensor's reading into a temperature.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Calibration {
    pub gain: f32,
    pub offset: f32,
    pub ceiling: f32,
}

/// Element-wise: it is called for each `i`, and returns that element.
#[kernel]
pub fn calibrate(i: usize, readings: &[f32], by: Calibration) -> f32 {
    readings[i].mul_add(by.gain, by.offset).min(by.ceiling)
}

const SIDE: usize = 16;

/// Tiled: the distance from each point of `a` to each of `b`, where a row is a point. In each round
/// a tile shares `SIDE` coordinates of its points, so that each is loaded once and not `SIDE` times.
#[kernel(tile = [SIDE, SIDE])]
pub fn distances([i, j]: [usize; 2], a: &View<f32, 2>, b: &View<f32, 2>) -> impl Phases<f32> {
    let (row, column) = (i % SIDE, j % SIDE);
    let load = move |round: usize, _: &f32| {
        let of_a = a.get([i, round * SIDE + column]);
        let of_b = b.get([j, round * SIDE + row]);
        [of_a, of_b].map(|coordinate| coordinate.copied().unwrap_or(0.0))
    };
    repeat(a.shape()[1].div_ceil(SIDE), 0.0, load, move |_, sum, tile| {
        let differences = (0..SIDE).map(|k| tile[[row, k]][0] - tile[[k, column]][1]);
        differences.fold(sum, |sum, difference| difference.mul_add(difference, sum))
    })
    .map(GpuFloat::sqrt)
}

/// An operator for reductions and scans: the largest magnitude.
pub struct Peak;

impl Operator for Peak {
    type Value = f32;
    const IDENTITY: f32 = 0.0;
    const IS_COMMUTATIVE: bool = true;

    fn map(element: f32) -> f32 {
        element.abs()
    }

    fn combine(a: f32, b: f32) -> f32 {
        a.max(b)
    }
}

warpmat_kernels::operator_kernels!(Peak);
