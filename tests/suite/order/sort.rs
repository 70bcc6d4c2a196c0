//! Sorts along axes, within segments and by several keys, and their heads.

use warpmat::Direction::{Ascending, Descending};
use warpmat::{
    ArrayRef, Axis, Device, Direction, Element, Jagged, Nullable, Result, argsort_by, f16,
};

use super::{SHORT, cut, mixed_lengths};
use crate::common::{
    around, assert_refused, assert_same, device, for_each_element, in_every_layout, large_or,
    unchecked_device,
};
use crate::sort::{awkward, stable_order};

fn bits<T: Element>(values: &[T]) -> &[u8] {
    bytemuck::cast_slice(values)
}

/// The first `k` of each sorted row, end to end.
fn heads<T: Element>(rows: &[Vec<T>], k: usize, direction: Direction) -> (Vec<T>, Vec<i64>) {
    let head = |row: &Vec<T>| {
        let (values, order) = stable_order(row, direction);
        values.into_iter().zip(order).take(k)
    };
    rows.iter().flat_map(head).unzip()
}

#[track_caller]
fn assert_heads<T: Element, R>(
    found: (&ArrayRef<T, R>, &ArrayRef<i64, R>),
    expected: &(Vec<T>, Vec<i64>),
) -> Result<()> {
    assert_same(&found.1.to_vec()?, &expected.1, found.0);
    assert_same(bits(&found.0.to_vec()?), bits(&expected.0), found.0);
    Ok(())
}

fn check_rows<T: Element>(
    dev: &Device,
    [count, len]: [usize; 2],
    direction: Direction,
) -> Result<()> {
    let values = awkward::<T>(count * len);
    let (sorted, order) =
        dev.matrix([count, len], &values)?.sort_and_argsort_axis(Axis(1), direction)?;
    assert_heads((&sorted, &order), &heads(&cut(&values, &vec![len; count]), len, direction))
}

fn check_top<T: Element>(
    dev: &Device,
    values: &[T],
    count: usize,
    k: usize,
    direction: Direction,
) -> Result<()> {
    let len = values.len() / count;
    let (best, places) = dev.matrix([count, len], values)?.top_k_axis(Axis(1), k, direction)?;
    assert_heads((&best, &places), &heads(&cut(values, &vec![len; count]), k, direction))
}

#[test]
fn rows_of_every_type_sort_both_ways_and_have_heads() -> Result<()> {
    fn check<T: Element>(dev: &Device) -> Result<()> {
        check_rows::<T>(dev, [3, 100], Ascending)?;
        check_rows::<T>(dev, [40, 15], Descending)?;
        check_rows::<T>(dev, [2, SHORT + 9], Descending)?;
        check_top(dev, &awkward::<T>(SHORT + 9), 1, 5, Descending)
    }
    for_each_element!(check(&unchecked_device()): f32, f64, f16, i8, i32, u64, bool);
    Ok(())
}

#[test]
fn rows_sort_around_every_edge() -> Result<()> {
    for len in [around(&[1, 17, 34, 51]), vec![600, SHORT, SHORT + 1, 5121]].concat() {
        check_rows::<f32>(
            &device(),
            [if len < 100 { large_or(270, 9) } else { 2 }, len],
            Ascending,
        )?;
    }
    check_rows::<f32>(&device(), [0, 5], Ascending)
}

#[test]
fn tiny_rows_of_every_length_keep_ties_in_order() -> Result<()> {
    (2..=16).try_for_each(|len| check_rows::<f64>(&unchecked_device(), [30, len], Ascending))
}

#[test]
fn any_axis_of_any_view_sorts() -> Result<()> {
    [[3, 20, 2], [53, 4, 5], [260, 3, 1]].into_iter().try_for_each(check_middle_axis)
}

fn check_middle_axis(shape @ [outer, len, inner]: [usize; 3]) -> Result<()> {
    let (dev, values) = (device(), awkward::<i32>(outer * len * inner));
    let lines = dev.array(shape, &values)?.moveaxis(Axis(1), Axis(2))?.to_vec()?;
    let lines = cut(&lines, &vec![len; outer * inner]);
    let (whole, top) = (heads(&lines, len, Descending), heads(&lines, 3, Descending));
    for stored in in_every_layout(&dev, &shape, &values, 0)? {
        let x = stored.view();
        let both = (x.sort_axis(Axis(1), Descending)?, x.argsort_axis(Axis(1), Descending)?);
        for ((values, order), expected) in
            [(both, &whole), (x.top_k_axis(Axis(1), 3, Descending)?, &top)]
        {
            assert_heads(
                (&values.moveaxis(Axis(1), Axis(2))?, &order.moveaxis(Axis(1), Axis(2))?),
                expected,
            )?;
        }
    }
    Ok(())
}

