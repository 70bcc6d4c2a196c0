//! Reductions and scans of a closure's values by segment and by group.

use warpmat::{Jagged, Partitions, Result, gpu};

use super::reduce::affine;
use crate::common::{assert_refused, assert_same, device, values};

#[test]
fn segments_of_any_length_give_what_plain_loops_do() -> Result<()> {
    let dev = device();
    let rows = [0, 3, 0, 0, 9000, 1, 31, 4000, 0].map(|len| values::<i32>(len, len as u64));
    let jagged = Jagged::from_rows(&dev, &rows)?;
    let greatest = gpu!((&jagged, 2).map(|x: i32, a: i32| a * x).by(&jagged).max())?;
    assert_eq!(greatest.to_vec()?, rows.each_ref().map(|row| row.iter().map(|x| 2 * x).max()));
    let composed = gpu!(
        (&jagged).map(|x: i32| affine::of(x)).by(&jagged).fold(affine::IDENTITY, affine::then)
    )?;
    let compose =
        |row: &Vec<i32>| row.iter().map(|&x| affine::of(x)).fold(affine::IDENTITY, affine::then);
    assert_eq!(composed.to_vec()?, rows.each_ref().map(compose));
    Ok(())
}

#[test]
fn groups_are_found_wherever_their_rows_are() -> Result<()> {
    let dev = device();
    let (keys, x) = (values::<u8>(5000, 1), values::<i32>(5000, 2));
    let (groups, x) = (Partitions::groups(&dev.vector(&keys)?)?, dev.vector(&x)?);
    let squares = x.mul(&x)?;
    let means = |x: &warpmat::Vector<i32>| gpu!(x.map(|x: i32| x * x).by(&groups).mean());
    assert_same(&means(&x)?.to_vec()?, &groups.split(&squares)?.mean()?.to_vec()?, "means");
    assert_refused(means(&dev.zeros([4])?), &["5000 elements", "[4]"]);
    let running = gpu!((&x).map(|x: i32| x * x).by(&groups).cumsum())?;
    assert_same(&running.to_vec()?, &groups.cumsum(&squares)?.to_vec()?, "running sums");
    Ok(())
}
