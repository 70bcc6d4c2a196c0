//! A call of each kind, on operands `a` and `b` and an array `out` that it may write.

use warpmat::Direction::Ascending;
use warpmat::Triangle::Lower;
use warpmat::{
    ArrayRef, ArrayViewMut, Axis, Bins, CheckedIndices, Cholesky, Ddof, Ellipsis, Groups, Jagged,
    Norm, Nullable, Partitions, Random, Rank, Result, SearchSide, Side, Ties, io, ix,
};

use super::operands::Views;

pub struct Call {
    pub source: &'static str,
    pub run: fn(&Views<'_>, &Views<'_>, &mut ArrayRef<f64>) -> Result<()>,
}

impl Call {
    /// Whether the call names this one of `a`, `b` and `out`.
    pub fn uses(&self, operand: &str) -> bool {
        self.source.split(|c: char| !c.is_alphanumeric()).any(|word| word == operand)
    }
}

macro_rules! calls {
    (|$a:ident, $b:ident, $out:ident| $($call:expr;)*) => {
        &[$(Call {
            source: stringify!($call),
            run: |$a, $b, $out| {
                let _ = (&$a, &$b, &$out);
                $call.map(drop)
            },
        }),*]
    };
}

pub fn all() -> impl Iterator<Item = &'static Call> {
    BOUNDED.iter().chain(READING)
}

/// These take no longer than it takes to write what they allocate or are given to write.
pub const BOUNDED: &[Call] = calls! { |a, b, out|
    a.to_vec();
    Ok(a.to_string());
    io::to_ndarray(a);
    a.transpose();
    a.transpose_into(out);
    a.diagonal(1)?.try_clone();
    a.slice(ix![Ellipsis, ..;-1])?.cast::<i32>();
    a.matrix()?.get_col(0);
    a.device().concatenate(&[a, b], Axis(0));
    a.device().stack(&[a, b], Axis(1));
    out.t_mut().copy_from(a);
    out.t_mut().copy_from_host(&[]);
    matrix(out)?.insert([0, 0], &*a.matrix()?);
    matrix(out)?.set_row(0, &*a.vector()?);
    matrix(out)?.duplicate_vector(&*a.vector()?, [1, 1], 1);
    matrix(out)?.copytile([0, 0], .., ..);
    matrix(out)?.copy_triangle(Lower);

    a.add(&b.values);
    a.indices.div(&b.indices);
    a.hypot(&b.values);
    a.less(&b.values);
    a.is_finite();
    a.mask.select(&b.values, 0.0);
    out.axpy(2.0, a);
    out.copy_where(&a.mask, &b.values);
    Random::new(a.device(), 1)?.normal(0.0f64, 1.0, a.shape());
    Random::new(a.device(), 1)?.uniform_into(0.0..1.0, out);

    a.gather(ix![&b.indices]);
    a.gather(ix![Ellipsis, &b.indices]);
    a.gather(ix![&b.indices, &b.indices]);
    a.gather(ix![&b.mask]);
    a.gather(ix![.., &b.mask]);
    a.gather(ix![&[0, -1]]);
    a.gather(ix![..;-1]);
    a.gather(ix![&CheckedIndices::new(&b.indices, 1)?]);
    a.gather_into(ix![&b.indices], out);
    a.take_along_axis(&b.indices, Axis(0));
    a.matrix()?.copycols(&*b.list()?);
    a.nonzero();
    out.scatter(ix![&b.mask], &**a);
    out.scatter(ix![Ellipsis], &**a);
    out.scatter_add(ix![Ellipsis, &b.mask], &**a);

    a.cumsum();
    a.cumsum_axis(Axis(0));
    a.cumsum_axis_into(Axis(1), out);
    a.vector()?.sort_and_argsort(Ascending);
    a.vector()?.searchsorted(b, SearchSide::Left);
    a.argsort_axis(Axis(0), Ascending);
    a.top_k_axis(Axis(1), 1, Ascending);
    a.median_axis(Axis(0));
    a.ranks_axis(Axis(1), Ties::Dense);
    a.rolling_axis(Axis(1), 2)?.median();
    a.vector()?.rolling_by(&b.list()?, 2)?.sum();
    a.ewm_axis(Axis(0), 0.5)?.sd();
    a.backward_fill_axis(Axis(1));
    a.histogram_weighted(Bins::over(2, 0.0..=1.0), b);
    a.isin(b);
    Partitions::runs(&a.list()?)?.rolling(&b.vector()?, 2)?.max();
    Random::new(a.device(), 1)?.shuffle(out, Axis(0));

    a.cholesky(Lower);
    a.inverse_cholesky(Lower);
    a.cholesky_factor(Lower)?.solve(b);
    a.cholesky_factor_deferred(Lower)?.value().solve_in_place_deferred(out);
    a.lu()?.solve(b);
    a.solve(b);
    a.inverse();
    a.determinant();
    a.slogdets();
    a.log_dets();
    a.triangular(Lower)?.log_det();
    a.triangular(Lower)?.t().solve(Side::Right, b);
    a.triangular(Lower)?.unit_diagonal().matmul(Side::Left, b);
    a.triangular(Lower)?.matmul_in_place(Side::Right, out);
    out.cholesky_in_place(Lower);
    out.lu_in_place();

    Partitions::runs((&a.vector()?, &b.list()?))?.row_number();
    Partitions::groups_ordered_by(&a.vector()?, &b.list()?)?.count();
    Partitions::runs(&a.list()?)?.lag(&b.values, 1);
    Partitions::groups(&a.list()?)?.diff(&b.values, -1);
    Partitions::groups(&a.list()?)?.cumsum(&b.vector()?);
    Partitions::runs(&a.vector()?)?.spread(&b.vector()?);
    Partitions::runs(&a.list()?)?.last(&b.vector()?);
    Partitions::runs(&a.list()?)?.split(&b.vector()?)?.mean_sd(Ddof(0));
    Nullable::new(a.try_clone()?, b.mask.try_clone()?)?.fill_missing(0.0);
    Jagged::from_offsets(a.vector()?.try_clone()?, &*b.list()?)?.to_padded(0.0);
    Jagged::from_padded(&*a.matrix()?, &*b.list()?)?.amin();
    singletons(a)?.gather(ix![&b.indices])?.to_rows();
    b.flags().and_then(|flags| singletons(a)?.filter(&flags))?.cumsum();
    singletons(a)?.spread(&*b.vector()?)?.argsort(Ascending);
    Jagged::concatenate(&[&singletons(a)?, &singletons(b)?])?.sum();
};

