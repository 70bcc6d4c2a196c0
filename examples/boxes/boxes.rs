//! 3-D boxes of different sizes in one flat buffer, with no padding. `kernels.rs` has the kernels.

use warpmat::{Boxes, Device, Result, ix};
use warpmat_boxes::{centre_of_mass, smooth};

const SHAPES: [[usize; 3]; 3] = [[3, 3, 3], [7, 5, 9], [40, 30, 20]];

fn main() -> Result<()> {
    let dev = Device::from_env()?;
    let mut boxes = Boxes::<f64, 3>::zeros(&dev, &SHAPES)?;
    // On the host, each box is an array view. Put a point mass in the middle of each.
    for (k, shape) in SHAPES.iter().enumerate() {
        let [x, y, z] = shape.map(|len| len / 2);
        boxes.item_mut(k)?.slice_mut(ix![x, y, z])?.fill(7.0)?;
    }

    let cells = boxes.as_jagged().values().size();
    let smoothed = Boxes::from_shapes(dev.run(smooth::kernel(), [cells], (&boxes,))?, &SHAPES)?;
    let centres = dev.run(centre_of_mass::kernel(), [SHAPES.len()], (&smoothed,))?;

    println!("{} boxes of {cells} cells in all, on {dev}", SHAPES.len());
    for (k, shape) in SHAPES.iter().enumerate() {
        let centre = centres.slice(ix![k])?.to_vec()?;
        let occupied = smoothed.item(k)?.to_vec()?.into_iter().filter(|&cell| cell > 0.0).count();
        println!("{shape:?}: the mass has spread over {occupied} cells around {centre:.1?}");
        assert_eq!(occupied, 7);
        assert!(centre.iter().zip(shape).all(|(at, len)| (at - (len / 2) as f64).abs() < 1e-12));
    }
    Ok(())
}

#[test]
fn runs() -> Result<()> {
    main()
}
