//! Kernels over a list of 3-D boxes of different sizes. One launch covers all boxes.

#![no_std]

use warpmat_std::kernel;
use warpmat_std::safe::Items;

/// The mean of a cell and its neighbours in the same box. It is called for each cell of them all,
/// so a large box gets as many threads as it needs.
#[kernel]
pub fn smooth(cell: usize, boxes: &Items<f64, 3>) -> f64 {
    let (k, centre) = boxes.locate(cell);
    let item = boxes.item(k);
    let (mut sum, mut count) = (item[centre], 1.0);
    for axis in 0..3 {
        for step in [-1, 1].iter() {
            let mut position = centre;
            position[axis] = centre[axis].wrapping_add_signed(*step);
            if let Some(neighbour) = item.get(position) {
                (sum, count) = (sum + neighbour, count + 1.0);
            }
        }
    }
    sum / count
}

/// The centre of mass of box `k`. It is called for each box, and loops over its cells.
#[kernel]
pub fn centre_of_mass(k: usize, boxes: &Items<f64, 3>) -> [f64; 3] {
    let item = boxes.item(k);
    let [width, height, depth] = item.shape();
    let (mut mass, mut moments) = (0.0, [0.0; 3]);
    for x in 0..width {
        for y in 0..height {
            for z in 0..depth {
                let cell = item[[x, y, z]];
                mass += cell;
                moments =
                    core::array::from_fn(|axis| moments[axis] + cell * [x, y, z][axis] as f64);
            }
        }
    }
    moments.map(|moment| moment / mass)
}
