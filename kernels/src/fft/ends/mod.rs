//! How lines come into a tile and leave it. Only a filter's are windows into longer ones, and a transform's
//! have a chirp only if they are direct.

mod direct;
mod staged;

use warpmat_std::prelude::*;

use super::roots::Roots;
use super::tile::Deal;
use crate::Complex;

/// What an array's elements are to the numbers in a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Form {
    /// The same, and the outermost pass reads or writes them.
    Direct,
    /// They are the real parts, and the first pass of a transform reads them.
    DirectReals,
    Complex,
    /// Number j has elements j x `spacing` and `gap` more for its parts.
    Reals,
    /// They are the first half, and the rest are their conjugates. It is only read.
    Hermitian,
    /// They are the spectrum of a real line whose neighbours pair up as the parts. The deal is of pairs of frequencies.
    /// A filter only writes it.
    Unmixed,
}

/// One array of a launch. What it lacks of a line reads as zero, and is not written.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct End<F> {
    pub data: GlobalMut<F>,
    /// The floats from one element of a line to the next.
    pub step: i64,
    /// The elements of a line, at least one.
    pub len: i64,
    /// The element that number 0 is, past the line's index, in a filter.
    pub first: i64,
    pub gap: i64,
    pub spacing: u32,
    /// The length of the transform that the line is of.
    pub period: u32,
    pub form: Form,
    pub deal: Deal,
    /// Those of the two parts.
    pub factors: [F; 2],
    /// Where in a line of the tile each number lies.
    pub positions: Global<u16>,
    /// Of twice the period, for [`Form::Unmixed`].
    pub roots: Roots<F>,
    /// Unless it is null, a factor for each place up to `last_chirped`. The numbers after that are padding. Number j has
    /// place j x `spacing`, past the line's index.
    pub chirp: Global<Complex<F>>,
    pub last_chirped: u32,
}
