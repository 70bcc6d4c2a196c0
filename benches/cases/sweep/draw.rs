//! Draws the names of cases. Sizes are uniform in their logarithms, so skinny shapes are common.

use fastrand::Rng;
use warpmat::Dtype;

use super::case::{OPS, Op, Sizes, VIEWS, View};

const CASES_PER_OP: usize = 7;
const FEWEST_ELEMENTS: usize = 1000;
const MAX_RANK: usize = 4;
/// Of the array that holds an input. Where each element has an index, that counts too.
const MAX_BYTES: usize = 4 << 30;
/// Of a matrix product or a factorisation: as many as in a product of side 8192.
const MAX_TERMS: usize = 1 << 39;
const MAX_ORDER: usize = 8192;
/// The peers' time grows with the window.
const LONGEST_WINDOW: usize = 500;
/// They take seconds over a larger decomposition, or over a longer batch, which they mostly take one by one.
const MOST_DECOMPOSED: usize = 1 << 22;
const LONGEST_DECOMPOSED_BATCH: usize = 256;
/// The peers pad a prime length, and keep several copies.
const MOST_TRANSFORMED: usize = 1 << 27;
const LONGEST_TAPS: usize = 100_000;
/// About the mean, in a sparse matrix.
const ENTRIES_PER_ROW: usize = 20;
const WIDEST_DENSE: usize = 128;

fn between(rng: &mut Rng, least: usize, most: usize) -> usize {
    let (low, high) = ((least as f64).ln(), (most.max(least) as f64 + 1.0).ln());
    ((low + rng.f64() * (high - low)).exp() as usize).max(least)
}

/// A shape of about so many elements, with no axis of one.
fn shape(rng: &mut Rng, mut elements: usize) -> Vec<usize> {
    let mut shape = Vec::new();
    for _ in 1..rng.usize(1..=MAX_RANK) {
        shape.push(between(rng, 2, elements.isqrt()));
        elements /= shape[shape.len() - 1];
    }
    shape.push(elements.max(2));
    rng.shuffle(&mut shape);
    shape
}

/// Half of the time one matrix, and else a batch of about so many elements.
fn batch_and_order(rng: &mut Rng, elements: usize) -> [usize; 2] {
    let widest = elements.isqrt().min(MAX_ORDER);
    if rng.bool() {
        return [1, widest];
    }
    let order = between(rng, 2, widest / 2);
    [(elements / order.pow(2)).min(MAX_TERMS / order.pow(3)), order]
}

fn product(rng: &mut Rng, elements: usize) -> Vec<usize> {
    let batch = if rng.bool() { 1 } else { between(rng, 2, elements / 16) };
    let each = elements / batch;
    let rows = between(rng, 2, each / 2);
    let depth = (each / rows).max(2);
    let most_columns = rows.min(depth).min(MAX_TERMS / elements);
    vec![batch, rows, depth, between(rng, 1, 2 * most_columns)]
}

fn matrices(rng: &mut Rng, elements: usize, is_square: bool) -> Vec<usize> {
    let batch =
        if rng.bool() { 1 } else { between(rng, 2, LONGEST_DECOMPOSED_BATCH.min(elements / 4)) };
    let each = elements / batch;
    let short = if is_square { each.isqrt() } else { between(rng, 2, each.isqrt()) };
    let mut sides = [short, if is_square { short } else { each / short }];
    rng.shuffle(&mut sides);
    vec![batch, sides[0], sides[1]]
}

fn sizes(rng: &mut Rng, op: Op, kind: Sizes, elements: usize) -> Vec<usize> {
    match kind {
        Sizes::Shape | Sizes::ShapeAndAxis => shape(rng, elements),
        Sizes::Length => vec![elements],
        Sizes::LengthAndTable => vec![elements, between(rng, 2, elements)],
        Sizes::Product => product(rng, elements),
        Sizes::Squares => batch_and_order(rng, elements).into(),
        Sizes::Matrices => matrices(rng, elements, op == Op::Eigh),
        Sizes::Sparse => {
            let width = if rng.bool() { 1 } else { between(rng, 2, WIDEST_DENSE) };
            vec![elements / (ENTRIES_PER_ROW + width) + ENTRIES_PER_ROW, width]
        }
        Sizes::Systems => {
            let [batch, order] = batch_and_order(rng, elements);
            vec![batch, order, between(rng, 1, order)]
        }
        Sizes::System => {
            let order = elements.isqrt().min(MAX_ORDER);
            vec![order, between(rng, 1, order)]
        }
    }
}

fn name(
    rng: &mut Rng,
    (word, op, kind, types): (&str, Op, Sizes, &[Dtype]),
    largest: usize,
) -> String {
    let dtype = types[rng.usize(..types.len())];
    let has_views = !op.is_factoring() && !matches!(op, Op::Integers | Op::Spmm);
    let (mut view_word, view) =
        VIEWS[if has_views && rng.bool() { rng.usize(1..VIEWS.len()) } else { 0 }];
    let has_indices = matches!(kind, Sizes::LengthAndTable)
        || matches!(
            op,
            Op::Argsort | Op::Gather | Op::Mask | Op::Sort | Op::Median | Op::TopK | Op::Unique
        );
    let element_bytes = dtype.size() * if view == View::Stepped { 2 } else { 1 }
        + if has_indices { size_of::<i64>() } else { 0 };
    let largest = largest.min(match op {
        Op::Qr | Op::Eigh | Op::Svd => MOST_DECOMPOSED,
        Op::Rfft | Op::Convolve | Op::Spmm => MOST_TRANSFORMED,
        _ => largest,
    });
    let elements = between(rng, FEWEST_ELEMENTS, largest.min(MAX_BYTES / element_bytes));
    let mut sizes = sizes(rng, op, kind, elements);
    if op == Op::RollingMax {
        sizes[1] = between(rng, 2, LONGEST_WINDOW);
    } else if op == Op::Convolve {
        sizes[1] = between(rng, 2, LONGEST_TAPS.min(elements));
    }
    if view == View::Transposed && (sizes.len() == 1 || kind == Sizes::LengthAndTable) {
        view_word = VIEWS[0].0;
    }
    let axis = (kind == Sizes::ShapeAndAxis).then(|| format!(":{}", rng.usize(..sizes.len())));
    let sizes = Vec::from_iter(sizes.iter().map(usize::to_string)).join("x");
    format!("{word}{} {dtype} {sizes} {view_word}", axis.unwrap_or_default())
}

/// As many different cases of each operation, with at most about `largest` elements in an input.
pub fn names(seed: u64, largest: usize) -> Vec<String> {
    let (mut rng, mut names) = (Rng::with_seed(seed), Vec::new());
    while names.len() < CASES_PER_OP * OPS.len() {
        let name =
            name(&mut rng, OPS[names.len() / CASES_PER_OP], largest.max(4 * FEWEST_ELEMENTS));
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
