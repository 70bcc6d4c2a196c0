//! The shape of a launch.

/// How many blocks and threads run a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// Blocks along x, y and z.
    pub grid: [u32; 3],
    /// Threads of a block along x, y and z.
    pub block: [u32; 3],
    /// Bytes of dynamic shared memory for each block.
    pub shared_bytes: u32,
    /// The most that a block may have, with the arrays that it declares.
    pub shared_limit: usize,
    /// Whether all blocks run at once, and so may wait for each other.
    pub cooperative: bool,
}

impl Launch {
    pub(crate) fn blocks(&self) -> u64 {
        self.grid.iter().map(|&n| u64::from(n)).product()
    }

    pub(crate) fn threads(&self) -> usize {
        self.block.iter().map(|&n| n as usize).product()
    }
}

/// A kernel with its launch.
pub(crate) struct Job<'a> {
    pub name: &'a str,
    pub launch: Launch,
    pub kernel: &'a (dyn Fn() + Sync),
    pub arch: u32,
}

/// The x, y and z of the `index`th cell of a box, x running fastest.
pub(crate) fn coordinates(index: u64, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (u64::from(x), u64::from(y));
    [index % x, index / x % y, index / (x * y)].map(|coordinate| coordinate as u32)
}
