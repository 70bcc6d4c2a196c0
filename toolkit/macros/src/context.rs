//! What the macros learn from the build of the crate that uses them.

use std::path::Path;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::quote;

/// The path of `warpmat-std`, which a crate that comes from rust-cuda knows as `cuda_std`.
pub fn std_path() -> TokenStream {
    let folder = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let manifest = fs::read_to_string(Path::new(&folder).join("Cargo.toml")).unwrap_or_default();
    let is_renamed = |line: &str| line.starts_with("cuda_std") || line.ends_with(".cuda_std]");
    match manifest.lines().map(str::trim).any(is_renamed) {
        true => quote!(::cuda_std),
        false => quote!(::warpmat_std),
    }
}

/// The builds of an entry, if the crate's own build script has made any.
pub fn ptx_table(entry: &str) -> TokenStream {
    // The package's programs and tests see the variable too, but only its library was built.
    let is_library = ["CARGO_BIN_NAME", "CARGO_TARGET_TMPDIR"].map(env::var_os) == [None, None];
    match env::var("WARPMAT_PTX_TABLES").map(|folder| format!("{folder}/{entry}.rs")) {
        Ok(table) if is_library && Path::new(&table).exists() => quote!(include!(#table)),
        _ => quote!(&[]),
    }
}
