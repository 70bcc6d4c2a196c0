//! Each fault is reported with its kernel, block, thread and line.

use warpmat_std::prelude::*;
use warpmat_std::warp::Lanes;

use crate::{WORDS, outcomes, place};

/// Asserts that every schedule finds a fault whose message has `words`. Each of `sites` is the
/// start of a thread's name, and the comment that marks its line in this file.
#[track_caller]
fn assert_found(words: &str, sites: &[(&str, &str)], kernel: impl Fn(GlobalMut<u32>) + Sync) {
    for outcome in outcomes(false, kernel) {
        let message = outcome.expect_err("the fault was missed").to_string();
        assert!(
            message.starts_with("kernel `planted`, block ") && message.contains(words),
            "{message}"
        );
        for (thread, mark) in sites {
            let is_marked = |line: &str| line.ends_with(&format!("// {mark}"));
            let line = include_str!("faults.rs").lines().position(is_marked).unwrap() + 1;
            let (named, _) =
                message.split_once(&format!(", at {}:{line}", file!())).expect(&message);
            assert!(named[named.rfind("block ").unwrap()..].starts_with(thread), "{message}");
        }
    }
}

#[test]
fn out_of_bounds() {
    let global = "out of bounds: 4 bytes at offset 2048 of 2048 bytes of global";
    assert_found(global, &[("block 2, thread 5", "past the end")], |words| unsafe {
        words.load(if place() == (2, 5) { WORDS } else { 0 }); // past the end
    });
    assert_found(
        "offset -4 of 252 bytes of shared",
        &[("block 1, thread 0", "before")],
        |_| unsafe {
            if place().0 == 1 {
                shared![u32; 63].store(place().1 as i32 - 1, 0); // before
            }
        },
    );
}

#[test]
fn misaligned() {
    assert_found("no multiple of 16", &[("block 0, thread 9", "askew")], |words| unsafe {
        words.at(u32::from(place() == (0, 9))).packs().load(0); // askew
    });
}

#[test]
fn unwritten_read() {
    assert_found("nothing wrote offset 1024", &[("block 1, thread 7", "fresh")], |words| unsafe {
        words.load(WORDS / 2 - u32::from(place() != (1, 7))); // fresh
    });
    assert_found("of this shared", &[("block 2, thread 63", "no one's")], |_| unsafe {
        let (slots, (block, t)) = (shared![u32; 65], place());
        slots.store(t, t);
        block::sync();
        slots.load(t + block / 2); // no one's
    });
}

#[test]
fn race_in_shared_memory() {
    let sites = [("block 1, thread 3", "writer"), ("block 1, thread 40", "reader")];
    assert_found("race at offset 160 of shared", &sites, |_| unsafe {
        let slots = shared![u32; 64];
        slots.store(place().1, 0);
        block::sync();
        if place() == (1, 3) {
            slots.store(40, 1); // writer
        }
        // This orders each warp, and not one against the other.
        warp::sync();
        slots.load(place().1); // reader
    });
}

#[test]
fn race_in_global_memory() {
    let sites = [("block 0, thread 1", "one"), ("block 2, thread 1", "another")];
    assert_found("race at offset 20 of global", &sites, |words| unsafe {
        if place() == (0, 1) {
            words.store(5, 1); // one
        }
        block::sync();
        if place() == (2, 1) {
            words.store(5, 2); // another
        }
    });
}

#[test]
fn hand_over_without_fences() {
    let sites = [("block 0, thread 0", "unpublished"), ("block 1, thread 0", "too soon")];
    assert_found("race", &sites, |words| unsafe {
        if place() == (0, 0) {
            words.store(1, 42); // unpublished
            words.store_relaxed(0, 1);
        } else if place() == (1, 0) {
            thread::spin_until(|| (words.load_acquire(0) == 1).then_some(()));
            words.load(1); // too soon
        }
    });
}

#[test]
fn read_only_view_of_what_the_launch_wrote() {
    let sites = [("block 0, thread 2", "changed"), ("block 0, thread 2", "cached")];
    assert_found("stale read", &sites, |words| unsafe {
        if place() == (0, 2) {
            words.store(0, 1); // changed
            words.read_only().load(0); // cached
        }
    });
}

