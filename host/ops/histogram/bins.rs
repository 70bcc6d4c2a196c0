//! The bins of a histogram, and their edges.

use std::ops::RangeInclusive;

use crate::engine::histogram::Binning;
use crate::error::ensure;
use crate::{ArrayRef, Element, Rank, Result};

/// Bins have numbers of 32 bits, with room to spare for those that stand for none.
pub(crate) const MOST_BINS: usize = 1 << 30;

/// The bins of a [`histogram`](ArrayRef::histogram). Each holds its lower edge, and the last its upper one too.
#[derive(Clone, Debug, PartialEq)]
pub struct Bins(Choice);

#[derive(Clone, Debug, PartialEq)]
enum Choice {
    Even(usize, Option<RangeInclusive<f64>>),
    Given(Vec<f64>),
}

impl Bins {
    /// So many of one width, from the least value to the greatest. The call waits to learn those.
    pub fn even(count: usize) -> Self {
        Self(Choice::Even(count, None))
    }

    /// So many of one width over `range`.
    pub fn over(count: usize, range: RangeInclusive<f64>) -> Self {
        Self(Choice::Even(count, Some(range)))
    }

    /// Those between these edges, which must never fall.
    pub fn edges(edges: &[f64]) -> Self {
        Self(Choice::Given(edges.to_vec()))
    }

    pub(super) fn count(&self, op: &'static str) -> Result<usize> {
        let count = match &self.0 {
            Choice::Even(count, _) => *count,
            Choice::Given(edges) => {
                ensure!(
                    edges.len() > 1,
                    Argument,
                    op,
                    "there must be at least 2 edges, not {}",
                    edges.len()
                );
                edges.len() - 1
            }
        };
        require_countable(op, count).map(|()| count)
    }

    pub(super) fn binning<T: Element>(
        self,
        op: &'static str,
        values: &ArrayRef<T, Rank<1>>,
    ) -> Result<Binning> {
        let count = self.count(op)?;
        match self.0 {
            Choice::Given(edges) => {
                require_rising(op, &edges)?;
                Binning::given(values.device(), &edges)
            }
            Choice::Even(_, given) => {
                let (low, high) = given.map_or_else(|| range_of(values), Ok)?.into_inner();
                ensure!(
                    low.is_finite() && high.is_finite(),
                    Argument,
                    op,
                    "the range {low}..={high} is not finite"
                );
                ensure!(low <= high, Argument, op, "the range {low}..={high} is empty");
                // As in NumPy, a range of one value is widened, and edges have the precision of the elements.
                let is_narrow = size_of::<T::Real>() == size_of::<f32>();
                let range = if low == high { around(low, count, is_narrow) } else { [low, high] };
                Binning::even(values.device(), count, range, is_narrow)
            }
        }
    }
}

pub(super) fn require_countable(op: &'static str, bins: usize) -> Result<()> {
    ensure!(
        (1..=MOST_BINS).contains(&bins),
        Argument,
        op,
        "there must be 1 to {MOST_BINS} bins, not {bins}"
    );
    Ok(())
}

/// Half a unit to each side, or as far as it takes to tell the edges of `count` bins apart.
fn around(value: f64, count: usize, is_narrow: bool) -> [f64; 2] {
    let epsilon = if is_narrow { f32::EPSILON.into() } else { f64::EPSILON };
    let step = value.abs() * epsilon;
    let reach = if step * count as f64 > 1.0 { step * count as f64 } else { 0.5 };
    [(value - reach).max(f64::MIN), (value + reach).min(f64::MAX)]
}

fn require_rising(op: &'static str, edges: &[f64]) -> Result<()> {
    for (place, &[earlier, later]) in edges.array_windows().enumerate() {
        ensure!(
            earlier <= later,
            Argument,
            op,
            "the edges are not in order: edge {} is {later}, after {earlier}",
            place + 1
        );
    }
    Ok(())
}

/// That of the numbers among them, or as in NumPy 0 to 1 if there are none.
fn range_of<T: Element>(values: &ArrayRef<T, Rank<1>>) -> Result<RangeInclusive<f64>> {
    let Some((least, greatest)) = values.extremes()?.filter(|(least, _)| !least.is_nan()) else {
        return Ok(0.0..=1.0);
    };
    // An integer may lie between two floats.
    let (low, high) = (least.cast::<f64>(), greatest.cast::<f64>());
    let low = if T::from_f64(low) > least { low.next_down() } else { low };
    Ok(low..=if T::from_f64(high) < greatest { high.next_up() } else { high })
}
