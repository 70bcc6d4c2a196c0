//! What the driver's compiler is told of a large launch.
//!
//! The passes then have one radix each and constant distances, and the ends one form. That takes about half the
//! instructions and registers of the general kernel, which [`Known::NOTHING`] gives.

use core::hint::select_unpredictable;

use warpmat_std::prelude::*;

use super::ends::{End, Form};
use super::roots::Roots;
use super::tile::{Deal, MOST_PASSES, Network, Stage, Tiles};
use crate::array::from_fn;
use crate::closure::{Field, Variant};

const MOST_KNOWN_PASSES: usize = 4;
/// All but the last, for which the kernels have code apart from their general loop.
pub const OUTER_PASSES: u32 = MOST_KNOWN_PASSES as u32 - 1;

const PASSES: Field = Field::first(3);
const LINE_BITS: Field = PASSES.next(4);
const DEPTH: Field = LINE_BITS.next(2);
const HAS_ROOTS: Field = DEPTH.next(1);
const RADICES: [Field; MOST_KNOWN_PASSES] = HAS_ROOTS.next_several(5);
const FORMS: [Field; 2] = RADICES[MOST_KNOWN_PASSES - 1].next_several(3);
const ARE_ACROSS: [Field; 2] = FORMS[1].next_several(1);
/// Zero for any step but that of adjacent numbers, real or complex.
const STEPS: [Field; 2] = ARE_ACROSS[1].next_several(2);
const HAVE_CHIRP: [Field; 2] = STEPS[1].next_several(1);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Known(Variant);

impl Known {
    pub const NOTHING: Self = Self(Variant(0));

    /// Nothing, if there are too many `radices`.
    pub fn of<F>(radices: &[usize], tiles: &Tiles<F>, ends: &[End<F>; 2], has_roots: bool) -> Self {
        if !(1..=MOST_KNOWN_PASSES).contains(&radices.len()) {
            return Self::NOTHING;
        }
        let mut variant = Variant(0)
            .with(PASSES, radices.len() as u32)
            .with(LINE_BITS, tiles.line_bits)
            .with(DEPTH, tiles.lines.depth())
            .with(HAS_ROOTS, has_roots);
        for (pass, field) in RADICES.into_iter().enumerate() {
            variant = variant.with(field, radices.get(pass).map_or(1, |&radix| radix as u32));
        }
        for (side, end) in ends.iter().enumerate() {
            variant = variant
                .with(FORMS[side], end.form as u32)
                .with(ARE_ACROSS[side], end.deal.is_across)
                .with(HAVE_CHIRP[side], end.chirp.address() != 0)
                .with(STEPS[side], if matches!(end.step, 1 | 2) { end.step as u32 } else { 0 });
        }
        Self(variant)
    }

    pub fn variant(self) -> u64 {
        self.0.0
    }

    /// The same, as the driver's compiler has it.
    #[inline(always)]
    #[must_use]
    pub fn folded(self) -> Self {
        Self(self.0.known())
    }

    /// The `constant`, unless nothing is known.
    #[inline(always)]
    pub fn or<T>(self, constant: T, general: T) -> T {
        select_unpredictable(self.0.has(PASSES), constant, general)
    }

    /// Whether it is known that the pass of that `number` is not the last.
    #[inline(always)]
    pub fn has_after(self, number: u32) -> bool {
        number + 1 < self.0.get(PASSES)
    }

    /// The `table`, or a constant if it is known to be null.
    #[inline(always)]
    fn table<T>(self, exists: Field, table: Global<T>) -> Global<T> {
        select_unpredictable(self.or(self.0.has(exists), true), table, Global::from_address(0))
    }

    #[inline(always)]
    pub fn roots<F>(self, roots: Roots<F>) -> Roots<F> {
        Roots { table: self.table(HAS_ROOTS, roots.table), ..roots }
    }

    /// The same `tiles`, in constants.
    #[inline(always)]
    pub fn tiles<F: Copy>(self, tiles: Tiles<F>) -> Tiles<F> {
        let (network, passes) = (tiles.network, self.0.get(PASSES));
        let radices = RADICES.map(|field| self.0.get(field));
        let product = |counts: &dyn Fn(usize) -> bool| -> u32 {
            (0..MOST_KNOWN_PASSES)
                .map(|pass| if counts(pass) { radices[pass] } else { 1 })
                .product()
        };
        let stages: [Stage; MOST_PASSES] = from_fn(|pass| {
            let general = network.stages[pass];
            let Some(&radix) = radices.get(pass) else { return general };
            let (count, apart) = (product(&|it| it != pass), product(&|it| it > pass));
            let columns = select_unpredictable(pass as u32 + 1 == passes, count, apart);
            Stage {
                count: self.or(count, general.count),
                columns: self.or(columns, general.columns),
                stride: if pass == 0 { apart | 1 } else { apart },
                radix,
            }
        });
        let (len, passes) =
            (self.or(product(&|_| true), network.len), self.or(passes, network.passes));
        Tiles {
            network: Network { len, passes, stages, ..network },
            lines: tiles.lines.of_depth(self.or(self.0.get(DEPTH), u32::MAX)),
            line_bits: self.or(self.0.get(LINE_BITS), tiles.line_bits),
            known: self,
            ..tiles
        }
    }

    /// The same source and sink, in constants.
    #[inline(always)]
    pub fn ends<F: Copy>(self, ends: [End<F>; 2]) -> [End<F>; 2] {
        from_fn(|side| {
            let (end, step) = (ends[side], self.0.get(STEPS[side]));
            let is_across = self.or(self.0.has(ARE_ACROSS[side]), end.deal.is_across);
            End {
                // SAFETY: the field holds a form, or zero, which is one.
                form: self.or(
                    unsafe { core::mem::transmute::<u32, Form>(self.0.get(FORMS[side])) },
                    end.form,
                ),
                step: select_unpredictable(step == 0, end.step, step.into()),
                deal: Deal { is_across, ..end.deal },
                chirp: self.table(HAVE_CHIRP[side], end.chirp),
                ..end
            }
        })
    }
}
