//! Reductions over any axes of any view, each in one launch and with no copy, and over segments.

mod job;
mod outputs;
mod plan;
mod segments;
pub(super) mod short;
mod splits;
mod task;

pub(crate) use job::Queued;
pub(super) use job::Results;
pub(crate) use outputs::OverAxes;
pub(super) use plan::Problem;
pub(super) use task::Companion;
pub(crate) use task::Task;
