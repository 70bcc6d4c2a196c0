//! The load-balancing primitive: segments, cut once into tiles of equal work.
//!
//! [`warpmat_kernels::algorithms::segments::balance`] describes the tiles.

use warpmat_kernels::algorithms::segments::balance::{Pass, Reduction, THREADS, Tiling, find_cuts};
use warpmat_kernels::algorithms::segments::moves::{Label, label_elements};
use warpmat_kernels::algorithms::segments::offsets::{self, measure_segments};

use crate::device::Scratch;
use crate::engine::Shipped;
use crate::{Array, ArrayRef, Device, Rank, Result, Storable, Vector};

/// How a row of elements falls into segments. It knows nothing of their values.
pub(crate) struct Segments {
    offsets: Vector<i64>,
    cuts: Scratch<u64>,
    elements: usize,
    /// No segment is longer.
    length_bound: usize,
}

impl Segments {
    /// Does not wait. The caller has made sure that `offsets` rise from zero to `elements`.
    pub fn new(offsets: Vector<i64>, elements: usize) -> Result<Self> {
        let no_cuts = Scratch::new(offsets.device(), 0)?;
        let mut segments = Self { offsets, cuts: no_cuts, elements, length_bound: elements };
        let cuts = segments.tiles() + 1;
        segments.cuts = Scratch::new(segments.device(), cuts)?;
        let arguments = (segments.cuts.ptr_mut(), segments.tiling());
        let blocks = cuts.div_ceil(THREADS as usize);
        // SAFETY: there is a thread for each cut.
        unsafe { segments.device().launch(find_cuts::kernel(), blocks, arguments) }?;
        Ok(segments)
    }

    /// Notes what the caller knows of the lengths, which may choose a faster algorithm.
    pub fn none_longer_than(self, length_bound: usize) -> Self {
        Self { length_bound, ..self }
    }

    /// Those of the same elements, taken from the last to the first.
    pub fn reversed(&self) -> Result<Self> {
        let mut offsets = self.device().full([self.offsets.size()], self.elements as i64)?;
        offsets.sub_in_place(&self.offsets.flip(..)?)?;
        Ok(Self::new(offsets, self.elements)?.none_longer_than(self.length_bound))
    }

    pub fn length_bound(&self) -> usize {
        self.length_bound
    }

    pub fn device(&self) -> &Device {
        self.offsets.device()
    }

    pub fn offsets(&self) -> &Vector<i64> {
        &self.offsets
    }

    /// The number of segments.
    pub fn count(&self) -> usize {
        self.offsets.size() - 1
    }

    pub fn elements(&self) -> usize {
        self.elements
    }

    /// Kernels take the values of all segments, end to end.
    pub fn assert_holds<T: Storable>(&self, values: &ArrayRef<T, Rank<1>>) {
        assert!(values.is_contiguous() && values.size() == self.elements);
        assert!(values.device() == self.device());
    }

    /// What kernels take. They are launched with a block for each of the [`tiles`](Self::tiles).
    pub fn tiling(&self) -> Tiling {
        Tiling {
            offsets: self.offsets.data().cast(),
            cuts: self.cuts.ptr(),
            segments: self.count() as u64,
            elements: self.elements as u64,
        }
    }

    pub fn tiles(&self) -> usize {
        self.tiling().tiles() as usize
    }

    /// Plans a reduction with states `S`. `launch` queues a kernel whose body is `reduce_segments`,
    /// with the blocks and the argument that it is given.
    pub fn reduce<S>(&self, launch: impl FnMut(usize, Reduction<S>) -> Result<()>) -> Result<()> {
        self.reduce_with_states_of(size_of::<S>(), launch)
    }

    /// The same for a kernel that knows their type better.
    pub fn reduce_with_states_of<S>(
        &self,
        bytes: usize,
        mut launch: impl FnMut(usize, Reduction<S>) -> Result<()>,
    ) -> Result<()> {
        let tiles = self.tiles();
        let pieces = Scratch::<u8>::new(self.device(), 2 * tiles * bytes)?;
        let (heads, tails) = (pieces.ptr_mut().cast(), pieces.ptr_mut().at(tiles * bytes).cast());
        let reduction = |pass| Reduction { tiling: self.tiling(), heads, tails, pass };
        launch(tiles, reduction(Pass::WithinTiles))?;
        if tiles > 1 {
            launch(tiles.div_ceil(THREADS as usize), reduction(Pass::AcrossTiles))?;
        }
        Ok(())
    }

    /// An unwritten vector with an element for each segment.
    ///
    /// # Safety
    /// As [`Array::uninit`].
    pub(in crate::engine) unsafe fn per_segment<T: Storable>(
        &self,
        op: &'static str,
    ) -> Result<Vector<T>> {
        // SAFETY: as the caller promises.
        unsafe { Array::uninit(op, self.device(), &[self.count()]) }
    }

    /// An unwritten vector as long as all segments together.
    ///
    /// # Safety
    /// As [`Array::uninit`].
    pub(in crate::engine) unsafe fn per_element<T: Storable>(
        &self,
        op: &'static str,
    ) -> Result<Vector<T>> {
        // SAFETY: as the caller promises.
        unsafe { Array::uninit(op, self.device(), &[self.elements]) }
    }

    pub fn lengths(&self) -> Result<Vector<i64>> {
        let blocks = self.count().div_ceil(offsets::THREADS as usize);
        // SAFETY: there is a thread for each length.
        unsafe {
            let mut lengths = self.per_segment("lengths")?;
            let Tiling { offsets, segments, .. } = self.tiling();
            let arguments = (lengths.data_mut().cast(), offsets, segments);
            self.device().launch(measure_segments::kernel(), blocks, arguments).map(|()| lengths)
        }
    }

    /// Each element's segment.
    pub fn segment_ids(&self) -> Result<Vector<i64>> {
        self.labels("segment_ids", Label::Segment)
    }

    /// Each element's place in its segment.
    pub fn places(&self) -> Result<Vector<i64>> {
        self.labels("places", Label::Place)
    }

    fn labels(&self, op: &'static str, label: Label) -> Result<Vector<i64>> {
        // SAFETY: the kernel writes every element.
        unsafe {
            let mut labels = self.per_element(op)?;
            let arguments = (labels.data_mut().cast(), label, self.tiling());
            self.device().launch(label_elements::kernel(), self.tiles(), arguments).map(|()| labels)
        }
    }
}
