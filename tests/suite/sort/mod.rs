//! Sorting and searching.

mod search;

use std::cmp::Ordering;

use fastrand::Rng;
use warpmat::Direction::{self, Ascending, Descending};
use warpmat::{ArrayRef, Device, Element, Rank, Result, ix};

use crate::common::{self, around, assert_refused, assert_same, for_each_element};

/// The keys of a tile, for keys of up to 4 and of 8 bytes.
const TILES: [usize; 2] = [5120, 4096];

fn compare<T: Element>(a: T, b: T, direction: Direction) -> Ordering {
    match a.partial_cmp(&b) {
        None => a.is_nan().cmp(&b.is_nan()),
        Some(order) if direction == Ascending => order,
        Some(order) => order.reverse(),
    }
}

/// Keys that differ in every byte, mixed with ties and with the ends of the type.
pub fn awkward<T: Element>(len: usize) -> Vec<T> {
    let mut rng = Rng::with_seed(len as u64);
    let special = [0.0, -0.0, 1.0, -1.0, f64::NAN, -f64::NAN, 5e-324, -1e-45].map(T::from_f64);
    let draw = |_| match rng.u8(..8) {
        0 => special[rng.usize(..special.len())],
        1 => [T::LOWEST, T::HIGHEST][rng.usize(..2)],
        _ => T::from_i64(rng.i64(..) >> rng.u32(..64)),
    };
    (0..len).map(draw).collect()
}

pub fn stable_order<T: Element>(values: &[T], direction: Direction) -> (Vec<T>, Vec<i64>) {
    let mut pairs: Vec<(T, i64)> = values.iter().copied().zip(0..).collect();
    pairs.sort_by(|a, b| compare(a.0, b.0, direction));
    pairs.into_iter().unzip()
}

fn check<T: Element>(v: &ArrayRef<T, Rank<1>>, values: &[T], direction: Direction) -> Result<()> {
    let (expected, context) = (stable_order(values, direction), (v, direction));
    let (sorted, order) = v.sort_and_argsort(direction)?;
    assert_same(&order.to_vec()?, &expected.1, context);
    let bits = |values: &[T]| bytemuck::cast_slice::<T, u8>(values).to_vec();
    assert_same(&bits(&sorted.to_vec()?), &bits(&expected.0), context);
    Ok(())
}

fn check_awkward<T: Element>(dev: &Device, len: usize, direction: Direction) -> Result<()> {
    let values = awkward::<T>(len);
    check(&*dev.vector(&values)?, &values, direction)
}

#[test]
fn every_element_type_sorts_both_ways() -> Result<()> {
    for direction in [Ascending, Descending] {
        // Few enough to compare in pairs, and too many.
        let dev = common::device();
        for len in [70, if common::has_few_multiprocessors(&dev) { 1300 } else { 8400 }] {
            for_each_element!(check_awkward(&dev, len, direction));
        }
    }
    Ok(())
}

#[test]
fn lengths_around_the_edges_of_tiles() -> Result<()> {
    let dev = common::device();
    for len in around(&[1, TILES[0]]) {
        check_awkward::<f32>(&dev, len, Ascending)?;
    }
    around(&[TILES[1]]).into_iter().try_for_each(|len| check_awkward::<i64>(&dev, len, Descending))
}

#[test]
fn many_tiles() -> Result<()> {
    check_awkward::<u8>(&common::device(), 11 * TILES[0] + 5, Ascending)?;
    if common::large_cases() {
        let dev = common::unchecked_device();
        check_awkward::<i32>(&dev, if dev.is_simulator() { 70_001 } else { 5_000_001 }, Ascending)?;
    }
    Ok(())
}

#[test]
fn any_bytes_may_be_the_same_in_all_keys() -> Result<()> {
    let dev = common::device();
    for differing in [0, 0xff, 0xff00, 0xf_ffff, 0xff00_00ff, 0xffff_ff00] {
        let values: Vec<u32> =
            awkward::<u32>(300).iter().map(|key| (key & differing) ^ 0x1234_5678).collect();
        let (v, expected) = (dev.vector(&values)?, stable_order(&values, Ascending));
        assert_same(&v.sort(Ascending)?.to_vec()?, &expected.0, differing);
        assert_same(&v.argsort(Ascending)?.to_vec()?, &expected.1, differing);
    }
    Ok(())
}

#[test]
fn views_sort_and_stay_as_they_were() -> Result<()> {
    let values = awkward::<i32>(100);
    for stored in common::in_every_layout(&common::device(), &[100], &values, 7)? {
        check(&stored.view().as_rank()?, &values, Ascending)?;
        assert_same(&stored.view().to_vec()?, &values, stored.name);
    }
    Ok(())
}

#[test]
fn a_replay_makes_the_passes_that_the_new_keys_need() -> Result<()> {
    let (dev, values) = (common::device(), awkward::<i32>(500));
    let mut v = dev.zeros::<i32, _>([values.len()])?;
    let (recording, order) = dev.record(|| v.argsort(Ascending))?;
    v.copy_from_host(&values)?;
    recording.try_replay()?;
    assert_same(&order.to_vec()?, &stable_order(&values, Ascending).1, "the replay");
    Ok(())
}

#[test]
fn too_many_keys_are_refused_at_once() -> Result<()> {
    let one = common::device().vector(&[1u8])?;
    let many = one.broadcast([1 << 32])?;
    assert_refused(many.sort(Ascending), &["sort", "4294967296", "limit"]);
    assert_refused(many.argsort(Ascending), &["argsort", "limit"]);
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn the_most_keys_allowed() -> Result<()> {
    let Some((_turn, dev)) = common::gpu_for_huge_case() else { return Ok(()) };
    let mut keys = dev.zeros::<u8, _>([u32::MAX as usize])?;
    keys.slice_mut(ix![5..7])?.copy_from_host(&[255, 3])?;
    assert_eq!(keys.sort(Ascending)?.slice(ix![-3..])?.to_vec()?, [0, 3, 255]);
    Ok(())
}
