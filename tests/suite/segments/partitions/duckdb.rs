//! Every operation against DuckDB's window functions, as `fixtures/make_windows.py` recorded them.

use warpmat::{Column, Ddof, Device, Nullable, Partitions, Rank, Result, Vector};

use crate::common::{self, Sample, assert_close};

const COLUMNS: &str = include_str!("fixtures/windows.txt");

struct Fixture {
    dev: Device,
}

impl Fixture {
    fn load() -> Self {
        Self { dev: common::device() }
    }

    fn cells(&self, name: &str) -> Vec<Option<f64>> {
        let cells = COLUMNS.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        let number = |cell: &str| (cell != "_").then(|| cell.parse().unwrap());
        cells.expect(name).split(' ').map(number).collect()
    }

    fn nullable<T: Sample>(&self, name: &str) -> Result<Nullable<T>> {
        // What stands in a gap must never show, so no two gaps hold the same.
        let cells = self.cells(name);
        let value = |(row, cell): (usize, &Option<f64>)| T::from_f64(cell.unwrap_or(row as f64));
        let values: Vec<T> = cells.iter().enumerate().map(value).collect();
        let validity: Vec<bool> = cells.iter().map(Option::is_some).collect();
        Nullable::new(self.dev.vector(&values)?, self.dev.vector(&validity)?)
    }

    fn vector<T: Sample>(&self, name: &str) -> Result<Vector<T>> {
        Ok(self.nullable(name)?.into_parts().0)
    }

    fn check(
        &self,
        name: &str,
        found: &impl Column<Element: Sample, Rank = Rank<1>>,
    ) -> Result<()> {
        let (values, validity) = found.parts();
        let values = values.to_vec()?;
        let validity = validity.map_or(Ok(vec![true; values.len()]), |flags| flags.to_vec())?;
        let expected = self.cells(name);
        assert_eq!(values.len(), expected.len(), "{name}");
        for (row, expected) in expected.into_iter().enumerate() {
            assert_eq!(validity[row], expected.is_some(), "{name}, row {row}");
            if let Some(expected) = expected {
                let tolerance = 1e-13 * expected.abs().max(1.0);
                assert_close(values[row].to_f64(), expected, tolerance, (name, row));
            }
        }
        Ok(())
    }

    fn check_window(&self, window: &str, parts: &Partitions) -> Result<()> {
        let (price, sold) = (self.vector::<f64>("price")?, self.nullable::<i64>("sold")?);
        let (prices, sales) = (parts.split(&price)?, parts.split(&sold)?);
        // SQL has no deviation of one value, where we have NaN.
        let sd = prices.mean_sd(Ddof(1))?.1;
        let has_sd = sd.is_nan()?.not()?;
        macro_rules! check {
            ($($name:ident: $found:expr,)*) => {
                $(self.check(&format!("{window}.{}", stringify!($name)), &$found?)?;)*
            };
        }
        check! {
            lead: parts.lead(&price, 2),
            lag_or: parts.lag_or(&sold, 1, -99),
            diff: parts.diff(&sold, 1),
            row_number: parts.row_number(),
            cumsum: parts.cumsum(&price),
            cumsum_with_gaps: parts.cumsum(&sold),
            forward_fill: parts.forward_fill(&sold),
            first: parts.spread(&parts.first(&sold)?),
            last: parts.spread(&parts.last(&price)?),
            count: parts.spread(&sales.lengths()?),
            sum: parts.spread(&sales.sum()?),
            prod: parts.spread(&prices.prod()?),
            mean: parts.spread(&prices.mean()?),
            sd: parts.spread(&Nullable::new(sd, has_sd)?),
            amin: parts.spread(&sales.amin()?),
            amax: parts.spread(&prices.amax()?),
            argmin: parts.spread(&prices.argmin()?),
            argmax: parts.spread(&prices.argmax()?),
            any: parts.spread(&parts.split(&price.greater(1.5)?)?.any()?),
            all: parts.spread(&parts.split(&price.less(1.5)?)?.all()?),
            log_sum_exp: parts.spread(&prices.log_sum_exp()?),
        }
        Ok(())
    }
}

#[test]
fn runs_agree() -> Result<()> {
    let table = Fixture::load();
    let (shop, band) = (table.vector::<i32>("shop")?, table.vector::<f32>("band")?);
    table.check_window("runs", &Partitions::runs(&shop)?)?;
    table.check_window("runs_of_two", &Partitions::runs((&shop, &band))?)
}

#[test]
fn groups_agree() -> Result<()> {
    let table = Fixture::load();
    let (shop, band) = (table.vector::<u64>("shop")?, table.vector::<f64>("band")?);
    let is_odd: Vec<bool> = shop.to_vec()?.iter().map(|shop| shop % 2 == 1).collect();
    let (is_odd, coupon) = (table.dev.vector(&is_odd)?, table.nullable::<i32>("coupon")?);
    table.check_window("groups", &Partitions::groups(&shop)?)?;
    table.check_window("groups_of_three", &Partitions::groups((&is_odd, &band, &coupon))?)
}

#[test]
fn ordered_groups_agree() -> Result<()> {
    let table = Fixture::load();
    let (band, hour) = (table.vector::<f32>("band")?, table.vector::<i32>("hour")?);
    let coupon = table.nullable::<i64>("coupon")?;
    table.check_window("ordered", &Partitions::groups_ordered_by(&band, (&coupon, &hour))?)
}
