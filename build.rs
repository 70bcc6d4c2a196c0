//! With the feature `cuda`, compiles `kernels/` to PTX.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "cuda")]
    {
        let kernels = std::env::var("DEP_WARPMAT_KERNELS_DIR")?;
        // These use newer instructions where a card has them. The rest are compiled once.
        let specialised = "::gemm_,multiply_narrow,eliminate_,find_peaks,gather_staged";
        warpmat_builder::CudaBuilder::new(kernels).specialising(specialised).embedded().build()?;
        // A dependent's build script sees this as DEP_WARPMAT_CUDA.
        println!("cargo::metadata=cuda=1");
    }
    Ok(())
}
