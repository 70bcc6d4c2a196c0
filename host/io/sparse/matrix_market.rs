//! Reads the Matrix Market format: a banner, comments, a line of sizes, and a line for each entry.

use std::path::Path;

use crate::io::fault::{Fault, on_file, reserve};
use crate::io::text::{Line as TextLine, Lines, excerpt, read_text};
use crate::sparse::LONGEST_SIDE;
use crate::{Csr, Device, Float, Result};

/// Reads a Matrix Market file of real numbers, integers or a pattern, whose values are then 1. It may list coordinates or a
/// whole array, be symmetric or skew-symmetric, and be compressed with gzip. Entries in one place are summed. Waits.
///
/// # Errors
/// [`Error::Text`](crate::Error::Text), with the line and the field, if the file is malformed or complex, an index is
/// outside the matrix, or a value is past the range of `T`. Also if it cannot be read, or has fewer entries than it says.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("a.mtx");
/// std::fs::write(&path, "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0.5\n")?;
/// let a = warpmat::io::read_matrix_market::<f64>(&warpmat::Device::from_env()?, &path)?;
/// assert_eq!(a.to_dense()?.to_vec()?, [0.0, 0.5, 0.5, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "mmread", alias = "mtx")]
pub fn read_matrix_market<T: Float>(device: &Device, path: impl AsRef<Path>) -> Result<Csr<T>> {
    on_file("read_matrix_market", path.as_ref(), |path| {
        let text = read_text(path)?;
        let mut lines = Lines::new(&text, &[]);
        let banner =
            Banner::parse(&lines.next()?.map(|it| it.text.to_lowercase()).unwrap_or_default())?;
        let mut found: Option<Entries<T>> = None;
        while let Some(TextLine { number, text }) = lines.next()? {
            let line = Line { number, text: text.split('%').next().unwrap_or_default() };
            match &mut found {
                _ if line.text.trim().is_empty() => {}
                Some(entries) => entries.read(line)?,
                None => found = Some(Entries::new(banner, line)?),
            }
        }
        let Some(Entries { shape, promised, listed, rows, columns, values, .. }) = found else {
            return Err(Fault::File("the file ends before its line of sizes".into()));
        };
        if listed < promised {
            return Err(Fault::File(format!(
                "the file is truncated: it has {listed} of its {promised} entries"
            )));
        }
        Ok(Csr::from_coo(
            shape,
            &device.vector(&rows)?,
            &device.vector(&columns)?,
            &device.vector(&values)?,
        )?)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

#[derive(Clone, Copy)]
struct Banner {
    has_coordinates: bool,
    has_values: bool,
    symmetry: Symmetry,
}

impl Banner {
    fn parse(text: &str) -> Result<Self, Fault> {
        let ["%%matrixmarket" | "%matrixmarket", "matrix", format, field, symmetry] =
            Vec::from_iter(text.split_whitespace())[..]
        else {
            return Err(Fault::at(
                1,
                1,
                "the file does not start as in `%%MatrixMarket matrix coordinate real general`",
            ));
        };
        let unknown = |column, word: &str, known: &str| {
            Fault::at(1, column, format!("{} is not {known}", excerpt(word)))
        };
        let has_coordinates = match format {
            "coordinate" => true,
            "array" => false,
            _ => return Err(unknown(3, format, "`coordinate` or `array`")),
        };
        let has_values = match field {
            "real" | "double" | "integer" | "unsigned-integer" => true,
            "pattern" if has_coordinates => false,
            _ => return Err(unknown(4, field, "`real`, `integer` or a `pattern` of coordinates")),
        };
        let symmetry = match symmetry {
            "general" => Symmetry::General,
            "symmetric" | "hermitian" => Symmetry::Symmetric,
            "skew-symmetric" => Symmetry::Skew,
            _ => return Err(unknown(5, symmetry, "`general`, `symmetric` or `skew-symmetric`")),
        };
        Ok(Self { has_coordinates, has_values, symmetry })
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    /// Fields count from 0.
    fn fault(self, field: usize, problem: String) -> Fault {
        Fault::at(self.number, field + 1, problem)
    }

    /// There must be `count` of them, up to three.
    fn fields(self, count: usize) -> Result<[&'a str; 3], Fault> {
        let mut words = self.text.split_whitespace();
        let fields = [(); 3].map(|()| words.next().unwrap_or_default());
        let found = fields.iter().filter(|it| !it.is_empty()).count() + words.count();
        if found != count {
            return Err(
                self.fault(found.min(count), format!("the line has {found} fields, not {count}"))
            );
        }
        Ok(fields)
    }

    fn whole(
        self,
        fields: [&str; 3],
        field: usize,
        what: &str,
        range: std::ops::RangeInclusive<usize>,
    ) -> Result<usize, Fault> {
        fields[field].parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let (text, (low, high)) = (excerpt(fields[field]), range.into_inner());
            self.fault(field, format!("{what} {text} is not a whole number from {low} to {high}"))
        })
    }

    fn value<T: Float>(self, fields: [&str; 3], field: usize) -> Result<T, Fault> {
        let text = fields[field];
        // Fortran writes its exponents with a D.
        let parsed = text.parse::<f64>().or_else(|_| text.replace(['D', 'd'], "e").parse());
        let value = T::from_f64(
            parsed.map_err(|_| self.fault(field, format!("{} is not a number", excerpt(text))))?,
        );
        if value.abs() == T::HIGHEST && text.contains(|it: char| it.is_ascii_digit()) {
            return Err(
                self.fault(field, format!("{} is past the range of {}", excerpt(text), T::DTYPE))
            );
        }
        Ok(value)
    }
}

struct Entries<T> {
    banner: Banner,
    shape: [usize; 2],
    promised: usize,
    listed: usize,
    /// The place of an array's next value. It goes down each column of what is stored.
    next: [usize; 2],
    /// The triangle that a symmetric file lists, once that is known.
    is_lower: Option<bool>,
    rows: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<T>,
}

impl<T: Float> Entries<T> {
    fn new(banner: Banner, line: Line<'_>) -> Result<Self, Fault> {
        let fields = line.fields(2 + usize::from(banner.has_coordinates))?;
        let side = |field| line.whole(fields, field, "the size", 0..=LONGEST_SIDE);
        let shape @ [height, width] = [side(0)?, side(1)?];
        if banner.symmetry != Symmetry::General && height != width {
            return Err(line.fault(1, format!("a symmetric matrix cannot have shape {shape:?}")));
        }
        let promised = match banner.symmetry {
            _ if banner.has_coordinates => {
                line.whole(fields, 2, "the count", 0..=u32::MAX as usize)?
            }
            Symmetry::General => height * width,
            Symmetry::Symmetric => height * (height + 1) / 2,
            Symmetry::Skew => height * height.saturating_sub(1) / 2,
        };
        let next = [usize::from(banner.symmetry == Symmetry::Skew), 0];
        let (rows, columns, values) = Default::default();
        Ok(Self { banner, shape, promised, listed: 0, next, is_lower: None, rows, columns, values })
    }

    fn read(&mut self, line: Line<'_>) -> Result<(), Fault> {
        let Banner { has_coordinates, has_values, symmetry } = self.banner;
        if self.listed == self.promised {
            return Err(line.fault(
                0,
                format!(
                    "there are more than the {} entries that the file says it has",
                    self.promised
                ),
            ));
        }
        self.listed += 1;
        let indices = 2 * usize::from(has_coordinates);
        let fields = line.fields(indices + usize::from(has_values))?;
        let index = |field: usize, what| {
            Ok::<_, Fault>(line.whole(fields, field, what, 1..=self.shape[field])? - 1)
        };
        let [row, column] = if has_coordinates {
            [index(0, "the row")?, index(1, "the column")?]
        } else {
            self.advance()
        };
        let value = if has_values { line.value(fields, indices)? } else { T::ONE };
        if !has_coordinates && value == T::ZERO {
            return Ok(());
        }
        self.push([row, column], value)?;
        match symmetry {
            Symmetry::General => Ok(()),
            Symmetry::Skew if row == column && value != T::ZERO => {
                Err(line.fault(indices, "a skew-symmetric matrix has zeros on its diagonal".into()))
            }
            _ if row == column => Ok(()),
            _ if *self.is_lower.get_or_insert(row > column) != (row > column) => Err(line.fault(
                0,
                "a symmetric matrix lists one triangle, but this entry lies in the other".into(),
            )),
            _ => self.push([column, row], if symmetry == Symmetry::Skew { -value } else { value }),
        }
    }

    fn advance(&mut self) -> [usize; 2] {
        let place @ [row, column] = self.next;
        self.next = match self.banner.symmetry {
            _ if row + 1 < self.shape[0] => [row + 1, column],
            Symmetry::General => [0, column + 1],
            Symmetry::Symmetric => [column + 1; 2],
            Symmetry::Skew => [column + 2, column + 1],
        };
        place
    }

    fn push(&mut self, [row, column]: [usize; 2], value: T) -> Result<(), Fault> {
        reserve(&mut self.rows, 1)
            .and(reserve(&mut self.columns, 1))
            .and(reserve(&mut self.values, 1))?;
        self.rows.push(row as u32);
        self.columns.push(column as u32);
        self.values.push(value);
        Ok(())
    }
}
