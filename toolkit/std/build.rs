//! Tells dependents where this crate and the toolkit under it lie, so that the PTX build uses the
//! very same copies.

fn main() {
    println!("cargo::metadata=dir={}", env!("CARGO_MANIFEST_DIR"));
    for (name, dir) in std::env::vars().filter(|(name, _)| name.starts_with("DEP_WARPMAT_")) {
        println!("cargo::metadata={name}={dir}");
    }
    println!("cargo::rustc-check-cfg=cfg(warpmat_llvm_intrinsic_abi)");
    println!("cargo::rerun-if-changed=build.rs");
}
