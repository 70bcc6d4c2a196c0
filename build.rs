//! With the feature `cuda`, compiles `kernels/` to PTX, and tells the macros how to compile closures.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "cuda")]
    {
        let [kernels, out_dir] = ["DEP_WARPMAT_KERNELS_DIR", "OUT_DIR"].map(std::env::var);
        let [kernels, out_dir] = [kernels?, out_dir?].map(std::path::PathBuf::from);
        // These use newer instructions where a card has them. The rest are compiled once.
        let specialised = "::gemm_,multiply_narrow,multiply_thin,eliminate_,solve_medium,find_peaks,gather_staged";
        let features =
            [cfg!(feature = "fft").then_some("fft"), cfg!(feature = "sparse").then_some("sparse")];
        let builder =
            warpmat_builder::CudaBuilder::new(&kernels).features(features.into_iter().flatten());
        builder.specialising(specialised).embedded().build()?;
        // A dependent's build script sees this as DEP_WARPMAT_CUDA.
        println!("cargo::metadata=cuda=1");

        let recipe = out_dir.join("recipe.toml");
        warpmat_builder::inline::Recipe::write(&kernels, &recipe)?;
        let rule =
            format!("($($t:tt)*) => {{ $crate::closure::__private::compile!({recipe:?} $($t)*) }}");
        let definition =
            format!("#[doc(hidden)] #[macro_export] macro_rules! __compile {{ {rule} }}");
        std::fs::write(out_dir.join("compile.rs"), definition)?;
    }
    Ok(())
}
