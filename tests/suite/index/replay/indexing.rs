//! Basic and advanced indexing, with the index put together at run time.

use warpmat::{ArrayView, Device, Element, Ellipsis, IndexItem, Ix, NewAxis, Result, Slice};

use super::{array, data, replay, sizes, stored};
use crate::common::Stored;

const CASES: &str = include_str!("indexing.txt");
const FIRST_VALUE: i32 = 1000;

fn counting(dev: &Device, shape: &str, first: i32, turn: usize) -> Stored<i32> {
    let values: Vec<i32> = (first..).take(sizes(shape).iter().product()).collect();
    stored(dev, &sizes(shape), &values, turn)
}

/// Builds an index item by item. Each array lives in a frame of the recursion.
struct Builder<'a, V> {
    dev: &'a Device,
    turn: usize,
    finish: &'a mut dyn FnMut(Ix<'_>) -> V,
}

impl<V> Builder<'_, V> {
    fn build(&mut self, mut index: Ix<'_>, items: &[&str]) -> V {
        let Some((item, rest)) = items.split_first() else { return (self.finish)(index) };
        match item.split('[').next().unwrap() {
            "int32" => return self.with_array::<i32>(index, item, rest),
            "int64" => return self.with_array::<i64>(index, item, rest),
            "uint32" => return self.with_array::<u32>(index, item, rest),
            "uint64" => return self.with_array::<u64>(index, item, rest),
            "bool" => return self.with_array::<bool>(index, item, rest),
            "None" => index.push(NewAxis),
            "..." => index.push(Ellipsis),
            _ => match item.split(':').map(|end| end.parse().ok()).collect::<Vec<_>>()[..] {
                [start, stop, Some(step)] => index.push(Slice::new(start, stop, step)),
                _ => index.push(item.parse::<i64>().unwrap()),
            },
        }
        self.build(index, rest)
    }

    /// Every fifth vector stays on the host.
    fn with_array<I: Element>(&mut self, index: Ix<'_>, item: &str, rest: &[&str]) -> V
    where
        for<'a> &'a Vec<I>: IndexItem<'a>,
        for<'a, 'b> &'a ArrayView<'b, I>: IndexItem<'a>,
    {
        self.turn += 1;
        let (on_host, on_device) = (data::<I>(item), array::<I>(self.dev, item, self.turn));
        let (on_device, mut index) = (on_device.view(), index);
        if on_device.rank() == 1 && self.turn.is_multiple_of(5) {
            index.push(&on_host);
        } else {
            index.push(&on_device);
        }
        self.build(index, rest)
    }
}

fn with_index<V>(
    dev: &Device,
    items: &[&str],
    turn: usize,
    mut finish: impl FnMut(Ix<'_>) -> V,
) -> V {
    Builder { dev, turn, finish: &mut finish }.build(Ix::new(), items)
}

#[test]
fn slices_and_gathers() {
    replay(CASES, &["slice", "gather"], |dev, case| {
        let source = counting(dev, case.operands[0], 0, case.number);
        with_index(dev, &case.operands[1..], case.number / 6, |index| match case.op {
            "slice" => source.view().slice(index)?.try_clone(),
            _ => source.view().gather(index),
        })
    });
}

#[test]
fn scatters() {
    replay(CASES, &["scatter", "scatter_add"], |dev, case| -> Result<_> {
        let mut target = counting(dev, case.operands[0], 0, case.number);
        let values = counting(dev, case.operands[1], FIRST_VALUE, case.number / 2);
        let before = target.storage.to_vec()?;
        let outcome =
            with_index(dev, &case.operands[2..], case.number / 6, |index| match case.op {
                "scatter" => target.view_mut().scatter(index, &values.view()),
                _ => target.view_mut().scatter_add(index, &values.view()),
            });
        assert!(
            outcome.is_ok() || target.storage.to_vec()? == before,
            "written in {:?}",
            case.operands
        );
        outcome.and_then(|()| target.view().try_clone())
    });
}
