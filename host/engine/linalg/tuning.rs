//! How the factorisations cut up their work. Measured on an H100.

/// While more columns than the first number are left, that of the second are factored before the
/// rest is updated. Wide steps make efficient products; narrow ones fill the card when little is left.
const STEPS: [(i64, i64); 2] = [(8192, 1024), (2560, 512)];

/// The rows of an LU panel that a block takes, if there are blocks enough.
pub(super) const LU_ROWS_PER_BLOCK: usize = 64;
/// Up to this height one block is quicker than several that must agree on each pivot.
pub(super) const LU_ROWS_ALONE: usize = 192;
/// A batch shares each matrix among more blocks rather than have panels narrower than this.
pub(super) const LU_NARROW_PANEL: usize = 32;

/// A panel is narrowed where each multiprocessor would get more of it, as products do the same work sooner.
pub(super) const LU_ELEMENTS_PER_BLOCK: usize = 128 * 128;

/// Above this order a block solves sooner than a warp, as long as each multiprocessor gets at most so many.
pub(super) const LU_ORDER_FOR_BLOCKS: usize = 16;
pub(super) const LU_BLOCKS_AT_ONCE: usize = 5;
/// The largest matrices that a block holds are left to it only if there are so many.
pub(super) const LU_BATCH_FOR_BLOCKS: usize = 4;

/// The diagonal blocks of a triangle that are inverted by substitution rather than by products.
pub(super) const INVERSE_LEAF: i64 = 64;

/// The most right-hand sides of a triangle that are solved for each by itself.
pub(super) const FEW_SIDES: i64 = 16;
/// Beyond so many bands of rows for each multiprocessor, in all those sides, halving is quicker.
pub(super) const BANDS_PER_MULTIPROCESSOR: usize = 16;
/// Each side counts so many bands more, for the fixed costs of its blocks.
pub(super) const EXTRA_BANDS: usize = 3;

/// How many of `columns` to factor first, in panels of `panel` columns.
pub(super) fn first_step(columns: i64, panel: i64) -> i64 {
    STEPS.iter().find(|&&(above, _)| columns > above).map_or(panel, |&(_, step)| step)
}
