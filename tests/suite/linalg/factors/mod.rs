//! Cholesky and LU, and what follows from them.
