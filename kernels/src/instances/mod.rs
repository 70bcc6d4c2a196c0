//! The one table of the kernels that the library ships. The GPU's entries are made from it, and so is
//! the host's way to each. An instance costs a program nothing unless the program can reach it.

pub mod catalogue;
mod reducible;
mod reductions;

pub use reducible::{Ranked, Reducible};
pub use warpmat_std::{Pack, bf16, f16};

pub use crate::algorithms::*;
pub use crate::closure::rows::{self, LogSoftmax, Softmax};
#[cfg(feature = "fft")]
pub use crate::fft;
pub use crate::linalg::products::{
    Fma32, Fma64, Fma128, LargeTile, SmallTile, Tensor32, Tensor64, Tensor128,
};
pub use crate::ops::Identity;
pub use crate::ops::arithmetic::{Arithmetic, Ternary};
pub use crate::ops::bits::{Bitwise, Power};
pub use crate::ops::compare::{Outcomes, Select};
pub use crate::ops::complex::OfComplex;
pub use crate::ops::maths::{
    Circular, Exponential, Gaussian, Logarithm, Long, Pow, Rare, Short, Tangent,
};
pub use crate::ops::paired::Paired;
pub use crate::ops::reducers::*;
pub use crate::ops::scanners::{RunningComplexProduct, RunningProduct, WrappingProduct};
#[cfg(feature = "sparse")]
pub use crate::sparse;
pub use crate::{Complex, linalg};

/// Calls a macro with some rows, after the sets of types that they may name.
#[doc(hidden)]
#[macro_export]
macro_rules! with_sets {
    (
        floats [$($f:ident $_f:tt)*] narrow [$($n:ident $_n:tt)*]
        signed [$($s:ident $_s:tt)*] unsigned [$($u:ident $_u:tt)*]
        $then:path { $($rows:tt)* }
    ) => {
        $then! {
            let floats = [$($f),*];
            let narrow = [$($n),*];
            let all_floats = [$($f,)* $($n),*];
            let complex = [$(Complex<$f>),*];
            let fields = [$($f,)* $(Complex<$f>),*];
            let integers = [$($s,)* $($u),*];
            let numbers = [$($f,)* $($n,)* $($s,)* $($u),*];
            // For kernels that only move data, or that wrap.
            let words = [$($u),*];
            // For kernels to which a signed integer is its bits.
            let signless = [$($f,)* $($n,)* $($u),*];
            $($rows)*
        }
    };
    ($then:path { $($rows:tt)* }) => {
        $crate::element_types!($crate::with_sets, $then { $($rows)* });
    };
}

