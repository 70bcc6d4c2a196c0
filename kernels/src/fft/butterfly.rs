//! Transforms of up to 16 numbers, in registers. Every index is a constant once the loops are unrolled.

use super::product;
use super::roots::{root, rounded};
use crate::array::from_fn;
use crate::{Complex, Real, Value};

pub trait Butterfly: Copy {
    /// The forward transform, with no scaling.
    fn transformed(self) -> Self;
}

const fn roots_of<const ORDER: usize>() -> [Complex<f64>; ORDER] {
    let (mut roots, mut power) = ([Complex::new(0.0, 0.0); ORDER], 0);
    while power < ORDER {
        roots[power] = root(power as u64, ORDER as u64);
        power += 1;
    }
    roots
}

#[inline]
pub fn times_minus_i<F: Real>(z: Complex<F>) -> Complex<F> {
    Complex::new(z.im, -z.re)
}

impl<F: Real> Butterfly for [Complex<F>; 2] {
    #[inline]
    fn transformed(self) -> Self {
        [self[0].plus(self[1]), self[0].minus(self[1])]
    }
}

/// Elements at equal distances from the two ends share their cosines and sines, and so do such frequencies.
#[inline]
fn of_odd_length<F: Real, const LEN: usize>(x: [Complex<F>; LEN]) -> [Complex<F>; LEN] {
    let roots = const { &roots_of::<LEN>() };
    let mut spectrum = x;
    for frequency in 0..LEN.div_ceil(2) {
        let (mut even, mut odd) = (x[0], <Complex<F> as Value>::ZERO);
        for place in 1..LEN.div_ceil(2) {
            let turn: Complex<F> = rounded(roots[place * frequency % LEN]);
            even = plus_scaled(even, x[place].plus(x[LEN - place]), turn.re);
            odd = plus_scaled(odd, x[place].minus(x[LEN - place]), -turn.im);
        }
        if frequency == 0 {
            spectrum[0] = even;
        } else {
            spectrum[frequency] = even.plus(times_minus_i(odd));
            spectrum[LEN - frequency] = even.minus(times_minus_i(odd));
        }
    }
    spectrum
}

#[inline]
fn plus_scaled<F: Real>(sum: Complex<F>, z: Complex<F>, factor: F) -> Complex<F> {
    Complex::new(sum.re.plus_product(z.re, factor), sum.im.plus_product(z.im, factor))
}

/// `B` transforms of length `A`, and then the other way round. Coprime lengths need no twiddles between, after Good
/// and Thomas.
#[inline]
fn of_two_factors<F: Real, const LEN: usize, const A: usize, const B: usize>(
    x: [Complex<F>; LEN],
) -> [Complex<F>; LEN]
where
    [Complex<F>; A]: Butterfly,
    [Complex<F>; B]: Butterfly,
{
    let are_coprime = !B.is_multiple_of(A);
    let place = |a: usize, b: usize| if are_coprime { (B * a + A * b) % LEN } else { B * a + b };
    let columns: [[_; A]; B] = from_fn(|b| from_fn(|a| x[place(a, b)]).transformed());
    let twiddled = |a: usize, b: usize| match a * b {
        power if power == 0 || are_coprime => columns[b][a],
        power if 4 * power == LEN => times_minus_i(columns[b][a]),
        power => product(columns[b][a], rounded(const { &roots_of::<LEN>() }[power])),
    };
    let rows: [[_; B]; A] = from_fn(|a| from_fn(|b| twiddled(a, b)).transformed());
    from_fn(|frequency| {
        rows[frequency % A][if are_coprime { frequency % B } else { frequency / A }]
    })
}

macro_rules! butterflies {
    ($($len:literal: $method:expr;)*) => {$(
        impl<F: Real> Butterfly for [Complex<F>; $len] {
            #[inline]
            fn transformed(self) -> Self {
                $method(self)
            }
        }
    )*};
}

butterflies! {
    3: of_odd_length;
    4: of_two_factors::<F, 4, 2, 2>;
    5: of_odd_length;
    6: of_two_factors::<F, 6, 2, 3>;
    7: of_odd_length;
    8: of_two_factors::<F, 8, 2, 4>;
    9: of_two_factors::<F, 9, 3, 3>;
    10: of_two_factors::<F, 10, 2, 5>;
    11: of_odd_length;
    12: of_two_factors::<F, 12, 3, 4>;
    13: of_odd_length;
    16: of_two_factors::<F, 16, 4, 4>;
}

/// Names a kernel's `RADICES`, and defines `run_pass`, which gives each of a thread's sites to the `run_butterfly` of its
/// radix. The kernel's `Duties` have the two ends, and say whether the pass `reads` and `writes` them.
macro_rules! radices {
    ($($radix:literal),*) => {
        /// In ascending order.
        pub const RADICES: &[usize] = &[$($radix),*];

        /// # Safety
        /// The block must call it, with a barrier since the tile was last written.
        #[inline(always)]
        unsafe fn run_pass<F: Real>(tile: &Tile<'_, F>, pass: Pass<F>, duties: Duties<'_, F>) {
            let Duties { source, sink, reads, writes, .. } = duties;
            let deal = if reads { Some(source.deal) } else { writes.then_some(sink.deal) };
            for item in tile.items(pass.count) {
                let (line, index) = tile.split(item, deal);
                if line >= tile.present {
                    continue;
                }
                let site = tile.site(pass, line, index);
                match site.radix {
                    $($radix => run_butterfly::<F, $radix>(tile, pass, &site, duties),)*
                    _ => {}
                }
            }
            if !writes {
                block::sync();
            }
        }
    };
}
pub(super) use radices;
