//! `searchsorted`.

use warpmat::Direction::Ascending;
use warpmat::{Device, Element, Result, SearchSide};

use super::{awkward, compare, stable_order};
use crate::common::{self, assert_refused, assert_same, for_each_element};

fn reference<T: Element>(sorted: &[T], needles: &[T], side: SearchSide) -> Vec<i64> {
    let precedes = |key, needle| match side {
        SearchSide::Left => compare(key, needle, Ascending).is_lt(),
        SearchSide::Right => compare(key, needle, Ascending).is_le(),
    };
    let place = |&needle| sorted.iter().filter(|&&key| precedes(key, needle)).count() as i64;
    needles.iter().map(place).collect()
}

fn check<T: Element>(dev: &Device, len: usize, side: SearchSide) -> Result<()> {
    let (sorted, needles) = (stable_order(&awkward::<T>(len), Ascending).0, awkward::<T>(300));
    let found = dev.vector(&sorted)?.searchsorted(&*dev.matrix([20, 15], &needles)?, side)?;
    assert_eq!(found.shape(), [20, 15]);
    assert_same(&found.to_vec()?, &reference(&sorted, &needles, side), (T::DTYPE, len, side));
    Ok(())
}

#[test]
fn every_element_type_on_both_sides() -> Result<()> {
    let dev = common::device();
    for len in [0, 1, 2, 7, 8, 300] {
        for_each_element!(check(&dev, len, SearchSide::Left));
        for_each_element!(check(&dev, len, SearchSide::Right));
    }
    Ok(())
}

#[test]
fn a_table_longer_than_its_tree_and_more_needles_than_threads() -> Result<()> {
    let dev = common::unchecked_device();
    for (len, count) in [(255, 5000), (256, 5000), (9001, 400_000), (9001, 3)] {
        let sorted = dev.arange(0, 2 * len, 2)?;
        let needles = Vec::from_iter((0..count).map(|i| i * 7919 % (2 * len + 9) - 4));
        let expected = Vec::from_iter(
            needles.iter().map(|&needle: &i64| (needle + 1).div_euclid(2).clamp(0, len)),
        );
        assert_same(
            &sorted.searchsorted(&dev.vector(&needles)?, SearchSide::Left)?.to_vec()?,
            &expected,
            len,
        );
    }
    Ok(())
}

#[test]
fn any_layouts() -> Result<()> {
    let dev = common::device();
    let (sorted, needles) = (stable_order(&awkward::<f32>(50), Ascending).0, awkward::<f32>(12));
    let haystacks = common::in_every_layout(&dev, &[50], &sorted, 0.5)?;
    let inputs = common::in_every_layout(&dev, &[3, 4], &needles, 0.5)?;
    let mut outputs = common::in_every_layout(&dev, &[3, 4], &[0; 12], -1)?;
    for ((haystack, input), out) in haystacks.iter().zip(&inputs).zip(outputs.iter_mut().rev()) {
        let haystack = haystack.view().as_rank::<warpmat::Rank<1>>()?;
        haystack.searchsorted_into(&input.view(), SearchSide::Left, &mut out.view_mut())?;
        assert_same(
            &out.view().to_vec()?,
            &reference(&sorted, &needles, SearchSide::Left),
            input.name,
        );
    }
    Ok(())
}

#[test]
fn an_output_of_another_shape_is_refused() -> Result<()> {
    let dev = common::device();
    let (v, mut out) = (dev.vector(&[1, 2])?, dev.vector(&[0; 3])?);
    assert_refused(v.searchsorted_into(&v, SearchSide::Left, &mut out), &["[2]", "[3]"]);
    Ok(())
}

#[test]
fn a_vector_that_is_not_sorted_is_refused() -> Result<()> {
    let dev = common::device();
    let (needle, mut out) = (dev.vector(&[1.0])?, dev.vector(&[-7])?);
    for (len, fall) in [(2, 1), (5000, 2048), (5000, 2049), (5000, 4999)] {
        let keys = Vec::from_iter((0..len).map(|i| if i == fall { -1.0 } else { i as f64 }));
        let words = ["not sorted", &format!("element {fall} ")];
        assert_refused(dev.vector(&keys)?.searchsorted(&needle, SearchSide::Left), &words);
        assert_refused(
            dev.vector(&keys)?.searchsorted_into(&needle, SearchSide::Left, &mut out),
            &words,
        );
    }
    assert_eq!(out.to_vec()?, [-7]);
    let nan_first = dev.vector(&[f64::NAN, 0.0])?;
    let (_, found) = dev.record(|| nan_first.searchsorted_deferred(&needle, SearchSide::Left))?;
    assert_refused(found.check(), &["element 1 "]);
    Ok(())
}
