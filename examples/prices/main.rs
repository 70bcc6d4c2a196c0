//! From a file of prices to each ticker's volatility and the quantiles of its returns.
//!
//! `prices FILE` takes a table with the numeric columns `ticker`, `day` and `price`, as `made_up.csv` beside this is.

mod risk;

use std::error::Error;
use std::process::ExitCode;

use risk::{DAYS, FRACTIONS, risk};
use warpmat::{Device, io, ix};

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
    let table = io::read_table(&Device::from_env()?, path)?;
    let column = |name: &str| -> Result<_, Box<dyn Error>> {
        let place = table.names.iter().position(|it| it == name);
        Ok(table.values.slice(ix![.., place.ok_or(format!("there is no column `{name}`"))?])?)
    };
    let risk = risk(&column("ticker")?, &column("day")?, &column("price")?)?;

    let [returns, windows] =
        [&risk.returns, &risk.volatility].map(|it| it.validity().count_nonzero());
    println!("{} returns, and {} with a volatility over {DAYS} days", returns?, windows?);
    println!("ticker\tlatest volatility\tquantiles at {FRACTIONS:?}");
    let (quantiles, volatility) =
        (risk.quantiles.t().to_vec()?, risk.latest_volatility.fill_missing(f64::NAN)?);
    let rows = risk.tickers.to_vec()?.into_iter().zip(volatility.to_vec()?);
    for ((ticker, volatility), quantiles) in rows.zip(quantiles.chunks(FRACTIONS.len())) {
        println!("{ticker}\t{volatility:.5}\t{quantiles:.5?}");
    }
    Ok(())
}
