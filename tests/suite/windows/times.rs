//! Windows by a column of times.

use fastrand::Rng;
use warpmat::{Jagged, Partitions, Result};

use super::rolling::Reference;
use super::{lines_of, marked};
use crate::common::{assert_refused, device, large_or, values};

#[test]
fn a_window_takes_the_rows_within_its_span() -> Result<()> {
    let (dev, lengths, mut rng) = (device(), [1, large_or(470, 60), 0, 40], Rng::with_seed(1));
    let (lines, mut times) = (lines_of(&lengths), Vec::<i32>::new());
    for (row, line) in lines.iter().enumerate() {
        times.push(if row == line.start {
            -50
        } else {
            times[row - 1] + [0, 0, 1, 1, 2, 60][rng.usize(..6)]
        });
    }
    let values = values::<f64>(times.len(), 2);
    let jagged =
        Jagged::from_lengths(dev.vector(&values)?, &dev.vector(&lengths.map(|len| len as i64))?)?;
    let (whole, values) = (dev.vector(&times)?, Vec::from_iter(values.into_iter().map(Some)));
    let halves = whole.cast::<f32>()?.mul(0.5)?;
    for (span, is_centred) in [(1, false), (4, true), (5, true), (700, false)] {
        let windows = lines.iter().enumerate().map(|(row, line)| {
            let twice_apart = |other: usize| 2 * (times[other] - times[row]);
            let start = line
                .clone()
                .find(|&it| twice_apart(it) > if is_centred { -span } else { -2 * span });
            let last = line
                .clone()
                .rfind(|&it| if is_centred { twice_apart(it) <= span } else { it == row });
            start.unwrap()..last.unwrap() + 1
        });
        let rolling = match span % 2 {
            0 => jagged.rolling_by(&whole, span)?,
            _ => jagged.rolling_by(&halves, span as f32 / 2.0)?,
        };
        Reference::new(&values, windows, 1).check(&if is_centred {
            rolling.centred()
        } else {
            rolling
        })?;
    }
    Ok(())
}

#[test]
fn times_may_span_their_whole_type() -> Result<()> {
    let dev = device();
    let x = dev.vector(&[1.0, 2.0, 4.0f64])?;
    assert_eq!(
        marked(x.rolling_by(&*dev.vector(&[i64::MIN, 1, i64::MAX])?, i64::MAX)?.sum())?,
        [1.0, 2.0, 6.0]
    );
    assert_eq!(
        marked(x.rolling_by(&*dev.vector(&[0, 1, u64::MAX])?, u64::MAX)?.sum())?,
        [1.0, 3.0, 6.0]
    );
    Ok(())
}

#[test]
fn bad_times_are_quoted_with_their_rows() -> Result<()> {
    let dev = device();
    let (x, times) = (dev.vector(&[1.0, 2.0, 4.0, 8.0f64])?, dev.vector(&[25, 30, 17, 40])?);
    assert_refused(x.rolling_by(&times, 5), &["rolling_by", "from 30 to 17", "row 2"]);
    let shops = Partitions::groups(&dev.vector(&[7, 9, 7, 9])?)?;
    assert_refused(shops.rolling_by(&x, &times, 5), &["from 25 to 17", "row 2"]);
    assert_refused(x.rolling_by(&times, -3), &["-3"]);
    assert_refused(x.rolling_by(&x, f64::NAN), &["NaN"]);
    assert_refused(x.rolling_by(&*dev.vector(&[f64::NAN, 1.0, 2.0, 3.0])?, 1.0), &["row 0", "NaN"]);
    assert_refused(x.rolling_by(&*dev.vector(&[1, 2])?, 1), &["4 rows", "2"]);
    Ok(())
}
