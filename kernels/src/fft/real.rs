//! Real transforms of even length, by a complex one of half that whose parts are the even and the odd elements.

use warpmat_std::prelude::*;

use super::butterfly::times_minus_i;
use super::roots::{Roots, THREADS};
use super::{load, product, store};
use crate::{Complex, Field, Real, Value};

/// From frequencies k and half - k of the complex transform, those of the real one. It is its own inverse on conjugates.
/// `root` is that of power k and of the whole length.
#[inline]
pub fn unmix<F: Real>([low, high]: [Complex<F>; 2], root: Complex<F>) -> [Complex<F>; 2] {
    // Halved first, lest the sums overflow.
    let (low, high) = (low.scaled(F::from_f32(0.5)), high.scaled(F::from_f32(0.5)));
    let even = low.plus(high.conjugate());
    let odd = times_minus_i(product(low.minus(high.conjugate()), root));
    [even.plus(odd), even.minus(odd).conjugate()]
}

/// Each part times its factor, which scales or conjugates. A zero comes out positive.
#[inline]
pub fn adjusted<F: Real>(z: Complex<F>, [of_re, of_im]: [F; 2]) -> Complex<F> {
    Complex::new(F::ZERO.plus_product(z.re, of_re), F::ZERO.plus_product(z.im, of_im))
}

/// Rows that lie end to end: `half` numbers in each of one array, and one more in the other.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rows<F> {
    pub count: u64,
    pub half: u32,
    /// In a row: half / 2 + 1.
    pub pairs: Divisor,
    /// Whether the input is the longer, a real signal's spectrum.
    pub is_from_spectrum: bool,
    /// Of the spectrum's parts, as it is read or written.
    pub factors: [F; 2],
}

/// [`unmix`] for rows that no block holds.
///
/// # Safety
/// The arrays must have those rows, `roots` be of order twice `half`, and there be a thread for each pair.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn unmix_rows<F: Real>(
    input: Global<Complex<F>>,
    output: GlobalMut<Complex<F>>,
    rows: Rows<F>,
    roots: Roots<F>,
) {
    let (row, low) = rows.pairs.div_rem(grid::thread_index());
    if row >= rows.count {
        return;
    }
    let (half, root) = (u64::from(rows.half), roots.get(low as u32));
    let (packed, spectrum) = (row * half, row * (half + 1));
    if rows.is_from_spectrum {
        let read = |frequency: u64| {
            let z = adjusted(load(input, spectrum + frequency), rows.factors);
            if low == 0 { Complex::new(z.re, F::ZERO) } else { z }
        };
        let [first, second] = unmix([read(low), read(half - low)], root);
        store(output, packed + low, first);
        if low > 0 {
            store(output, packed + half - low, second);
        }
    } else {
        let high = if low == 0 { 0 } else { half - low };
        let [first, second] = unmix([load(input, packed + low), load(input, packed + high)], root);
        store(output, spectrum + low, adjusted(first, rows.factors));
        store(output, spectrum + half - low, adjusted(second, rows.factors));
    }
}
