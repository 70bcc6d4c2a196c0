//! What macros expand to in a kernel crate. `warpmat-builder` completes the PTX that they leave:
//! it declares each `__warpmat_shared` array and moves each directive to the head of its kernel.

pub use super::print::print;

#[doc(hidden)]
#[macro_export]
macro_rules! __shared_address {
    ($key:expr, $bytes:expr) => {{
        let address: u32;
        #[allow(unused_unsafe)]
        // SAFETY: it only takes an address.
        unsafe {
            ::core::arch::asm!(
                "mov.u32 {address}, __warpmat_shared_{key}_{bytes};",
                address = out(reg32) address,
                key = const $key,
                bytes = const $bytes,
                options(pure, nomem, nostack),
            );
        }
        address
    }};
}

/// Keeps the half of a `#[kernel]` expansion that is meant for this target. Only the crate that is
/// being built gets entries, not those it depends on.
#[doc(hidden)]
#[macro_export]
macro_rules! __for_target {
    (gpu { $($gpu:item)* } host { $($host:tt)* }) => { $(#[cfg(warpmat_entries)] $gpu)* };
}

/// Whether this build should compile the kernel at `path`. Builds may share the work: `0/2,gemm` is
/// the first of two, and both compile `gemm`.
pub const fn is_wanted(path: &str, share: Option<&str>) -> bool {
    if let Some(filter) = option_env!("WARPMAT_ONLY_KERNELS")
        && !matches_any(path.as_bytes(), filter.as_bytes())
    {
        return false;
    }
    let Some(share) = share else { return true };
    let [index, b'/', count, b',', common @ ..] = share.as_bytes() else {
        panic!("warpmat-builder names a share as `index/count,filter`");
    };
    let lot = (crate::__private::digest(path, &[]) >> 16) % (*count - b'0') as u32;
    lot == (*index - b'0') as u32 || matches_any(path.as_bytes(), common)
}

/// Whether `path` holds one of the comma-separated substrings of `filter`.
const fn matches_any(path: &[u8], filter: &[u8]) -> bool {
    let (mut pattern, mut start, mut matched) = (0, 0, 0);
    while pattern <= filter.len() {
        if pattern + matched == filter.len() || filter[pattern + matched] == b',' {
            return true;
        } else if start + matched == path.len() {
            while pattern < filter.len() && filter[pattern] != b',' {
                pattern += 1;
            }
            (pattern, start, matched) = (pattern + 1, 0, 0);
        } else if path[start + matched] == filter[pattern + matched] {
            matched += 1;
        } else {
            (start, matched) = (start + 1, 0);
        }
    }
    false
}
