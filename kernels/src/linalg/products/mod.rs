//! Matrix products and triangular solves.

pub mod covariance;
mod fma;
pub mod gemm;
pub mod gemv;
mod operand;
mod order;
pub mod substitute;
mod tensor;
mod tile;
mod window;

pub use fma::{Fma32, Fma64, Fma128, FmaTile};
pub use order::TileOrder;
pub use tensor::{Tensor32, Tensor64, Tensor128, TensorTile};
pub use tile::{MAX_DEPTH, Tile};
pub use window::{Part, Window};