/// These read all of a broadcast view, however long that takes.
const READING: &[Call] = calls! { |a, b, out|
    a.sum();
    a.argmax();
    a.mean_sd(Ddof(1));
    a.mean_axis(Axis(0));
    a.argmin_axis(Axis(1));
    a.norm_axis([Axis(0), Axis(2)], Norm::L2);
    a.sum_axis_into(Axis(0), out);
    Groups::new(&*a.list()?)?.mean(&*b.vector()?);
    a.dot(b);
    a.dot_axis(b, Axis(0));
    a.matmul(b);
    Cholesky::from_factor_deferred(a.view(), Lower)?.value().inverse_deferred();
    out.gemm(2.0, a, b, 3.0);
    out.rank_k_update(Lower, 2.0, a, 3.0);
    a.matrix()?.cov(Ddof(0));
    a.matrix()?.corrcoef_weighted(&*b.vector()?);
    out.scatter(ix![&b.indices], &**a);
    out.scatter_add(ix![Ellipsis, &b.indices], &**a);
};

fn matrix(array: &mut ArrayRef<f64>) -> Result<ArrayViewMut<'_, f64, Rank<2>>> {
    array.as_rank_mut()
}

/// A segment for each element.
fn singletons(values: &Views<'_>) -> Result<Jagged<f64>> {
    Jagged::from_lengths(values.vector()?.try_clone()?, &*values.mask.cast::<i64>()?.as_rank()?)
}
