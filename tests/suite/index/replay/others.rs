//! Operations along axes, arithmetic that broadcasts, and sorting.

use warpmat::{AnyRank, Axis, Ddof, Direction, Rank, SearchSide};

use super::{Case, array, replay, sizes};

const CASES: &str = include_str!("others.txt");

fn axes_of(case: &Case) -> Vec<Axis> {
    sizes(case.operands[case.operands.len() - 1]).into_iter().map(Axis).collect()
}

#[test]
fn takes_along_an_axis() {
    replay(CASES, &["take_along_axis"], |dev, case| {
        let (a, b) = (
            array::<i32>(dev, case.operands[0], case.number),
            array::<i64>(dev, case.operands[1], case.number / 2),
        );
        a.view().take_along_axis(&b.view(), axes_of(case)[0])
    });
}

#[test]
fn reduces_over_axes() {
    let ops = [
        "sum",
        "prod",
        "mean",
        "var",
        "amin",
        "amax",
        "argmin",
        "argmax",
        "count_nonzero",
        "cumsum",
    ];
    replay(CASES, &ops, |dev, case| {
        let (a, axes) = (array::<f64>(dev, case.operands[0], case.number), axes_of(case));
        let (a, axes) = (a.view(), &axes[..]);
        match case.op {
            "sum" => a.sum_axis(axes),
            "prod" => a.prod_axis(axes),
            "mean" => a.mean_axis(axes),
            "var" => a.var_axis(axes, Ddof(0)),
            "amin" => a.amin_axis(axes),
            "amax" => a.amax_axis(axes),
            "argmin" => a.argmin_axis(axes)?.cast(),
            "argmax" => a.argmax_axis(axes)?.cast(),
            "count_nonzero" => a.count_nonzero_axis(axes)?.cast(),
            _ => a.cumsum_axis(axes[0]),
        }
    });
}

#[test]
fn broadcasts_arithmetic() {
    let ops = ["add", "subtract", "multiply", "divide", "minimum", "maximum", "less"];
    replay(CASES, &ops, |dev, case| {
        let (a, b) = (
            array::<f64>(dev, case.operands[0], case.number),
            array::<f64>(dev, case.operands[1], case.number / 2),
        );
        let (a, b) = (a.view(), &b.view());
        match case.op {
            "add" => a.add(b),
            "subtract" => a.sub(b),
            "multiply" => a.mul(b),
            "divide" => a.div(b),
            "minimum" => a.minimum(b),
            "maximum" => a.maximum(b),
            _ => a.less(b)?.cast(),
        }
    });
}

#[test]
fn sorts_and_searches() {
    replay(CASES, &["sort", "argsort", "searchsorted_left", "searchsorted_right"], |dev, case| {
        let a = array::<f64>(dev, case.operands[0], case.number);
        let a = a.view().as_rank::<Rank<1>>()?;
        let search = |side| {
            a.searchsorted(&array(dev, case.operands[1], case.number / 2).view(), side)?.cast()
        };
        match case.op {
            "sort" => a.sort(Direction::Ascending)?.into_rank::<AnyRank>(),
            "argsort" => a.argsort(Direction::Ascending)?.cast()?.into_rank(),
            "searchsorted_left" => search(SearchSide::Left),
            _ => search(SearchSide::Right),
        }
    });
}
