//! The inputs of the sweep, which are made on the device, and checks of results at samples.

use rayon::prelude::*;
use warpmat::{
    Array, ArrayRef, ArrayView, Axis, Device, Dtype, Element, Ellipsis, Number, Random, RankMarker,
    Result, f16, ix,
};

use super::case::{Case, Op, View};
use crate::harness::data;

pub const SAMPLES: usize = 64;

/// Values are uniform from zero up to this. Two of them add up within the type.
pub fn bound(dtype: Dtype) -> f32 {
    match dtype {
        Dtype::U8 => 100.0,
        Dtype::I32 | Dtype::I64 => 1e6,
        _ => 1.0,
    }
}

pub fn uniform<T: Number>(dev: &Device, shape: &[usize], seed: u64) -> Result<Array<T>> {
    let mut random = Random::new(dev, seed)?;
    match T::DTYPE {
        Dtype::F64 => random.uniform(0.0..1.0f64, shape)?.cast(),
        dtype => random.uniform(0.0..bound(dtype), shape)?.cast(),
    }
}

/// An input on the device, and its values in row-major order.
pub struct Input<T: Number> {
    stored: Array<T>,
    view: View,
    values: Vec<T>,
}

impl<T: Number> Input<T> {
    pub fn new(dev: &Device, shape: &[usize], view: View, seed: u64) -> Result<Self> {
        Self::holding(uniform(dev, &view.stored_shape(shape), seed)?, view)
    }

    fn holding(stored: Array<T>, view: View) -> Result<Self> {
        let input = Self { stored, view, values: Vec::new() };
        Ok(Self { values: input.view()?.to_vec()?, ..input })
    }

    /// The first input of a case whose sizes are its shape.
    pub fn of(case: &Case, dev: &Device) -> Result<Self> {
        let mut stored = uniform::<T>(dev, &case.view.stored_shape(&case.sizes), 1)?;
        if case.op == Op::Prod {
            // Signs, as a long product of fractions is zero.
            stored = stored.cast::<f32>()?.sub(0.5)?.sign()?.cast()?;
        }
        Self::holding(stored, case.view)
    }

    pub fn view(&self) -> Result<ArrayView<'_, T>> {
        match self.view {
            View::Dense => Ok(self.stored.view()),
            View::Offset => self.stored.slice(ix![Ellipsis, 1..]),
            View::Stepped => self.stored.slice(ix![Ellipsis, ..;2]),
            View::Transposed => self.stored.matrix_transpose(),
        }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn at(&self, index: usize) -> f64 {
        self.values[index].cast()
    }
}

/// The lines of a row-major array along one axis.
#[derive(Clone, Copy)]
pub struct Lines {
    pub len: usize,
    stride: usize,
}

impl Lines {
    pub fn of(case: &Case) -> Self {
        Self { len: case.sizes[case.axis], stride: case.sizes[case.axis + 1..].iter().product() }
    }

    /// Those of a result that has so many for each line.
    pub fn with_len(self, len: usize) -> Self {
        Self { len, ..self }
    }

    /// The index of an element, by its line and its place in that.
    pub fn index(self, line: usize, place: usize) -> usize {
        (line / self.stride * self.len + place) * self.stride + line % self.stride
    }

    /// The reverse.
    pub fn locate(self, index: usize) -> (usize, usize) {
        let (outer, inner) = (index / self.stride, index % self.stride);
        (outer / self.len * self.stride + inner, outer % self.len)
    }

    pub fn values<T: Number>(self, x: &Input<T>, line: usize) -> impl Iterator<Item = f64> + Clone {
        let first = self.index(line, 0);
        (0..self.len).map(move |place| x.at(first + place * self.stride))
    }
}

/// Asserts that a dense result has `len` elements, and is as expected at its ends and at random places.
#[track_caller]
pub fn check_samples<T: Element, R: RankMarker>(
    found: &ArrayRef<T, R>,
    len: usize,
    tolerance: f64,
    expected: impl Fn(usize) -> f64 + Sync,
) -> Result<()> {
    assert_eq!(found.size(), len, "the size of the result");
    let mut places: Vec<u64> = [data::integers(SAMPLES, len, 0), vec![0, len as u64 - 1]].concat();
    places.sort_unstable();
    places.dedup();
    let samples =
        found.reshape([len])?.take(&found.device().vector(&places)?, Axis(0))?.to_vec()?;
    let underflow = match T::DTYPE {
        Dtype::F16 => f16::MIN_POSITIVE_SUBNORMAL.into(),
        _ => f64::from(f32::MIN_POSITIVE),
    };
    places.par_iter().zip(samples).for_each(|(&place, found)| {
        let (found, expected) = (found.cast::<f64>(), expected(place as usize));
        let is_close = (found - expected).abs() <= tolerance * expected.abs() + underflow;
        assert!(is_close, "element {place} is {found}, not {expected}");
    });
    Ok(())
}
