//! The distinct keys of a column, and a result for each from other columns.

mod codes;
mod coding;
mod reduce;
mod unique;

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use warpmat_kernels::Scalar;

pub(crate) use codes::Codes;
use coding::Coding;
pub use unique::Unique;

use crate::engine::scan::offsets_from_counts;
use crate::engine::segments::Segments;
use crate::error::ensure;
use crate::ops::histogram::MOST_BINS;
use crate::{
    ArrayRef, Column, Element, Error, Integer, Jagged, Partitions, Rank, Result, Storable, Vector,
    ix,
};

/// The rows of a table, grouped by one column of keys, as by SQL's `GROUP BY`. Build it once, and use it for many columns.
///
/// Groups stand in ascending order of their keys. All NaNs are one key, which comes last, and -0 is the same key as 0.
/// Where keys are dense or few, [`counts`](Self::counts), [`sum`](Self::sum) and [`mean`](Self::mean) need no sort. Every
/// result is the same on every run. For several columns of keys, and for a result for each row, see [`Partitions`].
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let (shop, sales) = (dev.vector(&[9, 7, 9])?, dev.vector(&[1.0f64, 5.0, 2.0])?);
/// let shops = warpmat::Groups::new(&shop)?;
/// assert_eq!((shops.keys().to_vec()?, shops.mean(&sales)?.to_vec()?), (vec![7, 9], vec![5.0, 1.5]));
/// assert_eq!(shops.split(&sales)?.amax()?.to_vec()?, [Some(5.0), Some(2.0)]);
/// # Ok::<(), warpmat::Error>(())
/// ```
#[doc(alias = "group_by", alias = "groupby")]
pub struct Groups<'a, K> {
    keys: Vector<K>,
    /// Those of many known keys are found on first use.
    counts: OnceLock<Vector<i64>>,
    rows: usize,
    /// Unless the rows had to be sorted.
    coded: Option<Coded<'a>>,
    /// Of the groups that have rows. With codes, they are made on first use.
    partitions: OnceLock<Partitions>,
}

/// Above so many known keys, counting takes far longer than checking them, and a mean can count as it adds.
const MANY_KEYS: usize = 1 << 13;

struct Coded<'a> {
    codes: Codes<'a>,
    /// Unless each code is a group.
    gaps: Option<Gaps>,
    is_counted_late: bool,
}

struct Gaps {
    /// The code of each group.
    in_use: Vector<i64>,
    /// Of every code.
    counts: Vector<i64>,
}

impl Coded<'_> {
    /// Of the results for all codes, those of the groups.
    fn of_groups<U: Storable>(&self, of_codes: Vector<U>) -> Result<Vector<U>> {
        match &self.gaps {
            Some(gaps) => of_codes.gather(ix![&gaps.in_use]),
            None => Ok(of_codes),
        }
    }
}

impl<'a, K: Element> Groups<'a, K> {
    /// A group for each distinct key. Waits.
    ///
    /// # Errors
    /// If keys that must be sorted have 2^32 rows or more.
    pub fn new(keys: &'a ArrayRef<K, Rank<1>>) -> Result<Self> {
        if let Some(groups) = Self::without_sorting(keys)? {
            return Ok(groups);
        }
        let partitions = Partitions::groups(keys)?;
        let (distinct, counts) = (partitions.first(keys)?, partitions.segments()?.lengths()?);
        Ok(Self {
            keys: distinct,
            counts: counts.into(),
            rows: keys.size(),
            coded: None,
            partitions: partitions.into(),
        })
    }

    fn without_sorting(column: &'a ArrayRef<K, Rank<1>>) -> Result<Option<Self>> {
        let Some(Coding { codes, keys }) = Coding::find(column)? else { return Ok(None) };
        let counts = codes.counts()?;
        let (counts, gaps) = match counts.nonzero()?.pop().filter(|it| it.size() < codes.len) {
            Some(in_use) => (counts.gather(ix![&in_use])?, Some(Gaps { in_use, counts })),
            None => (counts, None),
        };
        Self::of_codes(keys, Coded { codes, gaps, is_counted_late: false }, counts.into()).map(Some)
    }

    fn of_codes(keys: Vector<K>, coded: Coded<'a>, counts: OnceLock<Vector<i64>>) -> Result<Self> {
        let (keys, rows) = (coded.of_groups(keys)?, coded.codes.rows);
        Ok(Self { keys, counts, rows, coded: Some(coded), partitions: OnceLock::new() })
    }

