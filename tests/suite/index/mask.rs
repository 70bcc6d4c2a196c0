//! Masks, against plain loops.

use warpmat::{Device, Result, ix};

use crate::common::{
    self, Sample, around, assert_refused, assert_same, for_each_element, in_every_layout,
    positions, values,
};

fn select<T: Sample>(dev: &Device, mask: &[bool], offset: usize) -> Result<()> {
    let data = values::<T>(mask.len(), 1);
    let expected: Vec<T> = (offset..mask.len()).filter(|&i| mask[i]).map(|i| data[i]).collect();
    let (v, on_device) = (dev.vector(&data)?, dev.vector(mask)?);
    let found = v.slice(ix![offset..])?.gather(ix![&on_device.slice(ix![offset..])?])?;
    assert_same(&found.to_vec()?, &expected, (T::DTYPE, mask.len(), offset));
    Ok(())
}

#[test]
fn selects_across_the_edges_of_tiles() -> Result<()> {
    let dev = common::device();
    for len in around(&[1, 32, 8192]) {
        select::<f32>(&dev, &values(len, 2), 0)?;
    }
    for offset in [0, 1, 15] {
        for_each_element!(select(&dev, &values(3 * 8192 - 4, 2), offset): f64, u8, u16);
    }
    select::<i32>(&dev, &[true; 8200], 0)?;
    select::<i32>(&dev, &[false; 8200], 0)
}

#[test]
fn masks_several_axes_of_every_layout() -> Result<()> {
    let dev = common::device();
    let mask = values::<bool>(20, 2);
    for inner in [1, 3, 24] {
        let (shape, data) = ([2, 4, 5, inner], values::<f32>(40 * inner, 1));
        let expected: Vec<f32> =
            (0..data.len()).filter(|i| mask[i / inner % 20]).map(|i| data[i]).collect();
        let masks = in_every_layout(&dev, &[4, 5], &mask, true)?;
        for (source, mask) in
            in_every_layout(&dev, &shape, &data, 9.0)?.iter().zip(masks.iter().rev())
        {
            let found = source.view().gather(ix![.., &mask.view()])?;
            assert_eq!(found.shape(), [2, expected.len() / 2 / inner, inner]);
            assert_same(&found.to_vec()?, &expected, (source.name, mask.name, inner));
        }
    }
    Ok(())
}

#[test]
fn refuses_a_mask_of_another_shape() -> Result<()> {
    let dev = common::device();
    let (m, mask) = (dev.zeros::<f32, _>([2, 3])?, dev.zeros::<bool, _>([2, 2])?);
    assert_refused(m.gather(ix![&mask]), &["mask", "[2, 2]", "axis 1", "length is 3"]);
    assert_refused(m.gather(ix![.., &[true]]), &["mask", "axis 1"]);
    assert_refused(m.gather(ix![&[0], &mask.slice(ix![0])?]), &["mask", "axis 1"]);
    Ok(())
}

#[test]
fn finds_what_is_not_zero() -> Result<()> {
    let (dev, shape) = (common::device(), [3, 4, 5]);
    let mask = values::<bool>(60, 1);
    for stored in in_every_layout(&dev, &shape, &mask, true)? {
        for (axis, found) in stored.view().nonzero()?.iter().enumerate() {
            let expected = positions(&shape)
                .zip(&mask)
                .filter(|(_, set)| **set)
                .map(|(at, _)| at[axis] as i64);
            assert_same(&found.to_vec()?, &expected.collect::<Vec<_>>(), (stored.name, axis));
        }
    }
    assert_eq!(dev.vector(&[0.0, f32::NAN, -0.0, 0.5])?.nonzero()?[0].to_vec()?, [1, 3]);
    assert_eq!(
        dev.zeros::<u8, _>([0, 2])?.nonzero()?.iter().map(|v| v.size()).collect::<Vec<_>>(),
        [0, 0]
    );
    assert_refused(dev.array([], &[1])?.nonzero(), &["no axes"]);
    Ok(())
}
