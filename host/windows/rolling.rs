//! Rolling windows: where they start and end.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use crate::engine::lines::Division;
use crate::engine::windows::{Extent, Framed, Frames, Reaches};
use crate::error::ensure;
use crate::segments::Arranged;
use crate::{
    ArrayRef, Axis, Column, Element, Error, Jagged, Nullable, Number, Partitions, Rank, RankMarker,
    Result, Storable, ix,
};

/// A window for each element, whose statistics are its methods. By default a window ends at its own row.
///
/// A window never crosses from one line, segment or partition into the next. Its result depends only on the values in
/// it, and is missing unless at least [`min_count`](Self::min_count) of them are present. NaN is a value: it counts, and
/// spreads. The `nan` forms pass over it, but it still counts towards `min_count`: for pandas' results, make it missing
/// in a [`Nullable`]. Only the time of a median or a quantile grows with the window. No statistic waits, but for those two
/// over windows by time.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let v = dev.vector(&[1.0f64, 2.0, 6.0, 4.0])?;
/// assert_eq!(v.rolling(3)?.mean()?.to_vec()?, [None, None, Some(3.0), Some(4.0)]);
/// let peaks = v.rolling(3)?.centred().min_count(1)?.max()?;
/// assert_eq!(peaks.values().to_vec()?, [2.0, 6.0, 6.0, 6.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
#[must_use = "windows do nothing until a statistic is taken"]
pub struct Rolling<'a, T, R = Rank<1>> {
    pub(super) lines: Arranged<'a, T>,
    window: Window<'a>,
    is_centred: bool,
    min_count: usize,
    rank: PhantomData<fn() -> R>,
}

/// Measures the windows of some lines, centred or not.
type Measure<'a> = dyn Fn(&Division, bool) -> Result<Reaches> + Send + Sync + 'a;

enum Window<'a> {
    Rows(usize),
    Timed(Box<Measure<'a>>),
}

impl<'a, T: Element, R: RankMarker> Rolling<'a, T, R> {
    fn of_rows(
        op: &'static str,
        rows: usize,
        lines: impl FnOnce(&'static str) -> Result<Arranged<'a, T>>,
    ) -> Result<Self> {
        ensure!(rows > 0, Argument, op, "a window of {rows} rows holds nothing");
        Ok(Self {
            lines: lines(op)?,
            window: Window::Rows(rows),
            is_centred: false,
            min_count: rows,
            rank: PhantomData,
        })
    }

    fn of_time<S: Number>(
        lines: Arranged<'a, T>,
        column: &'a ArrayRef<S, Rank<1>>,
        span: S,
    ) -> Result<Self> {
        const OP: &str = "rolling_by";
        ensure!(span > S::ZERO, Argument, OP, "a window that spans {span} holds nothing");
        let times = lines.alike(OP, column)?;
        if let Some(element) = Reaches::first_fault(OP, &times, &lines.division)? {
            let (time, row) = (times.slice(ix![element])?.item()?, lines.row_of(element)?);
            ensure!(
                time.cast::<f64>().is_finite(),
                Argument,
                OP,
                "the time in row {row} is {time}"
            );
            let earlier = times.slice(ix![element - 1])?.item()?;
            return Err(Error::Argument {
                op: OP,
                problem: format!("the times fall from {earlier} to {time} in row {row}"),
            });
        }
        let measure = move |division: &Division, is_centred| {
            Reaches::measure(OP, &times, division, span, is_centred)
        };
        Ok(Self {
            lines,
            window: Window::Timed(Box::new(measure)),
            is_centred: false,
            min_count: 1,
            rank: PhantomData,
        })
    }

    /// Puts each row in the middle of its window. As in pandas, an even window has one more row before than after, and one
    /// by time takes `t - span / 2 < time <= t + span / 2`.
    #[doc(alias = "center", alias = "centered")]
    pub fn centred(self) -> Self {
        Self { is_centred: true, ..self }
    }

    /// Gives a result wherever a window has at least `count` values. The default is the whole window, or 1 by time.
    ///
    /// # Errors
    /// If `count` is 0, or more than the rows of a window.
    #[doc(alias = "min_periods", alias = "min_samples")]
    pub fn min_count(self, count: usize) -> Result<Self> {
        const OP: &str = "min_count";
        ensure!(count > 0, Argument, OP, "a result needs at least 1 value, not {count}");
        if let Window::Rows(rows) = self.window {
            ensure!(
                count <= rows,
                Argument,
                OP,
                "a window of {rows} rows never has {count} values"
            );
        }
        Ok(Self { min_count: count, ..self })
    }

    pub(super) fn statistic<U: Storable>(
        &self,
        op: &'static str,
        run: impl FnOnce(&Frames<'_>) -> Framed<U>,
    ) -> Result<Nullable<U, R>> {
        let (Self { lines, is_centred, .. }, reaches) = (self, &mut None);
        let extent = match &self.window {
            Window::Rows(rows) if *is_centred => {
                Extent::Rows { before: rows / 2, after: (rows - 1) / 2 }
            }
            Window::Rows(rows) => Extent::Rows { before: rows - 1, after: 0 },
            Window::Timed(measure) => {
                Extent::Measured(reaches.insert(measure(&lines.division, *is_centred)?))
            }
        };
        let (present, min_count) = (lines.validity.as_deref(), Some(self.min_count));
        let (results, validity) =
            run(&Frames { op, division: &lines.division, extent, present, min_count })?;
        Nullable::new(lines.restore(op, results)?, lines.restore(op, validity)?)
    }
}

/// Never waits.
impl<T: Element, R> fmt::Debug for Rolling<'_, T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.window {
            Window::Rows(rows) => {
                write!(f, "windows of {rows} rows over {:?}", &*self.lines.values)
            }
            Window::Timed(_) => write!(f, "windows by time over {:?}", &*self.lines.values),
        }
    }
}

