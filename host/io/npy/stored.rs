//! Element types as a `.npy` file stores them.

use std::fmt;

use crate::Dtype;
use crate::element::Kind;

#[derive(Clone, Copy)]
pub(super) struct Stored {
    kind: Kind,
    pub(super) size: usize,
    /// Whether the bytes are in the opposite order to this machine's.
    swapped: bool,
}

const NATIVE_ORDER: char = if cfg!(target_endian = "big") { '>' } else { '<' };

impl Stored {
    pub(super) fn of(dtype: Dtype) -> Self {
        Self { kind: dtype.kind(), size: dtype.size(), swapped: false }
    }

    /// Reads one of NumPy's type strings, such as `<f8`.
    pub(super) fn parse(descr: &str) -> Option<Self> {
        let (order, code) = match descr.as_bytes() {
            [order @ (b'<' | b'>'), code @ ..] => (char::from(*order), code),
            [b'|' | b'=', code @ ..] | code => (NATIVE_ORDER, code),
        };
        let (kind, size) = match *code {
            [b'b', size @ b'1'] => (Kind::Bool, size),
            [b'i', size @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Signed, size),
            [b'u', size @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Unsigned, size),
            [b'f', size @ (b'2' | b'4' | b'8')] => (Kind::Float, size),
            _ => return None,
        };
        Some(Self { kind, size: usize::from(size - b'0'), swapped: order != NATIVE_ORDER })
    }

    /// NumPy's type string for this type, in this machine's byte order.
    pub(super) fn descr(self) -> String {
        let order = if self.size == 1 { '|' } else { NATIVE_ORDER };
        let code = match self.kind {
            Kind::Bool => 'b',
            Kind::Signed => 'i',
            Kind::Unsigned => 'u',
            Kind::Float => 'f',
        };
        format!("{order}{code}{}", self.size)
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
            bytes.chunks_exact_mut(self.size).for_each(<[u8]>::reverse);
        }
    }

    /// The nearest f64 to one element, given in this machine's byte order.
    pub(super) fn to_f64(self, bytes: &[u8]) -> f64 {
        use bytemuck::pod_read_unaligned as read;
        match (self.kind, self.size) {
            (Kind::Float, 2) => half_to_f64(read(bytes)),
            (Kind::Float, 4) => read::<f32>(bytes).into(),
            (Kind::Float, _) => read(bytes),
            (Kind::Signed, 1) => read::<i8>(bytes).into(),
            (Kind::Signed, 2) => read::<i16>(bytes).into(),
            (Kind::Signed, 4) => read::<i32>(bytes).into(),
            (Kind::Signed, _) => read::<i64>(bytes) as f64,
            (_, 1) => bytes[0].into(),
            (_, 2) => read::<u16>(bytes).into(),
            (_, 4) => read::<u32>(bytes).into(),
            (_, _) => read::<u64>(bytes) as f64,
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
        }
    }
}

/// Widens an IEEE 754 half: a sign, 5 bits of exponent and 10 of fraction.
fn half_to_f64(bits: u16) -> f64 {
    let (exponent, fraction) = ((bits >> 10) & 0x1f, bits & 0x3ff);
    let steps = match exponent {
        0 => f64::from(fraction),
        0x1f if fraction == 0 => f64::INFINITY,
        0x1f => f64::NAN,
        _ => f64::from(0x400 | fraction) * f64::from(1u32 << (exponent - 1)),
    };
    let magnitude = steps / f64::from(1u32 << 24);
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}
