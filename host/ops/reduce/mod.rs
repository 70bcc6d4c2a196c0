//! Reductions over any axes of any view.

/// The degrees of freedom that a variance gives up: its divisor is `n - ddof`.
///
/// `Ddof(0)` describes the data themselves; `Ddof(1)` estimates the population they are drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ddof(pub usize);
