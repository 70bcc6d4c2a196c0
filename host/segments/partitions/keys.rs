//! What rows are partitioned and ordered by.

use std::ops::Deref;

use super::nullable::fill_gaps;
use super::{Column, Partitions};
use crate::engine::segments::Boundaries;
use crate::engine::sort::RadixSort;
use crate::error::ensure;
use crate::{ArrayRef, Device, Direction, Element, Rank, Result, Vector};

/// A reference to a vector of keys, or a tuple of up to six, whose element types may differ:
/// `&shop`, or `(&shop, &day)`. Tuples nest.
///
/// Among floats, all NaNs are one key, and -0 is the same key as 0. In a
/// [`Nullable`](crate::Nullable), all missing values are one key.
pub trait Keys: sealed::Keys {}

mod sealed {
    pub trait Keys {
        fn append_to<'a>(&'a self, found: &mut Found<'a>) -> crate::Result<()>;
    }

    /// Opaque, since users can call the methods of a sealed trait.
    /// With each column, whether it is a validity, and so belongs to the next.
    pub struct Found<'a>(pub(super) Vec<(Box<dyn super::KeyColumn + 'a>, bool)>);
}

/// The columns of `keys`, the most significant first.
pub(super) fn columns(keys: &impl Keys) -> Result<KeyColumns<'_>> {
    Ok(marked_columns(keys)?.0)
}

/// The same, and whether each is the validity of the next.
fn marked_columns(keys: &impl Keys) -> Result<(KeyColumns<'_>, Vec<bool>)> {
    let mut found = sealed::Found(Vec::new());
    keys.append_to(&mut found).map(|()| found.0.into_iter().unzip())
}

/// The rows of a table in the order of several `keys`, each in its own direction: SQL's `ORDER BY`. The first key counts
/// most, where NumPy's `lexsort` takes the last. Rows that tie keep their order. Missing values come first, and NaN last. Does
/// not wait.
///
/// # Errors
/// Unless there is a direction for each key, and all have one number of rows, below 2^32.
///
/// ```
/// use warpmat::Direction::{Ascending, Descending};
/// # let dev = warpmat::Device::from_env()?;
/// let (shop, day) = (dev.vector(&[9, 7, 9])?, dev.vector(&[1, 2, 3])?);
/// assert_eq!(warpmat::argsort_by((&shop, &day), &[Ascending, Descending])?.to_vec()?, [1, 2, 0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
#[doc(alias = "lexsort", alias = "sort_values")]
pub fn argsort_by(keys: impl Keys, directions: &[Direction]) -> Result<Vector<i64>> {
    const OP: &str = "argsort_by";
    let (columns, are_validities) = marked_columns(&keys)?;
    let (count, found) = (are_validities.iter().filter(|&&it| !it).count(), directions.len());
    ensure!(found == count, Argument, OP, "there are {count} keys, but {found} directions");
    let ((_, rows), mut directions, mut order) =
        (common_extent(OP, &columns)?, directions.iter(), None);
    for (column, is_validity) in columns.iter().zip(are_validities).rev() {
        let direction = if is_validity { None } else { directions.next_back().copied() };
        order =
            Some(column.order(OP, direction.unwrap_or(Direction::Ascending), order.as_ref())?);
    }
    Ok(order.expect("there is a key").cast()?.into_indices_for(rows))
}

pub(super) type KeyColumns<'a> = Vec<Box<dyn KeyColumn + 'a>>;
type Owned = Box<dyn KeyColumn>;

/// A vector of keys, whatever their type.
pub(super) trait KeyColumn {
    fn device(&self) -> &Device;
    fn rows(&self) -> usize;
    fn mark(&self, boundaries: &mut Boundaries) -> Result<()>;
    /// The sorted keys and their rows. Ties stay in the order `start`.
    fn sort(&self, op: &'static str, start: Option<&Vector<u32>>) -> Result<(Owned, Vector<u32>)>;
    fn order(
        &self,
        op: &'static str,
        direction: Direction,
        start: Option<&Vector<u32>>,
    ) -> Result<Vector<u32>>;
    fn in_order_of(&self, op: &'static str, partitions: &Partitions) -> Result<Owned>;
}

impl<K: Element, A: Deref<Target = ArrayRef<K, Rank<1>>>> KeyColumn for A {
    fn device(&self) -> &Device {
        ArrayRef::device(self)
    }

    fn rows(&self) -> usize {
        self.size()
    }

    fn mark(&self, boundaries: &mut Boundaries) -> Result<()> {
        boundaries.mark(self)
    }

    fn sort(&self, op: &'static str, start: Option<&Vector<u32>>) -> Result<(Owned, Vector<u32>)> {
        let (sorted, order) = RadixSort::new(op, self).starting_from(start).keys_and_order()?;
        Ok((Box::new(sorted), order))
    }

    fn order(
        &self,
        op: &'static str,
        direction: Direction,
        start: Option<&Vector<u32>>,
    ) -> Result<Vector<u32>> {
        RadixSort::new(op, self).direction(direction).starting_from(start).order()
    }

    fn in_order_of(&self, op: &'static str, partitions: &Partitions) -> Result<Owned> {
        Ok(Box::new(partitions.in_partition_order(op, self)?))
    }
}

impl<C: Column<Element: Element, Rank = Rank<1>> + ?Sized> Keys for &C {}
impl<C: Column<Element: Element, Rank = Rank<1>> + ?Sized> sealed::Keys for &C {
    fn append_to<'a>(&'a self, sealed::Found(columns): &mut sealed::Found<'a>) -> Result<()> {
        match C::parts(self) {
            (values, None) => columns.push((Box::new(values), false)),
            (values, Some(validity)) => {
                columns.push((Box::new(validity), true));
                columns.push((Box::new(fill_gaps(values, validity, Default::default())?), false));
            }
        }
        Ok(())
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Keys, $($rest: Keys),*> Keys for ($first, $($rest),*) {}
        impl<$first: Keys, $($rest: Keys),*> sealed::Keys for ($first, $($rest),*) {
            #[allow(non_snake_case, reason = "each field is named for its type")]
            fn append_to<'a>(&'a self, found: &mut sealed::Found<'a>) -> Result<()> {
                let ($first, $($rest),*) = self;
                $first.append_to(found)?;
                $($rest.append_to(found)?;)*
                Ok(())
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F);

/// The device and the number of rows that all `columns` must share.
pub(super) fn common_extent<'a>(
    op: &'static str,
    columns: &'a [Box<dyn KeyColumn + '_>],
) -> Result<(&'a Device, usize)> {
    let (device, rows) = (columns[0].device(), columns[0].rows());
    for column in columns {
        device.require_same(op, column.device())?;
        ensure!(
            column.rows() == rows,
            Shape,
            op,
            "the first column of keys has {rows} rows, but a later one has {}",
            column.rows()
        );
    }
    Ok((device, rows))
}