/// Calls a macro with the table. Its names are those of this module.
#[doc(hidden)]
#[macro_export]
macro_rules! instances {
    ($then:path) => {
        $crate::reducer_instances!($then);
        $crate::with_sets!($then {
            map::apply<O, W> for O in [Identity, Select, Bitwise, Power] for W in words;
            map::apply<O, T> for O in [Arithmetic, Ternary, Outcomes] for T in numbers;
            map::apply<O, T> for O in [Short, Long, Rare, Pow] for T in all_floats;
            map::apply<O, T> for O in [Logarithm, Circular, Tangent, Exponential, Gaussian] for T in all_floats;
            map::apply<O, T> for O in [Arithmetic, Ternary, Outcomes, OfComplex] for T in complex;
            map::apply<Outcomes, bool>;
            map::convert::convert<T> for T in numbers;
            map::convert::convert<T> for T in complex;
            map::convert::convert<bool>;
            map::divide::divide<T> for T in integers;
            map::sequence::sequence<T, f64> for T in all_floats;
            map::sequence::sequence<W, u64> for W in words;

            transpose::mirror_triangle<W> for W in words;
            transpose::transpose_tiles<W, 1> for W in words;
            transpose::transpose_tiles<W, WIDTH>
                for (W, WIDTH) in [(u8, 4), (u16, 4), (u32, 4), (u64, 2)];

            [index::binned::last::write_last, index::binned::integers::add_integers]<W> for W in words;
            index::binned::integers::add_integers<bool>;
            index::binned::integers::add_in_place<W> for W in [u32, u64];
            index::binned::floats::add_floats<T, LEN> for (T, LEN) in [(f32, 2), (f32, 3), (f64, 3)];
            index::combine::add_to_keys<K> for K in [u32, u64];
            index::combine::check_indices;
            [index::gather::gather_pieces, index::scatter::scatter_pieces]<W> for W in words;
            [index::gather::gather_pieces, index::scatter::scatter_pieces]<Pack<u32>>;
            index::gather_rows::gather_rows<P, ITEMS>
                for (P, ITEMS) in [(u8, 16), (u16, 16), (u32, 16), (u64, 8), (Pack<u32>, 4)];
            index::gather_staged::gather_staged<W> for W in [u32, u64];
            [index::mask::list_offsets, index::mask::pack_mask, index::moves::keys_to_moves];
            index::mask::move_masked<W> for W in words;
            index::scatter_add::scatter_add<T, S, N, BATCH> for (T, S, N, BATCH) in [
                (f32, Paired, 4, 4), (f32, Paired, 1, 8), (f64, f64, 2, 4), (f64, f64, 1, 4),
                (u8, bool, 1, 4), (u8, u8, 1, 4), (u16, u16, 1, 4), (u32, u32, 1, 8), (u64, u64, 1, 4),
            ];
            index::scatter_add::scatter_add_spans<T, S, BATCH>
                for (T, S, BATCH) in [(f32, Paired, 4), (f64, f64, 2), (u32, u32, 4), (u64, u64, 2)];

            [
                linalg::factors::checks::check_diagonal,
                linalg::factors::checks::check_upper,
                linalg::factors::condition::draw_probes,
                linalg::factors::condition::judge,
                linalg::factors::condition::row_norms,
                linalg::factors::determinant::diagonal_product,
                linalg::factors::lu_panel::eliminate_panel,
                linalg::factors::lu_small::eliminate_small,
                linalg::factors::permute::move_rows,
                linalg::factors::permute::pivoted_sides,
                linalg::factors::scaling::find_peaks,
                linalg::factors::scaling::rescale,
                linalg::products::direct::multiply_directly,
                linalg::products::gemv::gemv,
                linalg::products::substitute::substitute,
                linalg::products::substitute_vector::substitute_vector,
            ]<T> for T in fields;
            [
                linalg::products::deviations::deviations,
                linalg::products::gemm::add_pieces,
                linalg::products::rotations::interleave_rotations,
                linalg::products::triangle::mend_product,
            ]<T> for T in floats;
            [
                linalg::decompositions::small::eigh::eigh_small,
                linalg::decompositions::tridiagonal::resident::tridiagonalise,
                linalg::decompositions::tridiagonal::streamed::finish_step,
                linalg::decompositions::tridiagonal::streamed::multiply_triangle,
                linalg::decompositions::units::change_units,
                linalg::decompositions::units::find_units,
            ]<T> for T in fields;
            [
                linalg::decompositions::bidiagonal::reflect_columns,
                linalg::decompositions::bidiagonal::reflect_rows,
                linalg::decompositions::divide::leaves::solve_leaves,
                linalg::decompositions::divide::vectors::form_vectors,
                linalg::decompositions::qr_panel::reflect_panel,
                linalg::decompositions::small::svd::svd_small,
            ]<T> for T in floats;
            [
                linalg::decompositions::divide::deflate::deflate,
                linalg::decompositions::divide::secular::find_roots,
                linalg::decompositions::divide::vectors::refit_terms,
            ];
            linalg::factors::cholesky_panel::cholesky_panel<T, BELOW> for T in floats for BELOW in [2, 4];
            linalg::factors::cholesky_small::cholesky_small<T, SIDE, SPAN>
                for T in [f32, f64, Complex<f32>] for (SIDE, SPAN) in [(1, 4), (4, 8)];
            linalg::factors::cholesky_small::cholesky_small<Complex<f64>, SIDE, 4> for SIDE in [1, 4];
            linalg::factors::lu_medium::solve_medium<T, OWN> for T in floats for OWN in [2, 3, 4, 5];
            linalg::factors::scaling::choose_units;
            [linalg::products::thin::multiply_thin, linalg::products::thin::add_thin_pieces]<T> for T in all_floats;
            linalg::products::gemm::gemm<T, E> for T in floats for E in [Tensor32, Tensor64, Tensor128];
            linalg::products::gemm::gemm<T, E<T>> for T in floats for E in [Fma32, Fma64];
            linalg::products::gemm::gemm<f32, Fma128<f32>>;
            linalg::products::narrow::multiply_narrow<T, E, IS_ROW_MAJOR>
                for T in narrow for E in [SmallTile, LargeTile] for IS_ROW_MAJOR in [false, true];

            rows::normalise<N, T> for N in [Softmax, LogSoftmax] for T in all_floats;

            [softmax::passes::softmax_in_passes, softmax::short::softmax_short]<T> for T in all_floats;

            [random::fill_normal, random::fill_uniform]<T> for T in floats;
            random::fill_integers<W> for W in words;

            [scan::lines::sum_lines, scan::strips::sum_strips]<T> for T in numbers;
            scan::lines::multiply_lines<RunningProduct<T>> for T in all_floats;
            scan::lines::multiply_lines<RunningComplexProduct<T>> for T in floats;
            scan::lines::multiply_lines<WrappingProduct>;

            [
                segments::balance::find_cuts,
                segments::moves::label_elements,
                segments::offsets::measure_segments,
                segments::offsets::check_offsets,
                segments::partitions::latest::find_latest,
                segments::partitions::scatter::list_moves,
                segments::partitions::starts::count_starts,
                segments::partitions::starts::list_starts,
                segments::partitions::starts::sum_starts,
            ];
            [
                segments::moves::copy_segments,
                segments::moves::pad,
                segments::moves::unpad,
                segments::partitions::scatter::make_moves,
                segments::partitions::shift::shift_flat,
                segments::partitions::shift::shift_rows,
            ]<W> for W in words;
            segments::cumsum::segment_cumsum<T> for T in numbers;
            segments::partitions::mark::mark_starts<K> for K in signless;

            [
                select::long::narrow_searches,
                select::short::select_short,
                select::sift::sift,
                select::sorted::read_quantiles,
                sort::chunks::copy_chunks,
                sort::chunks::rank_chunks,
                sort::count::count_digits,
                sort::few::sort_few,
                sort::pass::sort_by_digit,
                sort::pick::pick_keys,
                sort::search::search_sorted,
                sort::short::sort_short_lines,
                sort::ties::number_in_order,
                sort::tiny::sort_tiny_lines,
                windows::quantile::roll_quantile,
            ]<W> for W in words;
            [
                lines::fill_directory,
                lines::list_long_lines,
                permutation::permute_numbers,
                sort::chunks::trace_back,
                windows::exponential::smooth,
            ];
            histogram::find_bins<W, F> for (W, F) in [(u8, f32), (u16, f32), (u32, f32), (u32, f64), (u64, f64)];

            // Windows widen what they read to 64 bits, but for those that slide.
            [windows::pyramid::build_pyramid, windows::roll::roll_windows]<R> for R in [
                Sum<f64>, Product<f64>, Extreme<f64>, Moments<f64>,
                ExactSum<i64>, Moments<i64>,
                ExactSum<u64>, IntegerProduct<u64>, Extreme<u64>, Moments<u64>,
            ];
            [windows::pyramid::build_pyramid, windows::slide::slide_windows]<R<T>>
                for R in [SlidingSum, SlidingExtreme] for T in floats;
            windows::times::measure_windows<T> for T in [f64, i64, u64];
        });
    };
}

