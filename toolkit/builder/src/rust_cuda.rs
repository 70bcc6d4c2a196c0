//! The options that rust-cuda's `cuda_builder` has, so that its build scripts compile unchanged.

use std::path::Path;

use crate::fast_math::FastMath;
use crate::{Arch, CudaBuilder, tool};

/// rust-cuda's name for [`Error`](crate::Error).
pub type CudaBuilderError = crate::Error;

/// What [`CudaBuilder::debug`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugInfo {
    /// Nothing.
    None,
    /// The source line of each instruction.
    LineTables,
}

macro_rules! capabilities {
    ($($(#[$default:meta])? $name:ident $number:literal)*) => {
        /// A compute capability, for [`CudaBuilder::arch`].
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each name is its number")]
        pub enum NvvmArch {
            $($(#[$default])? $name,)*
        }

        impl NvvmArch {
            const ALL: &[Self] = &[$(Self::$name),*];

            fn number(self) -> u32 {
                match self {
                    $(Self::$name => $number,)*
                }
            }
        }
    };
}

capabilities! {
    Compute35 35 Compute37 37 Compute50 50 Compute52 52 Compute53 53 Compute60 60 Compute61 61 Compute62 62
    Compute70 70 Compute72 72 Compute73 73 #[default] Compute75 75
    Compute80 80 Compute86 86 Compute87 87 Compute88 88 Compute89 89 Compute90 90 Compute90a 90
    Compute100 100 Compute100f 100 Compute100a 100 Compute101 101 Compute101f 101 Compute101a 101
    Compute103 103 Compute103f 103 Compute103a 103 Compute110 110 Compute110f 110 Compute110a 110
    Compute120 120 Compute120f 120 Compute120a 120 Compute121 121 Compute121f 121 Compute121a 121
}

impl NvvmArch {
    /// What makes `cfg(target_feature = "compute_70")` and its kin hold, up to `arch`.
    pub(crate) fn feature_flags(arch: Arch) -> Vec<String> {
        let numbers = Self::ALL.iter().map(|it| it.number()).filter(|&it| it <= arch.number());
        let features = numbers.map(|number| format!("--cfg=target_feature=\"compute_{number}\""));
        // The crate's build script gets these too, and its lints are not capped.
        features.chain(["-Aexplicit_builtin_cfgs_in_flags".to_owned()]).collect()
    }
}

/// The options of rust-cuda. Those that give up accuracy are off unless asked for, reach only the PTX, and
/// loosen the bounds of `GpuFloat`'s functions too.
impl CudaBuilder {
    /// Builds only for the newest [`Arch`] that such a card runs; for sm_75 if the card is older.
    pub fn arch(self, arch: NvvmArch) -> Self {
        let runs = Arch::ALL.into_iter().rfind(|it| it.number() <= arch.number());
        self.architectures(&[runs.unwrap_or(Arch::Sm75)])
    }

    /// Adds arguments for cargo: `--features`, `--all-features`, `--no-default-features`, `--config`,
    /// `--locked`, `--offline`, `--frozen` and `--release`. Any other fails the build.
    pub fn build_args(mut self, arguments: &[impl AsRef<str>]) -> Self {
        self.build_args.extend(arguments.iter().map(|it| it.as_ref().to_owned()));
        self
    }

    /// With `false`, the kernel crate keeps its debug assertions and overflow checks. It is optimised all the same.
    pub fn release(self, is_release: bool) -> Self {
        Self { has_debug_checks: !is_release, ..self }
    }

    /// Lets the driver fuse `a * b + c`, and round it once.
    pub fn fma_contraction(self, fuses: bool) -> Self {
        Self { fast_math: FastMath { fuses, ..self.fast_math }, ..self }
    }

    /// Has arithmetic on `f32` take subnormal numbers for zero.
    pub fn ftz(self, flushes_subnormals: bool) -> Self {
        Self { fast_math: FastMath { flushes_subnormals, ..self.fast_math }, ..self }
    }

    /// Divides `f32` to within 2 ulp.
    pub fn fast_div(self, approximates_division: bool) -> Self {
        Self { fast_math: FastMath { approximates_division, ..self.fast_math }, ..self }
    }

    /// Takes square roots of `f32` by the hardware's approximation.
    pub fn fast_sqrt(self, approximates_roots: bool) -> Self {
        Self { fast_math: FastMath { approximates_roots, ..self.fast_math }, ..self }
    }

    /// Turns on [`fma_contraction`](Self::fma_contraction), [`ftz`](Self::ftz), [`fast_div`](Self::fast_div) and
    /// [`fast_sqrt`](Self::fast_sqrt).
    pub fn fast_math(self) -> Self {
        self.fma_contraction(true).ftz(true).fast_div(true).fast_sqrt(true)
    }

    /// Writes the optimised LLVM IR of all kernels to this file.
    pub fn final_module_path(self, file: impl AsRef<Path>) -> Self {
        Self { final_module: Some(file.as_ref().to_owned()), ..self }
    }

    /// Writes that IR beside the file that [`build`](Self::build) returns, with the extension `ll`.
    pub fn emit_llvm_ir(self, emits_ir: bool) -> Self {
        Self { emits_ir, ..self }
    }

    /// Writes it there as bitcode, with the extension `bc`.
    pub fn emit_llvm_bitcode(self, emits_bitcode: bool) -> Self {
        Self { emits_bitcode, ..self }
    }

    /// With `true` the build fails, as OptiX is not supported.
    pub fn optix(self, is_for_optix: bool) -> Self {
        Self { is_for_optix, ..self }
    }

    /// The PTX has no line tables, so asking for them gives a warning.
    pub fn debug(self, info: DebugInfo) -> Self {
        if info == DebugInfo::LineTables {
            tool::tell_cargo(format_args!(
                "warning=the PTX has no line tables: the checked simulator names the line of a fault"
            ));
        }
        self
    }

    /// Changes nothing, as in an optimised build of rust-cuda.
    pub fn generate_line_info(self, _: bool) -> Self {
        self
    }

    /// Changes nothing: only optimised code keeps its barriers in place.
    pub fn nvvm_opts(self, _: bool) -> Self {
        self
    }

    /// Changes nothing: the crate `libm` is compiled as it is written.
    pub fn override_libm(self, _: bool) -> Self {
        self
    }

    /// Changes nothing: statics stay in global memory.
    pub fn use_constant_memory_space(self, _: bool) -> Self {
        self
    }
}
