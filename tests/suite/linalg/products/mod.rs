//! Products and triangular solves.
