//! One column of a table, and its ways onto the device.

use std::fmt;

use super::{Cells, ColumnKind, NANOSECONDS_PER_DAY, Values, reserve};
use crate::{Device, Error, Integer, Nullable, Result, Storable};

/// A column of a table, held on the host. Each method that returns an array copies the column to the
/// device, and does not wait.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("sales.csv");
/// use warpmat::io::{TimeUnit, read_columns};
///
/// std::fs::write(&path, "shop,day,sold,open\nYork,1970-01-03,7,true\nBath,1970-01-02,,false\n")?;
/// let table = read_columns(&warpmat::Device::from_env()?, &path)?;
/// let shops = table.column("shop")?.labels()?;
/// assert_eq!(shops.dictionary, ["Bath", "York"]);
/// assert_eq!(shops.codes.to_vec()?, [Some(1), Some(0)]);
/// assert_eq!(table.column("day")?.times(TimeUnit::Days)?.to_vec()?, [Some(2), Some(1)]);
/// assert_eq!(table.column("sold")?.integers::<i64>()?.to_vec()?, [Some(7), None]);
/// assert_eq!(table.column("sold")?.numbers()?.to_vec()?, [Some(7.0), None]);
/// assert_eq!(table.column("open")?.booleans()?.to_vec()?, [Some(true), Some(false)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TableColumn {
    pub(super) device: Device,
    pub(super) name: String,
    pub(super) cells: Cells,
    pub(super) rounds_integers: bool,
}

/// A column of text, as a number for each row.
#[derive(Debug)]
#[non_exhaustive]
pub struct Labels {
    /// The place of each row's label in the dictionary. These are [`Keys`](crate::Keys).
    pub codes: Nullable<u32>,
    /// Each label once, in the order of `str`, so that the codes sort as their labels do.
    pub dictionary: Vec<String>,
}

/// What [`TableColumn::times`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum TimeUnit {
    Days,
    Seconds,
    Milliseconds,
    Microseconds,
    Nanoseconds,
}

impl TableColumn {
    /// Its name in the file. A column with none is called by its place, from `"0"`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds, and so which of the other methods applies.
    pub fn kind(&self) -> ColumnKind {
        self.cells.kind
    }

    /// A column of numbers or integers.
    ///
    /// # Errors
    /// If it holds anything else; or an integer that no `f64` equals, unless the option
    /// [`round_integers`](crate::io::TableOptions::round_integers) was set.
    pub fn numbers(&self) -> Result<Nullable<f64>> {
        const OP: &str = "numbers";
        let Values::Numbers { nearest, exact } = &self.cells.values else {
            return Err(self.mismatch(OP));
        };
        if let Some((row, _)) = exact.first().filter(|_| !self.rounds_integers) {
            let remedy = "call `integers`, or set the option `round_integers`";
            return Err(self.fault(OP, *row, format_args!("no f64 equals the integer; {remedy}")));
        }
        self.upload(nearest)
    }

    /// A column of integers, exactly.
    ///
    /// # Errors
    /// If it holds anything else, or an integer that does not fit `T`.
    pub fn integers<T: Integer + TryFrom<i128>>(&self) -> Result<Nullable<T>> {
        const OP: &str = "integers";
        let (ColumnKind::Integer, Values::Numbers { nearest, exact }) =
            (self.kind(), &self.cells.values)
        else {
            return Err(self.mismatch(OP));
        };
        let mut exact = exact.iter().peekable();
        self.convert(|row| {
            let value = exact.next_if(|it| it.0 == row).map_or(nearest[row] as i128, |it| it.1);
            T::try_from(value)
                .map_err(|_| self.fault(OP, row, format_args!("{value} does not fit {}", T::DTYPE)))
        })
    }

    /// A column of booleans.
    ///
    /// # Errors
    /// If it holds anything else.
    pub fn booleans(&self) -> Result<Nullable<bool>> {
        match &self.cells.values {
            Values::Booleans(values) => self.upload(values),
            _ => Err(self.mismatch("booleans")),
        }
    }

    /// A column of dates, with times or without, in `unit`s since the start of 1970; or one of times
    /// of day, since midnight.
    ///
    /// # Errors
    /// If it holds anything else, or a time that is no whole number of `unit`s or too many for an `i64`.
    pub fn times(&self, unit: TimeUnit) -> Result<Nullable<i64>> {
        const OP: &str = "times";
        let Values::Times(nanoseconds) = &self.cells.values else {
            return Err(self.mismatch(OP));
        };
        let length = match unit {
            TimeUnit::Days => NANOSECONDS_PER_DAY,
            TimeUnit::Seconds => 1_000_000_000,
            TimeUnit::Milliseconds => 1_000_000,
            TimeUnit::Microseconds => 1_000,
            TimeUnit::Nanoseconds => 1,
        };
        self.convert(|row| {
            let (count, rest) = (nanoseconds[row] / length, nanoseconds[row] % length);
            let needed = if rest == 0 { "longer" } else { "shorter" };
            i64::try_from(count).ok().filter(|_| rest == 0).ok_or_else(|| {
                self.fault(OP, row, format_args!("the time needs a {needed} unit than {unit:?}"))
            })
        })
    }

    /// A column of text. The option [`labels`](crate::io::TableOptions::labels) makes one of any column.
    ///
    /// # Errors
    /// If it holds anything else.
    pub fn labels(&self) -> Result<Labels> {
        let Values::Labels { codes, dictionary } = &self.cells.values else {
            return Err(self.mismatch("labels"));
        };
        Ok(Labels { codes: self.upload(codes)?, dictionary: dictionary.clone() })
    }

    fn upload<T: Storable>(&self, values: &[T]) -> Result<Nullable<T>> {
        Nullable::new(self.device.vector(values)?, self.device.vector(&self.cells.validity)?)
    }

    /// The value of each row that has one.
    fn convert<T: Storable>(
        &self,
        mut value: impl FnMut(usize) -> Result<T>,
    ) -> Result<Nullable<T>> {
        let (mut values, rows) = (Vec::new(), self.cells.validity.len());
        reserve(&mut values, rows).map_err(|_| Error::no_room_on_host(rows * size_of::<T>()))?;
        for (row, &is_valid) in self.cells.validity.iter().enumerate() {
            values.push(if is_valid { value(row)? } else { T::zeroed() });
        }
        self.upload(&values)
    }

    fn mismatch(&self, op: &'static str) -> Error {
        let (held, method) = match self.kind() {
            ColumnKind::Number => ("numbers", "numbers"),
            ColumnKind::Integer => ("integers", "integers"),
            ColumnKind::Boolean => ("booleans", "booleans"),
            ColumnKind::Date => ("dates", "times"),
            ColumnKind::DateTime | ColumnKind::TimeOfDay => ("times", "times"),
            ColumnKind::Label => ("text", "labels"),
            ColumnKind::Other => {
                let problem = format!("column {:?} is of a type that is not read", self.name);
                return Error::Argument { op, problem };
            }
        };
        let problem = format!("column {:?} holds {held}; call `{method}`", self.name);
        Error::Argument { op, problem }
    }

    fn fault(&self, op: &'static str, row: usize, problem: fmt::Arguments<'_>) -> Error {
        Error::Argument { op, problem: format!("column {:?}, row {row}: {problem}", self.name) }
    }
}

/// Says what the column is, without its cells.
impl fmt::Debug for TableColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {:?}", self.name, self.kind())
    }
}
