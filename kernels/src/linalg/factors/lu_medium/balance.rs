//! [Balances](crate::linalg::factors::scaling) a block's matrix.

use warpmat_std::prelude::*;

use super::super::scaling::{
    ByDiagonal, Candidates, Peak, Span, Units, Votes, divided, widest_spread,
};
use super::{Tile, max_order};
use crate::Real;
use crate::array::every;

impl<T: Real, const OWN: usize> Tile<T, OWN> {
    /// Returns the units of each row and column.
    ///
    /// # Safety
    /// The block must call it.
    pub unsafe fn balance(self) -> Shared<Units> {
        let (units, halves) = (shared![Units; max_order(OWN)], shared![i32; max_order(OWN)]);
        let (line, none) = (self.line(), [Peak::default(); 2]);
        let peak = |row, column| Peak::of(self.at(row, column).load(0));
        let higher = |a: [Peak; 2], b: [Peak; 2]| [a[0].max(b[0]), a[1].max(b[1])];
        let as_units =
            |[row, column]: [Peak; 2]| Units { row: row.exponent(), column: column.exponent() };

        let own = peak(line, line);
        self.publish(halves, line, own.half());
        let scaled = self.over_lines(
            Peak::default(),
            |other| peak(line, other).in_unit(halves.load(other)),
            Peak::max,
        );
        let first =
            as_units(self.over_lines(none, |other| [peak(line, other), peak(other, line)], higher));
        self.publish(units, line, first);
        let measured = |other| {
            let theirs = units.load(other);
            [peak(line, other).in_unit(theirs.column), peak(other, line).in_unit(theirs.row)]
        };
        let second = as_units(self.over_lines(none, measured, higher));

        let candidates =
            Candidates::new(first, second, ByDiagonal { own, scaled: scaled.in_unit(own.half()) });
        let votes = if self.leads_line() { candidates.votes() } else { Votes::default() };
        let picked = candidates.pick(block::reduce(votes, Votes::default(), Votes::join));
        let settled = block::reduce(Span::of(picked), Span::EMPTY, Span::join)
            .settle(picked, widest_spread::<T>(false));
        self.publish(units, line, settled);
        if thread::thread_idx_x() / 2 == line {
            for column in every(thread::thread_idx_x() % 2, self.order, 2) {
                let element = self.at(line, column);
                element.store(0, divided(element.load(0), settled.row + units.load(column).column));
            }
        }
        block::sync();
        units
    }
}
