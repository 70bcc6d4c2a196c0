//! Returns, rolling volatility and quantiles, for each ticker of a table of prices.

use warpmat::{ArrayRef, Ddof, Matrix, Nullable, Partitions, QuantileMethod, Rank, Result};

pub const DAYS: usize = 20;
pub const FRACTIONS: [f64; 3] = [0.05, 0.5, 0.95];

type Column<T> = ArrayRef<T, Rank<1>>;

pub struct Risk {
    /// For each row, in the order of the table.
    pub returns: Nullable<f64>,
    pub volatility: Nullable<f64>,
    /// For each ticker, in the order of their codes.
    pub latest_volatility: Nullable<f64>,
    /// Of the returns: a row for each of the fractions.
    pub quantiles: Matrix<f64>,
}

/// The rows may stand in any order. A price that is NaN is missing.
pub fn risk(ticker: &Column<u32>, day: &Column<i64>, price: &Column<f64>) -> Result<Risk> {
    let tickers = Partitions::groups_ordered_by(ticker, day)?;
    let returns = price.div(&tickers.lag_or(price, 1, f64::NAN)?)?.sub(1.0)?;
    let is_known = returns.is_nan()?.not()?;
    let returns = Nullable::new(returns, is_known)?;
    let volatility = tickers.rolling(&returns, DAYS)?.min_count(DAYS / 2)?.sd(Ddof(1))?;
    let quantiles = tickers.split(&returns)?.quantiles(&FRACTIONS, QuantileMethod::Linear)?;
    let latest_volatility = tickers.last(&volatility)?;
    Ok(Risk { returns, volatility, latest_volatility, quantiles })
}
