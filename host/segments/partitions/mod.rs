//! Lead, lag and other window operations within partitions.

#[cfg(feature = "arrow")]
pub(crate) mod arrow;
mod column;
mod keys;
mod nullable;
mod route;
mod running;
mod shift;
mod split;

pub use column::Column;
pub use keys::{Keys, argsort_by};
pub use nullable::Nullable;

use std::fmt;
use std::sync::{Arc, OnceLock};

use keys::KeyColumns;

use crate::engine::segments::{Boundaries, Segments};
use crate::error::ensure;
use crate::{ArrayRef, Device, Result, Storable, Vector};

/// The rows of a table, divided by their keys, as by SQL's `PARTITION BY`. Build it once, and use
/// it for many columns.
///
/// Results with a value for each row keep the order of the input.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let shops = warpmat::Partitions::runs(&dev.vector(&[7, 7, 7, 9])?)?;
/// let sales = dev.vector(&[1, 2, 3, 4])?;
/// assert_eq!(shops.lead(&sales, 1)?.to_vec()?, [Some(2), Some(3), None, None]);
/// assert_eq!(shops.lag_or(&sales, 2, 0)?.to_vec()?, [0, 0, 1, 0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub struct Partitions {
    boundaries: Boundaries,
    /// The row at each place, where partitions are not runs of rows.
    order: Option<Vector<u32>>,
    /// Made on first use, since that waits, and shifts do without.
    /// `None` if they were made in a recording, whose replays change them.
    segments: Option<OnceLock<Arc<Segments>>>,
}

impl Partitions {
    /// Makes a partition of each run of equal keys: a key that comes back starts a new one. Does
    /// not wait.
    ///
    /// # Errors
    /// If columns of keys differ in length.
    pub fn runs(keys: impl Keys) -> Result<Self> {
        let columns = keys::columns(&keys)?;
        let (device, rows) = keys::common_extent("Partitions::runs", &columns)?;
        let mut partitions = Self::new(device, rows, None)?;
        columns.iter().try_for_each(|column| column.mark(&mut partitions.boundaries))?;
        Ok(partitions)
    }

    /// Makes a partition of all rows with equal keys, wherever they are, as SQL does. Does not wait.
    ///
    /// Partitions are in ascending order of their keys, with missing ones first and NaN last. The
    /// rows of each keep their order.
    ///
    /// # Errors
    /// If columns of keys differ in length, or have 2^32 rows or more.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let shops = warpmat::Partitions::groups(&dev.vector(&[7, 9, 7, 9])?)?;
    /// assert_eq!(shops.lag_or(&dev.vector(&[1, 2, 3, 4])?, 1, 0)?.to_vec()?, [0, 0, 1, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn groups(keys: impl Keys) -> Result<Self> {
        Self::by_sorting("Partitions::groups", &keys::columns(&keys)?, 0)
    }

    /// As [`groups`](Self::groups), with the rows of each partition taken in ascending order of
    /// `order_by`: SQL's `PARTITION BY keys ORDER BY order_by`. Rows that tie keep their order.
    ///
    /// # Errors
    /// As [`groups`](Self::groups).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (shop, day) = (dev.vector(&[7, 9, 7, 7])?, dev.vector(&[30, 10, 10, 20])?);
    /// let shops = warpmat::Partitions::groups_ordered_by(&shop, &day)?;
    /// assert_eq!(shops.lag(&day, 1)?.to_vec()?, [Some(20), None, None, Some(10)]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn groups_ordered_by(keys: impl Keys, order_by: impl Keys) -> Result<Self> {
        let (mut columns, mut ordering) = (keys::columns(&keys)?, keys::columns(&order_by)?);
        let only_ordering = ordering.len();
        columns.append(&mut ordering);
        Self::by_sorting("Partitions::groups_ordered_by", &columns, only_ordering)
    }

    /// The last `only_ordering` of `columns` start no partitions.
    fn by_sorting(
        op: &'static str,
        columns: &KeyColumns<'_>,
        only_ordering: usize,
    ) -> Result<Self> {
        let (device, rows) = keys::common_extent(op, columns)?;
        // Stable sorts, from the least significant column up. The last leaves its keys sorted.
        let mut order = None;
        for column in columns[1..].iter().rev() {
            order = Some(column.sort(op, order.as_ref())?.1);
        }
        let (sorted, order) = columns[0].sort(op, order.as_ref())?;
        let mut partitions = Self::new(device, rows, Some(order))?;
        sorted.mark(&mut partitions.boundaries)?;
        drop(sorted);
        for column in &columns[1..columns.len() - only_ordering] {
            column.in_order_of(op, &partitions)?.mark(&mut partitions.boundaries)?;
        }
        Ok(partitions)
    }

    /// The caller marks the boundaries.
    fn new(device: &Device, rows: usize, order: Option<Vector<u32>>) -> Result<Self> {
        let segments = (!device.is_recording()).then(OnceLock::new);
        Ok(Self { boundaries: Boundaries::new(device, rows)?, order, segments })
    }

    /// The number of rows in all partitions together.
    pub fn rows(&self) -> usize {
        self.boundaries.rows()
    }

    /// The device that holds the partitions.
    pub fn device(&self) -> &Device {
        self.boundaries.device()
    }

    pub(crate) fn order(&self) -> Option<&Vector<u32>> {
        self.order.as_ref()
    }

    /// The first place of each partition, and then the number of rows. Waits.
    pub(crate) fn offsets(&self) -> Result<Vector<i64>> {
        self.boundaries.offsets()
    }

    pub(crate) fn require_rows<T: Storable, R>(
        &self,
        op: &'static str,
        values: &ArrayRef<T, R>,
    ) -> Result<()> {
        ensure!(
            values.shape().first() == Some(&self.rows()),
            Shape,
            op,
            "the keys have {} rows, but the values have shape {:?}",
            self.rows(),
            values.shape()
        );
        self.device().require_same(op, values.device())
    }
}

/// Never waits.
impl fmt::Debug for Partitions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "partitions of {} rows on {}", self.rows(), self.device())
    }
}
