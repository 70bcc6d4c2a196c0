//! Decides which block and which thread runs next.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use fastrand::Rng;

use crate::block::{self, Block, Checker, with_block};
use crate::launch::Job;
use crate::{Fault, Problem, Site, fault};

pub(crate) const STACK_BYTES: usize = 256 << 10;
/// Enough for blocks that wait on each other to interleave.
const CHECKED_RESIDENT_BLOCKS: usize = 4;
/// Rounds in which every thread only polls, before that counts as a deadlock.
const IDLE_ROUNDS: u32 = 10_000;
/// Fewer blocks do not pay for starting a host thread.
const BLOCKS_PER_WORKER: u64 = 4;

static CORES: LazyLock<u64> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64));

type Fiber = Coroutine<(), (), (), DefaultStack>;
type Outcome<T = ()> = Result<T, Box<Fault>>;

struct Stack(DefaultStack);

// SAFETY: a stack that no fiber runs on is plain memory.
unsafe impl Send for Stack {}

/// Mapping a stack costs far more than running a thread, so stacks outlive their launch.
fn spare_stacks() -> impl std::ops::DerefMut<Target = Vec<Stack>> {
    static SPARE: Mutex<Vec<Stack>> = Mutex::new(Vec::new());
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs unstarted threads one after another. When one suspends, it keeps the fiber.
fn run_threads(yielder: &Yielder<(), ()>, (): ()) {
    let start_next = |block: &mut Block<'_>| {
        block.current = block.unstarted.pop()?;
        block.threads[block.current].yielder = yielder;
        Some(std::ptr::from_ref(block.job).cast::<Job<'static>>())
    };
    while let Some(job) = with_block(start_next) {
        // SAFETY: the job outlives its blocks.
        (unsafe { &*job }.kernel)();
        with_block(|block| block.exit_thread());
    }
}

fn new_fiber() -> Fiber {
    let stack = spare_stacks().pop().map(|Stack(stack)| stack);
    let stack = stack
        .unwrap_or_else(|| DefaultStack::new(STACK_BYTES).expect("no memory for a thread's stack"));
    Fiber::with_stack(stack, run_threads)
}

/// A block that has started, with the fibers of its suspended threads.
struct Resident<'a> {
    fibers: Vec<Option<Fiber>>,
    block: UnsafeCell<Block<'a>>,
    /// Shuffles the threads, on a checked device.
    rng: Option<Rng>,
}

impl<'a> Resident<'a> {
    fn new(mut block: Block<'a>, mut rng: Option<Rng>) -> Self {
        if let Some(rng) = &mut rng {
            rng.shuffle(&mut block.unstarted);
        }
        Self {
            fibers: block.threads.iter().map(|_| None).collect(),
            block: UnsafeCell::new(block),
            rng,
        }
    }

    fn fault(&mut self, (site, problem): (Site, Problem)) -> Box<Fault> {
        Box::new(Fault { kernel: self.block.get_mut().job.name.to_owned(), site, problem })
    }

    fn next_fiber(&mut self) -> Option<Fiber> {
        let block = self.block.get_mut();
        if !block.unstarted.is_empty() {
            return Some(new_fiber());
        }
        let last = block.ready.len().checked_sub(1)?;
        block.current =
            block.ready.swap_remove(self.rng.as_mut().map_or(last, |rng| rng.usize(..=last)));
        self.fibers[block.current].take()
    }

    /// Runs the block until it ends or waits for another. Returns whether it has ended.
    fn advance(&mut self) -> Outcome<bool> {
        let block = self.block.get_mut();
        block.ready.append(&mut block.paused);
        while let Some(mut fiber) = self.next_fiber() {
            #[cfg(unix)]
            crate::overflow::watch(fiber.trap_handler());
            block::set_running(self.block.get());
            let result = panic::catch_unwind(AssertUnwindSafe(|| fiber.resume(())));
            block::set_running(std::ptr::null_mut());
            let Block { index, current, .. } = *self.block.get_mut();
            match result {
                Ok(CoroutineResult::Yield(())) => self.fibers[current] = Some(fiber),
                Ok(CoroutineResult::Return(())) => spare_stacks().push(Stack(fiber.into_stack())),
                Err(payload) => return Err(self.fault(fault::explain(payload, index, current))),
            }
        }
        if self.block.get_mut().paused.is_empty() {
            self.require_ended().map(|()| true)
        } else {
            Ok(false)
        }
    }

