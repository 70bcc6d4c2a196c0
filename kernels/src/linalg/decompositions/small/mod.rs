//! Eigenvalues and singular values of matrices that fit shared memory, in one launch.
//!
//! Each matrix has a team of threads, with a member for each row. Reflections bring it to a `Band`, which `sweeps` of
//! rotations make diagonal. A block is one warp of several teams, or one team of several warps.

pub mod eigh;
pub mod svd;
pub(super) mod sweeps;
pub(super) mod tile;

use warpmat_std::prelude::*;

use sweeps::Band;

pub const THREADS: u32 = 256;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Teams {
    matrices: u64,
    /// A power of two below a warp, or whole warps.
    members: u32,
    /// The shared memory of each.
    bytes: u32,
}

impl Teams {
    /// For matrices of so many `rows`, at most [`THREADS`], that need such `tiles` of `T`, and a band of `columns`.
    pub fn new<T: crate::Field>(
        matrices: usize,
        [rows, columns]: [usize; 2],
        tiles: &[usize],
    ) -> Self {
        let members = match rows as u32 {
            rows if rows < WARP_SIZE => rows.next_power_of_two(),
            rows => rows.next_multiple_of(WARP_SIZE),
        };
        let elements =
            tiles.iter().map(|rows| rows * (columns | 1)).sum::<usize>() + members as usize;
        let bytes = elements * size_of::<T>() + Band::<T::Part>::bytes(columns);
        // An odd number of elements spreads a warp's teams over the banks.
        let bytes = (bytes.div_ceil(size_of::<T>()) | 1) * size_of::<T>();
        Self { matrices: matrices as u64, members, bytes: bytes as u32 }
    }

    pub fn threads(self) -> u32 {
        self.members.max(WARP_SIZE)
    }

    fn per_block(self) -> u32 {
        self.threads() / self.members
    }

    pub fn blocks(self) -> usize {
        self.matrices.div_ceil(self.per_block().into()) as usize
    }

    pub fn shared_bytes(self) -> usize {
        (self.per_block() * self.bytes) as usize
    }

    pub(super) fn own(self) -> Team {
        let (team, member) =
            (thread::thread_idx_x() / self.members, thread::thread_idx_x() % self.members);
        let matrix = u64::from(block::index()) * u64::from(self.per_block()) + u64::from(team);
        Team {
            matrix: matrix.min(self.matrices - 1),
            is_real: matrix < self.matrices,
            member,
            members: self.members,
            free: shared::dynamic::<u8>().at(team * self.bytes),
        }
    }
}

/// A team, as one of its members sees it.
#[derive(Clone, Copy)]
pub(super) struct Team {
    pub matrix: u64,
    /// One past the end of the batch repeats the last matrix, and writes nothing.
    pub is_real: bool,
    pub member: u32,
    members: u32,
    free: Shared<u8>,
}

impl Team {
    /// The next of its shared memory. Wide types must come first.
    pub fn take<T>(&mut self, len: u32) -> Shared<T> {
        let taken = self.free.cast::<T>();
        self.free = taken.at(len).cast();
        taken
    }
}
