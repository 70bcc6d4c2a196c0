//! The kinds of argument beside elements.

use warpmat::{Axis, Ddof, Jagged, Random, Result, gpu, ix};

use crate::common::{assert_close, assert_refused, device, in_every_layout};

#[test]
fn a_whole_array_may_be_any_view() -> Result<()> {
    let dev = device();
    let codes = dev.vector(&[5u32, 0, 3])?;
    for table in in_every_layout(&dev, &[2, 3], &[10.0, 11.0, 12.0, 13.0, 14.0, 15.0], f32::NAN)? {
        let table = table.view();
        let (flat, corner) = gpu!((&codes, &table, table.as_rank()?).map(
            |c: u32, flat: &[f32], view: &View<f32, 2>| (
                flat[c as usize],
                view[[1, c as usize % 3]]
            )
        ))?;
        assert_eq!(
            (flat.to_vec()?, corner.to_vec()?),
            (vec![15.0, 10.0, 13.0], vec![15.0, 13.0, 13.0])
        );
    }
    Ok(())
}

#[test]
fn positions_count_and_broadcast() -> Result<()> {
    let dev = device();
    let (flat, both) = (dev.positions([2, 1, 1]), dev.positions([2, 3]));
    let found = gpu!((flat, both, 1000).map(|k: usize, [i, j]: [usize; 2], n: usize| (n
        + 100 * k
        + 10 * i
        + j)
        as u32))?;
    assert_eq!(found.shape(), [2, 2, 3]);
    assert_eq!(found.sub(1000)?.to_vec()?, [0, 1, 2, 10, 11, 12, 100, 101, 102, 110, 111, 112]);
    Ok(())
}

#[test]
fn the_last_axis_can_be_one_element() -> Result<()> {
    let dev = device();
    let mut turned = dev.zeros::<i16, _>([2, 3])?;
    let mut turn = |points: &warpmat::ArrayRef<i16>| {
        gpu!(
            (&mut turned, points)
                .for_each(|to: &mut [i16; 3], [x, y, z]: [i16; 3]| *to = [z, x, y])
        )?;
        turned.to_vec()
    };
    for points in in_every_layout(&dev, &[2, 3], &[1, 2, 3, 4, 5, 6], 0)? {
        assert_eq!(turn(&points.view())?, [3, 1, 2, 6, 4, 5], "{}", points.name);
    }
    assert_refused(turn(&dev.zeros(&[2, 4])?), &["takes 3 elements", "[2, 4]"]);
    Ok(())
}

#[test]
fn each_call_gets_its_own_segment_or_row() -> Result<()> {
    let dev = device();
    let mut jagged =
        Jagged::from_rows(&dev, &[vec![1, 2, 3], vec![], vec![4], vec![5, 6], vec![]])?;
    let mut lasts = dev.zeros([5, 2])?;
    gpu!((&mut jagged).for_each(|own: &mut [i32]| own.reverse()))?;
    gpu!((&mut lasts, &jagged, &jagged).for_each(
        |row: &mut [i32], own: &[i32], all: &Segments<i32>| {
            row[0] += own.last().copied().unwrap_or(-1);
            row[1] += all[3][0];
        }
    ))?;
    assert_eq!(lasts.to_vec()?, [1, 6, -1, 6, 4, 6, 5, 6, -1, 6]);
    Ok(())
}

#[test]
fn atomics_are_updated_once_for_each_position() -> Result<()> {
    let dev = device();
    let mut counts = dev.zeros([3])?;
    for len in [1, 5, 1001] {
        counts.fill(0)?;
        gpu!((dev.positions([len]), &mut counts).for_each(|i: usize, counts: &[AtomicU32]| {
            counts[i % 3].fetch_add(1, Relaxed);
        }))?;
        assert_eq!(counts.to_vec()?, [2, 1, 0].map(|ahead| ((len + ahead) / 3) as u32));
    }
    Ok(())
}

#[test]
fn each_position_has_a_random_stream_that_moves_on() -> Result<()> {
    let dev = device();
    let draw = |random: &mut Random| {
        gpu!(
            (dev.positions([40, 101]), random)
                .map(|_: usize, rng: &mut Generator| { rng.normal::<f64>() + rng.normal::<f64>() })
        )
    };
    let mut random = Random::new(&dev, 1)?;
    let (first, second) = (draw(&mut random)?, draw(&mut random)?);
    assert_eq!(first.to_vec()?, draw(&mut Random::new(&dev, 1)?)?.to_vec()?);
    assert!(
        !first.equal(&second)?.any()?
            && !first.slice(ix![0])?.equal(&first.slice(ix![1])?)?.any()?
    );
    assert_close(first.mean()?, 0.0, 0.1, "the mean");
    assert_close(first.var_axis(Axis(1), Ddof(1))?.mean()?, 2.0, 0.2, "the variance");

    let (again, drawn) = dev.record(|| draw(&mut random))?;
    let recorded = drawn.to_vec()?;
    again.try_replay()?;
    assert_ne!(drawn.to_vec()?, recorded);
    Ok(())
}
