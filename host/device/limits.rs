//! What a card reports of itself, and what plans may conclude from that.

/// The compute capabilities that kernels are built for, and the most shared memory that a block has on
/// any card that gets them. A newer card that is told to run them gets no more, and so tests them truly.
pub(super) const BUILDS: [(u32, usize); 3] = [(75, 64 << 10), (80, 163 << 10), (90, usize::MAX)];

/// The [`Model::f64_slowdown`] of cards that are made for `f64`.
const FAST_F64: u32 = 2;

/// A kind of card, as its driver describes it.
#[derive(Clone, Copy)]
pub(crate) struct Model {
    /// As 86 for 8.6.
    pub capability: u32,
    pub multiprocessors: usize,
    pub shared_bytes: usize,
    /// How many times as fast `f32` arithmetic is as `f64`.
    pub f64_slowdown: u32,
}

impl Model {
    pub const T4: Self = Self::new(75, 40, 64, 32);
    pub const A100: Self = Self::new(80, 108, 163, 2);
    pub const RTX_4090: Self = Self::new(89, 128, 99, 64);
    pub const H100: Self = Self::new(90, 132, 227, 2);
    pub const B200: Self = Self::new(100, 148, 227, 2);
    pub const RTX_5090: Self = Self::new(120, 170, 99, 64);

    pub const NAMED: [(&str, Self); 6] = [
        ("T4", Self::T4),
        ("A100", Self::A100),
        ("RTX 4090", Self::RTX_4090),
        ("H100", Self::H100),
        ("B200", Self::B200),
        ("RTX 5090", Self::RTX_5090),
    ];

    const fn new(
        capability: u32,
        multiprocessors: usize,
        shared_kib: usize,
        f64_slowdown: u32,
    ) -> Self {
        Self { capability, multiprocessors, shared_bytes: shared_kib << 10, f64_slowdown }
    }

    /// Its limits with the kernels of `arch`, or else with the newest that it runs. `None` if it is too old.
    pub fn limits(self, arch: Option<u32>) -> Option<Limits> {
        let Self { capability, multiprocessors, shared_bytes, f64_slowdown } = self;
        let suits = |build: u32| build <= capability && arch.is_none_or(|arch| arch == build);
        let (arch, most_shared_bytes) = BUILDS.into_iter().rfind(|&(build, _)| suits(build))?;
        let (is_hopper, has_fast_f64) = (arch == 90 && capability == 90, f64_slowdown <= FAST_F64);
        Some(Limits {
            arch,
            multiprocessors,
            shared_bytes: shared_bytes.min(most_shared_bytes),
            f64_tensor_cores: arch >= 80 && has_fast_f64,
            widens_f32: is_hopper && has_fast_f64,
            warp_groups: is_hopper,
        })
    }
}

/// What plans need to know of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    /// The compute capability that its kernels were built for.
    pub arch: u32,
    pub multiprocessors: usize,
    /// The most shared memory that a block can have.
    pub shared_bytes: usize,
    /// Whether `mma` on `f64` exists and beats plain arithmetic, which on consumer cards it does not.
    pub f64_tensor_cores: bool,
    /// Whether that `mma` also beats plain arithmetic on `f32`.
    pub widens_f32: bool,
    /// Whether [`warpmat_std::wgmma`] runs.
    pub warp_groups: bool,
}

#[cfg(test)]
impl Limits {
    pub fn of(model: Model) -> Self {
        model.limits(None).unwrap()
    }

    /// One multiprocessor of the oldest card, a laptop's card, and an H100.
    pub fn of_three_sizes() -> [Self; 3] {
        let least = Model { multiprocessors: 1, ..Model::T4 };
        [least, Model { multiprocessors: 20, ..Model::RTX_4090 }, Model::H100].map(Self::of)
    }

    /// Those, and each named card.
    pub fn of_all_cards() -> impl Iterator<Item = Self> {
        Self::of_three_sizes().into_iter().chain(Model::NAMED.map(|(_, model)| Self::of(model)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_gets_the_newest_kernels_that_it_runs_and_all_of_its_shared_memory() {
        let limits = Model::NAMED.map(|(_, model)| Limits::of(model));
        assert_eq!(limits.map(|it| it.arch), [75, 80, 80, 90, 90, 90]);
        assert_eq!(limits.map(|it| it.shared_bytes >> 10), [64, 163, 99, 227, 227, 99]);
        assert_eq!(Model { capability: 70, ..Model::T4 }.limits(None), None);
        assert_eq!(Model::A100.limits(Some(90)), None);
    }

    #[test]
    fn tensor_cores_are_used_only_where_they_are_the_quicker() {
        let uses = |model| (Limits::of(model).f64_tensor_cores, Limits::of(model).widens_f32);
        assert_eq!(uses(Model::H100), (true, true));
        assert_eq!([Model::A100, Model::B200].map(uses), [(true, false); 2]);
        let h20 = Model { f64_slowdown: 32, ..Model::H100 };
        assert_eq!([Model::T4, Model::RTX_4090, h20].map(uses), [(false, false); 3]);
    }

    #[test]
    fn with_older_kernels_a_card_has_the_limits_of_an_older_one() {
        for old in [Model::T4, Model::A100] {
            let new = Model { multiprocessors: old.multiprocessors, ..Model::H100 };
            assert_eq!(new.limits(Some(old.capability)), old.limits(None));
        }
    }
}
