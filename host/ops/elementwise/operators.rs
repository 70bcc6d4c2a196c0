//! Rust's operators on arrays. Each panics where the method that it calls returns an error.
//!
//! An owned array on the left gives its memory to the result, if their shapes agree and no recording
//! could use it. So a formula needs one new array for each of its terms, and not for each operator.

use std::ops;

use crate::layout::broadcast_shapes;
use crate::{
    Array, ArrayRef, ArrayView, ArrayViewMut, Complex, Integer, Logical, Numeric, Operand,
    RankMarker, Result, Storable, bf16, f16,
};

#[track_caller]
fn or_panic<V>(result: Result<V>) -> V {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

fn has_shape_of_result<T: Storable, R>(own: &ArrayRef<T, R>, other: &impl Operand<T>) -> bool {
    let shape = broadcast_shapes("", &[own.shape(), other.argument().shape()]);
    shape.is_ok_and(|shape| shape == own.shape())
}

macro_rules! panics_as {
    ($twin:ident) => {
        concat!(
            "# Panics\nWhere [`",
            stringify!($twin),
            "`](ArrayRef::",
            stringify!($twin),
            ") returns an error."
        )
    };
}

/// Calls `$then` with each type that lends its elements.
macro_rules! for_borrowers {
    ($then:ident!($($rest:tt)*)) => {
        $then!($($rest)* for &ArrayRef<T, R>);
        $then!($($rest)* for &Array<T, R>);
        $then!($($rest)* for &ArrayView<'_, T, R>);
        $then!($($rest)* for &ArrayViewMut<'_, T, R>);
        $then!($($rest)* for ArrayView<'_, T, R>);
    };
}

macro_rules! binary {
    (@new $bound:ident $operator:ident $method:ident $twin:ident for $array:ty) => {
        #[doc = panics_as!($twin)]
        impl<T: $bound, R: RankMarker, O: Operand<T>> ops::$operator<O> for $array {
            type Output = Array<T, R::Max<O::Rank>>;

            #[track_caller]
            fn $method(self, other: O) -> Self::Output {
                or_panic(ArrayRef::$twin(&self, other))
            }
        }
    };
    (@assign $bound:ident $operator:ident $method:ident $twin:ident for $($array:ty),*) => {$(
        #[doc = panics_as!($twin)]
        impl<T: $bound, R: RankMarker, O: Operand<T>> ops::$operator<O> for $array {
            #[track_caller]
            fn $method(&mut self, other: O) {
                or_panic(self.$twin(other));
            }
        }
    )*};
    ($($bound:ident: $operator:ident $method:ident $twin:ident, $assign:ident $assign_method:ident $in_place:ident;)*) => {$(
        for_borrowers!(binary!(@new $bound $operator $method $twin));
        binary!(@assign $bound $assign $assign_method $in_place for ArrayRef<T, R>, Array<T, R>, ArrayViewMut<'_, T, R>);

        #[doc = panics_as!($twin)]
        impl<T: $bound, R: RankMarker, O: Operand<T>> ops::$operator<O> for Array<T, R> {
            type Output = Array<T, R::Max<O::Rank>>;

            #[track_caller]
            fn $method(mut self, other: O) -> Self::Output {
                or_panic(if self.may_be_reused() && has_shape_of_result(&self, &other) {
                    self.$in_place(other).and_then(|()| self.into_rank())
                } else {
                    ArrayRef::$twin(&self, other)
                })
            }
        }
    )*};
}

binary! {
    Numeric: Add add add, AddAssign add_assign add_in_place;
    Numeric: Sub sub sub, SubAssign sub_assign sub_in_place;
    Numeric: Mul mul mul, MulAssign mul_assign mul_in_place;
    Numeric: Div div div, DivAssign div_assign div_in_place;
    Logical: BitAnd bitand and, BitAndAssign bitand_assign and_in_place;
    Logical: BitOr bitor or, BitOrAssign bitor_assign or_in_place;
    Logical: BitXor bitxor xor, BitXorAssign bitxor_assign xor_in_place;
    Integer: Shl shl shl, ShlAssign shl_assign shl_in_place;
    Integer: Shr shr shr, ShrAssign shr_assign shr_in_place;
}

macro_rules! unary {
    (@new $bound:ident $operator:ident $method:ident for $array:ty) => {
        #[doc = panics_as!($method)]
        impl<T: $bound, R: RankMarker> ops::$operator for $array {
            type Output = Array<T, R>;

            #[track_caller]
            fn $method(self) -> Array<T, R> {
                or_panic(ArrayRef::$method(&self))
            }
        }
    };
    ($($bound:ident: $operator:ident $method:ident;)*) => {$(
        for_borrowers!(unary!(@new $bound $operator $method));
        unary!(@new $bound $operator $method for Array<T, R>);
    )*};
}

unary! {
    Numeric: Neg neg;
    Logical: Not not;
}

/// With a scalar on the left, the element types must be named one by one.
macro_rules! scalar_first {
    (@one $scalar:ty, $operator:ident $method:ident $twin:ident, $($array:ty),*) => {$(
        #[doc = panics_as!($twin)]
        impl<R: RankMarker> ops::$operator<$array> for $scalar {
            type Output = Array<$scalar, R>;

            #[track_caller]
            fn $method(self, array: $array) -> Self::Output {
                or_panic(ArrayRef::$twin(&array, self).and_then(Array::into_rank))
            }
        }
    )*};
    (@all $t:ty: $($operator:ident $method:ident $twin:ident),*) => {$(
        scalar_first!(@one $t, $operator $method $twin,
            &ArrayRef<$t, R>, &Array<$t, R>, &ArrayView<'_, $t, R>, Array<$t, R>, ArrayView<'_, $t, R>);
    )*};
    ($($kind:ident [$($scalar:ident $details:tt)*])*) => {$($(
        scalar_first!($scalar);
    )*)*};
    ($scalar:ty) => {
        scalar_first!(@all $scalar: Add add add, Sub sub rsub, Mul mul mul, Div div rdiv);
    };
}
warpmat_kernels::element_types!(scalar_first);
scalar_first!(Complex<f32>);
scalar_first!(Complex<f64>);