#[test]
fn asynchronous_copy_read_before_its_wait() {
    assert_found("unwritten read", &[("block 1, thread 8", "in flight")], |words| unsafe {
        let slot = shared![u32; 64].at(place().1);
        shared::copy_async(slot, words, 4);
        shared::commit_copies();
        shared::wait_for_copies::<1>();
        if place() == (1, 8) {
            slot.load(0); // in flight
        }
    });
}

#[test]
fn divergent_barrier() {
    assert_found("thread 33 exited without", &[("block 2, thread 0", "skipped")], |_| unsafe {
        if place() != (2, 33) {
            block::sync(); // skipped
        }
    });
    let sites = [("block 1, thread 6", "left"), ("block 1, thread ", "right")];
    assert_found("divergent barrier", &sites, |_| unsafe {
        match place() {
            (1, 6) => block::sync(), // left
            _ => {
                block::sync(); // right
                std::hint::black_box(()); // Or the compiler makes one arm of the two.
            }
        }
    });
}

#[test]
fn wrong_shuffle_mask() {
    assert_found(
        "leaves out the calling lane 4",
        &[("block 0, thread 36", "outsider")],
        |_| unsafe {
            if place() == (0, 36) {
                Lanes(0xf).shuffle(1, 0); // outsider
            }
        },
    );
    assert_found("reads lane 9", &[("block 2, thread 1", "stranger")], |_| unsafe {
        if matches!(place(), (2, 0 | 1)) {
            Lanes(0b11).shuffle(1, 9 * place().1); // stranger
        }
    });
    assert_found("lanes that never reach", &[("block 1, thread 0", "alone")], |_| unsafe {
        if place() == (1, 0) {
            warp::shuffle(1, 0); // alone
        }
        block::sync();
    });
}

#[test]
fn deadlock() {
    assert_found("deadlock", &[("block 1, thread 11", "forever")], |words| unsafe {
        if place() == (1, 11) {
            thread::spin_until(|| (words.load_acquire(0) == 1).then_some(())); // forever
        }
    });
}

#[test]
fn write_to_what_a_read_only_view_has_read() {
    let sites = [("block 1, thread 3", "viewed"), ("block 1, thread 4", "overwritten")];
    assert_found("stale read", &sites, |words| unsafe {
        if place() == (1, 3) {
            words.read_only().load(7); // viewed
        }
        block::sync();
        words.load(if place().0 == 1 { 7 } else { 0 });
        block::sync();
        if place() == (1, 4) {
            words.store(7, 1); // overwritten
        }
    });
}

#[test]
fn release_or_acquire_of_another_word() {
    let (data, flag, other) = (0, 1, 2);
    for (released, acquired) in [(other, flag), (flag, other)] {
        let sites = [("block 0, thread 0", "handed"), ("block 1, thread 0", "taken")];
        assert_found("race at offset 0", &sites, |words| unsafe {
            if place() == (0, 0) {
                words.store(data, 5); // handed
                words.store_release(released, 1);
                words.store_relaxed(flag, 1);
            } else if place() == (1, 0) {
                thread::spin_until(|| (words.load_relaxed(flag) == 1).then_some(()));
                words.load_acquire(acquired);
                words.load(data); // taken
            }
        });
    }
}

#[test]
fn declared_and_dynamic_shared_memory_past_the_limit() {
    assert_found("2052 bytes of shared memory", &[("block 2, thread 8", "too much")], |_| {
        _ = shared![u32; 256];
        if place() == (2, 8) {
            _ = shared![u32; 1]; // too much
        }
    });
}

/// It ends the process, so it runs in one of its own.
#[test]
fn stack_overflow() {
    const IS_CHILD: &str = "WARPMAT_TEST_OVERFLOW";
    if std::env::var_os(IS_CHILD).is_some() {
        let overflow = || _ = std::hint::black_box([1u8; 1 << 20]);
        let kernel = |_| (place() == (1, 2)).then(std::hint::black_box::<fn()>(overflow));
        return outcomes(false, |words| _ = kernel(words)).for_each(drop);
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child.arg("stack_overflow").env(IS_CHILD, "1").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("kernel `planted`, block 1, thread 2: stack overflow"), "{said}");
}

#[test]
fn panic() {
    assert_found("panicked: bad luck 13", &[("block 2, thread 13", "unlucky")], |_| unsafe {
        block::sync();
        assert!(place() != (2, 13), "bad luck {}", place().1); // unlucky
        block::sync();
    });
}
