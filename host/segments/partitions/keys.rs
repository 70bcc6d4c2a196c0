//! What rows are partitioned and ordered by.

use std::ops::Deref;

use super::nullable::fill_gaps;
use super::{Column, Partitions};
use crate::engine::segments::Boundaries;
use crate::engine::sort::RadixSort;
use crate::error::ensure;
use crate::{ArrayRef, Device, Element, Rank, Result, Vector};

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
    pub struct Found<'a>(pub(super) super::KeyColumns<'a>);
}

/// The columns of `keys`, the most significant first.
pub(super) fn columns(keys: &impl Keys) -> Result<KeyColumns<'_>> {
    let mut found = sealed::Found(Vec::new());
    keys.append_to(&mut found).map(|()| found.0)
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

impl<C: Column<Element: Element, Rank = Rank<1>> + ?Sized> Keys for &C {}
impl<C: Column<Element: Element, Rank = Rank<1>> + ?Sized> sealed::Keys for &C {
    fn append_to<'a>(&'a self, sealed::Found(columns): &mut sealed::Found<'a>) -> Result<()> {
        match C::parts(self) {
            (values, None) => columns.push(Box::new(values)),
            (values, Some(validity)) => {
                columns.push(Box::new(validity));
                columns.push(Box::new(fill_gaps(values, validity, Default::default())?));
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
