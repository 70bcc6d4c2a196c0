//! What rows are partitioned and ordered by.

use std::ops::Deref;

use super::boundaries::Boundaries;
use super::nullable::fill_gaps;
use super::{Column, Partitions};
use crate::error::ensure;
use crate::ops::sort::RadixSort;
use crate::{ArrayRef, Device, Element, Rank, Result, Vector};

/// A reference to a vector of keys, or a tuple of up to six, whose element types may differ:
/// `&shop`, or `(&shop, &day)`. Tuples nest.
///
/// Among floats, all NaNs are one key, and -0 is the same key as 0. In a
/// [`Nullable`](crate::Nullable), all missing values are one key.
pub trait Keys: sealed::Keys {}

mod sealed {
    pub trait Keys {
        /// The most significant first.
        fn columns(&self) -> crate::Result<super::KeyColumns<'_>>;
    }
}

pub type KeyColumns<'a> = Vec<Box<dyn KeyColumn + 'a>>;
type Owned = Box<dyn KeyColumn>;

/// A vector of keys, whatever their type.
pub trait KeyColumn {
    fn device(&self) -> &Device;
    fn rows(&self) -> usize;
    fn mark(&self, boundaries: &mut Boundaries) -> Result<()>;
    /// The sorted keys and their rows. Ties stay in the order `start`.
    fn sort(&self, op: &'static str, start: Option<&Vector<u32>>) -> Result<(Owned, Vector<u32>)>;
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

    fn in_order_of(&self, op: &'static str, partitions: &Partitions) -> Result<Owned> {
        Ok(Box::new(partitions.in_partition_order(op, self)?))
    }
}

impl<C: Column<Rank = Rank<1>> + ?Sized> Keys for &C {}
impl<C: Column<Rank = Rank<1>> + ?Sized> sealed::Keys for &C {
    fn columns(&self) -> Result<KeyColumns<'_>> {
        Ok(match C::parts(self) {
            (values, None) => vec![Box::new(values)],
            (values, Some(validity)) => {
                vec![Box::new(validity), Box::new(fill_gaps(values, validity, Default::default())?)]
            }
        })
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Keys, $($rest: Keys),*> Keys for ($first, $($rest),*) {}
        impl<$first: Keys, $($rest: Keys),*> sealed::Keys for ($first, $($rest),*) {
            #[allow(non_snake_case, reason = "each field is named for its type")]
            fn columns(&self) -> Result<KeyColumns<'_>> {
                let ($first, $($rest),*) = self;
                Ok([$first.columns()?, $($rest.columns()?),*].into_iter().flatten().collect())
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
