//! [`warpmat_std::thread`], with coordinates as vectors.

#[cfg(feature = "glam")]
pub use glam::{UVec2, UVec3};
use warpmat_std::thread as plain;
pub use warpmat_std::thread::*;

/// Two coordinates.
#[cfg(not(feature = "glam"))]
pub type UVec2 = vek::Vec2<u32>;
/// Three coordinates.
#[cfg(not(feature = "glam"))]
pub type UVec3 = vek::Vec3<u32>;

macro_rules! vectors {
    ($($name:ident: $vector:ident { $($axis:ident),* };)*) => {$(
        #[doc = concat!("[`warpmat_std::thread::", stringify!($name), "`], as a vector.")]
        #[inline(always)]
        pub fn $name() -> $vector {
            let plain::$vector { $($axis),* } = plain::$name();
            $vector::new($($axis),*)
        }
    )*};
}

vectors! {
    thread_idx: UVec3 { x, y, z };
    block_idx: UVec3 { x, y, z };
    block_dim: UVec3 { x, y, z };
    grid_dim: UVec3 { x, y, z };
    index_2d: UVec2 { x, y };
    index_3d: UVec3 { x, y, z };
}

#[cfg(test)]
mod tests {
    use warpmat_sim::{Launch, Simulator};

    use super::*;

    #[test]
    fn coordinates_are_vectors() {
        let (grid, block) = ([2, 3, 1], [4, 1, 2]);
        let launch = Launch { grid, block, shared_bytes: 0, shared_limit: 0, cooperative: false };
        let kernel = || {
            assert_eq!((grid_dim(), block_dim()), (grid.into(), block.into()));
            assert_eq!(index_3d(), block_idx() * block_dim() + thread_idx());
            assert_eq!(index_2d(), UVec2::new(index_1d(), block_idx_y()));
        };
        // SAFETY: it touches no memory.
        unsafe { Simulator::checked(75, 0).launch("coordinates", launch, &kernel) }.unwrap();
    }
}
