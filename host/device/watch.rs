//! Tells whether a recording's arrays have stayed with the thread that made it.
//!
//! A call may count on an array not changing between two of its launches, as a sort does. A replay
//! by the same thread cannot fall between them, but one by another could. So every call takes the
//! address of each array before it queues anything, and that is where another thread is noticed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, ThreadId};

/// A recording's side.
pub(super) struct Watch {
    thread: ThreadId,
    is_shared: Mutex<bool>,
    has_lost_memory: AtomicBool,
}

impl Watch {
    pub fn new() -> Arc<Self> {
        let (is_shared, has_lost_memory) = Default::default();
        Arc::new(Self { thread: thread::current().id(), is_shared, has_lost_memory })
    }

    /// Whether memory that the recording uses has gone back to another library.
    pub fn has_lost_memory(&self) -> bool {
        self.has_lost_memory.load(Ordering::Relaxed)
    }

    /// Calls `work` if no other thread has used the arrays, and keeps them all off meanwhile.
    pub fn if_alone<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let is_shared = locked(&self.is_shared);
        (!*is_shared && self.thread == thread::current().id()).then(work)
    }
}

/// A buffer's side: the watches of the recordings that use it.
#[derive(Default)]
pub(super) struct Watchers(Mutex<Vec<Weak<Watch>>>);

impl Watchers {
    pub fn add(&self, watch: &Arc<Watch>) {
        locked(&self.0).push(Arc::downgrade(watch));
    }

    pub fn count(&self) -> usize {
        locked(&self.0).iter().filter(|watch| watch.strong_count() > 0).count()
    }

    /// Tells them that the memory is gone, after any replay that is being queued.
    pub fn revoke(&self) {
        for watch in locked(&self.0).iter().filter_map(Weak::upgrade) {
            let _no_replay = locked(&watch.is_shared);
            watch.has_lost_memory.store(true, Ordering::Relaxed);
        }
    }

    /// Tells them that this thread uses the buffer, after any replay that is being queued.
    pub fn notify(&self) {
        locked(&self.0).retain(|watch| {
            let watch = watch.upgrade();
            if let Some(watch) = watch.as_ref().filter(|it| it.thread != thread::current().id()) {
                *locked(&watch.is_shared) = true;
            }
            watch.is_some()
        });
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
