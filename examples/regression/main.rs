//! Fits the first column of a table to the others, and finds the principal components of those.
//!
//! `regression FILE` takes a table of numbers, such as `longley.csv` beside this. That holds the figures of J. W. Longley,
//! Journal of the American Statistical Association 62 (1967), as NIST's Statistical Reference Datasets give them.

mod model;

use std::error::Error;
use std::process::ExitCode;

use warpmat::{Device, io, ix};

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("regression: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: regression FILE")?;
    let table = io::read_table(&Device::from_env()?, path)?;
    let [response, predictors @ ..] = &table.names[..] else {
        return Err("the table has no names of columns".into());
    };
    if predictors.is_empty() {
        return Err(format!("there is no column to predict `{response}` from").into());
    }
    if table.values.shape()[0] < 2 || !table.values.is_finite()?.all()? {
        return Err("the table needs two rows or more, with a finite number in each cell".into());
    }
    let model = model::fit(&table.values.slice(ix![.., 1..])?, &table.values.slice(ix![.., 0])?)?;

    println!("{response} = {:.6e}", model.intercept);
    for (name, slope) in predictors.iter().zip(model.slopes.to_vec()?) {
        println!("    {slope:+.6e} {name}");
    }
    println!(
        "R² is {:.6}, with {} independent predictors of {}\n",
        model.r_squared,
        model.rank,
        predictors.len()
    );

    println!("share\tcomponent of {predictors:?}");
    let components = model.components.to_vec()?;
    for (share, component) in model.shares.to_vec()?.iter().zip(components.chunks(predictors.len()))
    {
        println!("{share:.4}\t{component:.3?}");
    }
    Ok(())
}
