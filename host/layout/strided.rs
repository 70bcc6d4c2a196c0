//! Layouts whose strides come from another library, and so may be anything.

use super::{Layout, MAX_ELEMENTS, Walk};
use crate::Result;
use crate::error::ensure;

impl Layout {
    /// The layout that has its lowest element at 0, if it is within the limits. There is a stride for each axis.
    pub fn strided(op: &'static str, shape: &[usize], strides: &[i64]) -> Result<Self> {
        let mut layout = Self::row_major(op, shape)?;
        if layout.size() == 0 {
            return Ok(layout);
        }
        let mut span = 1;
        // The stride of a single slice is never taken, and libraries leave any number there.
        for axis in (0..shape.len()).filter(|&axis| shape[axis] > 1) {
            let reach = (shape[axis] as i128 - 1) * i128::from(strides[axis]);
            span += reach.abs();
            ensure!(
                span <= MAX_ELEMENTS as i128,
                Shape,
                op,
                "shape {shape:?} with strides {strides:?} spans more than the limit of 2^56 elements"
            );
            layout.strides[axis] = strides[axis] as isize;
            layout.offset -= reach.min(0) as isize;
        }
        Ok(layout)
    }

    /// The places from the lowest element to the highest, both counted.
    pub fn span(&self) -> usize {
        if self.size() == 0 { 0 } else { 1 + Walk::new([self]).reach(0) }
    }

    /// False if each axis steps over all that the finer ones reach, so that no two elements share a place.
    pub fn may_overlap(&self) -> bool {
        let long_axes = self.axes().filter(|&(len, _)| len > 1);
        let mut steps = Vec::from_iter(long_axes.map(|(len, stride)| (stride.unsigned_abs(), len)));
        steps.sort_unstable();
        let widen = |reach, (step, len)| (step > reach).then(|| reach + (len - 1) * step);
        self.size() > 0 && steps.into_iter().try_fold(0, widen).is_none()
    }
}
