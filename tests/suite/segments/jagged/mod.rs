//! Jagged arrays, against plain loops over their rows.

#[cfg(feature = "arrow")]
mod arrow;
mod awkward;
mod boxes;
mod build;
mod per_element;
mod rearrange;
mod reductions;
mod sort;

use fastrand::Rng;
use warpmat::{Device, Element, Jagged, Result};
use warpmat_kernels::algorithms::segments::balance::{CHUNK, SLOTS, THREADS};

use crate::common::{Sample, around, assert_same, values};

/// The elements and ends of segments that one block takes.
const TILE: usize = SLOTS as usize;
/// The elements in the tiles whose pieces one block joins.
const JOINED: usize = TILE * THREADS as usize;

/// Named lists of lengths.
type Patterns = Vec<(String, Vec<usize>)>;

/// Some of everything, over a few tiles.
fn mixed_lengths(seed: u64) -> Vec<usize> {
    let mut rng = Rng::with_seed(seed);
    let mut lengths: Vec<_> = (0..200).map(|_| rng.usize(..=16)).collect();
    lengths.extend([0, 0, 0, 1, 70, 1100, TILE + 900]);
    rng.shuffle(&mut lengths);
    lengths
}

/// Lengths that put the ends of segments on each side of every edge within and between tiles.
fn patterns() -> Patterns {
    let chunk = CHUNK as usize;
    let mut patterns = vec![
        ("none".to_owned(), vec![]),
        ("one empty".to_owned(), vec![0]),
        ("all empty".to_owned(), vec![0; TILE + 1]),
        ("ones".to_owned(), vec![1; TILE / 2 + 1]),
        ("whole chunks".to_owned(), vec![chunk; 130]),
        ("small edges".to_owned(), around(&[16, chunk, 2 * chunk, 32 * chunk])),
        ("one giant".to_owned(), vec![3 * TILE + 5]),
        ("empties between".to_owned(), [vec![TILE + 3], vec![0; 2 * TILE], vec![2]].concat()),
        ("mixed".to_owned(), mixed_lengths(1)),
    ];
    for len in around(&[TILE - 1, 2 * TILE]) {
        patterns.push((format!("{len} alone"), vec![len]));
        patterns.push((format!("{len} and more"), vec![len, 0, 40]));
    }
    patterns
}

fn rows_of<T: Clone>(values: &[T], lengths: &[usize]) -> Vec<Vec<T>> {
    let mut rest = values;
    lengths.iter().map(|&len| rest.split_off(..len).unwrap().to_vec()).collect()
}

/// Seeded rows of these lengths, on the host and on the device.
fn sample<T: Sample>(dev: &Device, lengths: &[usize]) -> Result<(Vec<Vec<T>>, Jagged<T>)> {
    let rows = rows_of(&values(lengths.iter().sum(), lengths.len() as u64), lengths);
    Jagged::from_rows(dev, &rows).map(|jagged| (rows, jagged))
}

fn per_row<T, U>(rows: &[Vec<T>], result: impl Fn(&[T]) -> U) -> Vec<U> {
    rows.iter().map(|row| result(row)).collect()
}

#[track_caller]
fn assert_rows<T: Element>(found: &Jagged<T>, expected: &[Vec<T>], context: &str) -> Result<()> {
    assert_same(&found.lengths()?.to_vec()?, &per_row(expected, |row| row.len() as i64), context);
    assert_same(&found.values().to_vec()?, &expected.concat(), context);
    Ok(())
}
