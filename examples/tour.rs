//! A tour of the library, which checks each result as it prints it.

use std::fmt::Debug;

use warpmat::{Axis, Ddof, Device, Jagged, Partitions, Result, Triangle, ix};

fn main() -> Result<()> {
    let dev = Device::from_env()?;
    println!("Running on {dev}");
    indexing(&dev)?;
    partitions(&dev)?;
    jagged(&dev)?;
    matrices(&dev)?;
    println!("\nEvery result is right.");
    Ok(())
}

/// Prints a result, and panics if it is not the right one.
fn show<T: Debug + PartialEq<U>, U: Debug>(what: &str, found: T, expected: U) {
    println!("  {what:<32} {found:?}");
    assert_eq!(found, expected, "{what}");
}

fn indexing(dev: &Device) -> Result<()> {
    println!("\nIndexing, where a[x, y, z] = 120 x + 40 y + z");
    let a = dev.arange(0.0f32, 480.0, 1.0)?.into_shape([4, 3, 40])?;
    let (i, j) = (dev.vector(&[3, 0])?, dev.vector(&[-1, 5])?);
    show(
        "a[i, :, j]",
        a.gather(ix![&i, .., &j])?.to_vec()?,
        [399.0, 439.0, 479.0, 5.0, 45.0, 85.0],
    );
    show("a[:, :, 30].mean(), with no copy", a.slice(ix![.., .., 30])?.mean()?, 250.0);
    let error = a.gather(ix![&[4]]).expect_err("there is no a[4]");
    println!("  {:<32} {error}", "a[[4]]");
    Ok(())
}

fn partitions(dev: &Device) -> Result<()> {
    println!("\nValues 1 to 7, partitioned by the keys [0, 0, 0, 1, 2, 2, 2]");
    let parts = Partitions::runs(&dev.vector(&[0, 0, 0, 1, 2, 2, 2])?)?;
    let values = dev.arange(1, 8, 1)?;
    show(
        "lead by 1",
        parts.lead(&values, 1)?.to_vec()?,
        [Some(2), Some(3), None, None, Some(6), Some(7), None],
    );
    show("lag by 2, or 0", parts.lag_or(&values, 2, 0)?.to_vec()?, [0, 0, 1, 0, 0, 0, 5]);
    Ok(())
}

fn jagged(dev: &Device) -> Result<()> {
    let rows = [vec![1.0f32, 2.0], vec![], vec![3.0, 4.0, 5.0]];
    println!("\nThe jagged array {rows:?}");
    show("sum of each row", Jagged::from_rows(dev, &rows)?.sum()?.to_vec()?, [3.0, 0.0, 12.0]);
    Ok(())
}

fn matrices(dev: &Device) -> Result<()> {
    let m = dev.matrix([3, 2], &[1.0, 8.0, 2.0, 4.0, 3.0, 0.0])?;
    println!("\nThe matrix\n{m}");
    show("row 1", m.get_row(1)?.to_vec()?, [2.0, 4.0]);
    show(
        "columns [1, 1]",
        m.copycols(&dev.vector(&[1, 1])?)?.to_vec()?,
        [8.0, 8.0, 4.0, 4.0, 0.0, 0.0],
    );
    show("transpose", m.transpose()?.to_vec()?, [1.0, 2.0, 3.0, 8.0, 4.0, 0.0]);
    show("least and greatest", (m.amin()?, m.amax()?), (0.0, 8.0));
    show(
        "mean and sd",
        m.mean_sd(Ddof(1)).map(|(mean, sd)| format!("{mean:.6} {sd:.6}"))?,
        "3.000000 2.828427",
    );
    let (means, sds) = m.mean_sd_axis(Axis(0), Ddof(1))?;
    show(
        "means and sds of the columns",
        [means.to_vec()?, sds.to_vec()?],
        [[2.0, 4.0], [1.0, 4.0]],
    );

    let spd = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 10.0])?;
    println!("\nThe positive definite matrix\n{spd}");
    show(
        "Cholesky factor",
        format!("{:.6?}", spd.cholesky(Triangle::Lower)?.to_vec()?),
        "[2.000000, 0.000000, 1.000000, 3.000000]",
    );
    Ok(())
}
