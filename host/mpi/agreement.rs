//! Keeps ranks in step: before data moves, all learn what the others mean to do, and whether any
//! has failed. So a mistake is an error everywhere, where MPI alone would hang.

use ::mpi::collective::CommunicatorCollectives;

use super::Ranks;
use crate::{Error, MAX_RANK, Result};

/// Room for an intent, or for the start of an error's message.
const TEXT_BYTES: usize = 240;

/// What one rank tells the others.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Report {
    has_failed: usize,
    rank: usize,
    shape: [usize; MAX_RANK],
    text: [u8; TEXT_BYTES],
}

impl Report {
    fn new(has_failed: bool, text: &str, shape: &[usize]) -> Self {
        let mut report = Self {
            has_failed: has_failed.into(),
            rank: shape.len(),
            ..bytemuck::Zeroable::zeroed()
        };
        let text = &text[..text.floor_char_boundary(TEXT_BYTES)];
        report.text[..text.len()].copy_from_slice(text.as_bytes());
        report.shape[..shape.len()].copy_from_slice(shape);
        report
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.text).trim_end_matches('\0').to_owned()
    }
}

impl Ranks {
    /// Returns this rank's value and every rank's shape, if none has failed and all have the same
    /// `intent`: a phrase, such as "sums f32 of shape [2]", that names all they must agree on.
    pub(super) fn agree<T>(
        &self,
        op: &'static str,
        intent: &str,
        shape: &[usize],
        own: Result<T>,
    ) -> Result<(T, Vec<Vec<usize>>)> {
        let report = match &own {
            Ok(_) => Report::new(false, &format!("calls {op}{intent}"), shape),
            Err(error) => Report::new(true, &error.to_string(), &[]),
        };
        let mut reports = vec![report; self.size()];
        self.communicator.all_gather_into(
            bytemuck::bytes_of(&report),
            bytemuck::cast_slice_mut::<_, u8>(&mut reports),
        );

        let (own, refuse) = (own?, |problem| Err(Error::Ranks { op, problem }));
        if let Some(rank) = reports.iter().position(|report| report.has_failed != 0) {
            return refuse(format!("rank {rank} failed: {}", reports[rank].text()));
        }
        if let Some(rank) = reports.iter().position(|report| report.text != reports[0].text) {
            return refuse(format!(
                "the ranks disagree: rank 0 {}, but rank {rank} {}",
                reports[0].text(),
                reports[rank].text()
            ));
        }
        Ok((own, reports.iter().map(|report| report.shape[..report.rank].to_vec()).collect()))
    }

    /// Returns this rank's value, if no rank has an error in its place.
    pub(super) fn unless_any_failed<T>(&self, op: &'static str, own: Result<T>) -> Result<T> {
        self.agree(op, "", &[], own).map(|(value, _)| value)
    }

    pub(super) fn require_rank(&self, op: &'static str, rank: usize) -> Result<()> {
        crate::error::ensure!(
            rank < self.size(),
            Argument,
            op,
            "there is no rank {rank} among {}",
            self.size()
        );
        Ok(())
    }
}
