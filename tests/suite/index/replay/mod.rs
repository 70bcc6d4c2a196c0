//! Random cases with NumPy's answers, which `make_cases.py` wrote and describes.

mod indexing;
mod others;

use std::fmt::Debug;
use std::str::FromStr;

use warpmat::{Array, Device, Element, Error, Result};

use crate::common::{self, Sample, Stored, assert_close, in_every_layout};

/// Means and variances are rounded differently. All else is exact.
const TOLERANCE: f64 = 1e-13;

/// One line of a file.
struct Case<'a> {
    op: &'a str,
    operands: Vec<&'a str>,
    /// Its number, by which layouts take turns.
    number: usize,
}

/// Runs each case of these operations, and compares what comes of it with NumPy's answer.
fn replay<T: Sample>(lines: &str, ops: &[&str], run: impl Fn(&Device, &Case) -> Result<Array<T>>) {
    let dev = common::device();
    for &op in ops {
        let lines = lines.lines().filter(|line| line.split(' ').next() == Some(op));
        assert!(lines.clone().next().is_some(), "there are no cases of {op}");
        for (number, line) in lines.enumerate() {
            let (call, answer) = line.split_once(" -> ").unwrap();
            let case = Case { op, operands: call.split(' ').skip(1).collect(), number };
            match run(&dev, &case) {
                Ok(found) => {
                    assert!(answer.starts_with('['), "no error in {line}");
                    assert_eq!(found.shape(), sizes(answer), "in {line}");
                    for (found, expected) in
                        found.to_vec().unwrap().into_iter().zip(data::<f64>(answer))
                    {
                        assert_close(found.to_f64(), expected, TOLERANCE * expected.abs(), line);
                    }
                }
                Err(Error::Index { index, axis, len, .. }) => {
                    assert_eq!(format!("error[{index},{axis},{len}]"), answer, "in {line}");
                }
                Err(Error::Shape { .. } | Error::Argument { .. }) if answer == "error[]" => {}
                Err(error) => panic!("{error} in {line}"),
            }
        }
    }
}

fn numbers<N: FromStr<Err: Debug>>(list: &str) -> Vec<N> {
    list.split_terminator(',').map(|number| number.parse().unwrap()).collect()
}

/// What stands between a word's brackets.
fn sizes(word: &str) -> Vec<usize> {
    numbers(word.split(['[', ']']).nth(1).unwrap())
}

/// What stands after them.
fn data<T: Element>(word: &str) -> Vec<T> {
    numbers(word.split_once(']').unwrap().1).into_iter().map(T::from_f64).collect()
}

/// `values` in one of the layouts, which `turn` picks.
fn stored<T: Element>(dev: &Device, shape: &[usize], values: &[T], turn: usize) -> Stored<T> {
    let mut layouts = in_every_layout(dev, shape, values, T::ONE).unwrap();
    layouts.swap_remove(turn % layouts.len())
}

fn array<T: Element>(dev: &Device, word: &str, turn: usize) -> Stored<T> {
    stored(dev, &sizes(word), &data(word), turn)
}
