//! With the feature `cuda`, compiles the kernels to PTX.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "cuda")]
    {
        use cuda_builder::CudaBuilder;

        CudaBuilder::new(".").build().unwrap();
        // The way of rust-cuda: another crate, and one file with all its kernels.
        let file = std::env::var("OUT_DIR").unwrap() + "/ported.ptx";
        CudaBuilder::new("rust-cuda-style").copy_to(file).build().unwrap();
    }
}
