//! `cargo xtask ptx`: a quick look at what the compilers make of some kernels.

use std::{env, fs};

use warpmat_builder::{Arch, CudaBuilder};

use crate::process::{Run, command};
use crate::ptxas::{self, Kernel};
use crate::{Result, in_workspace, tools, unexpected};

pub fn run(args: &[&str]) -> Result {
    let (mut filter, mut sass) = (None, false);
    for &arg in args {
        match arg {
            "--sass" => sass = true,
            _ if filter.is_none() && !arg.starts_with('-') => filter = Some(arg),
            _ => return Err(unexpected(arg)),
        }
    }

    let kernels = build(filter)?;
    if kernels.is_empty() {
        return Err(format!("no kernel matches `{}`", filter.unwrap_or_default()).into());
    }
    let folder = in_workspace("target/ptx");
    fs::create_dir_all(&folder)?;
    for (kernel, assembled) in kernels.iter().zip(ptxas::assemble(&kernels, true)?) {
        let file = |extension| folder.join(format!("{}.{extension}", kernel.name));
        fs::copy(&kernel.path, file("ptx"))?;
        fs::copy(&assembled.cubin, file("cubin"))?;
        if sass {
            let mut nvdisasm = command(tools::cuda("nvdisasm")?);
            let listing = nvdisasm.arg("--print-code").arg(file("cubin")).read()?;
            fs::write(file("sass"), listing)?;
        } else if file("sass").exists() {
            fs::remove_file(file("sass"))?; // It would show older code than the files beside it.
        }
        println!("{}  {}", assembled.resources, kernel.name);
    }
    println!("The files are in {}", folder.display());
    Ok(())
}

fn build(filter: Option<&str>) -> Result<Vec<Kernel>> {
    if let Some(folder) = tools::rust_src()? {
        // SAFETY: no other thread has been started, so none reads the environment.
        unsafe { env::set_var("RUST_SRC_PATH", folder) };
    }

    let mut builder = CudaBuilder::new(in_workspace("kernels"))
        .features(["fft", "sparse"])
        .out_dir(in_workspace("target/ptx-build"))
        .architectures(&[Arch::Sm90]);
    if let Some(filter) = filter {
        builder = builder.only(filter);
    }
    let ptx = builder.build_each()?;
    let kernels = ptx.kernels().map(|kernel| Kernel {
        name: kernel.name.clone(),
        arch: kernel.arch.to_string(),
        path: kernel.path.clone(),
    });
    Ok(kernels.collect())
}
