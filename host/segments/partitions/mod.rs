//! Lead, lag and other window operations within partitions.

mod boundaries;
mod column;
mod keys;
mod nullable;
mod route;
mod shift;

use std::fmt;

use boundaries::Boundaries;
pub use column::Column;
pub use keys::Keys;
pub use nullable::Nullable;
use warpmat_kernels::segments::partitions::shift::Order;

use crate::error::ensure;
use crate::{ArrayRef, Device, Element, Result, Vector};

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
}

impl Partitions {
    /// Makes a partition of each run of equal keys: a key that comes back starts a new one. Does
    /// not wait.
    ///
    /// # Errors
    /// If columns of keys differ in length.
    pub fn runs(keys: impl Keys) -> Result<Self> {
        let columns = keys.columns()?;
        let (device, rows) = keys::common_extent("Partitions::runs", &columns)?;
        let mut boundaries = Boundaries::new(device, rows)?;
        columns.iter().try_for_each(|column| column.mark(&mut boundaries))?;
        Ok(Self { boundaries, order: None })
    }

    /// The number of rows in all partitions together.
    pub fn rows(&self) -> usize {
        self.boundaries.rows()
    }

    /// The device that holds the partitions.
    pub fn device(&self) -> &Device {
        self.boundaries.device()
    }

    /// The first place of each partition, and then the number of rows. Waits.
    pub(crate) fn offsets(&self) -> Result<Vector<i64>> {
        self.boundaries.offsets()
    }

    fn order(&self) -> Order {
        self.order.as_ref().map_or(Order::UNCHANGED, |order| Order(order.data()))
    }

    fn require_rows<T: Element, R>(&self, op: &'static str, values: &ArrayRef<T, R>) -> Result<()> {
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
