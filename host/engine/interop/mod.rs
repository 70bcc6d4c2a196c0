//! Arrays on the memory of other libraries, and ours for them. What they hand over is checked here, where it is read.

pub mod abi;
#[cfg(feature = "cuda")]
mod cust;
mod export;
mod foreign;
mod import;
mod scoped;
mod tensor;

pub use import::Imported;
pub use tensor::Tensor;
