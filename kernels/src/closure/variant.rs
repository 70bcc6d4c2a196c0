//! What a launch knows that the closure's source does not: which arguments are host values, which lie
//! side by side, and the like.
//!
//! A kernel is written to test these at run time. But the driver compiles it once for each variant that
//! a program uses, with the number put in, so the tests and the ways not taken cost nothing.

/// How one lane's elements lie along the axis that a thread takes several from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// There is no array.
    Constant,
    /// All are the same element.
    Repeated,
    Adjacent,
    Strided,
}

impl Access {
    const BITS: u32 = 2;

    /// That of an array with this stride.
    pub fn of(step: isize) -> Self {
        match step {
            0 => Self::Repeated,
            1 => Self::Adjacent,
            _ => Self::Strided,
        }
    }
}

/// Some bits of a variant.
#[derive(Clone, Copy)]
pub struct Field {
    shift: u32,
    bits: u32,
}

impl Field {
    const MAX_LANES: u32 = 24;
    /// Whether [`Access::Adjacent`] elements are aligned for wide accesses.
    pub const IS_PACKED: Self = Self { shift: Self::MAX_LANES * Access::BITS, bits: 1 };
    /// The [depth](crate::Indexer::depth) of the plan's main walk.
    pub const DEPTH: Self = Self::IS_PACKED.next(2);

    /// For a kernel that has no lanes.
    pub const fn first(bits: u32) -> Self {
        Self { shift: 0, bits }
    }

    /// The field after this one. Those after [`DEPTH`](Self::DEPTH) are each algorithm's own.
    pub const fn next(self, bits: u32) -> Self {
        assert!(self.shift + self.bits + bits <= u64::BITS, "a variant is one word");
        Self { shift: self.shift + self.bits, bits }
    }

    pub const fn next_several<const N: usize>(self, bits: u32) -> [Self; N] {
        let (mut fields, mut field) = ([self.next(bits); N], 1);
        while field < N {
            fields[field] = fields[field - 1].next(bits);
            field += 1;
        }
        fields
    }

    /// The bits of a variant that has only this field set.
    pub const fn of(self, value: u32) -> u64 {
        assert!(value >> self.bits == 0, "a value does not fit its field");
        (value as u64) << self.shift
    }

    const fn of_lane(lane: usize) -> Self {
        Self { shift: lane as u32 * Access::BITS, bits: Access::BITS }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Variant(pub u64);

impl Variant {
    /// Sets a field that is still zero.
    #[must_use]
    pub fn with(self, field: Field, value: impl Into<u32>) -> Self {
        Self(self.0 | field.of(value.into()))
    }

    #[must_use]
    pub fn with_access(self, lane: usize, access: Access) -> Self {
        self.with(Field::of_lane(lane), access as u32)
    }

    /// The same, as the driver's compiler knows it.
    #[inline(always)]
    #[must_use]
    pub fn known(self) -> Self {
        Self(warpmat_std::__private::known(self.0))
    }

    #[inline(always)]
    pub fn get(self, field: Field) -> u32 {
        (self.0 >> field.shift) as u32 & ((1 << field.bits) - 1)
    }

    #[inline(always)]
    pub fn has(self, field: Field) -> bool {
        self.get(field) != 0
    }

    #[inline(always)]
    pub fn is(self, lane: usize, access: Access) -> bool {
        self.get(Field::of_lane(lane)) == access as u32
    }

    /// Whether the lane has the same value all along the axis.
    #[inline(always)]
    pub fn is_level(self, lane: usize) -> bool {
        self.get(Field::of_lane(lane)) <= Access::Repeated as u32
    }

    /// As if the lanes that [are level](Self::is_level) had no arrays, so that nothing is loaded for them.
    #[inline(always)]
    #[must_use]
    pub fn moving_only(self) -> Self {
        const LOW_BITS: u64 = (u64::MAX / 3) >> (u64::BITS - Field::IS_PACKED.shift);
        Self(self.0 & !(LOW_BITS & !(self.0 >> 1)))
    }

    /// The lane's stride along the axis, which is `step`.
    #[inline(always)]
    pub fn step(self, lane: usize, step: i64) -> i64 {
        if self.is(lane, Access::Strided) { step } else { self.is(lane, Access::Adjacent).into() }
    }
}

/// Names the variant of a kernel that takes the most registers, with which its PTX is checked for spills.
macro_rules! heaviest_variant {
    ($variant:expr) => {
        #[cfg(target_os = "cuda")]
        core::arch::asm!("// warpmat directive: // heaviest variant {}", const $variant, options(nomem, nostack));
        let _ = $variant;
    };
}
pub(crate) use heaviest_variant;
