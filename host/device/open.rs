//! Choosing and opening a device.

use std::env;

use super::Device;
use super::limits::{BUILDS, Model};
use super::sim::Sim;
use crate::{Error, Result};

const DEVICE_VARIABLE: &str = "WARPMAT_DEVICE";
const ARCH_VARIABLE: &str = "WARPMAT_ARCH";

/// Its multiprocessors are few, so that small inputs reach the code for large ones, and odd, so that no plan
/// relies on luck.
const SIMULATED: Model = Model { multiprocessors: 3, ..Model::H100 };

fn bad_setting(variable: &str, value: &str, choices: &str) -> Error {
    Error::NoDevice {
        device: "a device".to_owned(),
        problem: format!("{variable} is `{value}`; set it to {choices}, or unset it"),
    }
}

#[cfg(not(feature = "cuda"))]
fn no_feature(device: String) -> Error {
    let problem =
        "warpmat was built without its feature `cuda`; turn that on, or use the simulator";
    Error::NoDevice { device, problem: problem.to_owned() }
}

fn setting(variable: &str) -> Option<String> {
    env::var_os(variable)
        .map(|value| value.to_string_lossy().into_owned())
        .filter(|value| !value.is_empty())
}

/// The architecture whose kernels the environment asks for.
fn forced_arch() -> Result<Option<u32>> {
    let Some(value) = setting(ARCH_VARIABLE) else { return Ok(None) };
    let named = BUILDS.into_iter().find(|(arch, _)| value == format!("sm_{arch}"));
    let refusal = || bad_setting(ARCH_VARIABLE, &value, "`sm_75`, `sm_80` or `sm_90`");
    Ok(Some(named.ok_or_else(refusal)?.0))
}

/// Make a GPU stand in for a lesser one.
#[cfg(feature = "cuda")]
#[derive(Clone, Copy)]
pub(super) struct Restrictions {
    pub arch: Option<u32>,
    pub most_multiprocessors: usize,
    pub allows_pools: bool,
}

#[cfg(feature = "cuda")]
impl Restrictions {
    fn from_env() -> Result<Self> {
        const COUNT_VARIABLE: &str = "WARPMAT_MULTIPROCESSORS";
        const POOLS_VARIABLE: &str = "WARPMAT_POOLS";
        let most_multiprocessors = setting(COUNT_VARIABLE).map_or(Ok(usize::MAX), |value| {
            let count = value.parse().map(std::num::NonZero::<usize>::get);
            count.map_err(|_| bad_setting(COUNT_VARIABLE, &value, "a positive whole number"))
        })?;
        let allows_pools = match setting(POOLS_VARIABLE).as_deref() {
            None | Some("1") => true,
            Some("0") => false,
            Some(other) => return Err(bad_setting(POOLS_VARIABLE, other, "`0` or `1`")),
        };
        Ok(Self { arch: forced_arch()?, most_multiprocessors, allows_pools })
    }
}

impl Device {
    /// Opens the NVIDIA GPU with this number, of compute capability 7.5 or more.
    ///
    /// # Errors
    /// If the feature `cuda` is off, or there is no such GPU, or it is too old.
    pub fn cuda(ordinal: u32) -> Result<Self> {
        #[cfg(feature = "cuda")]
        return Self::new(super::cuda::Cuda::open(ordinal, Restrictions::from_env()?)?);
        #[cfg(not(feature = "cuda"))]
        Err(no_feature(format!("cuda:{ordinal}")))
    }

    /// The number of NVIDIA GPUs, which may be 0.
    ///
    /// # Errors
    /// If the feature `cuda` is off, or the driver does not work.
    pub fn cuda_count() -> Result<u32> {
        #[cfg(feature = "cuda")]
        return super::cuda::count();
        #[cfg(not(feature = "cuda"))]
        Err(no_feature("a GPU".to_owned()))
    }

    /// The CPU simulator. It runs the GPU's kernels, slowly: it is for tests and small data.
    pub fn simulator() -> Self {
        Self::simulate(None, None)
    }

    /// A simulator that also reports races and reads of unwritten memory, on a schedule that `seed`
    /// shuffles. It is slower still, and needs up to a hundred times the arrays' memory.
    pub fn checked_simulator(seed: u64) -> Self {
        Self::simulate(Some(seed), None)
    }

    /// A simulator with 1 MiB of memory, for this crate's tests of running out. Not part of the API.
    #[doc(hidden)]
    pub fn __small_simulator() -> Self {
        Self::simulate(None, Some(1 << 20))
    }

    /// Checked simulators with the limits of real cards, by name, for this crate's tests. Not part of the API.
    #[doc(hidden)]
    pub fn __simulated_cards(seed: u64) -> impl Iterator<Item = (&'static str, Self)> {
        let simulate = move |(name, model)| (name, Self::imitate(model, None, Some(seed), None));
        Model::NAMED.into_iter().map(simulate)
    }

    fn simulate(seed: Option<u64>, total: Option<usize>) -> Self {
        Self::imitate(SIMULATED, forced_arch().ok().flatten(), seed, total)
    }

    fn imitate(model: Model, arch: Option<u32>, seed: Option<u64>, total: Option<usize>) -> Self {
        let limits = model.limits(arch).expect("the model runs those kernels");
        Self::new(Sim::new(limits, seed, total)).expect("the host is out of memory")
    }

    /// The device that `WARPMAT_DEVICE` names: `sim` or `cuda:N`. Unset, it is GPU 0 with the
    /// feature `cuda`, and the simulator without.
    ///
    /// # Errors
    /// If the variable names no device, or as [`cuda`](Self::cuda). It never falls back.
    pub fn from_env() -> Result<Self> {
        forced_arch()?;
        let default = if cfg!(feature = "cuda") { "cuda:0" } else { "sim" };
        let name = setting(DEVICE_VARIABLE).unwrap_or_else(|| default.to_owned());
        match name.strip_prefix("cuda:").map(str::parse) {
            Some(Ok(ordinal)) => Self::cuda(ordinal),
            _ if name == "sim" => Ok(Self::simulator()),
            _ => Err(bad_setting(DEVICE_VARIABLE, &name, "`sim` or `cuda:N`")),
        }
    }
}
