//! Element types as values.

use std::fmt;

use crate::{Complex, bf16, f16};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Bool,
    Signed,
    Unsigned,
    Float,
    Complex,
}

macro_rules! dtypes {
    (@kind floats) => { Kind::Float };
    (@kind narrow) => { Kind::Float };
    (@kind signed) => { Kind::Signed };
    (@kind unsigned) => { Kind::Unsigned };
    ($($kind:ident [$($type:ident { $dtype:ident, $($rest:tt)* })*])*) => {
        /// A [`Primitive`](crate::Primitive) type, as a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each is named for its type")]
        pub enum Dtype {
            $($($dtype,)*)*
            Bool,
            ComplexF32,
            ComplexF64,
        }

        impl Dtype {
            const fn parts(self) -> (&'static str, Kind, usize) {
                match self {
                    $($(Self::$dtype => (stringify!($type), dtypes!(@kind $kind), size_of::<$type>()),)*)*
                    Self::Bool => ("bool", Kind::Bool, size_of::<bool>()),
                    Self::ComplexF32 => ("Complex<f32>", Kind::Complex, size_of::<Complex<f32>>()),
                    Self::ComplexF64 => ("Complex<f64>", Kind::Complex, size_of::<Complex<f64>>()),
                }
            }
        }
    };
}
warpmat_kernels::element_types!(dtypes);

impl Dtype {
    /// The bytes in one element.
    pub const fn size(self) -> usize {
        self.parts().2
    }

    pub(crate) const fn kind(self) -> Kind {
        self.parts().1
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.parts().0)
    }
}

/// The name of any type, without the paths in it.
pub(crate) fn type_name<T>() -> String {
    let words = std::any::type_name::<T>().split_inclusive(['<', '[', ' ']);
    let last_name = |word: &'static str| word.rsplit("::").next().unwrap_or(word);
    words.map(last_name).collect()
}
