//! The arguments of a closure: what the kernel is passed, and where each one's elements lie.

use std::any::Any;

use warpmat_kernels::closure::{Access, FIRST_PARAMETER, Variant};

use crate::engine::random::Stream;
use crate::error::ensure;
use crate::layout::{Layout, broadcast_shapes};
use crate::{ArrayRef, Device, Result, Storable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The same for every call.
    Constant,
    /// Its offsets are numbers, and lead to no memory of their own.
    Counted,
    /// It counts all positions, whatever their shape.
    Draws,
    Read,
    /// Read, with its last axis as the row of a row program.
    Row,
    Written,
    /// It counts parts of an array that the calls write.
    OwnParts,
}

#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub kind: Kind,
    pub layout: Layout,
    /// The address of its array's storage, and the size of an element.
    pub storage: Option<(u64, usize)>,
}

impl Lane {
    pub const CONSTANT: Self = Self { kind: Kind::Constant, layout: Layout::SCALAR, storage: None };

    pub(super) fn is_in_memory(&self) -> bool {
        matches!(self.kind, Kind::Read | Kind::Row | Kind::Written)
    }
}

/// Takes a closure's arguments one by one, and borrows them.
pub struct Binder<'a> {
    pub(crate) op: &'static str,
    device: Option<Device>,
    lanes: Vec<Lane>,
    streams: Vec<&'a mut Stream>,
    /// Copies of views, where a parameter cannot take their strides.
    copies: Vec<Box<dyn Any>>,
}

impl<'a> Binder<'a> {
    pub(crate) fn new(op: &'static str) -> Self {
        Self { op, device: None, lanes: Vec::new(), streams: Vec::new(), copies: Vec::new() }
    }

    /// Every argument adds one lane.
    pub(crate) fn add(&mut self, lane: Lane, device: Option<&Device>) -> Result<()> {
        self.lanes.push(lane);
        device.map_or(Ok(()), |device| {
            self.device.get_or_insert_with(|| device.clone()).require_same(self.op, device)
        })
    }

    pub(crate) fn add_array<T: Storable, R>(
        &mut self,
        kind: Kind,
        array: &ArrayRef<T, R>,
    ) -> Result<()> {
        let storage = Some((array.buffer().address(), size_of::<T>()));
        self.add(Lane { kind, layout: *array.layout(), storage }, Some(array.device()))
    }

    pub(crate) fn add_stream(&mut self, stream: &'a mut Stream) -> Result<()> {
        self.add(Lane { kind: Kind::Draws, ..Lane::CONSTANT }, Some(&stream.device))?;
        self.streams.push(stream);
        Ok(())
    }

    pub(crate) fn keep(&mut self, copy: impl Any) {
        self.copies.push(Box::new(copy));
    }

    /// `output` is an existing array that sets the shape of the positions.
    pub(crate) fn finish<P>(
        self,
        parameters: P,
        output: Option<(&Device, &[usize])>,
    ) -> Result<Bound<'a, P>> {
        let Self { op, device, mut lanes, streams, copies } = self;
        let device = device.or_else(|| output.map(|(device, _)| device.clone()));
        let Some(device) = device else {
            let problem = "no argument is on a device: pass an array, or `device.positions(shape)`";
            return Err(crate::Error::Argument { op, problem: problem.to_owned() });
        };
        // An argument that is no row has the same value all along the rows of others.
        let has_rows = lanes.iter().any(|lane| lane.kind == Kind::Row);
        for lane in lanes.iter_mut().filter(|lane| has_rows && lane.kind != Kind::Row) {
            lane.layout = lane.layout.repeated_at(op, crate::Axis(lane.layout.rank()), 1)?;
        }
        let shapes: Vec<_> = lanes.iter().map(|lane| lane.layout.shape()).collect();
        let mut shape = broadcast_shapes(op, &shapes)?;
        if let Some((_, of_output)) = output {
            shape = of_output.to_vec();
        }
        let mut calls = shape.clone();
        calls.last_mut().filter(|_| has_rows).into_iter().for_each(|len| *len = 1);
        let calls = Layout::row_major(op, &calls)?;
        for lane in &mut lanes {
            let own = lane.layout.shape();
            ensure!(
                !matches!(lane.kind, Kind::Written | Kind::OwnParts) || own == calls.shape(),
                Shape,
                op,
                "a `&mut` argument has shape {own:?}, so it has no part for each position of {shape:?}"
            );
            lane.layout =
                if lane.kind == Kind::Draws { calls } else { lane.layout }.broadcast(op, &shape)?;
        }
        let (positions, calls) = (Layout::row_major(op, &shape)?, calls.size());
        Ok(Bound { op, device, parameters, lanes, positions, calls, streams, _copies: copies })
    }
}

