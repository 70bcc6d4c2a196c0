//! The example `prices`, against pandas.

#[path = "../../../examples/prices/risk.rs"]
mod risk;

use warpmat::{Result, io};

use super::{answer, assert_all_close};
use crate::common::device;

#[test]
fn returns_volatility_and_quantiles_match_pandas() -> Result<()> {
    let (dev, file) = (device(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, include_str!("../../../examples/prices/made_up.csv")).unwrap();
    let table = io::read_columns(&dev, &file)?;
    let tickers = table.column("ticker")?.labels()?;
    let risk = risk::risk(
        tickers.codes.values(),
        table.column("day")?.times(io::TimeUnit::Days)?.values(),
        &table.column("price")?.numbers()?.fill_missing(f64::NAN)?,
    )?;
    for (found, name) in [(&risk.returns, "returns"), (&risk.volatility, "volatility")] {
        assert_all_close(
            &found.fill_missing(f64::NAN)?.to_vec()?,
            &answer(&dev, name)?,
            1e-14,
            name,
        );
    }
    assert_all_close(
        &risk.quantiles.to_vec()?,
        &answer(&dev, "return_quantiles")?,
        1e-14,
        "quantiles",
    );
    assert_eq!(tickers.dictionary, ["ACME", "BOLT", "CRUX", "DYNA"]);
    assert_eq!(risk.latest_volatility.validity().to_vec()?, [false, true, true, true]);
    Ok(())
}
