//! Tests that need a process to themselves.

use std::env;
use std::process::Command;

/// Runs the calling test again in a process of its own, and returns what that printed. There it
/// does `work`, and returns `None`.
pub fn in_own_process(work: impl FnOnce()) -> Option<String> {
    in_own_process_with(&[], work)
}

/// The same, with these environment variables set.
pub fn in_own_process_with(variables: &[(&str, &str)], work: impl FnOnce()) -> Option<String> {
    const IS_CHILD: &str = "WARPMAT_TEST_CHILD";
    if env::var_os(IS_CHILD).is_some() {
        work();
        return None;
    }
    let child = Command::new(env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact", "--nocapture"])
        .env(IS_CHILD, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[child.stdout, child.stderr].concat()).into_owned();
    assert!(child.status.success() && printed.contains("1 passed"), "{printed}");
    Some(printed)
}
