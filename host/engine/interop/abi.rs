//! The C structures of DLPack 1, under their names in `dlpack.h`.

use std::ffi::c_void;

use crate::element::Kind;
use crate::{Device, Dtype};

/// A version of DLPack. Only a new major one changes the structures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs, reason = "the names say it")]
pub struct DLPackVersion {
    pub major: u32,
    pub minor: u32,
}

impl DLPackVersion {
    /// What exports have. Imports may have any minor version.
    pub const SUPPORTED: Self = Self { major: 1, minor: 0 };
}

/// Where a tensor's memory is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct DLDevice {
    /// One of the constants here, or another of DLPack's.
    pub device_type: i32,
    /// The number of a GPU.
    pub device_id: i32,
}

impl DLDevice {
    /// The host's memory, which the simulator works on.
    pub const CPU: i32 = 1;
    /// An NVIDIA GPU's memory.
    pub const CUDA: i32 = 2;
    /// Memory that the driver moves between the host and GPUs.
    pub const CUDA_MANAGED: i32 = 13;
}

impl From<&Device> for DLDevice {
    fn from(device: &Device) -> Self {
        match device.ordinal() {
            Some(ordinal) => Self { device_type: Self::CUDA, device_id: ordinal as i32 },
            None => Self { device_type: Self::CPU, device_id: 0 },
        }
    }
}

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct DLDataType {
    /// The kind of number.
    pub code: u8,
    /// The size of a lane.
    pub bits: u8,
    /// The numbers in one element.
    pub lanes: u16,
}

/// The name of each code, from 0 on.
const KINDS: [&str; 7] = ["int", "uint", "float", "handle", "bfloat", "complex", "bool"];

impl From<Dtype> for DLDataType {
    fn from(dtype: Dtype) -> Self {
        let code = match dtype.kind() {
            Kind::Signed => 0,
            Kind::Unsigned => 1,
            Kind::Float if dtype == Dtype::Bf16 => 4,
            Kind::Float => 2,
            Kind::Complex => 5,
            Kind::Bool => 6,
        };
        Self { code, bits: 8 * dtype.size() as u8, lanes: 1 }
    }
}

/// As in `float32`, or `int8x4` with several lanes.
impl std::fmt::Display for DLDataType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { code, bits, lanes } = *self;
        match KINDS.get(usize::from(code)) {
            Some(kind) if lanes == 1 => write!(f, "{kind}{bits}"),
            Some(kind) => write!(f, "{kind}{bits}x{lanes}"),
            None => write!(f, "type {code} of {bits} bits"),
        }
    }
}

/// Where a tensor's elements lie.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct DLTensor {
    /// With `byte_offset` added, the first element. It may be null if there is none.
    pub data: *mut c_void,
    /// What `data` points into.
    pub device: DLDevice,
    /// The number of axes.
    pub ndim: i32,
    /// The type of the elements.
    pub dtype: DLDataType,
    /// The length of each axis.
    pub shape: *mut i64,
    /// The step along each axis, in elements. Null means row-major order.
    pub strides: *mut i64,
    /// See `data`.
    pub byte_offset: u64,
}

/// A tensor, and the way to give it back to its producer.
#[derive(Debug)]
#[repr(C)]
pub struct DLManagedTensorVersioned {
    /// Under another major version, nothing but `deleter` may be used.
    pub version: DLPackVersion,
    /// The producer's own.
    pub manager_ctx: *mut c_void,
    /// Called once, with this structure, when the consumer is done.
    pub deleter: Option<unsafe extern "C" fn(*mut Self)>,
    /// Bits such as [`READ_ONLY`](Self::READ_ONLY).
    pub flags: u64,
    /// The elements.
    pub dl_tensor: DLTensor,
}

impl DLManagedTensorVersioned {
    /// The flag that forbids the consumer to write.
    pub const READ_ONLY: u64 = 1;
}
