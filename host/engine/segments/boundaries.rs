//! Where partitions start, as one bit a row.

use warpmat_kernels::algorithms::segments::partitions::mark::{self, MarkPlan, mark_starts};
use warpmat_kernels::algorithms::segments::partitions::starts::{
    self, BLOCK_BITS, Starts, count_starts, list_starts, sum_starts,
};
use warpmat_std::Global;
use warpmat_std::warp::WARP_SIZE;

use crate::device::Scratch;
use crate::engine::Shipped;
use crate::engine::scan::offsets_from_counts;
use crate::{Array, ArrayRef, Device, Element, Rank, Result, Vector, ix};

/// With no more entries for each multiprocessor, a directory is soonest made by one block, in one launch. Tuned on an H100.
const FEW_BLOCKS: usize = 16;

pub(crate) struct Boundaries {
    device: Device,
    rows: usize,
    words: Scratch<u32>,
    is_marked: bool,
}

/// The warps whose words cover bit `rows + 1`.
fn marking_warps(rows: usize) -> usize {
    (rows + 1) / mark::ROWS_PER_WARP as usize + 1
}

impl Boundaries {
    /// Of no use until it is [marked](Self::mark).
    pub(crate) fn new(device: &Device, rows: usize) -> Result<Self> {
        let words = Scratch::new(device, marking_warps(rows) * mark::WORDS_PER_WARP)?;
        let device = device.clone();
        Ok(Self { device, rows, words, is_marked: false })
    }

    pub(crate) fn device(&self) -> &Device {
        &self.device
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    /// Starts a partition wherever `keys` changes, beside those that start already.
    pub(crate) fn mark<K: Element>(&mut self, keys: &ArrayRef<K, Rank<1>>) -> Result<()> {
        assert!(keys.size() == self.rows && *keys.device() == self.device);
        if self.rows == 0 {
            return Ok(());
        }
        let warps = marking_warps(self.rows);
        let blocks = warps.div_ceil((mark::THREADS / WARP_SIZE) as usize);
        let plan = MarkPlan {
            rows: self.rows as u64,
            key_stride: keys.strides()[0] as i64,
            warps: warps as u64,
            refines: std::mem::replace(&mut self.is_marked, true),
        };
        let arguments = (self.words.ptr_mut(), keys.data().cast(), plan);
        // SAFETY: there is a key for each row, and words for each warp.
        unsafe { self.device.launch(mark_starts::<K::Signless>::kernel(), blocks, arguments) }
    }

    /// The bits as kernels take them. Far shifts and offsets need the [`directory`](Self::directory).
    pub(crate) fn starts(&self, directory: Option<&Vector<i64>>) -> Starts {
        let directory = directory.map_or(Global::from_address(0), |directory| directory.data());
        Starts { words: self.words.ptr(), directory, rows: self.rows as u64 }
    }

    /// The number of bits set before each block, and then in all. There must be rows.
    pub(crate) fn directory(&self) -> Result<Vector<i64>> {
        let blocks = (self.rows + 1) / BLOCK_BITS as usize + 1;
        if blocks <= FEW_BLOCKS * self.device.limits().multiprocessors {
            // SAFETY: the words fill these blocks, and the kernel writes every entry.
            return unsafe {
                let mut directory: Vector<i64> =
                    Array::uninit("Partitions", &self.device, &[blocks + 1])?;
                let arguments = (directory.data_mut(), self.starts(None), blocks as u32);
                self.device.launch(sum_starts::kernel(), 1, arguments).map(|()| directory)
            };
        }
        // SAFETY: the kernel writes every count.
        let mut counts: Vector<u32> =
            unsafe { Array::uninit("Partitions", &self.device, &[blocks]) }?;
        let grid = blocks.div_ceil(starts::THREADS as usize);
        let arguments = (counts.data_mut(), self.starts(None), blocks as u64);
        // SAFETY: the words fill these blocks.
        unsafe { self.device.launch(count_starts::kernel(), grid, arguments) }?;
        offsets_from_counts(&counts)
    }

    /// The first row of each partition, and then the number of rows. Waits.
    pub(crate) fn offsets(&self) -> Result<Vector<i64>> {
        if self.rows == 0 {
            return self.device.zeros([1]);
        }
        let directory = self.directory()?;
        let len = directory.slice(ix![-1])?.item()? as usize;
        // SAFETY: the kernel writes an offset for each bit that the directory counted.
        let mut offsets: Vector<i64> =
            unsafe { Array::uninit("Partitions", &self.device, &[len]) }?;
        let grid = (self.rows + 1).div_ceil(starts::THREADS as usize * starts::WORD_BITS as usize);
        let arguments = (offsets.data_mut(), self.starts(Some(&directory)));
        // SAFETY: as above.
        unsafe { self.device.launch(list_starts::kernel(), grid, arguments) }?;
        Ok(offsets)
    }
}
