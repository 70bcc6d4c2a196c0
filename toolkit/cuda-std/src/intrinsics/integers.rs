//! Integers and their bits. `cuda_std` declares all as signed, also where the name says unsigned.

functions! {
    abs(x: i32) -> i32 = x.wrapping_abs();
    llabs(x: i64) -> i64 = x.wrapping_abs();
    min(x: i32, y: i32) -> i32 = x.min(y);
    max(x: i32, y: i32) -> i32 = x.max(y);
    llmin(x: i64, y: i64) -> i64 = x.min(y);
    llmax(x: i64, y: i64) -> i64 = x.max(y);
    umin(x: i32, y: i32) -> i32 = unsigned(x).min(unsigned(y)) as i32;
    umax(x: i32, y: i32) -> i32 = unsigned(x).max(unsigned(y)) as i32;
    ullmin(x: i64, y: i64) -> i64 = (x as u64).min(y as u64) as i64;
    ullmax(x: i64, y: i64) -> i64 = (x as u64).max(y as u64) as i64;

    hadd(x: i32, y: i32) -> i32 = ((i64::from(x) + i64::from(y)) >> 1) as i32;
    rhadd(x: i32, y: i32) -> i32 = ((i64::from(x) + i64::from(y) + 1) >> 1) as i32;
    uhadd(x: i32, y: i32) -> i32 = ((unsigned(x) + unsigned(y)) >> 1) as i32;
    urhadd(x: i32, y: i32) -> i32 = ((unsigned(x) + unsigned(y) + 1) >> 1) as i32;
    sad(x: i32, y: i32, sum: i32) -> i32 = sum.wrapping_add_unsigned(x.abs_diff(y));
    usad(x: i32, y: i32, sum: i32) -> i32 = sum.wrapping_add_unsigned((x as u32).abs_diff(y as u32));
    mul24(x: i32, y: i32) -> i32 = (x << 8 >> 8).wrapping_mul(y << 8 >> 8);
    umul24(x: i32, y: i32) -> i32 = (x & 0xff_ffff).wrapping_mul(y & 0xff_ffff);
    mulhi(x: i32, y: i32) -> i32 = ((i64::from(x) * i64::from(y)) >> 32) as i32;
    umulhi(x: i32, y: i32) -> i32 = ((unsigned(x) * unsigned(y)) >> 32) as i32;
    mul64hi(x: i64, y: i64) -> i64 = ((i128::from(x) * i128::from(y)) >> 64) as i64;
    umul64hi(x: i64, y: i64) -> i64 = ((u128::from(x as u64) * u128::from(y as u64)) >> 64) as i64;

    brev(x: i32) -> i32 = x.reverse_bits();
    brevll(x: i64) -> i64 = x.reverse_bits();
    clz(x: i32) -> i32 = x.leading_zeros() as i32;
    clzll(x: i64) -> i32 = x.leading_zeros() as i32;
    ffs(x: i32) -> i32 = if x == 0 { 0 } else { x.trailing_zeros() as i32 + 1 };
    ffsll(x: i64) -> i32 = if x == 0 { 0 } else { x.trailing_zeros() as i32 + 1 };
    popc(x: i32) -> i32 = x.count_ones() as i32;
    popcll(x: i64) -> i32 = x.count_ones() as i32;
    byte_perm(low: i32, high: i32, choices: i32) -> i32 = {
        let bytes = unsigned(high) << 32 | unsigned(low);
        i32::from_le_bytes([0, 4, 8, 12].map(|at| (bytes >> (8 * (choices >> at & 7))) as u8))
    };
}

#[inline]
fn unsigned(x: i32) -> u64 {
    (x as u32).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_and_overflow_are_as_each_name_says() {
        // SAFETY: they take no pointer.
        unsafe {
            assert_eq!([min(-1, 2), umin(-1, 2), max(-1, 2), umax(-1, 2)], [-1, 2, 2, -1]);
            assert_eq!([hadd(-4, 1), rhadd(-4, 1), hadd(i32::MAX, i32::MAX)], [-2, -1, i32::MAX]);
            assert_eq!([uhadd(-1, 0), urhadd(-1, 0)], [i32::MAX, i32::MIN]);
            assert_eq!([sad(-1, 2, 10), usad(-1, 2, 10)], [13, 7]);
            assert_eq!([mul24(0x1ff_ffff, 3), umul24(-1, 3)], [-3, 0x2ff_fffd]);
            assert_eq!([mulhi(-1, 4), umulhi(-1, 4)], [-1, 3]);
            assert_eq!(
                [mul64hi(-1, 4), umul64hi(-1, 4), ullmin(-1, 2), ullmax(-1, 2)],
                [-1, 3, 2, -1]
            );
            assert_eq!([ffs(0), ffs(8), ffsll(i64::MIN), clz(0), popcll(-1)], [0, 4, 64, 32, 64]);
            assert_eq!(byte_perm(0x3322_1100, 0x7766_5544, 0x50f2), 0x5500_7722);
        }
    }
}