#[test]
fn short_and_long_segments_sort_side_by_side() -> Result<()> {
    let (dev, lengths) = (device(), mixed_lengths());
    let rows = cut(&awkward::<f32>(lengths.iter().sum()), &lengths);
    let jagged = Jagged::from_rows(&dev, &rows)?;
    let (sorted, order) = (jagged.sort(Descending)?, jagged.argsort(Descending)?);
    assert_heads((sorted.values(), order.values()), &heads(&rows, usize::MAX, Descending))?;
    let (best, places) = jagged.top_k(4, Ascending)?;
    assert_same(
        &best.lengths()?.to_vec()?,
        &Vec::from_iter(lengths.iter().map(|&len| len.min(4) as i64)),
        "k",
    );
    assert_heads((best.values(), places.values()), &heads(&rows, 4, Ascending))
}

#[test]
fn a_digit_that_differs_only_between_long_lines_needs_no_pass() -> Result<()> {
    let rows = [0x100, 0x7_0000].map(|base| Vec::from_iter((0..5000).map(|i| base + i * 37 % 256)));
    let (sorted, order) =
        device().matrix([2, 5000], &rows.concat())?.sort_and_argsort_axis(Axis(1), Ascending)?;
    assert_heads((&sorted, &order), &heads(&rows, 5000, Ascending))
}

#[test]
fn the_head_is_that_of_the_sort_whatever_the_data() -> Result<()> {
    let (dev, len) = (unchecked_device(), large_or(30_011, 5003));
    let rising = Vec::from_iter((0..len).map(|i| i as f32));
    let mostly_nan = Vec::from_iter((0..len).map(|i| if i % 4000 == 7 { 1.0 } else { f32::NAN }));
    for values in [awkward(len), vec![2.5; len], rising, mostly_nan] {
        for (k, direction) in [
            (0, Ascending),
            (1, Descending),
            (40, Ascending),
            (len / 9, Descending),
            (len, Ascending),
        ] {
            check_top(&dev, &values, 1, k, direction)?;
        }
    }
    check_top(&device(), &awkward::<f32>(large_or(130, 3) * 201), large_or(130, 3), 3, Descending)
}

#[test]
fn signs_of_nan_and_zero_and_the_least_integer_sort_by_the_rules() -> Result<()> {
    let (dev, nan) = (device(), f32::from_bits(0xFFC0_0000));
    let row = dev.matrix([1, 6], &[0.0, nan, -0.0, f32::NEG_INFINITY, 0.0, f32::INFINITY])?;
    assert_eq!(row.argsort_axis(Axis(1), Ascending)?.to_vec()?, [3, 0, 2, 4, 5, 1]);
    assert_eq!(
        dev.vector(&[5, i32::MIN, 5, 0, 7])?.argsort_axis(Axis(0), Descending)?.to_vec()?,
        [4, 0, 2, 3, 1]
    );
    assert_eq!(dev.vector(&[0u32, 3, 1])?.top_k(1, Descending)?.0.to_vec()?, [3]);
    assert_refused(row.top_k_axis(Axis(1), 7, Ascending), &["top_k_axis", "7", "6"]);
    assert_refused(row.sort_axis(Axis(2), Ascending), &["sort_axis", "axis 2"]);
    Ok(())
}

#[test]
fn several_keys_each_go_their_own_way() -> Result<()> {
    let dev = device();
    let shop = Nullable::from_options(&dev, &[Some(1), Some(2), None, Some(1), Some(2), Some(1)])?;
    let price = dev.vector(&[5.0, f64::NAN, 9.0, 3.0, 1.0, 5.0])?;
    assert_eq!(
        argsort_by((&shop, &price), &[Descending, Ascending])?.to_vec()?,
        [2, 4, 1, 3, 0, 5]
    );
    assert_eq!(
        argsort_by((&price, &shop), &[Descending, Ascending])?.to_vec()?,
        [2, 0, 5, 3, 4, 1]
    );
    assert_refused(argsort_by((&shop, &price), &[Ascending]), &["2 keys", "1 directions"]);
    Ok(())
}
