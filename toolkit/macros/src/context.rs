//! What the macros learn from the build of the crate that uses them.

use std::path::Path;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::quote;

/// Whether the crate's manifest has a dependency of this name.
fn depends_on(name: &str) -> bool {
    let folder = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let manifest = fs::read_to_string(Path::new(&folder).join("Cargo.toml")).unwrap_or_default();
    lists_dependency(&manifest, name)
}

/// A feature, a patch or an entry of the workspace may have the name too.
fn lists_dependency(manifest: &str, name: &str) -> bool {
    let mut is_in_list = false;
    manifest.lines().map(str::trim).any(|line| {
        let Some((table, _)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) else {
            return is_in_list && line.split([' ', '\t', '=', '.']).next() == Some(name);
        };
        let is_own = !table.starts_with("workspace.");
        is_in_list = is_own && table.trim_end().ends_with("dependencies");
        is_own && table.ends_with(&format!("dependencies.{name}"))
    })
}

/// The path of `warpmat-std` or `warpmat-cuda-std`, which a crate that comes from rust-cuda knows as `cuda_std`.
pub fn std_path() -> TokenStream {
    if depends_on("cuda_std") || depends_on("cuda-std") {
        quote!(::cuda_std)
    } else if depends_on("warpmat-cuda-std") && !depends_on("warpmat-std") {
        quote!(::warpmat_cuda_std)
    } else {
        quote!(::warpmat_std)
    }
}

/// Whether the crate is a program, an example, a test or a benchmark, and so no library.
fn is_program() -> bool {
    ["CARGO_BIN_NAME", "CARGO_TARGET_TMPDIR"].map(env::var_os) != [None, None]
}

/// No build script compiles the kernels of such a crate, but `warpmat`'s macros can.
pub fn is_program_with_warpmat() -> bool {
    is_program()
        && (depends_on("warpmat") || env::var("CARGO_PKG_NAME").is_ok_and(|it| it == "warpmat"))
}

/// The builds of an entry, if the crate's own build script has made any.
pub fn ptx_table(entry: &str) -> TokenStream {
    // The package's programs and tests see the variable too, but only its library was built.
    match env::var("WARPMAT_PTX_TABLES").map(|folder| format!("{folder}/{entry}.rs")) {
        Ok(table) if !is_program() && Path::new(&table).exists() => quote!(include!(#table)),
        _ => quote!(&[]),
    }
}

#[cfg(test)]
mod tests {
    use super::lists_dependency;

    #[test]
    fn only_a_list_of_dependencies_counts() {
        for (manifest, lists) in [
            ("[dependencies] # all\nk = '1'", true),
            ("[target.'cfg(unix)'.dev-dependencies]\nk.workspace = true", true),
            ("[dependencies.k]\nversion = '1'", true),
            ("[dependencies]\nkit = '1'\n[features]\nk = []", false),
            ("[workspace.dependencies]\nk = '1'\n[patch.crates-io.k]", false),
        ] {
            assert_eq!(lists_dependency(manifest, "k"), lists, "{manifest}");
        }
    }
}
