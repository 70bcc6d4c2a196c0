//! Partitions as lists of rows, made and used by plain loops.

use fastrand::Rng;

/// The rows of each partition, in order.
pub struct Reference(pub Vec<Vec<usize>>);

impl Reference {
    pub fn runs<K: PartialEq>(keys: &[K]) -> Self {
        let rows: Vec<usize> = (0..keys.len()).collect();
        Self(rows.chunk_by(|&a, &b| keys[a] == keys[b]).map(<[usize]>::to_vec).collect())
    }

    /// In order of `keys`, and within each in order of `order_by`.
    pub fn groups<K: Ord, O: Ord>(keys: &[K], order_by: impl Fn(usize) -> O) -> Self {
        let mut rows: Vec<usize> = (0..keys.len()).collect();
        rows.sort_by_key(|&row| (&keys[row], order_by(row)));
        Self(rows.chunk_by(|&a, &b| keys[a] == keys[b]).map(<[usize]>::to_vec).collect())
    }

    /// For each row, `result` of the values of its partition and of its place among them.
    pub fn by_row<T: Copy, U: Clone + Default>(
        &self,
        values: &[T],
        result: impl Fn(&[T], usize) -> U,
    ) -> Vec<U> {
        let mut results = vec![U::default(); values.len()];
        for rows in &self.0 {
            let partition: Vec<T> = rows.iter().map(|&row| values[row]).collect();
            for (place, &row) in rows.iter().enumerate() {
                results[row] = result(&partition, place);
            }
        }
        results
    }

    pub fn lead<T: Copy>(&self, values: &[T], offset: i128) -> Vec<Option<T>> {
        self.by_row(values, |partition, place| {
            partition.get(usize::try_from(place as i128 + offset).ok()?).copied()
        })
    }
}

/// `rows` keys of up to `groups` values, some negative, in no order.
pub fn scattered_keys(rows: usize, groups: i32, seed: u64) -> Vec<i32> {
    let mut rng = Rng::with_seed(seed);
    (0..rows).map(|_| rng.i32(0..groups) - groups / 2).collect()
}

/// `rows` rising keys, in runs of 1 to `longest`.
pub fn keys_in_runs(rows: usize, longest: usize, seed: u64) -> Vec<i32> {
    let mut rng = Rng::with_seed(seed);
    (0..).flat_map(|key| std::iter::repeat_n(key, rng.usize(1..=longest))).take(rows).collect()
}
