//! Views and copies that rearrange an array, against the index of each element.

use warpmat::{Array, ArrayRef, ArrayView, Axis, Device, Result, ix};

use crate::common::{assert_refused, device, positions};

/// An array whose elements spell their own positions, a decimal digit for each axis, after a 1.
fn labelled(dev: &Device, shape: &[usize]) -> Result<Array<i32>> {
    dev.array(shape, &Vec::from_iter(positions(shape).map(|position| label(&position))))
}

fn label(position: &[usize]) -> i32 {
    position.iter().fold(1, |label, &index| 10 * label + index as i32)
}

#[track_caller]
fn assert_is<R>(found: &ArrayRef<i32, R>, shape: &[usize], element: impl Fn(Vec<usize>) -> i32) {
    assert_eq!(found.shape(), shape);
    assert_eq!(found.to_vec().unwrap(), Vec::from_iter(positions(shape).map(element)));
}

const SHAPES: [[usize; 3]; 3] = [[2, 3, 4], [1, 5, 1], [3, 0, 2]];

#[test]
fn each_axis_is_flipped_rolled_repeated_and_taken_from() -> Result<()> {
    let dev = device();
    for (shape, axis) in SHAPES.into_iter().flat_map(|shape| [0, 1, 2].map(|axis| (shape, axis))) {
        let (a, len) = (labelled(&dev, &shape)?, shape[axis]);
        let check = |found: ArrayView<'_, i32>, new_len: usize, source: &dyn Fn(usize) -> usize| {
            let mut shape = shape;
            shape[axis] = new_len;
            assert_is(&found, &shape, |mut position| {
                position[axis] = source(position[axis]);
                label(&position)
            });
        };
        check(a.flip(Axis(axis))?.view(), len, &|i| len - 1 - i);
        check(a.roll(7, Axis(axis))?.view(), len, &|i| (i + 7 * len - 7) % len);
        check(a.roll(-1, Axis(axis))?.view(), len, &|i| (i + 1) % len);
        check(a.repeat(3, Axis(axis))?.view(), 3 * len, &|i| i / 3);
        check(a.repeat(0, Axis(axis))?.view(), 0, &|i| i);
        let counts = dev.arange(0, len as i32, 1)?;
        let sources: Vec<_> = (0..len).flat_map(|i| vec![i; i]).collect();
        check(a.repeat_by(&counts, Axis(axis))?.view(), sources.len(), &|i| sources[i]);
        check(a.take(&*counts.flip(..)?, Axis(axis))?.view(), len, &|i| len - 1 - i);
        let differences = a.diff(Axis(axis))?;
        assert_eq!(differences.shape()[axis], len.saturating_sub(1));
        assert!(differences.equal(10i32.pow(2 - axis as u32))?.all()?);
    }
    Ok(())
}

#[test]
fn axes_are_moved_added_and_removed() -> Result<()> {
    let a = labelled(&device(), &[2, 1, 4])?;
    assert_is(&*a.moveaxis(Axis(0), Axis(2))?, &[1, 4, 2], |p| label(&[p[2], p[0], p[1]]));
    assert_is(&*a.matrix_transpose()?, &[2, 4, 1], |p| label(&[p[0], p[2], p[1]]));
    assert_is(&*a.squeeze(Axis(1))?, &[2, 4], |p| label(&[p[0], 0, p[1]]));
    assert_is(&*a.expand_dims(Axis(3))?, &[2, 1, 4, 1], |p| label(&p[..3]));
    assert_refused(a.squeeze(Axis(0)), &["squeeze", "axis 0", "length 1"]);
    assert_refused(a.expand_dims(Axis(4)), &["expand_dims", "axis 4"]);
    assert_refused(a.moveaxis(Axis(0), Axis(3)), &["moveaxis", "axis 3"]);
    Ok(())
}

#[test]
fn tiles_and_triangles() -> Result<()> {
    let dev = device();
    for shape @ [batch, rows, columns] in SHAPES {
        let a = labelled(&dev, &shape)?;
        let wrapped = |p: &[usize]| label(&[p[0] % batch, p[1] % rows, p[2] % columns]);
        assert_is(&*a.tile([2, 3])?, &[batch, 2 * rows, 3 * columns], |p| wrapped(&p));
        assert_is(&*a.tile([2, 1, 1, 1])?, &[2, batch, rows, columns], |p| wrapped(&p[1..]));
        assert_is(&*a.tile([1])?, &shape, |p| label(&p));
        for above in [isize::MIN, -1, 0, 2, isize::MAX] {
            let diagonal = |p: &[usize]| p[2] as isize - p[1] as isize;
            assert_is(&*a.tril(above)?, &shape, |p| label(&p) * i32::from(diagonal(&p) <= above));
            assert_is(&*a.triu(above)?, &shape, |p| label(&p) * i32::from(diagonal(&p) >= above));
        }
    }
    let v = dev.vector(&[1, 2])?;
    assert_refused(v.tril(0), &["tril", "fewer than two axes"]);
    assert!(v.tile([0, 1 << 40])?.is_empty());
    assert_refused(v.tile([usize::MAX]), &["tile", "limit"]);
    assert_refused(v.repeat_by(&dev.vector(&[3, -1])?, Axis(0)), &["-1 is negative"]);
    assert_refused(v.repeat_by(&dev.vector(&[3])?, Axis(0)), &["1 counts for 2"]);
    Ok(())
}

#[test]
fn parts_of_one_array_are_written_from_each_other() -> Result<()> {
    let mut m = device().matrix([2, 4], &[1u8, 2, 3, 4, 5, 6, 7, 8])?;
    let (mut left, right) = m.split_at_mut(Axis(1), 1)?;
    left += &right.slice(ix![.., 2..])?;
    let mut columns: Vec<_> = m.axis_iter_mut(Axis(1))?.collect();
    let (last, others) = columns.split_last_mut().unwrap();
    last.copy_from(&others[1])?;
    assert_eq!(m.to_vec()?, [5, 2, 3, 2, 13, 6, 7, 6]);
    m.copy_within(ix![.., ..;-1], ix![..])?;
    assert_eq!(m.to_vec()?, [2, 3, 2, 5, 6, 7, 6, 13]);
    assert_refused(m.copy_within(ix![.., ..2], ix![.., 1..]), &["copy_within", "broadcast"]);
    assert_refused(m.split_at(Axis(0), 3), &["split_at", "past the end"]);
    assert_eq!(m.split_at(Axis(0), 2)?.1.shape(), [0, 4]);
    Ok(())
}
