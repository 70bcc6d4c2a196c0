//! Items with a shape.

use warpmat::{Boxes, Result, ix};

use crate::common::{assert_refused, device};

#[test]
fn each_item_is_a_view_with_its_own_shape() -> Result<()> {
    let dev = device();
    let shapes = [[1, 2, 2], [3, 0, 5], [2, 1, 3]];
    let mut boxes = Boxes::from_shapes(dev.arange(0i32, 10, 1)?, &shapes)?;
    assert_eq!((boxes.len(), boxes.shapes()), (3, &shapes[..]));
    assert_eq!(boxes.item(1)?.shape(), [3, 0, 5]);
    assert_eq!(boxes.item(2)?.slice(ix![1, 0, ..])?.to_vec()?, [7, 8, 9]);
    boxes.item_mut(2)?.slice_mut(ix![.., .., 0])?.fill(0)?;
    assert_eq!(boxes.as_jagged().to_rows()?, [vec![0, 1, 2, 3], vec![], vec![0, 5, 6, 0, 8, 9]]);
    assert!(Boxes::<f32, 2>::zeros(&dev, &[])?.is_empty());
    Ok(())
}

#[test]
fn bad_shapes_and_items_are_refused() -> Result<()> {
    let dev = device();
    assert_refused(Boxes::from_shapes(dev.vector(&[1.0])?, &[[2, 3]]), &["6 values, not 1"]);
    let huge = Boxes::<u8, 3>::zeros(&dev, &[[1, 1, 1], [1 << 32, 1 << 32, 1]]);
    assert_refused(huge, &["position 1", "limit"]);
    assert_refused(Boxes::<u8, 1>::zeros(&dev, &[[4]])?.item(1), &["item", "index 1"]);
    Ok(())
}