    /// A group for each number below `count`, whether any row has it or not. That spares a search for the range of the
    /// keys. Waits for their check.
    ///
    /// # Errors
    /// If a key is negative or not below `count`, or that is over 2^30 or past their type.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let month = dev.vector(&[2, 0, 2])?;
    /// assert_eq!(warpmat::Groups::below(&month, 4)?.counts()?.to_vec()?, [1, 0, 2, 0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn below(keys: &'a ArrayRef<K, Rank<1>>, count: usize) -> Result<Self>
    where
        K: Integer,
    {
        const OP: &str = "Groups::below";
        let highest: i128 = K::HIGHEST.into();
        let most = (highest + 1).min(MOST_BINS as i128);
        ensure!(
            count as i128 <= most,
            Argument,
            OP,
            "{count} groups are past the limit of {most} for {} keys",
            K::DTYPE
        );
        let Coding { codes, keys: all } = Coding::of_range(keys, K::ZERO, count)?;
        let is_counted_late = count > MANY_KEYS && !keys.is_empty();
        let groups =
            Self::of_codes(all, Coded { codes, gaps: None, is_counted_late }, OnceLock::new())?;
        let are_below = if is_counted_late {
            // A negative key has the bits of a large one.
            keys.retyped::<K::Word>().amax()?.cast::<u64>() < count as u64
        } else {
            groups.counts()?.sum()? == keys.size() as i64
        };
        if !are_below {
            let key = Some(keys.amin()?)
                .filter(|&least| least < K::ZERO)
                .map_or_else(|| keys.amax(), Ok)?;
            return Err(Error::Argument {
                op: OP,
                problem: format!("the key {key} is outside 0..{count}"),
            });
        }
        Ok(groups)
    }

    /// The number of groups.
    pub fn len(&self) -> usize {
        self.keys.size()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The key of each group.
    pub fn keys(&self) -> &ArrayRef<K, Rank<1>> {
        &self.keys
    }

    /// The number of rows in each group. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn counts(&self) -> Result<&Vector<i64>> {
        if let Some(counts) = self.counts.get() {
            return Ok(counts);
        }
        let codes = &self.coded.as_ref().expect("rows without codes are counted").codes;
        let counts = self.keys.device().unrecorded(|| codes.counts())?;
        Ok(self.counts.get_or_init(|| counts))
    }

    /// The number of each row's group, by which [`keys`](Self::keys) or any other result can be gathered. Waits.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    #[doc(alias = "inverse", alias = "factorize", alias = "ngroup")]
    pub fn labels(&self) -> Result<Vector<i64>> {
        let labels = match &self.coded {
            Some(Coded { codes, gaps: Some(Gaps { counts, .. }), .. }) => {
                codes.spread(&offsets_from_counts(&*counts.greater(0)?)?)
            }
            Some(Coded { codes, .. }) => codes.spread(&self.numbers()?),
            None => self.partitions()?.spread(&self.numbers()?),
        };
        Ok(labels?.into_indices_for(self.len()))
    }

    /// The first row of each group, or -1 if it has none. Waits.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn first_rows(&self) -> Result<Vector<i64>> {
        match &self.coded {
            Some(coded) => coded.of_groups(coded.codes.first_rows(self.keys.device())?),
            None => self.partitions()?.first_rows(),
        }
    }

    /// `values` as a jagged array with a segment for each group, so that all its reductions and quantiles apply. Missing
    /// values are left out. The first such call sorts the rows. Waits only for a [`Nullable`](crate::Nullable).
    ///
    /// # Errors
    /// If `values` has another number of rows than the keys, or 2^32 or more.
    #[allow(clippy::type_complexity, reason = "an alias cannot name a hidden type")]
    pub fn split<'b, C: Column<Rank = Rank<1>> + ?Sized>(
        &self,
        values: &'b C,
    ) -> Result<
        Jagged<C::Element, impl Deref<Target = ArrayRef<C::Element, Rank<1>>> + use<'b, C, K>>,
    > {
        let segments =
            || Ok(Arc::new(Segments::new(offsets_from_counts(self.counts()?)?, self.rows)?));
        self.partitions()?.split_into(values, segments)
    }

    fn into_keys_and_counts(self) -> (Vector<K>, Vector<i64>) {
        (self.keys, self.counts.into_inner().expect("keys that were found are counted"))
    }

    fn numbers(&self) -> Result<Vector<i64>> {
        self.keys.device().arange(0, self.len() as i64, 1)
    }

    fn partitions(&self) -> Result<&Partitions> {
        if let Some(partitions) = self.partitions.get() {
            return Ok(partitions);
        }
        let partitions =
            self.coded.as_ref().expect("rows without codes are sorted").codes.partitions()?;
        Ok(self.partitions.get_or_init(|| partitions))
    }
}

/// Never waits.
impl<K: Element> fmt::Debug for Groups<'_, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} groups of {} rows by {} keys on {}",
            self.len(),
            self.rows,
            K::DTYPE,
            self.keys.device()
        )
    }
}
