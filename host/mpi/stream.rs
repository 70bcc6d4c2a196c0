//! Moves an array's elements through the host a chunk at a time, which bounds the memory and keeps
//! every message far below MPI's limit of 2^31 items.

use crate::{AnyRank, ArrayRef, Element, Result};

const CHUNK_BYTES: usize = 16 << 20;

/// Downloads each chunk of `source`, lets `exchange` pass it among the ranks, and uploads what it
/// leaves there to `target`. Both arrays are contiguous, with `len` elements.
///
/// After an error the exchanges still go on, since other ranks wait for them.
pub(super) fn stream<T: Element>(
    len: usize,
    source: Option<&ArrayRef<T>>,
    mut target: Option<&mut ArrayRef<T>>,
    mut exchange: impl FnMut(&mut [T]),
) -> Result<()> {
    let chunk_len = CHUNK_BYTES / size_of::<T>();
    let (mut buffer, mut outcome) = (vec![T::ZERO; len.min(chunk_len)], Ok(()));
    for start in (0..len).step_by(chunk_len) {
        let chunk = &mut buffer[..chunk_len.min(len - start)];
        let size = chunk.len();
        let part = |array: &ArrayRef<T>| {
            array.layout().reshaped("a transfer", &[len]).map(|flat| flat.narrowed(0, start, size))
        };
        if let Some(source) = source {
            outcome = outcome.and_then(|()| {
                source.view().with_layout::<AnyRank>(part(source)?).copy_to_host(chunk)
            });
        }
        exchange(chunk);
        if let Some(target) = &mut target {
            outcome = outcome.and_then(|()| {
                let part = part(target)?;
                target.view_mut().with_layout::<AnyRank>(part).copy_from_host(chunk)
            });
        }
    }
    outcome
}

/// As [`stream`], for an exchange that only moves bytes.
pub(super) fn stream_bytes<T: Element>(
    len: usize,
    source: Option<&ArrayRef<T>>,
    target: Option<&mut ArrayRef<T>>,
    mut exchange: impl FnMut(&mut [u8]),
) -> Result<()> {
    let (source, target) =
        (source.map(ArrayRef::retyped::<T::Word>), target.map(ArrayRef::retyped_mut));
    stream(len, source, target, |words| exchange(bytemuck::cast_slice_mut(words)))
}

/// A contiguous copy of an array that is not contiguous itself.
pub(super) fn packed<T: Element>(array: &ArrayRef<T>) -> Result<Option<crate::Array<T>>> {
    (!array.is_contiguous()).then(|| array.try_clone()).transpose()
}
