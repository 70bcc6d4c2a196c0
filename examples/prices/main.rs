//! From a file of prices to each ticker's volatility and the quantiles of its returns.
//!
//! `prices FILE` takes a table with the columns `ticker`, `day` (a date) and `price`, as `made_up.csv` beside this is.

mod risk;

use std::error::Error;
use std::process::ExitCode;

use risk::{DAYS, FRACTIONS, risk};
use warpmat::{Device, io};

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("prices: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: prices FILE")?;
    let mut options = io::TableOptions::default();
    options.labels = vec!["ticker".into()]; // Some exchanges number them.
    let table = io::read_columns_with(&Device::from_env()?, path, &options)?;
    let tickers = table.column("ticker")?.labels()?;
    let days = table.column("day")?.times(io::TimeUnit::Seconds)?;
    if !(tickers.codes.validity().all()? && days.validity().all()?) {
        return Err("a row has no ticker or no day".into());
    }
    let prices = table.column("price")?.numbers()?.fill_missing(f64::NAN)?;
    let risk = risk(tickers.codes.values(), days.values(), &prices)?;

    let [returns, windows] =
        [&risk.returns, &risk.volatility].map(|it| it.validity().count_nonzero());
    println!("{} returns, and {} with a volatility over {DAYS} days", returns?, windows?);
    println!("ticker\tlatest volatility\tquantiles at {FRACTIONS:?}");
    let (quantiles, volatility) =
        (risk.quantiles.t().to_vec()?, risk.latest_volatility.fill_missing(f64::NAN)?);
    let rows = tickers.dictionary.iter().zip(volatility.to_vec()?);
    for ((ticker, volatility), quantiles) in rows.zip(quantiles.chunks(FRACTIONS.len())) {
        println!("{ticker:?}\t{volatility:.5}\t{quantiles:.5?}");
    }
    Ok(())
}