    fn require_ended(&mut self) -> Outcome {
        self.block.get_mut().diagnose().map_or(Ok(()), |stuck| Err(self.fault(stuck)))
    }
}

/// Takes turns among up to `width` blocks at a time. `between_rounds` sees those that wait.
fn interleave<'a>(
    mut blocks: impl Iterator<Item = Resident<'a>>,
    width: usize,
    mut between_rounds: impl FnMut(&mut Resident<'a>) -> Outcome,
) -> Outcome {
    fault::catch_panic_sites(block::in_kernel);
    let mut resident = Vec::new();
    loop {
        resident.extend(blocks.by_ref().take(width - resident.len()));
        if resident.is_empty() {
            return Ok(());
        }
        for mut block in std::mem::take(&mut resident) {
            if !block.advance()? {
                resident.push(block);
            }
        }
        resident.first_mut().map_or(Ok(()), &mut between_rounds)?;
    }
}

/// Runs the blocks on this host thread, in a seeded order, checking every access.
pub(crate) fn run_checked(job: &Job<'_>, seed: u64, clock: &mut u64) -> Outcome {
    let launched = *clock + 1;
    let checker = Checker {
        launched,
        clock: Cell::new(launched),
        progress: Cell::new(0),
        atomics: RefCell::default(),
    };
    let mut rng = Rng::with_seed(seed ^ launched);
    let mut order: Vec<u64> = (0..job.launch.blocks()).collect();
    rng.shuffle(&mut order);
    let blocks = order
        .iter()
        .map(|&index| Resident::new(Block::new(job, index, Some(&checker)), Some(rng.fork())));
    let width = if job.launch.cooperative { order.len() } else { CHECKED_RESIDENT_BLOCKS };
    let (mut progress, mut idle_rounds) = (0, 0);
    let outcome = interleave(blocks, width, |waiting| {
        idle_rounds = if progress == checker.progress.get() { idle_rounds + 1 } else { 0 };
        progress = checker.progress.get();
        if idle_rounds < IDLE_ROUNDS { Ok(()) } else { waiting.require_ended() }
    });
    *clock = checker.clock.get();
    outcome
}

/// Spreads the blocks over the cores, each taking the next when it is free.
pub(crate) fn run_parallel(job: &Job<'_>) -> Outcome {
    let (blocks, next, first_fault) =
        (job.launch.blocks(), AtomicU64::new(0), OnceLock::<Box<Fault>>::new());
    let (workers, width) = match job.launch.cooperative {
        true => (1, blocks as usize),
        false => ((blocks / BLOCKS_PER_WORKER).clamp(1, *CORES), 1),
    };
    let work = || {
        let take = || {
            Some(next.fetch_add(1, Ordering::Relaxed))
                .filter(|&index| index < blocks && first_fault.get().is_none())
        };
        let blocks =
            std::iter::from_fn(take).map(|index| Resident::new(Block::new(job, index, None), None));
        let outcome = interleave(blocks, width, |_| {
            std::thread::yield_now();
            first_fault.get().cloned().map_or(Ok(()), Err)
        });
        if let Err(fault) = outcome {
            first_fault.get_or_init(|| fault);
        }
    };
    // Threads of its own, not a pool's: a caller that holds the device must not steal other work.
    std::thread::scope(|scope| {
        (1..workers).for_each(|_| drop(scope.spawn(work)));
        work();
    });
    first_fault.into_inner().map_or(Ok(()), Err)
}
