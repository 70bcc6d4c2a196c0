//! Sharing memory with other libraries. On the simulator that is the host's memory.

mod borrow;
#[cfg(feature = "cuda")]
mod cust;
mod export;
mod import;
mod producer;
mod streams;
