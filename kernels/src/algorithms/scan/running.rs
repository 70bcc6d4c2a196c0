//! Scans that start again at each segment.

/// The state of a scan that starts again at each segment. Packed, as every word is shuffled.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Running<S: Copy> {
    /// Since the latest start of a segment.
    pub state: S,
    /// Not zero if a segment starts within these elements.
    pub restarts: u32,
}

impl<S: Copy> Running<S> {
    /// These elements, followed by `later`.
    #[must_use]
    pub fn then(self, later: Self, combine: impl Fn(S, S) -> S) -> Self {
        Self {
            state: if later.restarts == 0 { combine(self.state, later.state) } else { later.state },
            restarts: self.restarts | later.restarts,
        }
    }
}
