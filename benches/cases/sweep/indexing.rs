//! The sweep's indexing, searches and sorts. Indices are `i64`, and uniform.

use std::time::Duration;

use warpmat::{Device, Direction, Number, Result, SearchSide, Vector, ix};
use warpmat_kernels::Scalar;

use super::arrays::measure;
use super::case::{Case, Op};
use super::input::{Input, Lines, bound, check_samples, uniform};
use crate::harness::{Timer, check, data};

/// The input of a case whose first size is its length.
pub fn vector<T: Number>(case: &Case, dev: &Device) -> Result<Input<T>> {
    Input::new(dev, &case.sizes[..1], case.view, 1)
}

/// With as many indices as the axis is long.
pub fn gather<T: Number>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let (input, lines) = (Input::<T>::of(case, dev)?, Lines::of(case));
    let picks = data::integers::<i64>(lines.len, lines.len, 2);
    let (x, i) = (input.view()?, dev.vector(&picks)?);
    let call = || match case.axis {
        0 => x.gather_deferred(ix![&i]),
        1 => x.gather_deferred(ix![.., &i]),
        2 => x.gather_deferred(ix![.., .., &i]),
        _ => x.gather_deferred(ix![.., .., .., &i]),
    };
    check_samples(&call()?.wait()?, input.len(), 0.0, |index| {
        let (line, place) = lines.locate(index);
        input.at(lines.index(line, picks[place] as usize))
    })?;
    timer.time(call)
}

pub fn scatter<T: Number>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let (input, bins, adds) = (vector::<T>(case, dev)?, case.sizes[1], case.op == Op::ScatterAdd);
    let targets = data::integers::<i64>(input.len(), bins, 2);
    let (x, i, mut table) = (input.view()?, dev.vector(&targets)?, dev.zeros([bins])?);
    let call = |table: &mut Vector<T>| match adds {
        true => table.scatter_add_deferred(ix![&i], &x),
        false => table.scatter_deferred(ix![&i], &x),
    };
    call(&mut table)?.wait()?;
    check_samples(&table, bins, case.tolerance(), |bin| {
        let own = (0..input.len()).filter(|&at| targets[at] == bin as i64);
        let mut values = own.map(|at| input.at(at));
        if adds { values.sum() } else { values.next_back().unwrap_or(0.0) }
    })?;
    timer.time(|| call(&mut table))
}

/// It keeps the lower half of the values.
pub fn mask<T: Number>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let (input, middle) = (Input::<T>::of(case, dev)?, bound(T::DTYPE) / 2.0);
    let x = input.view()?;
    let mask = x.less(middle.cast::<T>())?;
    let values = (0..input.len()).map(|at| input.at(at));
    let kept = Vec::from_iter(values.filter(|&value| value < middle.into()));
    measure((case, timer), || x.gather(ix![&mask]), kept.len(), |at| kept[at])
}

pub fn searchsorted<T: Number>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let (input, len) = (vector::<T>(case, dev)?, case.sizes[1]);
    let table = uniform::<T>(dev, &[len], 2)?.into_shape([len])?.sort(Direction::Ascending)?;
    let (x, edges) = (input.view()?, table.cast::<f64>()?.to_vec()?);
    let call = || table.searchsorted_deferred(&x, SearchSide::Left);
    check_samples(&call()?.wait()?, input.len(), 0.0, |at| {
        edges.partition_point(|&edge| edge < input.at(at)) as f64
    })?;
    timer.time(call)
}

pub fn argsort<T: Number>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let input = vector::<T>(case, dev)?;
    let view = input.view()?;
    let x = view.reshape([input.len()])?;
    let order = x.argsort(Direction::Ascending)?.to_vec()?;
    let key = |at: usize| (input.at(order[at] as usize), order[at]);
    let rises = data::tabulate(order.len() - 1, |at| key(at) < key(at + 1));
    check::equal(&rises, input.len() - 1, |_| true);
    timer.time(|| x.argsort(Direction::Ascending))
}
