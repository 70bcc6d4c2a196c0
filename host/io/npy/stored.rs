//! Element types as a `.npy` file stores them.

use std::fmt;

use npyz::{Endianness, TypeChar, TypeStr};

use crate::element::Kind;
use crate::{Dtype, f16};

#[derive(Clone, Copy)]
pub(super) struct Stored {
    kind: Kind,
    pub(super) size: usize,
    /// Whether the bytes are in the opposite order to this machine's.
    swapped: bool,
}

impl Stored {
    pub(super) fn of(dtype: Dtype) -> Self {
        Self { kind: dtype.kind(), size: dtype.portable().size(), swapped: false }
    }

    pub(super) fn new(descr: &TypeStr) -> Option<Self> {
        let size = descr.num_bytes()?;
        let kind = match (descr.type_char(), size) {
            (TypeChar::Bool, 1) => Kind::Bool,
            (TypeChar::Int, 1 | 2 | 4 | 8) => Kind::Signed,
            (TypeChar::Uint, 1 | 2 | 4 | 8) => Kind::Unsigned,
            (TypeChar::Float, 2 | 4 | 8) => Kind::Float,
            (TypeChar::Complex, 8 | 16) => Kind::Complex,
            _ => return None,
        };
        Some(Self {
            kind,
            size,
            swapped: size > 1 && descr.endianness() != Endianness::of_machine(),
        })
    }

    pub(super) fn is_complex(self) -> bool {
        self.kind == Kind::Complex
    }

    #[cfg(feature = "sparse")]
    pub(super) fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Signed | Kind::Unsigned)
    }

    /// NumPy's type string for this type, in this machine's byte order.
    pub(super) fn descr(self) -> String {
        let order = if self.size == 1 { Endianness::Irrelevant } else { Endianness::of_machine() };
        let code = match self.kind {
            Kind::Bool => 'b',
            Kind::Signed => 'i',
            Kind::Unsigned => 'u',
            Kind::Float => 'f',
            Kind::Complex => 'c',
        };
        format!("{}{code}{}", order.to_str(), self.size)
    }

    pub(super) fn is(self, dtype: Dtype) -> bool {
        let other = Self::of(dtype);
        (self.kind, self.size) == (other.kind, other.size)
    }

    /// Puts stored elements in this machine's byte order, and makes each bool 0 or 1.
    pub(super) fn make_native(self, bytes: &mut [u8]) {
        if self.kind == Kind::Bool {
            bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
        } else if self.swapped {
            let part = if self.is_complex() { self.size / 2 } else { self.size };
            bytes.chunks_exact_mut(part).for_each(<[u8]>::reverse);
        }
    }

    /// The nearest f64 to one element that is not complex, given in this machine's byte order.
    pub(super) fn to_f64(self, bytes: &[u8]) -> f64 {
        use bytemuck::pod_read_unaligned as read;
        match (self.kind, self.size) {
            (Kind::Float, 2) => read::<f16>(bytes).into(),
            (Kind::Float, 4) => read::<f32>(bytes).into(),
            (Kind::Float, 8) => read(bytes),
            (Kind::Signed, 1) => read::<i8>(bytes).into(),
            (Kind::Signed, 2) => read::<i16>(bytes).into(),
            (Kind::Signed, 4) => read::<i32>(bytes).into(),
            (Kind::Signed, 8) => read::<i64>(bytes) as f64,
            (Kind::Unsigned | Kind::Bool, 1) => bytes[0].into(),
            (Kind::Unsigned, 2) => read::<u16>(bytes).into(),
            (Kind::Unsigned, 4) => read::<u32>(bytes).into(),
            (Kind::Unsigned, 8) => read::<u64>(bytes) as f64,
            _ => unreachable!("{self} is no real type"),
        }
    }
}

impl fmt::Display for Stored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Bool => f.write_str("bool"),
            Kind::Signed => write!(f, "i{}", 8 * self.size),
            Kind::Unsigned => write!(f, "u{}", 8 * self.size),
            Kind::Float => write!(f, "f{}", 8 * self.size),
            Kind::Complex => write!(f, "Complex<f{}>", 4 * self.size),
        }
    }
}
