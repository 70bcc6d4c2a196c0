//! Drops a stack frame that nothing really reads.
//!
//! `libm` raises floating-point flags, which a GPU does not have, by volatile reads of a temporary.
//! The compiler must keep those, and with them a frame in local memory.

use std::collections::{HashMap, HashSet};

use crate::module::{Item, words};

const FRAME_POINTERS: [&str; 2] = ["%SP", "%SPL"];
const FRAME: &str = "__local_depot";

pub fn drop_if_unread(item: &mut Item) {
    if !item.has(".local") {
        return;
    }
    let mut mentions: HashMap<&str, usize> = HashMap::new();
    item.words().for_each(|word| *mentions.entry(word).or_default() += 1);
    let lines: Vec<Vec<&str>> = item.lines.iter().map(|line| words(&line.text).collect()).collect();
    let mut addresses = HashSet::from(FRAME_POINTERS);
    for line in &lines {
        match line[..] {
            ["add.u64", to, base, _] if FRAME_POINTERS.contains(&base) => addresses.insert(to),
            ["cvta.to.local.u64", to, from] if addresses.contains(from) => addresses.insert(to),
            _ => false,
        };
    }
    let is_frame = |word: &&str| addresses.contains(word) || word.starts_with(FRAME);
    let is_idle = |line: &[&str]| match *line {
        [".local" | ".reg", ..] => true,
        ["mov.b64" | "cvta.local.u64", to, _] => FRAME_POINTERS.contains(&to),
        ["add.u64", _, base, _] => FRAME_POINTERS.contains(&base),
        ["cvta.to.local.u64", _, from] => addresses.contains(from),
        [store, _, ref values @ ..] if store.starts_with("st.") => !values.iter().any(is_frame),
        [load, to, ..] if load.starts_with("ld.") && !load.contains(".v") => mentions[to] == 1,
        _ => false,
    };
    let touches_frame: Vec<bool> = lines.iter().map(|line| line.iter().any(is_frame)).collect();
    if lines.iter().zip(&touches_frame).all(|(line, &touches)| !touches || is_idle(line)) {
        let mut touches_frame = touches_frame.into_iter();
        item.lines.retain(|_| touches_frame.next() == Some(false));
    }
}
