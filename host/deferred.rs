//! Results whose verdict is read later.

use std::fmt;

use crate::Result;

/// The result of a call that did not wait for its verdict, such as whether all indices were in
/// range or all pivots positive.
///
/// The value can be used at once. If the verdict is bad, its elements are safe to read, and hold what
/// the call says of them, if anything.
#[must_use = "the call may have failed: `check` or `wait` tells"]
pub struct Deferred<T> {
    value: T,
    verdict: Box<dyn Fn() -> Result<()> + Send + Sync>,
}

impl<T> Deferred<T> {
    /// `verdict` owns the device memory that it reads.
    pub(crate) fn new(value: T, verdict: impl Fn() -> Result<()> + Send + Sync + 'static) -> Self {
        Self { value, verdict: Box::new(verdict) }
    }

    /// For a call that had nothing to check.
    pub(crate) fn sure(value: T) -> Self {
        Self::new(value, || Ok(()))
    }

    /// The value, whatever the verdict. Does not wait.
    pub fn value(&self) -> &T {
        &self.value
    }

    /// Waits for the verdict. After a recording is replayed, it is that of the latest replay.
    ///
    /// # Errors
    /// Those of the form of the call that waits.
    pub fn check(&self) -> Result<()> {
        (self.verdict)()
    }

    /// Waits for the verdict, and returns the value if it is good.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn wait(self) -> Result<T> {
        self.check().map(|()| self.value)
    }

    /// The same verdict, on something made from the value.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Deferred<U> {
        Deferred { value: change(self.value), verdict: self.verdict }
    }
}

impl<T> Deferred<T> {
    /// For a call whose verdict the caller knows to be good.
    pub(crate) fn unchecked(self) -> T {
        self.value
    }

    /// Goes on from the value at once. This verdict comes before that of what follows.
    pub(crate) fn and_then<U>(
        self,
        next: impl FnOnce(T) -> Result<Deferred<U>>,
    ) -> Result<Deferred<U>> {
        let (first, Deferred { value, verdict }) = (self.verdict, next(self.value)?);
        Ok(Deferred::new(value, move || first().and_then(|()| verdict())))
    }
}

impl<T: fmt::Debug> fmt::Debug for Deferred<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deferred").field("value", &self.value).finish_non_exhaustive()
    }
}
