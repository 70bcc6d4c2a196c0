//! With the feature `cuda`, compiles `kernels/` to PTX, tells the macros how to compile closures, and finds the driver.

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
        builder.specialising(specialised).embedded().build_each()?;
        // A dependent's build script sees this as DEP_WARPMAT_CUDA.
        println!("cargo::metadata=cuda=1");

        let recipe = out_dir.join("recipe.toml");
        warpmat_builder::inline::Recipe::write(&kernels, &recipe)?;
        let rule =
            format!("($($t:tt)*) => {{ $crate::closure::__private::compile!({recipe:?} $($t)*) }}");
        let definition =
            format!("#[doc(hidden)] #[macro_export] macro_rules! __compile {{ {rule} }}");
        std::fs::write(out_dir.join("compile.rs"), definition)?;
        #[cfg(target_os = "linux")]
        show_driver_to_linker(&out_dir.join("driver"))?;
    }
    Ok(())
}

/// `cust` links `libcuda.so`. In WSL2 and some containers the linker does not search the driver's folder, or that has
/// only `libcuda.so.1`. A link in a folder of our own cures both, and hides no other library.
#[cfg(all(feature = "cuda", target_os = "linux"))]
fn show_driver_to_linker(folder: &std::path::Path) -> std::io::Result<()> {
    use std::{env, fs};

    const USUAL: &str = "/usr/lib/wsl/lib:/usr/local/nvidia/lib64:/usr/lib/x86_64-linux-gnu:/usr/lib64:/run/opengl-driver/lib";
    let searched = format!("{}:{USUAL}", env::var("LD_LIBRARY_PATH").unwrap_or_default());
    let mut drivers = env::split_paths(&searched).map(|place| place.join("libcuda.so.1"));
    if env::var_os("HOST") == env::var_os("TARGET")
        && let Some(driver) = drivers.find(|it| it.is_absolute() && it.is_file())
    {
        let link = folder.join("libcuda.so");
        fs::create_dir_all(folder)?;
        let _ = fs::remove_file(&link); // That of an earlier run.
        std::os::unix::fs::symlink(driver, link)?;
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    Ok(())
}
