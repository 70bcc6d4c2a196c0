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
        matches!(self.form, Form::Direct | Form::DirectReals)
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

    /// Where the factor of each of a butterfly's numbers is, unless that number is padding or has no element.
    ///
    /// # Safety
    /// The site must be of the tile.
    unsafe fn chirp_of<const R: usize, const IS_FILTER: bool>(
        &self,
        tile: &Tile<'_, F>,
        pass: Pass<F>,
        site: &Site<F>,
    ) -> impl Fn(usize) -> Option<Global<Complex<F>>> {
        let (first, apart) = match IS_FILTER {
            true => (site.index, pass.columns),
            false => (
                tile.number(site.line, Lane::Index) as u32 + site.index * self.spacing,
                pass.columns * self.spacing,
            ),
        };
        // Hidden, or its multiples would be kept for the whole of a pass.
        let (chirp, last, apart) = (self.chirp, self.last_chirped, thread::opaque(apart));
        move |element| {
            let place = first + element as u32 * apart;
            // A chirp is at most half as long as its filter.
            ((!IS_FILTER || element < R / 2) && place <= last).then(|| chirp.at(place))
        }
    }

    /// # Safety
    /// The form must be direct, and the site of the first pass.
    pub unsafe fn read<const R: usize, const IS_FILTER: bool>(
        &self,
        tile: &Tile<'_, F>,
        pass: Pass<F>,
        site: &Site<F>,
    ) -> [Complex<F>; R] {
        let mut elements = self.elements(tile, pass, site, Lane::Input);
        if !IS_FILTER && self.form == Form::DirectReals {
            return from_fn(|_| Complex::new(elements.next().load_from_l2(0), F::ZERO));
        }
        let chirp = self.chirp_of::<R, IS_FILTER>(tile, pass, site);
        let is_chirped = IS_FILTER || self.chirp.address() != 0;
        let mut values: [Complex<F>; R] = from_fn(|element| match elements.next() {
            at if !is_chirped || chirp(element).is_some() => read_past_l1(at),
            _ => Value::ZERO,
        });
        for element in 0..R {
            values[element].im *= self.factors[1];
            if let Some(factor) = chirp(element).filter(|_| is_chirped) {
                values[element] = product(values[element], load(factor, 0));
            }
        }
        values
    }

    /// With a chirp, the `values` are conjugated first.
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
        let mut elements = self.elements(tile, pass, site, Lane::Output);
        if IS_FILTER || self.chirp.address() != 0 {
            let chirp = self.chirp_of::<R, IS_FILTER>(tile, pass, site);
            for element in 0..R {
                if let (at, Some(factor)) = (elements.next(), chirp(element)) {
                    let value = product(values[element].conjugate(), load(factor, 0));
                    store(at.cast(), 0, adjusted(value, self.factors));
                }
            }
            return;
        }
        let left = (self.len.min(self.period.into()) as u32).saturating_sub(site.index);
        for element in 0..R {
            let at = elements.next();
            if element as u32 * pass.columns < left {
                store(at.cast(), 0, adjusted(values[element], self.factors));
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