macro_rules! of_columns {
    ($($column:ident),*) => {$(
        impl<T: Element> $column<T, Rank<1>> {
            /// [Windows](Rolling) of so many `rows`.
            ///
            /// # Errors
            /// If `rows` is 0.
            pub fn rolling(&self, rows: usize) -> Result<Rolling<'_, T>> {
                Rolling::of_rows("rolling", rows, |_| Arranged::stepped(self))
            }

            /// [Windows](Rolling) by time: each has the rows up to its own whose time is less than `span` earlier.
            /// Waits for the check of the times.
            ///
            /// # Errors
            /// If `span` is not positive, or the `times` fall, are not finite or have another length.
            ///
            /// ```
            /// # let dev = warpmat::Device::from_env()?;
            /// let (sales, day) = (dev.vector(&[1.0f64, 2.0, 4.0])?, dev.vector(&[10i64, 11, 17])?);
            /// assert_eq!(sales.rolling_by(&day, 7)?.sum()?.values().to_vec()?, [1.0, 3.0, 6.0]);
            /// # Ok::<(), warpmat::Error>(())
            /// ```
            pub fn rolling_by<'a, S: Number>(
                &'a self,
                times: &'a ArrayRef<S, Rank<1>>,
                span: S,
            ) -> Result<Rolling<'a, T>> {
                Rolling::of_time(Arranged::whole(self)?, times, span)
            }
        }

        impl<T: Element, R: RankMarker> $column<T, R> {
            /// [Windows](Rolling) of so many `rows` along `axis`.
            ///
            /// # Errors
            /// If there is no such axis, or `rows` is 0.
            pub fn rolling_axis(&self, axis: Axis, rows: usize) -> Result<Rolling<'_, T, R>> {
                Rolling::of_rows("rolling_axis", rows, |op| Arranged::along(op, self, axis))
            }
        }
    )*};
}
of_columns!(ArrayRef, Nullable);

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// [Windows](Rolling) of so many `rows` within each segment. Their results lie as the [`values`](Self::values) do.
    ///
    /// # Errors
    /// If `rows` is 0.
    pub fn rolling(&self, rows: usize) -> Result<Rolling<'_, T>> {
        Rolling::of_rows("rolling", rows, |_| Ok(Arranged::of_segments(self)))
    }

    /// As [`ArrayRef::rolling_by`] within each segment, with a time for each of the [`values`](Self::values).
    ///
    /// # Errors
    /// The same. Times may fall from one segment to the next.
    pub fn rolling_by<'a, S: Number>(
        &'a self,
        times: &'a ArrayRef<S, Rank<1>>,
        span: S,
    ) -> Result<Rolling<'a, T>> {
        Rolling::of_time(Arranged::of_segments(self), times, span)
    }
}

impl Partitions {
    /// [Windows](Rolling) of so many `rows` within each partition. Waits as [`count`](Self::count) does.
    ///
    /// # Errors
    /// If `values` has another number of rows than the keys, or `rows` is 0.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let shops = warpmat::Partitions::groups(&dev.vector(&[7, 9, 7, 7])?)?;
    /// let sums = shops.rolling(&dev.vector(&[1.0f64, 5.0, 2.0, 4.0])?, 2)?.sum()?;
    /// assert_eq!(sums.to_vec()?, [None, None, Some(3.0), Some(6.0)]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn rolling<'a, C: Column<Element: Element, Rank = Rank<1>> + ?Sized>(
        &'a self,
        values: &'a C,
        rows: usize,
    ) -> Result<Rolling<'a, C::Element>> {
        Rolling::of_rows("rolling", rows, |op| Arranged::by(op, self, values))
    }

    /// As [`ArrayRef::rolling_by`] within each partition. [`groups_ordered_by`](Self::groups_ordered_by) puts times in order.
    ///
    /// # Errors
    /// The same. Times may fall from one partition to the next.
    pub fn rolling_by<'a, C: Column<Element: Element, Rank = Rank<1>> + ?Sized, S: Number>(
        &'a self,
        values: &'a C,
        times: &'a ArrayRef<S, Rank<1>>,
        span: S,
    ) -> Result<Rolling<'a, C::Element>> {
        Rolling::of_time(Arranged::by("rolling_by", self, values)?, times, span)
    }
}
