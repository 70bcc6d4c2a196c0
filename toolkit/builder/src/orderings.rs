//! Gives the atomic updates of `core` their ordering, which the compiler drops.
//!
//! Only the IR shows it, and not which instruction it belongs to. So in a function with one update that is more than
//! relaxed, all stand between fences.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::module::{Item, Line, Module};

pub fn restore(module: &mut Module, ir: impl FnOnce() -> Result<String>) -> Result<()> {
    if !module.items.iter().flat_map(|item| &item.lines).any(is_update) {
        return Ok(());
    }
    for name in ordering_functions(&ir()?) {
        let is_its_body = |item: &&mut Item| item.name == name && item.has("{");
        let Some(function) = module.items.iter_mut().find(is_its_body) else {
            let why = "has an atomic update with an ordering other than `Relaxed`, which the compiler \
                       drops: make it `Relaxed`, between calls of `thread::device_fence`";
            return Err(Error::BadPtx { kernel: name, problem: why.to_owned() });
        };
        fence_updates(function);
    }
    Ok(())
}

fn is_update(line: &Line) -> bool {
    !line.is_from_asm && line.text.starts_with("atom.")
}

/// By the names that they have in the PTX.
fn ordering_functions(ir: &str) -> BTreeSet<String> {
    let orders = |line: &str| line.contains("= atomicrmw ") && !line.contains(" monotonic");
    let functions = ir.split("\ndefine ").skip(1).filter(|function| function.lines().any(orders));
    let names = functions.filter_map(|function| function.split_once('@')?.1.split('(').next());
    names.map(|name| name.trim_matches('"').replace('.', "_$_")).collect()
}

fn fence_updates(function: &mut Item) {
    let fence = |text: &str| Line { text: text.to_owned(), is_from_asm: true };
    for line in std::mem::take(&mut function.lines) {
        if is_update(&line) {
            function.lines.extend([fence("fence.sc.sys;"), line, fence("fence.acq_rel.sys;")]);
        } else {
            function.lines.push(line);
        }
    }
}
