//! Building a sparse matrix from coordinates, from its three arrays, from a dense one, or as a transpose.

use std::sync::Arc;

use super::Csr;
use crate::engine::segments::integer_at;
use crate::engine::sparse::Pattern;
use crate::error::ensure;
use crate::{
    ArrayRef, Direction, Error, Float, IndexElement, Jagged, Partitions, Rank, Result, SearchSide,
    Vector, ix,
};

pub(crate) const LONGEST_SIDE: usize = i32::MAX as usize;

type Line<T> = ArrayRef<T, Rank<1>>;

impl<T: Float> Csr<T> {
    /// From the row, the column and the value of each entry, in any order. Those in one place are summed. Waits.
    ///
    /// # Errors
    /// If the three lengths differ, an index is negative or outside the `shape`, or a side is past 2^31 - 1.
    pub fn from_coo<I: IndexElement, J: IndexElement>(
        shape: [usize; 2],
        rows: &Line<I>,
        columns: &Line<J>,
        values: &Line<T>,
    ) -> Result<Self> {
        const OP: &str = "from_coo";
        require_shape(OP, shape)?;
        let (rows, columns) = (
            checked(OP, "row", rows, shape[0], values)?,
            checked(OP, "column", columns, shape[1], values)?,
        );
        Self::from_places(shape, &places(&rows, &columns)?, values)
    }

    /// From its three arrays: row `k` has the entries from `offsets[k]` to `offsets[k + 1]`. Their columns may come in any
    /// order, and those that repeat are summed. Waits.
    ///
    /// # Errors
    /// Unless there is one offset more than there are rows, and they rise from zero to the number of values; and as
    /// [`from_coo`](Self::from_coo). The error names the first that is wrong.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (offsets, columns) = (dev.vector(&[0, 0, 2])?, dev.vector(&[0, 1])?);
    /// let a = warpmat::Csr::from_offsets([2, 2], &offsets, &columns, &dev.vector(&[3.0, 4.0])?)?;
    /// assert_eq!(a.to_dense()?.to_vec()?, [0.0, 0.0, 3.0, 4.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "from_parts")]
    pub fn from_offsets<I: IndexElement, J: IndexElement>(
        shape: [usize; 2],
        offsets: &Line<I>,
        columns: &Line<J>,
        values: &Line<T>,
    ) -> Result<Self> {
        Self::from_lines(["row", "column"], shape, offsets, columns, values)
    }

    /// Errors call the two axes by these `names`.
    pub(crate) fn from_lines<I: IndexElement, J: IndexElement>(
        names: [&str; 2],
        shape: [usize; 2],
        offsets: &Line<I>,
        columns: &Line<J>,
        values: &Line<T>,
    ) -> Result<Self> {
        const OP: &str = "from_offsets";
        require_shape(OP, shape)?;
        let (count, needed, found) = (shape[0], shape[0] + 1, offsets.size());
        ensure!(
            found == needed,
            Shape,
            OP,
            "{count} {}s need {needed} offsets, not {found}",
            names[0]
        );
        let columns = checked(OP, names[1], columns, shape[1], values)?;
        let rows = Jagged::from_offsets(values.try_clone()?, offsets)?;
        let places = places(&rows.segment_ids()?.values().part(0), &columns)?;
        if places.size() > 1 && !places.slice(ix![..-1])?.less(&places.slice(ix![1..])?)?.all()? {
            return Self::from_places(shape, &places, values);
        }
        Ok(Self { rows, pattern: Arc::new(Pattern::new(columns, shape[1])) })
    }

    /// The elements that are not zero. Waits.
    ///
    /// # Errors
    /// If a side is past 2^31 - 1.
    pub fn from_dense(dense: &ArrayRef<T, Rank<2>>) -> Result<Self> {
        let shape = [dense.shape()[0], dense.shape()[1]];
        require_shape("from_dense", shape)?;
        let found = dense.nonzero()?;
        Self::from_sorted(
            shape,
            &found[0].part(0),
            found[1].cast()?,
            dense.gather(ix![&found[0], &found[1]])?,
        )
    }

    /// A new matrix whose rows are these columns. It sorts the entries.
    ///
    /// # Errors
    /// If there are 2^32 entries or more.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = warpmat::Csr::from_dense(&dev.matrix([1, 2], &[0.0, 7.0])?)?;
    /// assert_eq!(a.transpose()?.offsets().to_vec()?, [0, 0, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn transpose(&self) -> Result<Self> {
        let (rows, order) = self.columns().sort_and_argsort(Direction::Ascending)?;
        let columns = self.rows.segment_ids()?.values().part(0).gather(ix![&order])?;
        let [height, width] = self.shape();
        Self::from_sorted([width, height], &rows, columns, self.values().gather(ix![&order])?)
    }

    fn from_places(shape: [usize; 2], places: &Line<u64>, values: &Line<T>) -> Result<Self> {
        let groups = Partitions::groups(places)?;
        let places: Vector<u64> = groups.first(places)?;
        Self::from_sorted(
            shape,
            &places.part(1),
            places.part(0).try_clone()?,
            groups.split(values)?.sum()?,
        )
    }

    /// The entries are within the shape and in row-major order, and no place comes twice.
    fn from_sorted(
        [height, width]: [usize; 2],
        rows: &Line<u32>,
        columns: Vector<u32>,
        values: Vector<T>,
    ) -> Result<Self> {
        let numbers = rows.device().arange(0, height as u32 + 1, 1)?;
        let offsets = rows.searchsorted_deferred(&numbers, SearchSide::Left)?.unchecked();
        let longest = width.min(values.size());
        let rows = Jagged::from_sound_offsets(values, offsets, longest)?;
        Ok(Self { rows, pattern: Arc::new(Pattern::new(columns, width)) })
    }
}

fn require_shape(op: &'static str, shape: [usize; 2]) -> Result<()> {
    ensure!(
        shape.iter().all(|&side| side <= LONGEST_SIDE),
        Shape,
        op,
        "a side of shape {shape:?} is past the limit of 2^31 - 1"
    );
    Ok(())
}

/// The `indices`, if there is one for each of the `values`, below `len`. Waits.
fn checked<I: IndexElement, T: Float>(
    op: &'static str,
    what: &str,
    indices: &Line<I>,
    len: usize,
    values: &Line<T>,
) -> Result<Vector<u32>> {
    values.device().require_same(op, indices.device())?;
    let (found, needed) = (indices.size(), values.size());
    ensure!(found == needed, Shape, op, "there are {needed} values, but {found} {what} indices");
    // A negative index has the bits of a large one.
    let is_outside = indices
        .retyped::<I::Word>()
        .greater_equal(<I::Word as warpmat_kernels::Value>::from_u64(len as u64))?;
    if is_outside.any()? {
        let position = is_outside.argmax()? as usize;
        let problem = format!(
            "entry {position} has the {what} {}, which is outside 0..{len}",
            integer_at(indices, position)?
        );
        return Err(Error::Argument { op, problem });
    }
    indices.cast()
}

/// Numbers that ascend in row-major order.
fn places(rows: &Line<u32>, columns: &Line<u32>) -> Result<Vector<u64>> {
    let mut places = columns.cast::<u64>()?;
    places.part_mut(1).copy_from(rows).map(|()| places)
}
