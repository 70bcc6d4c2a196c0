//! Lets a kernel start while the one before it ends, on cards of compute capability 9.0 and later.
//!
//! The driver calls this a programmatic dependent launch. It hides most of the gap between two launches. The
//! kernel must then wait for the earlier one itself, before it touches memory. No kernel signals its end early, so
//! after that wait all earlier work is done, as read-only loads and reused blocks need.

/// The first architecture that can.
pub(super) const SINCE: u32 = 90;

/// The loop never repeats. Without it, the assembler would be free to move read-only loads above the wait.
const WAIT: &str = "{ .reg .pred never; .reg .b32 bytes;
wait: griddepcontrol.wait; mov.u32 bytes, %dynamic_smem_size; setp.eq.u32 never, bytes, -1; @never bra.uni wait; }
";

/// The builder's PTX of one kernel, with the wait first.
pub(super) fn with_wait(ptx: &str) -> Option<String> {
    let entry = ptx.rfind(".entry")?;
    let (head, body) = ptx.split_at(entry + ptx[entry..].find("{\n")? + "{\n".len());
    let target = format!(".target sm_{SINCE}");
    let head = head.replace(".target sm_75", &target).replace(".target sm_80", &target);
    Some([&head, WAIT, body].concat())
}

#[cfg(test)]
mod tests {
    use super::{WAIT, with_wait};

    #[test]
    fn the_entry_alone_waits_and_the_target_is_new_enough() {
        let ptx = |target: &str, first: &str| {
            format!(".target {target}\n.func f()\n{{\nret;\n}}\n.entry k()\n{{\n{first}ret;\n}}\n")
        };
        for (built, loaded) in [("sm_75", "sm_90"), ("sm_80", "sm_90"), ("sm_90a", "sm_90a")] {
            assert_eq!(with_wait(&ptx(built, "")), Some(ptx(loaded, WAIT)));
        }
    }
}
