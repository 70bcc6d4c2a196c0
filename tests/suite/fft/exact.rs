//! The transform by its definition, with sums that carry their rounding errors along.

use std::f64::consts::TAU;

use super::C64;

/// e^(-2πi k/n) for each k. Each angle is brought within a quarter turn of zero in integers.
pub fn roots(n: usize) -> Vec<C64> {
    let root = |k: usize| {
        let halves = (4 * k + n) / (2 * n);
        let left = (2 * k) as f64 - (halves * n) as f64;
        C64::cis(-TAU * (left / (2 * n) as f64)) * if halves == 1 { -1.0 } else { 1.0 }
    };
    (0..n).map(root).collect()
}

/// One frequency, of a line that has zeros past its end.
pub fn frequency(line: &[C64], roots: &[C64], k: usize) -> C64 {
    let (mut sum, mut lost) = (C64::ZERO, C64::ZERO);
    for (j, x) in line.iter().enumerate().take(roots.len()) {
        let term = x * roots[j * k % roots.len()] - lost;
        let next = sum + term;
        (sum, lost) = (next, (next - sum) - term);
    }
    sum
}

pub fn transform(line: &[C64], n: usize) -> Vec<C64> {
    let roots = roots(n);
    (0..n).map(|k| frequency(line, &roots, k)).collect()
}

pub fn conjugates(line: &[C64]) -> Vec<C64> {
    line.iter().map(C64::conj).collect()
}

/// With no scaling.
pub fn inverse(line: &[C64], n: usize) -> Vec<C64> {
    conjugates(&transform(&conjugates(line), n))
}

/// The `n` frequencies of a real line, from the first of them.
pub fn mirrored(half: &[C64], n: usize) -> Vec<C64> {
    let given = |k: usize| half.get(k).copied().unwrap_or_default();
    let any = |k: usize| match k {
        _ if k == 0 || 2 * k == n => given(k).re.into(),
        _ if 2 * k < n => given(k),
        _ => given(n - k).conj(),
    };
    (0..n).map(any).collect()
}

/// Replaces each line of a row-major array by what `change` makes of it, which is `len` long.
pub fn along(
    numbers: &[C64],
    shape: &[usize],
    axis: usize,
    len: usize,
    change: impl Fn(&[C64]) -> Vec<C64>,
) -> Vec<C64> {
    let [outer, inner] =
        [&shape[..axis], &shape[axis + 1..]].map(|it| it.iter().product::<usize>());
    let mut result = vec![C64::ZERO; outer * len * inner];
    for (before, after) in (0..outer * inner).map(|line| (line / inner, line % inner)) {
        let line = Vec::from_iter(
            (0..shape[axis]).map(|j| numbers[(before * shape[axis] + j) * inner + after]),
        );
        for (k, value) in change(&line).into_iter().take(len).enumerate() {
            result[(before * len + k) * inner + after] = value;
        }
    }
    result
}
