//! Ends that the butterflies of the outermost pass read and write by themselves. A filter's must have a chirp, and no windows.

use warpmat_std::prelude::*;

use super::{End, Form};
use crate::array::from_fn;
use crate::fft::real::adjusted;
use crate::fft::tile::{Lane, Pass, Site, Tile};
use crate::fft::{Stepper, load, product, store};
use crate::{Complex, Field, Real, Value};

impl<F: Real> End<F> {
    pub fn is_direct(&self) -> bool {
        self.form == Form::Direct
    }

    /// In such a pass, a butterfly's numbers lie as far apart as there are butterflies.
    ///
    /// # Safety
    /// The site must be of the tile.
    unsafe fn elements(
        &self,
        tile: &Tile<'_, F>,
        pass: Pass<F>,
        site: &Site<F>,
        lane: Lane,
    ) -> Stepper<GlobalMut<F>> {
        let first = self.data.at(tile.number(site.line, lane) + i64::from(site.index) * self.step);
        Stepper::new(first, i64::from(pass.columns) * self.step)
    }

    /// The numbers that have an element, from a butterfly's first on.
    fn numbers_left(&self, site: &Site<F>) -> u32 {
        (self.len.min(self.period.into()) as u32).saturating_sub(site.index)
    }

    /// # Safety
    /// The form must be direct, and the site of the first pass.
    pub unsafe fn read<const R: usize, const IS_FILTER: bool>(
        &self,
        tile: &Tile<'_, F>,
        pass: Pass<F>,
        site: &Site<F>,
    ) -> [Complex<F>; R] {
        let (mut elements, left) =
            (self.elements(tile, pass, site, Lane::Input), self.numbers_left(site));
        let exists = |element: usize| !IS_FILTER || element as u32 * pass.columns < left;
        let mut values: [Complex<F>; R] = from_fn(|element| match elements.next() {
            at if exists(element) => read_past_l1(at),
            _ => Value::ZERO,
        });
        let mut chirp = Stepper::new(self.chirp.at(site.index), pass.columns.into());
        for element in 0..R {
            values[element].im *= self.factors[1];
            let at = chirp.next();
            if IS_FILTER && exists(element) {
                values[element] = product(values[element], load(at, 0));
            }
        }
        values
    }

    /// A filter's `values` are conjugated first.
    ///
    /// # Safety
    /// The form must be direct, and the site of the last pass.
    pub unsafe fn write<const R: usize, const IS_FILTER: bool>(
        &self,
        tile: &Tile<'_, F>,
        pass: Pass<F>,
        site: &Site<F>,
        values: [Complex<F>; R],
    ) {
        let (mut elements, left) =
            (self.elements(tile, pass, site, Lane::Output), self.numbers_left(site));
        let mut chirp = Stepper::new(self.chirp.at(site.index), pass.columns.into());
        for element in 0..R {
            let (at, factor) = (elements.next().cast(), chirp.next());
            if !IS_FILTER {
                store(at, 0, adjusted(values[element], self.factors));
            } else if element as u32 * pass.columns < left {
                store(
                    at,
                    0,
                    adjusted(product(values[element].conjugate(), load(factor, 0)), self.factors),
                );
            }
        }
    }
}

/// That cache is for the twiddles, and a launch may write over its input.
///
/// # Safety
/// A complex number must lie there.
unsafe fn read_past_l1<F: Real>(at: GlobalMut<F>) -> Complex<F> {
    if const { size_of::<F>() == size_of::<f32>() } {
        core::mem::transmute_copy(&at.cast::<u64>().load_from_l2(0))
    } else {
        let pack = at.packs().load_from_l2(0);
        Complex::new(pack[0], pack[1])
    }
}
