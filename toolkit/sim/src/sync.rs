//! Where threads meet: barriers and warp operations.
//!
//! A thread that must wait notes why and suspends. The last to arrive does the work for all and
//! makes them ready.

use std::any::TypeId;

use crate::block::{Block, with_block};
use crate::fault::{Line, raise};
use crate::wait::{Meeting, Wait};
use crate::{Problem, Site, WARP_SIZE};

/// What each lane brought to a warp operation; `None` for a lane that takes no part.
pub type Lanes<I> = [Option<I>; WARP_SIZE];

struct Seat<I, O, F> {
    input: I,
    answer: F,
    output: Option<O>,
}

/// # Safety
/// Each seat is null or points to a live `Seat<I, O, F>` that nothing else uses.
unsafe fn serve<I: Copy, O, F: Fn(&Lanes<I>) -> O>(seats: &[*mut (); WARP_SIZE]) {
    // SAFETY: as the caller promises.
    let seats = seats.map(|seat| unsafe { seat.cast::<Seat<I, O, F>>().as_mut() });
    let inputs = seats.each_ref().map(|seat| seat.as_ref().map(|seat| seat.input));
    for seat in seats.into_iter().flatten() {
        seat.output = Some((seat.answer)(&inputs));
    }
}

/// Waits for the lanes of `mask`, and returns what `answer` makes of all their inputs.
pub(crate) fn meet<I, O, F>(mask: u32, input: I, answer: F, orders_memory: bool, at: Line) -> O
where
    I: Copy + 'static,
    O: 'static,
    F: Fn(&Lanes<I>) -> O + 'static,
{
    let mut seat = Seat { input, answer, output: None };
    let (operation, serve) = (TypeId::of::<Seat<I, O, F>>(), serve::<I, O, F>);
    let meeting =
        Meeting { mask, operation, seat: (&raw mut seat).cast(), serve, orders_memory, at };
    wait(Wait::Warp(meeting), at);
    seat.output.expect("a lane is resumed only once it is served")
}

pub(crate) fn wait(wait: Wait, at: Line) {
    let yielder =
        with_block(|block| block.arrive(wait).map(|()| block.threads[block.current].yielder));
    // SAFETY: the yielder is that of the coroutine which runs this thread.
    unsafe { &*yielder.unwrap_or_else(|problem| raise(problem, at)) }.suspend(());
}

fn lanes_of(mask: u32) -> impl Iterator<Item = usize> + Clone {
    (0..WARP_SIZE).filter(move |lane| mask >> lane & 1 == 1)
}

impl Block<'_> {
    fn arrive(&mut self, wait: Wait) -> Result<(), Problem> {
        let (warp, lane) = (self.current / WARP_SIZE, self.current % WARP_SIZE);
        self.threads[self.current].wait = wait;
        match wait {
            Wait::Barrier(at) => return self.arrive_at_barrier(at),
            Wait::Warp(Meeting { mask, .. }) if mask >> lane & 1 == 0 => {
                return Err(Problem::WrongMask {
                    mask,
                    why: format!("it leaves out the calling lane {lane}"),
                });
            }
            Wait::Warp(meeting) => {
                self.warps[warp].1 |= 1 << lane;
                self.try_meeting(warp, meeting);
            }
            _ => self.paused.push(self.current),
        }
        Ok(())
    }

    fn arrive_at_barrier(&mut self, at: Line) -> Result<(), Problem> {
        self.at_barrier += 1;
        if self.at_barrier < self.threads.len() {
            return Ok(());
        }
        for (index, thread) in self.threads.iter_mut().enumerate() {
            match std::mem::take(&mut thread.wait) {
                Wait::Barrier(other) if !std::ptr::eq(other, at) && other != at => {
                    let other = Site::new(self.index, index, other);
                    return Err(Problem::DivergentBarrier(format!("another one holds {other}")));
                }
                _ => {}
            }
        }
        self.at_barrier = 0;
        self.ready.extend((0..self.threads.len()).rev());
        if let Some((checker, order)) = &mut self.checks {
            order.barrier(checker.clock.get());
        }
        Ok(())
    }

    /// Holds the meeting if all its lanes have come. As on a GPU, nobody waits for an exited lane.
    fn try_meeting(&mut self, warp: usize, meeting: Meeting) {
        let (live, waiting) = self.warps[warp];
        let lanes = meeting.mask & live;
        if lanes & !waiting != 0 {
            return;
        }
        let threads = lanes_of(lanes).map(|lane| warp * WARP_SIZE + lane);
        let mut seats = [std::ptr::null_mut(); WARP_SIZE];
        for thread in threads.clone() {
            match self.threads[thread].wait {
                Wait::Warp(other)
                    if (other.mask, other.operation) == (meeting.mask, meeting.operation) =>
                {
                    seats[thread % WARP_SIZE] = other.seat;
                }
                _ => return,
            }
        }
        // SAFETY: every seat has the meeting's type, and its thread waits.
        unsafe { (meeting.serve)(&seats) };
        self.warps[warp].1 &= !lanes;
        threads.clone().for_each(|thread| self.threads[thread].wait = Wait::None);
        self.ready.extend(threads.clone());
        if let (true, Some((checker, order))) = (meeting.orders_memory, &mut self.checks) {
            order.sync_warp(threads, checker.clock.get());
        }
    }

    pub(crate) fn exit_thread(&mut self) {
        let (warp, lane) = (self.current / WARP_SIZE, self.current % WARP_SIZE);
        self.threads[self.current].wait = Wait::Exited;
        self.warps[warp].0 &= !(1 << lane);
        self.note_progress();
        if self.warps[warp].1 == 0 {
            return;
        }
        for lane in lanes_of(self.warps[warp].1) {
            if let Wait::Warp(meeting) = self.threads[warp * WARP_SIZE + lane].wait {
                self.try_meeting(warp, meeting);
            }
        }
    }

    /// Why no thread of this block can go on, unless all have exited.
    pub(crate) fn diagnose(&self) -> Option<(Site, Problem)> {
        let waits = || self.threads.iter().map(|thread| thread.wait).enumerate();
        let site = |thread, at| Site::new(self.index, thread, at);
        let outside_barrier = waits().find_map(|(thread, wait)| match wait {
            Wait::Paused(at) => Some((
                site(thread, at),
                Problem::Deadlock("it waits for a value that no thread will write"),
            )),
            Wait::Warp(Meeting { mask, at, .. }) => {
                let why =
                    "it names lanes that never reach this operation with this mask".to_owned();
                Some((site(thread, at), Problem::WrongMask { mask, why }))
            }
            _ => None,
        });
        outside_barrier.or_else(|| {
            let (exited, _) = waits().find(|(_, wait)| matches!(wait, Wait::Exited))?;
            let problem =
                || Problem::DivergentBarrier(format!("thread {exited} exited without reaching it"));
            waits().find_map(|(thread, wait)| match wait {
                Wait::Barrier(at) => Some((site(thread, at), problem())),
                _ => None,
            })
        })
    }
}
