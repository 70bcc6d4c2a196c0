//! Conversion to and from `ndarray`.

use ndarray::{Array3, ArrayD, ShapeBuilder, arr0, s};
use warpmat::io::{from_ndarray, to_ndarray};

use super::device;

#[test]
fn every_layout_keeps_its_elements() {
    let dev = device();
    let c = Array3::from_shape_vec((2, 3, 4), (0..24).collect()).unwrap();
    let fortran = Array3::from_shape_vec((2, 3, 4).f(), (0..24).collect()).unwrap();
    let scalar = arr0(7i32);
    for view in [
        c.view().into_dyn(),
        fortran.view().into_dyn(),
        c.view().permuted_axes([1, 2, 0]).into_dyn(),
        c.slice(s![..;-1, 1, 1..;2]).into_dyn(),
        c.slice(s![.., ..0, ..]).into_dyn(),
        scalar.view().into_dyn(),
        scalar.broadcast((2, 3)).unwrap().into_dyn(),
    ] {
        let array = from_ndarray(&dev, &view).unwrap();
        assert_eq!(array.to_vec().unwrap(), Vec::from_iter(view.iter().copied()));
        assert_eq!(to_ndarray(&array).unwrap(), view);
        let reversed: Vec<_> = (0..view.ndim()).rev().collect();
        assert_eq!(to_ndarray(&array.permute(&reversed).unwrap()).unwrap(), view.t());
    }
}

#[test]
fn too_many_axes_are_an_error() {
    assert!(from_ndarray(&device(), &ArrayD::<f32>::zeros(vec![1; 9])).is_err());
}
