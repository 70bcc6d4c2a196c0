//! Order statistics, histograms, groups and sampling, against plain loops and against NumPy and pandas.

mod groups;
mod histogram;
mod prices;
mod quantile;
mod rank;
mod sampling;
mod scratch;
mod sort;

use warpmat::io::Npz;
use warpmat::{Device, Result};

use crate::common::{assert_close, large_or};

/// The longest line that one block sorts.
const SHORT: usize = 4352;

/// One of the arrays that `fixtures/make_answers.py` saved.
pub fn answer(dev: &Device, name: &str) -> Result<Vec<f64>> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    std::io::Write::write_all(&mut file, include_bytes!("fixtures/answers.npz")).unwrap();
    Npz::open(file.path())?.read::<f64>(dev, name)?.to_vec()
}

/// Each within `tolerance` of what is expected, relative to that where it is above 1.
#[track_caller]
pub fn assert_all_close(
    found: &[f64],
    expected: &[f64],
    tolerance: f64,
    context: impl std::fmt::Debug,
) {
    assert_eq!(found.len(), expected.len(), "lengths, in {context:?}");
    for (place, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let scale = if expected.is_finite() { expected.abs().max(1.0) } else { 0.0 };
        assert_close(found, expected, tolerance * scale, (place, &context));
    }
}

/// Of segments: empty, tiny, around each edge of a block, and long.
fn mixed_lengths() -> Vec<usize> {
    let tiny = (0..large_or(300, 30)).map(|segment| segment % 20);
    tiny.chain([SHORT + 1, 0, 700, SHORT, large_or(11_000, 1), 35, 0]).collect()
}

fn cut<T: Clone>(mut values: &[T], lengths: &[usize]) -> Vec<Vec<T>> {
    lengths.iter().map(|&len| values.split_off(..len).unwrap().to_vec()).collect()
}
