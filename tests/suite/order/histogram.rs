//! Histograms, counts of whole numbers, and the bins of elements.

use warpmat::SearchSide::{Left, Right};
use warpmat::{Bins, Device, Element, Result, bf16, f16};

use crate::common::{
    assert_refused, assert_same, device, for_each_element, in_every_layout, large_or,
    unchecked_device, values,
};
use crate::sort::awkward;

fn bin_of(value: f64, edges: &[f64]) -> Option<usize> {
    let inner = &edges[1..edges.len() - 1];
    (edges[0]..=edges[edges.len() - 1])
        .contains(&value)
        .then(|| inner.partition_point(|&edge| edge <= value))
}

/// The counts must be those of the very edges that come with them.
fn check<T: Element>(dev: &Device, values: &[T], bins: Bins) -> Result<()> {
    let (counts, edges) = dev.vector(values)?.histogram(bins.clone())?;
    let (edges, mut expected) = (edges.to_vec()?, vec![0; counts.len()]);
    assert!(edges.is_sorted() && edges.len() == counts.len() + 1, "{edges:?}");
    values
        .iter()
        .filter_map(|value| bin_of(value.cast(), &edges))
        .for_each(|bin| expected[bin] += 1);
    assert_same(&counts.to_vec()?, &expected, (T::DTYPE, bins));
    Ok(())
}

#[test]
fn every_type_agrees_with_its_edges() -> Result<()> {
    fn of_type<T: Element>(dev: &Device) -> Result<()> {
        let tenths = Vec::from_iter((-300..300).map(|i| T::from_f64(f64::from(i) / 10.0)));
        let values = [awkward::<T>(500), tenths.clone()].concat();
        check(dev, &tenths, Bins::even(7))?;
        let edges = [f64::NEG_INFINITY, -1.0, 0.0, 0.0, 0.7, 1000.0];
        [
            Bins::over(200, -10.0..=10.0),
            Bins::over(3, 1.0..=1.0),
            Bins::over(9, -1e308..=1e308),
            Bins::edges(&edges),
        ]
        .into_iter()
        .try_for_each(|bins| check(dev, &values, bins))
    }
    for_each_element!(of_type(&unchecked_device()): f32, f64, f16, bf16, i8, i32, u64, bool);
    Ok(())
}

#[test]
fn a_vector_with_a_step_is_counted_where_it_lies() -> Result<()> {
    let (dev, values, bins) = (device(), values::<f32>(4200, 2), Bins::over(9, -0.9..=1.0));
    let expected = dev.vector(&values)?.histogram(bins.clone())?.0.to_vec()?;
    for stored in in_every_layout(&dev, &[values.len()], &values, 0.5)? {
        assert_same(&stored.view().histogram(bins.clone())?.0.to_vec()?, &expected, stored.name);
    }
    let repeated = dev.vector(&[0.0f32])?.broadcast(&[7])?.histogram(Bins::over(2, 0.0..=1.0))?;
    assert_eq!(repeated.0.to_vec()?, [7, 0]);
    Ok(())
}

#[test]
fn few_and_many_bins_count_even_and_skewed_data() -> Result<()> {
    let even = values::<f32>(large_or(40_001, 7001), 1);
    let skewed = Vec::from_iter(even.iter().map(|value| value.max(0.0).powi(4)));
    for bins in [1, 256, 3000, 50_000] {
        check(&device(), &even, Bins::over(bins, -0.9..=1.0))?;
        check(&unchecked_device(), &skewed, Bins::even(bins))?;
    }
    check(
        &device(),
        &Vec::from_iter((0..3000).map(|i| i * 700_001 + i % 3 - 1)),
        Bins::over(30, 0.0..=2_100_003_000.0),
    )?;
    // The rounding of the elements is wider than a bin.
    check(&device(), &Vec::from_iter(even.iter().map(|value| value + 1e6)), Bins::even(1000))
}

#[test]
fn scaling_does_not_sway_a_value_on_an_edge() -> Result<()> {
    let dev = device();
    let counts = |values: &[f64], bins| dev.vector(values)?.histogram(bins)?.0.to_vec();
    assert_eq!(counts(&[0.0, 49.0, 98.0], Bins::over(2, 0.0..=98.0))?, [1, 2]);
    let whole = Vec::from_iter((0..50).map(f64::from));
    assert_eq!(counts(&whole, Bins::over(49, 0.0..=49.0))?, [vec![1; 48], vec![2]].concat());
    assert_eq!(
        counts(&[0.0, f64::from_bits(1 << 34), f64::from_bits(1 << 36)], Bins::even(2))?,
        [2, 1]
    );
    assert_eq!(
        (counts(&[], Bins::even(2))?, counts(&[f64::NAN, 3.0], Bins::even(2))?),
        (vec![0, 0], vec![0, 1])
    );
    let (far, edge) = (1i64 << 60, (1u64 << 60) as f64);
    let large = dev.vector(&[far - 1, far, far + 1])?;
    assert_eq!(large.histogram(Bins::edges(&[0.0, edge, edge]))?.0.to_vec()?, [1, 1]);
    assert_eq!(large.histogram(Bins::even(4))?.0.sum()?, 3);
    Ok(())
}

