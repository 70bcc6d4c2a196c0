//! One logical array, stored in each of the ways that an operation must cope with.

use warpmat::{Array, ArrayView, ArrayViewMut, Device, Ix, Result, Slice, Storable};

/// An array's values, as a view into a larger or reordered one.
pub struct Stored<T> {
    pub name: &'static str,
    pub storage: Array<T>,
    slices: Vec<Slice>,
    is_transposed: bool,
}

impl<T: Storable> Stored<T> {
    fn index(&self) -> Ix<'static> {
        let mut index = Ix::new();
        self.slices.iter().for_each(|&slice| index.push(slice));
        index
    }

    pub fn view(&self) -> ArrayView<'_, T> {
        let whole = if self.is_transposed { self.storage.t() } else { self.storage.view() };
        whole.slice(self.index()).unwrap()
    }

    pub fn view_mut(&mut self) -> ArrayViewMut<'_, T> {
        let index = self.index();
        let whole = if self.is_transposed { self.storage.t_mut() } else { self.storage.view_mut() };
        whole.into_slice(index).unwrap()
    }
}

/// How an axis is stored: slots before the first element, and the step between elements.
type Spacing = fn(usize, usize) -> (usize, i64);

const LAYOUTS: [(&str, bool, Spacing); 6] = [
    ("contiguous", false, |_, _| (0, 1)),
    ("offset", false, |axis, _| (usize::from(axis == 0), 1)),
    ("padded rows", false, |axis, rank| (if axis + 1 == rank { 3 } else { 0 }, 1)),
    ("transposed", true, |_, _| (0, 1)),
    ("stepped", false, |axis, rank| (0, if axis + 1 == rank { 2 } else { 1 })),
    ("reversed", false, |_, _| (0, -1)),
];

/// `values` under `shape`: contiguous, offset, with padded rows, transposed, stepped and reversed.
/// What lies between the elements is `filler`.
pub fn in_every_layout<T: Storable>(
    dev: &Device,
    shape: &[usize],
    values: &[T],
    filler: T,
) -> Result<Vec<Stored<T>>> {
    let store = |&(name, is_transposed, spacing): &(&'static str, bool, Spacing)| {
        let spacings = (0..shape.len()).map(|axis| spacing(axis, shape.len()));
        let room = |(&len, (before, step)): (&usize, (usize, i64))| {
            before + len * step.unsigned_abs() as usize
        };
        let mut room: Vec<usize> = shape.iter().zip(spacings.clone()).map(room).collect();
        if is_transposed {
            room.reverse();
        }
        let slices = spacings
            .map(|(before, step)| Slice::new((step > 0).then_some(before as i64), None, step))
            .collect();
        let storage = dev.array(&room, &vec![filler; room.iter().product()])?;
        let mut stored = Stored { name, storage, slices, is_transposed };
        stored.view_mut().copy_from_host(values)?;
        Ok(stored)
    };
    LAYOUTS.iter().map(store).collect()
}
