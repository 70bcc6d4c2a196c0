//! Compiles this crate's kernel to PTX, if warpmat has its feature `cuda`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("DEP_WARPMAT_CUDA").is_some() {
        warpmat_builder::CudaBuilder::new(".").build().unwrap();
    }
}