#[test]
fn weights_and_second_coordinates_go_with_their_elements() -> Result<()> {
    let (dev, [x, y]) = (device(), [1, 2].map(|seed| values::<f64>(600, seed)));
    let (weights, edges) =
        (values::<i32>(600, 3), [[-0.5, 0.0, 0.5, 1.0], [-1.0, -0.25, 0.5, 0.75]]);
    let (mut counts, mut sums, mut of_x) = (vec![0; 9], vec![0; 9], vec![0; 3]);
    for i in 0..600 {
        let Some(row) = bin_of(x[i], &edges[0]) else { continue };
        of_x[row] += i64::from(weights[i]);
        let Some(column) = bin_of(y[i], &edges[1]) else { continue };
        counts[3 * row + column] += 1;
        sums[3 * row + column] += i64::from(weights[i]);
    }
    let bins = || [Bins::over(3, -0.5..=1.0), Bins::edges(&edges[1])];
    let (y, weights) = (dev.array(&[20, 30][..], &y)?, dev.array(&[20, 30][..], &weights)?);
    for x in in_every_layout(&dev, &[20, 30], &x, 0.0)? {
        assert_eq!(
            x.view().histogram_weighted(Bins::edges(&edges[0]), &weights)?.0.to_vec()?,
            of_x
        );
        assert_eq!(x.view().histogram2d(&y, bins())?.0.to_vec()?, counts);
        assert_eq!(x.view().histogram2d_weighted(&y, bins(), &weights)?.0.to_vec()?, sums);
    }
    assert_refused(y.histogram2d(&y.t(), bins()), &["[20, 30]", "[30, 20]"]);
    Ok(())
}

#[test]
fn a_bincount_is_as_long_as_it_must_be() -> Result<()> {
    let dev = device();
    assert_eq!(dev.zeros::<i32, _>([0])?.bincount(3)?.to_vec()?, [0, 0, 0]);
    assert!(dev.zeros::<i32, _>([0])?.bincount(0)?.is_empty());
    assert_eq!(
        dev.vector(&[255u8, 0, 255])?.bincount(0)?.to_vec()?,
        [vec![1], vec![0; 254], vec![2]].concat()
    );
    assert_eq!(dev.vector(&[4i64])?.bincount(2)?.to_vec()?, [0, 0, 0, 0, 1]);
    assert_eq!(
        dev.vector(&[1, 1])?.bincount_weighted(3, &dev.vector(&[0.5, 2.0f64])?)?.to_vec()?,
        [0.0, 2.5, 0.0]
    );
    assert_refused(dev.vector(&[-1])?.bincount(0), &["bincount", "-1"]);
    assert_refused(dev.vector(&[i64::MAX])?.bincount(0), &["9223372036854775807"]);
    Ok(())
}

#[test]
fn bins_are_numbered_as_numpy_does_and_bad_ones_refused() -> Result<()> {
    let dev = device();
    let (x, edges) = (dev.vector(&[0.0, 1.0, 2.0, 2.5, f64::NAN])?, dev.vector(&[1.0, 2.0])?);
    assert_eq!(x.digitize(&edges, Right)?.to_vec()?, [0, 1, 2, 2, 2]);
    assert_eq!(x.digitize(&edges, Left)?.to_vec()?, [0, 0, 1, 2, 2]);
    assert_refused(x.digitize(&*dev.vector(&[1.0, 4.5, 3.5])?, Right), &["digitize", "3.5", "4.5"]);
    assert_refused(x.digitize(&x, Right), &["edge 4", "NaN"]);
    assert_refused(x.histogram(Bins::edges(&[1.0, 4.5, 3.5])), &["histogram", "3.5", "4.5"]);
    assert_refused(x.histogram(Bins::edges(&[1.0])), &["2 edges, not 1"]);
    assert_refused(x.histogram(Bins::even(0)), &["not 0"]);
    assert_refused(x.histogram(Bins::over(2, 3.0..=1.5)), &["3..=1.5", "empty"]);
    assert_refused(
        dev.vector(&[0.0, f64::INFINITY])?.histogram(Bins::even(2)),
        &["inf", "not finite"],
    );
    Ok(())
}

#[test]
fn the_largest_numbers_have_bins_too() -> Result<()> {
    let dev = device();
    let edges = [0.0, 2f64.powi(63), 2f64.powi(64), 2f64.powi(65)];
    assert_eq!(dev.vector(&[i64::MAX])?.histogram(Bins::edges(&edges))?.0.to_vec()?, [1, 0, 0]);
    assert_eq!(dev.vector(&[u64::MAX])?.histogram(Bins::edges(&edges))?.0.to_vec()?, [0, 1, 0]);
    let constant = [
        dev.vector(&[2e7f32; 3])?.histogram(Bins::even(5))?,
        dev.vector(&[1e17f64; 3])?.histogram(Bins::even(5))?,
    ];
    for (counts, edges) in constant {
        assert_eq!(counts.to_vec()?, [0, 0, 3, 0, 0]);
        assert!(edges.to_vec()?.is_sorted_by(|a, b| a < b), "{edges}");
    }
    Ok(())
}
