//! LAPACK's kinds of test matrix, and a few that are hard for reflections and for dividing.

use super::roundoff;
use crate::linalg::dense::{Dense, Real};

/// The matrix that is decomposed is `plain` times `scale`.
pub struct Kind {
    pub name: &'static str,
    pub plain: Dense,
    pub scale: f64,
}

impl Kind {
    pub fn scaled(&self) -> Dense {
        self.plain.map(|_, _, x| x * self.scale)
    }

    pub fn unscale(&self, result: &Dense) -> Dense {
        result.map(|_, _, x| x / self.scale)
    }
}

pub fn random<T: Real>(shape: [usize; 2]) -> Vec<Kind> {
    vec![Kind { name: "random", plain: Dense::drawn::<T>(shape, 1), scale: 1.0 }]
}

/// Their elements are numbers of `T`.
pub fn all<T: Real>(shape: [usize; 2], is_symmetric: bool) -> Vec<Kind> {
    let (is_single, mut kinds) =
        (size_of::<T>() == 4, of_roundoff(shape, is_symmetric, roundoff::<T>()));
    let far = 2f64.powi(if is_single { 110 } else { 1000 });
    for (name, scale) in [("near overflow", far), ("near underflow", 1.0 / far)] {
        kinds.push(Kind { name, plain: Dense::random(shape, 2), scale });
    }
    for Kind { plain, .. } in &mut kinds {
        let lower = |i: usize, j: usize, x| if is_symmetric && j > i { plain.at(j, i) } else { x };
        *plain = rounded(&plain.map(lower), is_single);
    }
    kinds
}

fn rounded(a: &Dense, is_single: bool) -> Dense {
    a.map(|_, _, x| if is_single { f64::from(x as f32) } else { x })
}

fn of_roundoff(shape @ [m, n]: [usize; 2], is_symmetric: bool, roundoff: f64) -> Vec<Kind> {
    let (k, random) = (m.min(n), Dense::random(shape, 3));
    let falling = |i: usize| roundoff.powf(i as f64 / k as f64);
    let sign = |i: usize| if is_symmetric && i % 3 == 1 { -1.0 } else { 1.0 };
    let spectrum = |value: &dyn Fn(usize) -> f64| {
        with_values(shape, &Vec::from_iter((0..k).map(|i| sign(i) * value(i))), is_symmetric)
    };
    let formula = |element: &(dyn Fn(usize, usize) -> f64 + Sync)| Dense::from_fn(shape, element);
    let glued = |i: usize, j: usize| match i.abs_diff(j) {
        0 => (i % 21).abs_diff(10) as f64,
        1 if i.max(j).is_multiple_of(21) => roundoff.sqrt(),
        distance => f64::from(distance == 1),
    };
    let kinds = [
        ("random", formula(&|i, j| random.at(i, j))),
        ("zero", formula(&|_, _| 0.0)),
        ("ones", formula(&|_, _| 1.0)),
        ("diagonal", formula(&|i, j| if i == j { (i * 7 % 5) as f64 - 2.0 } else { 0.0 })),
        ("shift", formula(&|i, j| f64::from(i == j + 1))),
        ("glued Wilkinson", formula(&glued)),
        ("graded down", formula(&|i, j| random.at(i, j) * falling(4 * (i.min(k) + j.min(k))))),
        ("graded up", formula(&|i, j| random.at(i, j) * falling((m - i).min(k) + (n - j).min(k)))),
        ("geometric", spectrum(&falling)),
        ("clustered at zero", spectrum(&|i| if i == 0 { 1.0 } else { roundoff })),
        ("clustered at one", spectrum(&|i| 1.0 + (8 * i) as f64 * roundoff)),
        ("repeated", spectrum(&|i| (i % 2 + 1) as f64)),
        ("rank-deficient", spectrum(&|i| (i % 2 * i) as f64)),
    ];
    kinds.into_iter().map(|(name, plain)| Kind { name, plain, scale: 1.0 }).collect()
}

/// A matrix with these singular values, or eigenvalues.
pub fn with_values(shape: [usize; 2], values: &[f64], is_symmetric: bool) -> Dense {
    const REFLECTIONS: u64 = 4;
    let diagonal = Dense::from_fn(shape, |i, j| if i == j { values[i] } else { 0.0 });
    let reflect = |a: &Dense, seed| {
        let v = Dense::random([1, a.rows], seed);
        let (multiples, weight) = (v.times(a), 2.0 / v.times(&v.t()).at(0, 0));
        a.map(|i, j, x| x - weight * v.at(0, i) * multiples.at(0, j)).t()
    };
    (0..2 * REFLECTIONS)
        .fold(diagonal, |a, turn| reflect(&a, 10 + if is_symmetric { turn / 2 } else { turn }))
}
