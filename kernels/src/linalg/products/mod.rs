//! Matrix products and triangular solves.

mod band;
mod band_triangle;
mod depth_slice;
pub mod deviations;
pub mod direct;
mod dot;
mod fma;
pub mod gemm;
pub mod gemv;
mod mailboxes;
pub mod narrow;
mod order;
mod reader;
pub mod rotations;
mod submatrix;
pub mod substitute;
pub mod substitute_vector;
mod sweep;
mod tensor;
pub mod thin;
mod tile;
pub mod triangle;
mod window;

pub use band::band_rows;
pub use fma::{Fma32, Fma64, Fma128, FmaTile};
pub use mailboxes::Mailboxes;
pub use narrow::{LargeTile, SmallTile};
pub use order::TileOrder;
pub use submatrix::{MAX_DEPTH, Submatrix};
pub use sweep::Sweep;
pub use tensor::{Tensor32, Tensor64, Tensor128, TensorTile};
pub use tile::Tile;
pub use window::{Part, Window};
