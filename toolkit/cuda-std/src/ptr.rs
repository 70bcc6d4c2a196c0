//! Addresses within one memory space, for instructions in `asm!` that name it. Only a GPU runs these.

use warpmat_std::gpu_only;

/// A kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    /// That of the whole device.
    Global,
    /// That of a block.
    Shared,
    /// The read-only one. No static lies there, not even under `#[address_space(constant)]`.
    Constant,
    /// That of a thread.
    Local,
}

/// The result of the PTX that has the space's name between `$before` and `$after`.
#[cfg(target_os = "cuda")]
macro_rules! in_space {
    ($space:ident, $pointer:ident, $before:literal $after:literal -> $class:ident $type:ty) => {
        in_space!($space, $pointer, $before $after, $class $type, Global "global" Shared "shared" Constant "const" Local "local")
    };
    ($space:ident, $pointer:ident, $before:literal $after:literal, $class:ident $type:ty, $($variant:ident $name:literal)*) => {{
        let result: $type;
        // SAFETY: it only computes with the address.
        unsafe {
            match $space {$(
                AddressSpace::$variant => core::arch::asm!(
                    concat!($before, $name, $after), out($class) result, in(reg64) $pointer, options(nostack),
                ),
            )*}
        }
        result
    }};
}

/// Whether an ordinary pointer leads into `space`.
///
/// # Safety
/// It asks nothing, and is `unsafe` as in `cuda_std`.
#[gpu_only]
pub unsafe fn is_in_address_space<T>(pointer: *const T, space: AddressSpace) -> bool {
    0 != in_space!(space, pointer, "{{\n.reg .pred %is_in;\nisspacep." " %is_in, {1};\nselp.u32 {0}, 1, 0, %is_in;\n}}" -> reg32 u32)
}

/// The address within `space` of an ordinary pointer. Rust cannot follow it.
///
/// # Safety
/// The pointer must lead into `space`.
#[gpu_only]
pub unsafe fn convert_generic_to_specific_address_space<T>(
    pointer: *const T,
    space: AddressSpace,
) -> *const T {
    in_space!(space, pointer, "cvta.to." ".u64 {}, {};" -> reg64 *const T)
}

/// The ordinary pointer to an address within `space`.
///
/// # Safety
/// It must be such an address.
#[gpu_only]
pub unsafe fn convert_specific_address_space_to_generic<T>(
    address: *const T,
    space: AddressSpace,
) -> *const T {
    in_space!(space, address, "cvta." ".u64 {}, {};" -> reg64 *const T)
}
