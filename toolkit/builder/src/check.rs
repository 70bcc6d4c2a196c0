//! Refuses PTX that would fail to load, or that the compiler may have got wrong.

use crate::error::{Error, Result};
use crate::split::Kernel;

/// Instructions that all threads of a block or warp must reach together.
const CONVERGENT: [&str; 6] = ["bar.", "barrier.", "shfl.", "vote.", "match.", "mma."];
/// The only outside function that the driver provides to us.
const PRINT: &str = "vprintf";

pub fn kernel(kernel: &Kernel) -> Result<()> {
    let refuse = |why| Err(Error::BadPtx { kernel: kernel.name.clone(), why });
    for (name, text) in &kernel.needs {
        if text.starts_with(".extern") && name != PRINT {
            return refuse(format!(
                "uses `{name}`, which does not exist on a GPU: for float maths, use `GpuFloat` or `libm`"
            ));
        }
        if text
            .lines()
            .any(|line| CONVERGENT.iter().any(|instruction| line.starts_with(instruction)))
        {
            return refuse(format!(
                "calls `{name}`, which holds a barrier or warp operation and was not inlined, so the call may be copied into \
                 branches: mark it `#[inline(always)]`, and do not recurse"
            ));
        }
    }
    Ok(())
}
