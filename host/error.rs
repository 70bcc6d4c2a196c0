//! The one error type.

use std::path::PathBuf;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. `op` is the name of the method.
///
/// Bad input leaves the device working and every array as it was.
///
/// # General errors
///
/// Each method lists the errors that are its own. Beside those:
///
/// | A call that | Can give |
/// |---|---|
/// | makes an array, or needs scratch memory | [`OutOfMemory`](Self::OutOfMemory) |
/// | takes several arrays | [`MixedDevices`](Self::MixedDevices) |
/// | waits | [`Recording`](Self::Recording), while it is being recorded; [`Panic`](Self::Panic), after a closure has panicked |
/// | uses a device on which a kernel has faulted | [`Fault`](Self::Fault) or [`Driver`](Self::Driver) |
#[derive(thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field is")]
pub enum Error {
    /// Shapes or lengths that do not fit the operation or each other.
    #[error("{op}: {problem}")]
    #[non_exhaustive]
    Shape { op: &'static str, problem: String },

    /// An axis that the array does not have.
    #[error("{op}: there is no axis {axis} in an array of rank {rank}")]
    #[non_exhaustive]
    Axis { op: &'static str, axis: usize, rank: usize },

    /// An index out of range.
    #[error("{op}: index {index} is out of range for axis {axis}, whose length is {len}")]
    #[non_exhaustive]
    Index { op: &'static str, axis: usize, index: i128, len: usize },

    /// Offsets or lengths that do not cut the values into segments.
    #[error("{op}: at position {position}, {problem}")]
    #[non_exhaustive]
    Offsets { op: &'static str, position: usize, problem: String },

    /// A reduction, such as the minimum, that has no value for no elements.
    #[error("{op}: there are no elements to choose from in shape {shape:?}")]
    #[non_exhaustive]
    Empty { op: &'static str, shape: Vec<usize> },

    /// Any other argument that makes no sense.
    #[error("{op}: {problem}")]
    #[non_exhaustive]
    Argument { op: &'static str, problem: String },

    /// Cholesky met a pivot, counted from 0, that is not positive. `matrix` is its place in a batch.
    #[error(
        "{op}: {} is not positive definite: pivot {pivot} is not a positive number; check the triangle \
         that is read, or add a little to the diagonal", the_matrix(*.matrix)
    )]
    #[non_exhaustive]
    NotPositiveDefinite { op: &'static str, matrix: Option<usize>, pivot: usize },

    /// A matrix has no inverse, to working precision. `pivot`, counted from 0, is the first that is
    /// zero or NaN, or else the column that depends most on the others.
    #[error(
        "{op}: {} is singular to working precision, or not finite: see pivot {pivot} and its column",
        the_matrix(*.matrix)
    )]
    #[non_exhaustive]
    Singular { op: &'static str, matrix: Option<usize>, pivot: usize },

    /// An iteration reached its limit.
    #[error("{op}: {problem}")]
    #[non_exhaustive]
    NotConverged { op: &'static str, problem: String },

    /// Integers whose quotient or total does not exist in their type.
    #[error("{op}: {problem}")]
    #[non_exhaustive]
    Arithmetic { op: &'static str, problem: String },

    /// Arrays of two devices in one call.
    #[error(
        "{op}: one array is on {first} and another on {second}, which was opened apart; clone one `Device` \
         rather than open it twice, and move data between devices through the host"
    )]
    #[non_exhaustive]
    MixedDevices { op: &'static str, first: String, second: String },

    /// The device has too little free memory.
    #[error("out of memory: {device} has no room for {bytes} bytes")]
    #[non_exhaustive]
    OutOfMemory { device: String, bytes: usize },

    /// The device that was asked for cannot be opened.
    #[error("cannot open {device}: {problem}")]
    #[non_exhaustive]
    NoDevice { device: String, problem: String },

    /// A kernel cannot be loaded or launched as asked.
    #[error("kernel `{kernel}`: {problem}")]
    #[non_exhaustive]
    Launch { kernel: String, problem: String },

    /// A kernel faulted on a GPU, which is of no use until the process restarts.
    #[error("{} on {device}: {problem}; the process must restart to use this GPU again", the_kernel(.kernel))]
    #[non_exhaustive]
    Fault { device: String, kernel: Option<String>, problem: String },

    /// A closure of [`gpu!`](crate::gpu) panicked on a GPU, which goes on working. What that call wrote,
    /// and all that was made from it, is meaningless.
    #[error("the {closure} panicked or indexed out of bounds; the simulator shows the message")]
    #[non_exhaustive]
    Panic { closure: String },

    /// The simulator found a fault in a kernel. `site` names the block, the thread and the line of source.
    #[error("kernel `{kernel}`, {site}: {problem}")]
    #[non_exhaustive]
    Simulator { kernel: String, site: String, problem: String },

    /// The driver refused a call.
    #[error("{call} failed: {message} (CUDA error {code})")]
    #[non_exhaustive]
    Driver { call: &'static str, code: u32, message: String },

    /// A call that cannot be part of a recording, or a replay that cannot be made.
    #[error("while recording or replaying: {problem}")]
    #[non_exhaustive]
    Recording { problem: String },

    /// A call over several MPI ranks failed, on all of them.
    #[error("{op}: {problem}")]
    #[non_exhaustive]
    Ranks { op: &'static str, problem: String },

    /// A file cannot be read or written.
    #[error("{op}: {path}: {cause}")]
    #[non_exhaustive]
    Io {
        op: &'static str,
        path: PathBuf,
        #[source]
        cause: std::io::Error,
    },

    /// A file does not hold what it should.
    #[error("{op}: {path}: {problem}")]
    #[non_exhaustive]
    FileFormat { op: &'static str, path: PathBuf, problem: String },

    /// A text file has a fault at this line and column, both counted from 1.
    #[error("{op}: {path}, line {line}, column {column}: {problem}")]
    #[non_exhaustive]
    Text { op: &'static str, path: PathBuf, line: usize, column: usize, problem: String },
}

impl Error {
    pub(crate) fn no_room_on_host(bytes: usize) -> Self {
        Self::OutOfMemory { device: "the host".to_owned(), bytes }
    }
}

pub(crate) fn the_matrix(place: Option<usize>) -> String {
    place.map_or_else(|| "the matrix".to_owned(), |place| format!("matrix {place} of the batch"))
}

fn the_kernel(name: &Option<String>) -> String {
    name.as_ref()
        .map_or_else(|| "a kernel faulted".to_owned(), |name| format!("kernel `{name}` faulted"))
}

/// `main` and `unwrap` print errors this way, and the message is what helps.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

/// Returns an [`Error::Shape`], or one like it, unless the condition holds:
/// `ensure!(a == b, Shape, op, "lengths {a} and {b} differ")`.
macro_rules! ensure {
    ($holds:expr, $kind:ident, $op:expr, $($problem:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::Error::$kind { op: $op, problem: format!($($problem)+) });
        }
    };
}
pub(crate) use ensure;