/// All arguments, broadcast to one shape.
pub struct Bound<'a, P> {
    pub(crate) op: &'static str,
    pub(crate) device: Device,
    pub(super) parameters: P,
    pub(super) lanes: Vec<Lane>,
    /// The shape, in row-major order.
    pub(crate) positions: Layout,
    calls: usize,
    streams: Vec<&'a mut Stream>,
    _copies: Vec<Box<dyn Any>>,
}

impl<P> Bound<'_, P> {
    /// Runs `work`, which calls the closure at every position, and moves the random streams past those.
    pub(crate) fn run<T>(mut self, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let result = work(&self)?;
        self.streams.iter_mut().try_for_each(|stream| stream.skip(self.calls)).map(|()| result)
    }

    /// The layout that should set the order of work: that of the array with the most elements.
    pub(super) fn leader(&self) -> Layout {
        let distinct = |layout: &Layout| {
            layout.axes().filter(|axis| axis.1 != 0).map(|axis| axis.0).product::<usize>()
        };
        let arrays = self.lanes.iter().rev().filter(|lane| lane.is_in_memory());
        let leader = arrays.max_by_key(|lane| (distinct(&lane.layout), lane.kind == Kind::Written));
        leader.map_or(self.positions, |lane| lane.layout)
    }

    pub(super) fn parameter(&self, lane: usize) -> Option<&Lane> {
        self.lanes.get(lane.checked_sub(FIRST_PARAMETER)?)
    }

    /// The layout of each lane: `leader`, those of the parameters, and from `first_result` on, these.
    pub(super) fn layouts<const W: usize>(
        &self,
        leader: Layout,
        first_result: usize,
        results: &[Layout],
    ) -> [Layout; W] {
        let unused = Layout::from_axes(0, self.positions.shape().iter().map(|&len| (len, 0)));
        std::array::from_fn(|lane| match self.parameter(lane) {
            _ if lane == 0 => leader,
            Some(parameter) => parameter.layout,
            None => lane
                .checked_sub(first_result)
                .and_then(|it| results.get(it).copied())
                .unwrap_or(unused),
        })
    }

    /// How each lane's elements lie along an axis with these strides.
    pub(super) fn variant(&self, steps: &[isize]) -> Variant {
        steps.iter().enumerate().fold(Variant::default(), |variant, (lane, &step)| {
            let is_constant = self.parameter(lane).is_some_and(|it| it.kind == Kind::Constant);
            variant.with_access(lane, if is_constant { Access::Constant } else { Access::of(step) })
        })
    }

    /// Whether each array that is contiguous along the axis of `steps` starts every line at a multiple of
    /// `pack`. The lanes that are no parameters count as arrays.
    pub(super) fn is_packed<const W: usize>(
        &self,
        layouts: &[Layout; W],
        lines: &crate::layout::Walk<W>,
        steps: [isize; W],
        pack: usize,
    ) -> bool {
        let is_in_packs = |lane: &usize| {
            steps[*lane] == 1 && self.parameter(*lane).is_none_or(Lane::is_in_memory)
        };
        (FIRST_PARAMETER..W).filter(is_in_packs).all(|lane| {
            let mut steps =
                lines.axes().map(|(_, strides)| strides[lane]).chain([layouts[lane].offset()]);
            steps.all(|step| step % pack as isize == 0)
        })
    }
}
