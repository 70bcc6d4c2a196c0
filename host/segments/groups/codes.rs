//! A small number for each row in place of its key, by which rows are counted and added up with no sort.

use crate::engine::index::scattered_means;
use crate::segments::LinedUp;
use crate::{ArrayRef, Device, Element, Float, Number, Partitions, Rank, Result, Vector, ix};

/// All are below `len`.
pub(crate) struct Codes<'a> {
    numbers: Numbers<'a>,
    pub rows: usize,
    pub len: usize,
}

enum Numbers<'a> {
    Bytes(LinedUp<'a, u8>),
    Short(LinedUp<'a, u16>),
    Narrow(LinedUp<'a, u32>),
    Wide(LinedUp<'a, u64>),
}

impl Numbers<'_> {
    fn narrow(&self) -> Result<LinedUp<'_, u32>> {
        match self {
            Self::Bytes(numbers) => numbers.cast().map(LinedUp::Owned),
            Self::Short(numbers) => numbers.cast().map(LinedUp::Owned),
            Self::Narrow(numbers) => Ok(LinedUp::Borrowed(numbers.view())),
            Self::Wide(_) => unreachable!("they are indices as they are"),
        }
    }
}

/// Runs the same on the numbers as either kind of index.
macro_rules! with_numbers {
    ($codes:expr, |$numbers:ident| $body:expr) => {
        if let Numbers::Wide($numbers) = &$codes.numbers {
            $body
        } else {
            let $numbers = &$codes.numbers.narrow()?;
            $body
        }
    };
}

impl<'a> Codes<'a> {
    /// How far each of the integer `keys` lies above `least`. With that 0, they are not copied.
    pub fn of<K: Element>(keys: LinedUp<'a, K>, least: K, len: usize) -> Result<Self> {
        let rows = keys.size();
        let numbers = match size_of::<K>() {
            1 => Numbers::Bytes(above(keys.into_retyped(), least.cast())?),
            2 => Numbers::Short(above(keys.into_retyped(), least.cast())?),
            4 => Numbers::Narrow(above(keys.into_retyped(), least.cast())?),
            _ => Numbers::Wide(above(keys.into_retyped(), least.cast())?),
        };
        Ok(Self { numbers, rows, len })
    }

    pub fn counts(&self) -> Result<Vector<i64>> {
        match &self.numbers {
            Numbers::Bytes(numbers) => numbers.counts_below(self.len),
            Numbers::Short(numbers) => numbers.counts_below(self.len),
            Numbers::Narrow(numbers) => numbers.counts_below(self.len),
            Numbers::Wide(numbers) => numbers.counts_below(self.len),
        }
    }

    pub fn sums<T: Element>(&self, values: &ArrayRef<T, Rank<1>>) -> Result<Vector<T::Sum>> {
        with_numbers!(self, |numbers| values.sums_by(numbers, self.len))
    }

    /// Only `f32` can do without `counts`. `None` if a sort is quicker.
    pub fn means<F: Float>(
        &self,
        values: &ArrayRef<F, Rank<1>>,
        counts: Option<&Vector<i64>>,
    ) -> Result<Option<Vector<F>>> {
        with_numbers!(self, |numbers| scattered_means(
            "mean",
            ix![&**numbers],
            values,
            (self.len, counts)
        ))
    }

    /// Each row's one of `values`. Waits.
    pub fn spread(&self, values: &Vector<i64>) -> Result<Vector<i64>> {
        with_numbers!(self, |numbers| values.gather(ix![&**numbers]))
    }

    /// The first row with each code, or -1.
    pub fn first_rows(&self, device: &Device) -> Result<Vector<i64>> {
        let (mut firsts, rows) =
            (device.full([self.len], -1)?, device.arange(0, self.rows as i64, 1)?);
        // Of the rows that name one place, the last wins.
        with_numbers!(self, |numbers| firsts.scatter(ix![&numbers.flip(..)?], &rows.flip(..)?))?;
        Ok(firsts)
    }

    pub fn partitions(&self) -> Result<Partitions> {
        with_numbers!(self, |numbers| Partitions::groups(&**numbers))
    }
}

/// The difference wraps, so it is right for the bits of signed keys too.
fn above<W: Number>(keys: LinedUp<'_, W>, least: W) -> Result<LinedUp<'_, W>> {
    match keys {
        keys if least == W::ZERO => Ok(keys),
        LinedUp::Owned(mut keys) => keys.sub_in_place(least).map(|()| LinedUp::Owned(keys)),
        keys => keys.sub(least).map(LinedUp::Owned),
    }
}
