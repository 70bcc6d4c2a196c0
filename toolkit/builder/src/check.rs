//! Refuses PTX that would fail to load, or that the compiler may have got wrong.

use crate::error::{Error, Result};
use crate::module::Item;
use crate::split::Part;

/// Instructions that all threads of a block or warp must reach together.
const CONVERGENT: [&str; 5] = ["bar.", "barrier.", "shfl.", "vote.", "match."];
/// The only outside function that the driver provides to us.
const PRINT: &str = "vprintf";
/// Parts of the names that `alloc` leaves to an allocator.
const ALLOCATING: [&str; 2] = ["__rust_", "__rdl_"];
const MAX_SHARED_BYTES: usize = 48 << 10;
const MAX_PARAMETER_BYTES: usize = 4096;

/// Checks `part`, which holds just the kernel `entry`.
pub fn kernel(entry: &Item, part: &Part<'_>) -> Result<()> {
    let refuse = |problem| Err(Error::BadPtx { kernel: entry.name.clone(), problem });
    for item @ Item { name, .. } in &part.needs {
        if item.has(".extern") && ALLOCATING.iter().any(|it| name.contains(it)) {
            return refuse(
                "allocates, and a GPU has no heap: use an array, or take memory as a parameter"
                    .to_owned(),
            );
        }
        if item.has(".extern") && name != PRINT {
            return refuse(format!(
                "uses `{name}`, which does not exist on a GPU: for float maths, use `GpuFloat` or `libm`"
            ));
        }
        if item.has("mma.")
            || item.has("wgmma.")
            || CONVERGENT.iter().any(|instruction| item.has(instruction))
        {
            return refuse(format!(
                "calls `{name}`, which holds a barrier or warp operation and was not inlined, so the call may be copied into \
                 branches: mark it `#[inline(always)]`, and do not recurse"
            ));
        }
    }
    let mut by_hand = entry.lines.iter().filter(|line| line.is_from_asm).map(|line| &line.text);
    if let Some(line) = by_hand.find(|line| CONVERGENT.iter().any(|it| line.starts_with(it))) {
        return refuse(format!(
            "has `{line}` in an `asm!`, which the compiler may copy into branches: use `thread::sync_threads` or `warp`"
        ));
    }
    match (part.shared_bytes(), parameter_bytes(entry)) {
        (bytes, _) if bytes > MAX_SHARED_BYTES => refuse(format!(
            "declares {bytes} bytes of shared memory, past the limit of {MAX_SHARED_BYTES}: use less, or `shared::dynamic`"
        )),
        (_, bytes) if bytes > MAX_PARAMETER_BYTES => refuse(format!(
            "has {bytes} bytes of parameters, past the limit of {MAX_PARAMETER_BYTES}: pass large data as an array"
        )),
        _ => Ok(()),
    }
}

/// The size of a kernel's parameters, counting 8 bytes for each that is no struct.
fn parameter_bytes(entry: &Item) -> usize {
    let head = entry.lines.iter().map(|line| &line.text).take_while(|line| *line != "{");
    let array_len = |line: &str| line.split(['[', ']']).nth(1)?.parse().ok();
    head.filter(|line| line.starts_with(".param")).map(|line| array_len(line).unwrap_or(8)).sum()
}

/// A kernel that prints always needs local memory, and is not meant to be fast.
pub fn local_memory(entry: &Item, part: &Part<'_>) -> Option<String> {
    let prints = part.needs.iter().any(|item| item.name == PRINT);
    (!prints && part.items().any(|item| item.has(".local"))).then(|| {
        format!(
            "kernel `{}` keeps values in local memory, which is slow: index arrays only by loops of \
             constant length, and iterate over them by reference",
            entry.name
        )
    })
}
