//! Arithmetic on rows, element by element.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::row::{Elements, Row, Sealed};
use super::team::{PACK, Place};
use crate::Real;
use crate::array::from_fn;

/// The elements of a row that is one number throughout.
#[derive(Clone, Copy)]
pub struct Level<T>(T);

impl<T: Copy> Elements<T> for Level<T> {}

impl<T: Copy> Sealed<T> for Level<T> {
    #[inline(always)]
    unsafe fn pack(&self, _: Place) -> [T; PACK] {
        [self.0; PACK]
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $elements:ident;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $elements<A, B>(A, B);

        impl<T: Real, A: Elements<T>, B: Elements<T>> Elements<T> for $elements<A, B> {}

        impl<T: Real, A: Elements<T>, B: Elements<T>> Sealed<T> for $elements<A, B> {
            #[inline(always)]
            unsafe fn pack(&self, place: Place) -> [T; PACK] {
                let (a, b) = (self.0.pack(place), self.1.pack(place));
                from_fn(|i| $operator::$method(a[i], b[i]))
            }
        }

        impl<T: Real, A: Elements<T>, B: Elements<T>> $operator<Row<T, B>> for Row<T, A> {
            type Output = Row<T, $elements<A, B>>;

            #[inline(always)]
            fn $method(self, other: Row<T, B>) -> Self::Output {
                Row::new(self.team, $elements(self.elements, other.elements))
            }
        }

        impl<T: Real, A: Elements<T>> $operator<T> for Row<T, A> {
            type Output = Row<T, $elements<A, Level<T>>>;

            #[inline(always)]
            fn $method(self, number: T) -> Self::Output {
                Row::new(self.team, $elements(self.elements, Level(number)))
            }
        }

        operators!(@reflected $operator $method $elements f32);
        operators!(@reflected $operator $method $elements f64);
    )*};
    (@reflected $operator:ident $method:ident $elements:ident $float:ty) => {
        impl<B: Elements<$float>> $operator<Row<$float, B>> for $float {
            type Output = Row<$float, $elements<Level<$float>, B>>;

            #[inline(always)]
            fn $method(self, row: Row<$float, B>) -> Self::Output {
                Row::new(row.team, $elements(Level(self), row.elements))
            }
        }
    };
}
operators! {
    Add add Sums;
    Sub sub Differences;
    Mul mul Products;
    Div div Quotients;
}

impl<T: Real, A: Elements<T>> Neg for Row<T, A> {
    type Output = Row<T, Products<A, Level<T>>>;

    #[inline(always)]
    fn neg(self) -> Self::Output {
        self * -T::ONE
    }
}