/// The same for the feature `fft`.
#[doc(hidden)]
#[macro_export]
macro_rules! fft_instances {
    ($then:path) => {
        $crate::with_sets!($then {
            [
                fft::filter::filter_lines,
                fft::real::unmix_rows,
                fft::roots::fill_chirp,
                fft::transform::transform_lines,
            ]<F> for F in floats;
            fft::convolve::convolve_directly<T> for T in fields;
        });
    };
}

/// The same for the feature `sparse`.
#[doc(hidden)]
#[macro_export]
macro_rules! sparse_instances {
    ($then:path) => {
        $crate::with_sets!($then {
            [
                sparse::cg::advance_cg,
                sparse::lsqr::advance_lsqr,
                sparse::vector::multiply_sparse_vector,
            ]<T> for T in floats;
            sparse::matrix::multiply_sparse_matrix<T, N, BATCH>
                for (T, N, BATCH) in [(f32, 1, 8), (f32, 4, 4), (f64, 1, 8), (f64, 2, 4)];
        });
    };
}

instances!(warpmat_std::__private::gpu_entries);
#[cfg(feature = "fft")]
fft_instances!(warpmat_std::__private::gpu_entries);
#[cfg(feature = "sparse")]
sparse_instances!(warpmat_std::__private::gpu_entries);
