//! Chains of views against the plain model of `host/layout/model/`.
#![no_main]
#![allow(dead_code, unused_imports, reason = "not all of the library's items are called")]

extern crate self as warpmat_kernels;

#[allow(clippy::needless_range_loop, reason = "as in its own crate")]
#[path = "../kernels/src/array.rs"]
mod array;
#[path = "../host/error.rs"]
mod error;
#[path = "../kernels/src/indexer.rs"]
mod indexer;
#[path = "../host/layout/mod.rs"]
mod layout;
#[path = "../host/layout/model/mod.rs"]
mod model;

use error::{Error, Result};
use indexer::{Indexer, MAX_RANK};

libfuzzer_sys::fuzz_target!(|input: &[u8]| model::check_chain(input));
