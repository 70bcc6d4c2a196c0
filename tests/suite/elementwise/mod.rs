//! Element-wise operations.

mod accuracy;
mod convert;
mod divide;
mod maths;
mod operators;
mod rare;

use warpmat::{Matrix, Number, Rank, Result, ix};

use crate::common::*;

#[test]
fn arithmetic_broadcasts_in_every_layout() -> Result<()> {
    let (dev, shape) = (device(), [2, 5, 37]);
    let left = values::<f32>(370, 1);
    for right_shape in [&shape[..], &[37], &[5, 1], &[2, 1, 37], &[]] {
        let right = values::<f32>(right_shape.iter().product(), 2);
        let flat = |position: &[usize]| {
            position[3 - right_shape.len()..]
                .iter()
                .zip(right_shape)
                .fold(0, |flat, (i, len)| flat * len + i % len)
        };
        let expected: Vec<f32> =
            positions(&shape).zip(&left).map(|(position, a)| a - right[flat(&position)]).collect();
        for b in in_every_layout(&dev, right_shape, &right, f32::NAN)? {
            for mut a in in_every_layout(&dev, &shape, &left, f32::NAN)? {
                let context = (a.name, b.name, right_shape);
                assert_same(&a.view().sub(&b.view())?.to_vec()?, &expected, context);
                assert_same(&b.view().rsub(&a.view())?.to_vec()?, &expected, context);
                a.view_mut().sub_in_place(&b.view())?;
                assert_same(&a.view().to_vec()?, &expected, context);
            }
        }
    }
    Ok(())
}

/// Short rows share pieces, and long ones of a transposed array go in bands.
#[test]
fn odd_rows_of_every_width_in_every_layout() -> Result<()> {
    fn check<T: Sample + Number>(shape @ [.., len]: [usize; 3]) -> Result<()> {
        let (dev, left, row) =
            (device(), values::<T>(shape.iter().product(), 1), values::<T>(len, 2));
        let expected = Vec::from_iter(left.iter().zip(row.iter().cycle()).map(|(a, &b)| a.plus(b)));
        let (row, turned) =
            (dev.vector(&row)?, dev.array(shape, &left)?.matrix_transpose()?.try_clone()?);
        assert_same(&turned.matrix_transpose()?.add(&row)?.to_vec()?, &expected, (T::DTYPE, shape));
        for a in in_every_layout(&dev, &shape, &left, T::ONE)? {
            assert_same(&a.view().add(&row)?.to_vec()?, &expected, (T::DTYPE, shape, a.name));
        }
        Ok(())
    }
    for shape in [[7, 31, 2], [3, 11, 3], [2, 9, 17], [2, 67, 71], [1, 3, 130]] {
        check::<u8>(shape)?;
        check::<i16>(shape)?;
        check::<f32>(shape)?;
        check::<f64>(shape)?;
    }
    Ok(())
}

#[test]
fn every_operation_agrees_with_rust_for_every_number() -> Result<()> {
    macro_rules! check {
        ($($number:ty: $add:expr, $sub:expr, $mul:expr, $div:expr, $fused:expr;)*) => {$({
            let (x, y) = (values::<$number>(2051, 1), values::<$number>(2051, 2));
            let (dev, [two, three]) = (device(), [2, 3].map(|n| n as $number));
            let (mut a, b) = (dev.vector(&x)?, dev.vector(&y)?);
            let expect = |op: &dyn Fn($number, $number) -> $number| x.iter().zip(&y).map(|(&x, &y)| op(x, y)).collect::<Vec<_>>();
            assert_eq!(a.add(&b)?.to_vec()?, expect(&$add));
            assert_eq!(a.sub(&b)?.to_vec()?, expect(&$sub));
            assert_eq!(a.mul(&b)?.to_vec()?, expect(&$mul));
            assert_eq!(a.div_deferred(&b)?.value().to_vec()?, expect(&$div));
            assert_eq!(a.rdiv_deferred(three)?.value().to_vec()?, expect(&|x, _| $div(three, x)));
            assert_eq!(a.minimum(&b)?.to_vec()?, expect(&|x, y| x.min(y)));
            assert_eq!(a.maximum(two)?.to_vec()?, expect(&|x, _| x.max(two)));
            assert_eq!(a.neg()?.to_vec()?, expect(&|x, _| $sub(0 as $number, x)));
            assert_eq!(a.abs()?.to_vec()?, expect(&|x, _| (x as f64).abs() as $number));
            assert_eq!(a.clamp(0 as $number, three)?.to_vec()?, expect(&|x, _| x.clamp(0 as $number, three)));
            a.axpy(three, &b)?;
            assert_eq!(a.to_vec()?, expect(&|x, y| $fused(y, three, x)));
        })*};
        (integers $($t:ty),*) => { check!($($t: <$t>::wrapping_add, <$t>::wrapping_sub, <$t>::wrapping_mul,
            |x: $t, y: $t| x.checked_div(y).unwrap_or(0), |x: $t, y: $t, z: $t| x.wrapping_mul(y).wrapping_add(z);)*) };
        (floats $($t:ty),*) => { check!($($t: std::ops::Add::add, std::ops::Sub::sub, std::ops::Mul::mul, std::ops::Div::div, <$t>::mul_add;)*) };
    }
    check!(integers i32, i64, u32, u64, u8);
    check!(floats f32, f64);
    Ok(())
}

