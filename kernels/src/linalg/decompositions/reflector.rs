//! Householder's reflections, which turn a vector onto its first axis.

use warpmat_std::GpuFloat;

use super::{least_square, real, square};
use crate::linalg::factors::root::{reciprocal_root, root};
use crate::{Field, Real, Scalar, Value};

/// H = I - `weight` v vᴴ, where v is one and then the tail of the vector times `scale`.
///
/// What is stored of it is v times the root of the weight, so that H = I - v vᴴ. That is zero for H = I.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Reflector<T: Field> {
    pub weight: T::Part,
    pub scale: T,
    /// What becomes of the head.
    pub image: T,
}

impl<T: Field> Reflector<T> {
    /// For a vector with this first element, and this sum of the squares of the rest.
    pub(super) fn new(head: T, tail: T::Part) -> Self {
        if tail < least_square() {
            return Self { weight: Value::ZERO, scale: T::ZERO, image: head };
        }
        let (size, phase) = polar(head);
        let squares = tail.plus_product(size, size);
        let reciprocal = reciprocal_root(squares);
        let norm = root(squares, reciprocal);
        // Every step of a reduction waits for this, so the quotient is a product and a correction.
        let (sum, guess) = (norm + size, (norm + size) * reciprocal);
        let weight = guess.plus_product(sum.minus_product(guess, norm), reciprocal);
        Self {
            weight,
            scale: phase.conjugate().scaled(T::Part::ONE / sum),
            image: phase.scaled(-norm),
        }
    }

    /// What is stored for the head, and what the tail is multiplied by to be stored.
    pub(super) fn stored(self) -> [T; 2] {
        let root = root(self.weight, reciprocal_root(self.weight.greatest(Value::ONE)));
        [real(root), self.scale.scaled(root)]
    }

    /// How many times v it takes from a vector with this `head`, whose tail has this product with its own.
    pub(super) fn multiple(self, head: T, tails: T) -> T {
        head.plus_product(self.scale.conjugate(), tails).scaled(self.weight)
    }
}

/// The absolute value, and the number of size one that it is multiplied by.
pub(super) fn polar<T: Field>(value: T) -> (T::Part, T) {
    let first = value.parts().0;
    if !T::IS_COMPLEX {
        return (first.abs(), if first < Value::ZERO { T::ONE.opposite() } else { T::ONE });
    }
    if square(value) < least_square() {
        return (Value::ZERO, T::ONE);
    }
    let size = square(value).sqrt();
    (size, value.scaled(T::Part::ONE / size))
}

/// `element - v wᴴ - w vᴴ`, given v and w at its row and at its column: a reflection on both sides.
pub(super) fn reflected<T: Field>(element: T, row: [T; 2], column: [T; 2]) -> T {
    element
        .minus_product(row[0], column[1].conjugate())
        .minus_product(row[1], column[0].conjugate())
}
