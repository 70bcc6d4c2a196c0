//! Arrays to and from other GPU libraries, with no copy.
//!
#![doc = include_str!("../docs/interop.md")]

/// The version of `cust` whose buffers and streams the calls take.
#[cfg(feature = "cuda")]
#[doc(no_inline)]
pub use cust;

pub use crate::device::Stream;
pub use crate::engine::interop::abi::{
    DLDataType, DLDevice, DLManagedTensorVersioned, DLPackVersion, DLTensor,
};
pub use crate::engine::interop::{Imported, Tensor};
