//! Arrays across MPI ranks.
