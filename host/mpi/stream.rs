//! Moves an array's elements through the host a chunk at a time, which bounds the memory and keeps
//! every message far below MPI's limit of 2^31 items.

use crate::layout::Layout;
use crate::{AnyRank, ArrayRef, Result, Storable};

const CHUNK_BYTES: usize = 16 << 20;

/// Where the chunks come from, and where they go. The arrays are contiguous, and of one size.
pub(super) enum Ends<'a, T> {
    From(&'a ArrayRef<T>),
    To(&'a mut ArrayRef<T>),
    Between(&'a ArrayRef<T>, &'a mut ArrayRef<T>),
    InPlace(&'a mut ArrayRef<T>),
}

impl<T: Storable> Ends<'_, T> {
    fn size(&self) -> usize {
        match self {
            Self::From(array) | Self::Between(array, _) => array.size(),
            Self::To(array) | Self::InPlace(array) => array.size(),
        }
    }

    fn read(&self, start: usize, chunk: &mut [T]) -> Result<()> {
        let source = match self {
            Self::From(array) | Self::Between(array, _) => *array,
            Self::InPlace(array) => array,
            Self::To(_) => return Ok(()),
        };
        source.view().with_layout::<AnyRank>(run(source, start, chunk.len())?).copy_to_host(chunk)
    }

    fn write(&mut self, start: usize, chunk: &[T]) -> Result<()> {
        let (Self::To(target) | Self::Between(_, target) | Self::InPlace(target)) = self else {
            return Ok(());
        };
        let run = run(target, start, chunk.len())?;
        target.view_mut().with_layout::<AnyRank>(run).copy_from_host(chunk)
    }
}

fn run<T: Storable>(array: &ArrayRef<T>, start: usize, len: usize) -> Result<Layout> {
    Ok(array.layout().reshaped("a transfer", &[array.size()])?.narrowed(0, start, len))
}

/// Shows `exchange` each chunk. It is called as often after an error, since other ranks wait for it.
pub(super) fn stream<T: Storable>(
    mut ends: Ends<'_, T>,
    mut exchange: impl FnMut(&mut [T]),
) -> Result<()> {
    let (len, chunk_len) = (ends.size(), CHUNK_BYTES.div_ceil(size_of::<T>()));
    let (mut buffer, mut outcome) = (vec![T::zeroed(); len.min(chunk_len)], Ok(()));
    for start in (0..len).step_by(chunk_len) {
        let chunk = &mut buffer[..chunk_len.min(len - start)];
        outcome = outcome.and_then(|()| ends.read(start, chunk));
        exchange(chunk);
        outcome = outcome.and_then(|()| ends.write(start, chunk));
    }
    outcome
}

/// Shows `exchange` the bytes of a contiguous array, to send.
pub(super) fn read_bytes<T: Storable>(
    array: &ArrayRef<T>,
    exchange: impl FnMut(&mut [u8]),
) -> Result<()> {
    stream(Ends::From(&array.reshape([array.size()])?.parts("a transfer")?), exchange)
}

/// Has `exchange` give the bytes of a contiguous array, as another rank sent them from the same type.
pub(super) fn write_bytes<T: Storable>(
    array: &mut ArrayRef<T>,
    exchange: impl FnMut(&mut [u8]),
) -> Result<()> {
    stream(Ends::To(&mut array.reshape_mut([array.size()])?.parts_mut("a transfer")?), exchange)
}
