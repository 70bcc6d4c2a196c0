//! With the feature `cuda`, compiles this crate's kernels to PTX.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "cuda")]
    warpmat_builder::CudaBuilder::new(".")
        .features(cfg!(feature = "cuda-std").then_some("cuda-std"))
        .build()
        .unwrap();
}
