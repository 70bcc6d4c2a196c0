//! Element-wise operations.

use warpmat::ix;

use crate::harness::{Suite, check, data};

const LEN: usize = 1 << 28;

fn subtract_row(suite: &mut Suite, name: &'static str, columns: usize) {
    suite.case(name, move |dev, timer| {
        let rows = LEN / columns;
        let (values, subtrahends) =
            (data::uniform_f32(rows * columns, 1), data::uniform_f32(columns, 2));
        let (m, row) = (dev.matrix([rows, columns], &values)?, dev.vector(&subtrahends)?);
        check::equal(&m.sub(&row)?.to_vec()?, values.len(), |i| {
            values[i] - subtrahends[i % columns]
        });
        timer.time(|| m.sub(&row))
    });
}

fn exp(suite: &mut Suite, name: &'static str, skipped: usize) {
    suite.case(name, move |dev, timer| {
        let values = data::uniform_f32(skipped + LEN, 1);
        let stored = dev.vector(&values)?;
        let x = stored.slice(ix![skipped..])?;
        check::close(&x.exp()?.to_vec()?, LEN, 1e-6, |i| f64::from(values[skipped + i]).exp());
        timer.time(|| x.exp())
    });
}

pub fn add_cases(suite: &mut Suite) {
    subtract_row(suite, "subtract_row", 256);
    subtract_row(suite, "subtract_row/odd", 255);
    exp(suite, "exp", 0);
    exp(suite, "exp/offset", 1);
}