#[test]
fn awkward_values_neither_trap_nor_vanish() -> Result<()> {
    let dev = device();
    let extremes = dev.vector(&[i64::MIN, i64::MAX])?;
    assert_eq!(extremes.abs()?.add(1)?.to_vec()?, [i64::MIN + 1, i64::MIN]);
    let a = dev.vector(&[f64::NAN, 1.0, f64::NEG_INFINITY])?;
    assert_same(&a.minimum(0.0)?.to_vec()?, &[f64::NAN, 0.0, f64::NEG_INFINITY], "minimum");
    assert_same(&a.maximum(f64::NAN)?.to_vec()?, &[f64::NAN; 3], "maximum");
    assert_same(&a.clamp(-2.0, 0.5)?.to_vec()?, &[f64::NAN, 0.5, -2.0], "clamp");
    assert_eq!(a.is_nan()?.to_vec()?, [true, false, false]);
    assert_eq!(a.is_finite()?.to_vec()?, [false, true, false]);
    assert_eq!(a.not_equal(&a)?.to_vec()?, [true, false, false]);
    assert_eq!(a.less_equal(1.0)?.to_vec()?, [false, true, true]);
    assert_refused(a.clamp(1.0, 0.0), &["clamp", "from 1 up to 0"]);
    Ok(())
}

#[test]
fn comparisons_and_choices_agree_with_rust() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let (dev, x, mut y) = (device(), values::<T>(99, 1), values::<T>(99, 2));
        y[7] = x[7];
        let (mut a, b) = (dev.vector(&x)?, dev.vector(&y)?);
        let expect = |test: fn(&T, &T) -> bool| {
            x.iter().zip(&y).map(|(x, y)| test(x, y)).collect::<Vec<_>>()
        };
        assert_eq!(a.equal(&b)?.to_vec()?, expect(T::eq));
        assert_eq!(a.not_equal(&b)?.to_vec()?, expect(T::ne));
        assert_eq!(a.less(&b)?.to_vec()?, expect(T::lt));
        assert_eq!(a.less_equal(&b)?.to_vec()?, expect(T::le));
        assert_eq!(a.greater(&b)?.to_vec()?, expect(T::gt));
        assert_eq!(a.greater_equal(&b)?.to_vec()?, expect(T::ge));
        let larger: Vec<T> = x.iter().zip(&y).map(|(&x, &y)| if x < y { y } else { x }).collect();
        let is_less = a.less(&b)?;
        assert_eq!(is_less.select(&b, &a)?.to_vec()?, larger);
        a.copy_where(&is_less, &b)?;
        assert_eq!(a.to_vec()?, larger);
        Ok(())
    }
    for_each_element!(check());
    Ok(())
}

#[test]
fn logic_follows_its_tables() -> Result<()> {
    let dev = device();
    let (column, mut row) = (dev.matrix([2, 1], &[false, true])?, dev.vector(&[false, true])?);
    let both: Matrix<bool> = row.and(&column)?;
    assert_eq!(both.to_vec()?, [false, false, false, true]);
    assert_eq!(row.or(&column)?.to_vec()?, [false, true, true, true]);
    assert_eq!(row.xor(&column)?.not()?.to_vec()?, [true, false, false, true]);
    row.not_in_place()?;
    assert_eq!(row.select(1.5, &dev.matrix([2, 1], &[2.0, 3.0])?)?.to_vec()?, [1.5, 2.0, 1.5, 3.0]);
    Ok(())
}

#[test]
fn operators_work_on_arrays_and_views() -> Result<()> {
    fn triple<T: Number>(array: &mut warpmat::ArrayRef<T, Rank<2>>, three: T) {
        *array *= three;
    }
    let dev = device();
    let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    m += &dev.vector(&[10, 20])?;
    triple(&mut m, 3);
    let mut column = m.slice_mut(ix![.., 0])?;
    column -= 3;
    column /= 6;
    assert_eq!(m.to_vec()?, [5, 66, 6, 72]);
    Ok(())
}

#[test]
#[should_panic = "add_in_place: shape [3] does not broadcast to [2]"]
fn an_operator_panics_where_its_twin_fails() {
    let dev = device();
    let mut a = dev.vector(&[1, 2]).unwrap();
    a += &dev.vector(&[1, 2, 3]).unwrap();
}

#[test]
fn shapes_must_broadcast_and_may_be_empty() -> Result<()> {
    let dev = device();
    let (mut row, m) = (dev.vector(&[1, 2, 3])?, dev.zeros([2, 3])?);
    assert_refused(m.t().add(&row), &["add", "[3, 2]", "[3]"]);
    assert_refused(row.add_in_place(&m), &["[2, 3]", "[3]"]);
    assert_eq!(row.to_vec()?, [1, 2, 3]);
    assert_eq!(row.mul(&dev.zeros([0, 1])?)?.shape(), [0, 3]);
    assert_eq!(dev.zeros::<f32, _>([3, 0])?.sin()?.to_vec()?, []);
    Ok(())
}
