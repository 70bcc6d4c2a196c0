//! NumPy's `.npy` files, and `.npz` archives of them.

mod archive;
mod header;
mod read;
mod stored;
mod write;

use super::fault::Fault;

pub use archive::Npz;
pub use read::{read_npy, read_npy_as_f64};
pub use write::write_npy;
