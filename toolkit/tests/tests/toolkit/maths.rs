//! Float maths in kernels, against the standard library's.

use warpmat::{Matrix, Result};
use warpmat_toolkit_tests::maths::*;

use crate::common::{assert_close, device};

macro_rules! tests {
    ($($module:ident: $float:ident, $bits:ident;)*) => {$(
        mod $module {
            use super::*;

            /// Special values in every pairing, then any bits and modest numbers in turn.
            fn arguments() -> (Vec<$float>, Vec<$float>) {
                let (least, half): ($float, $float) = ($float::from_bits(1), 0.5);
                let edges = [least, half.next_down(), $float::MAX, $float::INFINITY, $float::NAN];
                let special = [edges, [0.0, 0.1, half, 1.0, 2.5]].concat();
                let special = Vec::from_iter(special.into_iter().flat_map(|x| [x, -x]));
                let pairs = special.iter().flat_map(|&x| special.iter().map(move |&y| (x, y)));
                let mut rng = fastrand::Rng::with_seed(1);
                let mut draw = || match rng.u8(..4) {
                    0 => $float::from_bits(rng.$bits(..)),
                    1 => $float::from_bits(rng.$bits(..) >> 8),
                    2 => (rng.$float() - half) * 2.2 * $float::MAX_EXP as $float,
                    _ => (rng.$float() - half) * 8.0,
                };
                pairs.chain((0..4000).map(|_| (draw(), draw()))).unzip()
            }

            #[test]
            fn remainders_and_rounding_are_exact() -> Result<()> {
                let (dev, (x, y)) = (device(), arguments());
                let inputs = (&dev.vector(&x)?, &dev.vector(&y)?);
                let found: Matrix<$float> = dev.run(exact_functions::kernel(), [x.len()], inputs)?;
                for ((found, x), y) in found.to_vec()?.chunks(5).zip(x).zip(y) {
                    let fifth = x * ((x * x) * (x * x));
                    let expected = [x.round(), x % y, x.rem_euclid(y), x.div_euclid(y), fifth];
                    assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{x:e}, {y:e}");
                }
                Ok(())
            }

            #[test]
            fn powers_of_two_and_cube_roots_are_close() -> Result<()> {
                let (dev, (x, _)) = (device(), arguments());
                let found: Matrix<$float> =
                    dev.run(rounded_functions::kernel(), [x.len()], (&dev.vector(&x)?,))?;
                for (found, x) in found.to_vec()?.chunks(2).zip(x) {
                    for (&found, expected) in found.iter().zip([x.exp2(), x.cbrt()]) {
                        let ulp = (expected.abs().next_up() - expected.abs()).max(0.0);
                        assert_close(found.into(), expected.into(), (3.0 * ulp).into(), x);
                    }
                }
                Ok(())
            }
        }
    )*};
}

tests! {
    single: f32, u32;
    double: f64, u64;
}
