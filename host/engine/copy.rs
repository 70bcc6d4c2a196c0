//! Copies and fills, and choices between two of them.

use warpmat_kernels::ops::Identity;
use warpmat_kernels::ops::compare::Select;

use super::map::{Argument, apply};
use super::transpose::Tiling;
use super::words::with_word;
use crate::{ArrayRef, Element, Result, Storable};

/// Overwrites `target` with `source`, broadcast to its shape.
pub(crate) fn copy<T: Storable>(
    op: &'static str,
    target: &mut ArrayRef<T>,
    source: Argument<'_, T>,
) -> Result<()> {
    with_word!(T, W => if const { size_of::<T>() == size_of::<W>() } {
        copy_words::<W>(op, target.retyped_mut(), source.retyped())
    } else {
        apply::<W, _, _>(op, Identity, target, (source, Argument::NONE, Argument::NONE))
    })
}

fn copy_words<W: Element>(
    op: &'static str,
    target: &mut ArrayRef<W>,
    source: Argument<'_, W>,
) -> Result<()> {
    if let Some(source) = source.array() {
        target.device().require_same(op, source.device())?;
        let spread = source.layout().broadcast(op, target.shape())?;
        if let Some(tiling) = Tiling::new(target.layout(), &spread) {
            // SAFETY: the tiling is of these two arrays, which the borrows keep apart.
            return unsafe { tiling.launch(target, source) };
        }
    }
    apply::<W, _, _>(op, Identity, target, (source, Argument::NONE, Argument::NONE))
}

pub(crate) fn select<T: Storable>(
    op: &'static str,
    target: &mut ArrayRef<T>,
    mask: Argument<'_, bool>,
    [if_true, if_false]: [Argument<'_, T>; 2],
) -> Result<()> {
    with_word!(T, W => apply::<W, _, _>(op, Select, target, (mask, if_true, if_false)))
}
