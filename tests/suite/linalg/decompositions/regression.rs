//! The example `regression`, against the values that NIST certifies.

#[path = "../../../../examples/regression/model.rs"]
mod model;

use warpmat::{Result, io, ix};

use super::assert_near;
use crate::common::{assert_close, device};
use crate::linalg::dense::Dense;

#[test]
fn longleys_fit_has_ten_right_digits() -> Result<()> {
    const CERTIFIED: [f64; 7] = [
        -3482258.63459582,
        15.0618722713733,
        -0.035819179292591,
        -2.02022980381683,
        -1.03322686717359,
        -0.0511041056535807,
        1829.15146461355,
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, include_str!("../../../../examples/regression/longley.csv")).unwrap();
    let table = io::read_table(&device(), &file)?.values;
    let predictors = table.slice(ix![.., 1..])?;
    let model = model::fit(&predictors, &table.slice(ix![.., 0])?)?;

    for (found, certified) in
        [model.intercept].into_iter().chain(model.slopes.to_vec()?).zip(CERTIFIED)
    {
        assert_close(found / certified, 1.0, 1e-10, certified);
    }
    assert_close(model.r_squared, 0.995479004577296, 1e-14, "R²");
    assert_eq!(model.rank, 6);

    let (axes, shares) = (Dense::download(&model.components)?.t(), model.shares.to_vec()?);
    let correlations = Dense::download(&predictors.corrcoef()?)?;
    assert_near(
        &correlations.times(&axes),
        &axes.map(|_, j, x| 6.0 * shares[j] * x),
        1e-14,
        &"components",
    );
    Ok(())
}

#[test]
fn one_quantity_in_two_units_is_one_predictor() -> Result<()> {
    let (dev, celsius) = (device(), [10.1, 11.3, 12.7, 10.9, 13.3]);
    let both = dev.matrix([5, 2], celsius.map(|it| [it, it + 273.15]).as_flattened())?;
    let model = model::fit(&both, &dev.vector(&celsius)?)?;
    assert_eq!(model.rank, 1);
    assert_near(&Dense::download(&model.slopes)?, &Dense::new([2, 1], &[0.5; 2]), 1e-13, &"slopes");
    Ok(())
}
