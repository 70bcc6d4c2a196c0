//! The kinds of parameter that a closure can have: how each travels to the kernel, and is loaded there.

use warpmat_std::__private::{Borrowed, OwnSlice, Pointer, Ref, Slice};
use warpmat_std::random::Generator;
use warpmat_std::{Divisor, Global, GlobalMut};

use super::{Access, Offset, Run};
use crate::array::from_fn;

pub trait Parameter: Copy + Send + Sync + 'static {
    /// What a call's argument is made from.
    type Loaded: Copy + 'static;
    /// What it reads from memory for each call.
    const BYTES: usize = 0;
    /// The size of the elements that it leads to.
    const ELEMENT_BYTES: usize = Self::BYTES;
    /// Whether a call can change memory through it by itself, and so must not be made twice.
    const HAS_EFFECTS: bool = false;
    /// Whether [`store`](Self::store) does anything.
    const IS_WRITTEN_BACK: bool = false;

    /// # Safety
    /// The run must lie in the argument.
    unsafe fn load<const LEN: usize>(
        &self,
        run: Run<impl Fn(usize) -> Offset>,
    ) -> [Self::Loaded; LEN];

    /// Writes back what the first `count` calls have changed.
    ///
    /// # Safety
    /// As for [`Run::store`].
    #[inline(always)]
    unsafe fn store<const LEN: usize>(
        &self,
        _run: Run<impl Fn(usize) -> Offset>,
        _values: [Self::Loaded; LEN],
        _count: u32,
    ) {
    }
}

/// A parameter `T`: an element of an array, or a host value.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Each<T> {
    pub array: Global<T>,
    pub constant: T,
}

impl<T: Copy + Send + Sync + 'static> Parameter for Each<T> {
    type Loaded = T;
    const BYTES: usize = size_of::<T>();

    #[inline(always)]
    unsafe fn load<const LEN: usize>(&self, run: Run<impl Fn(usize) -> Offset>) -> [T; LEN] {
        if run.variant.is(run.lane, Access::Constant) {
            [self.constant; LEN]
        } else {
            run.load(self.array)
        }
    }
}

/// A parameter `&mut T`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Own<T>(pub GlobalMut<T>);

impl<T: Copy + 'static> Parameter for Own<T> {
    type Loaded = T;
    const IS_WRITTEN_BACK: bool = true;
    const BYTES: usize = size_of::<T>();

    #[inline(always)]
    unsafe fn load<const LEN: usize>(&self, run: Run<impl Fn(usize) -> Offset>) -> [T; LEN] {
        run.load(self.0)
    }

    #[inline(always)]
    unsafe fn store<const LEN: usize>(
        &self,
        run: Run<impl Fn(usize) -> Offset>,
        values: [T; LEN],
        count: u32,
    ) {
        run.store(self.0, values, count);
    }
}

/// A parameter `usize`: this number, plus the lane's offset.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Count(pub usize);

impl Parameter for Count {
    type Loaded = usize;

    #[inline(always)]
    unsafe fn load<const LEN: usize>(&self, run: Run<impl Fn(usize) -> Offset>) -> [usize; LEN] {
        from_fn(|i| self.0.wrapping_add(run.offset(i) as usize))
    }
}

/// A parameter `[usize; N]`: the coordinates of the lane's offset, in a shape with these sides.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Coordinates<const N: usize>(pub [Divisor; N]);

impl<const N: usize> Parameter for Coordinates<N> {
    type Loaded = [usize; N];

    #[inline(always)]
    unsafe fn load<const LEN: usize>(
        &self,
        run: Run<impl Fn(usize) -> Offset>,
    ) -> [[usize; N]; LEN] {
        from_fn(|i| {
            let (mut rest, mut coordinates) = (run.offset(i) as u64, [0; N]);
            for done in 0..N {
                let axis = N - 1 - done;
                let (outer, along) = if axis == 0 { (0, rest) } else { self.0[axis].div_rem(rest) };
                (rest, coordinates[axis]) = (outer, along as usize);
            }
            coordinates
        })
    }
}

/// A parameter `&mut Generator`. The lane counts the items of a stream from its position on.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Draws {
    pub seed: u64,
    pub position: Global<u64>,
    pub stream: u32,
}

#[derive(Clone, Copy)]
pub struct Item(u64, u32, u64);

impl Item {
    #[inline(always)]
    pub fn generator(self) -> Generator {
        Generator::new(self.0, self.1, self.2)
    }
}

impl Parameter for Draws {
    type Loaded = Item;

    #[inline(always)]
    unsafe fn load<const LEN: usize>(&self, run: Run<impl Fn(usize) -> Offset>) -> [Item; LEN] {
        let first = self.position.load(0);
        from_fn(|i| Item(self.seed, self.stream, first.wrapping_add(run.offset(i) as u64)))
    }
}

/// What a shared reference is made from. Only a running kernel has one.
pub struct Lent<B: Borrowed + ?Sized>(Ref<B>);

impl<B: Borrowed + ?Sized> Clone for Lent<B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<B: Borrowed + ?Sized> Copy for Lent<B> {}

impl<B: Borrowed + ?Sized> Lent<B> {
    /// Once for each value.
    #[inline(always)]
    pub fn open(&mut self) -> &B {
        // SAFETY: the host lent it for this launch, in which only atomics write it.
        unsafe { self.0.open() }
    }
}

/// A parameter `&B` that is the same for all calls. Atomics have effects.
#[repr(C)]
pub struct Whole<B: Borrowed + ?Sized, const HAS_EFFECTS: bool>(pub Ref<B>);

impl<B: Borrowed + ?Sized, const HAS_EFFECTS: bool> Clone for Whole<B, HAS_EFFECTS> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<B: Borrowed + ?Sized, const HAS_EFFECTS: bool> Copy for Whole<B, HAS_EFFECTS> {}

impl<B: Borrowed + ?Sized + 'static, const HAS_EFFECTS: bool> Parameter for Whole<B, HAS_EFFECTS> {
    type Loaded = Lent<B>;
    const ELEMENT_BYTES: usize = B::ELEMENT_BYTES;
    const HAS_EFFECTS: bool = HAS_EFFECTS;

    #[inline(always)]
    unsafe fn load<const LEN: usize>(&self, _: Run<impl Fn(usize) -> Offset>) -> [Lent<B>; LEN] {
        [Lent(self.0); LEN]
    }
}

/// A parameter `&[T]`: a whole array if the lane is constant, and else a segment of it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sliced<T> {
    pub values: Global<T>,
    pub len: usize,
    pub offsets: Global<u64>,
}

impl<T: Copy + 'static> Parameter for Sliced<T> {
    type Loaded = Lent<[T]>;
    const ELEMENT_BYTES: usize = size_of::<T>();

    #[inline(always)]
    unsafe fn load<const LEN: usize>(
        &self,
        run: Run<impl Fn(usize) -> Offset>,
    ) -> [Lent<[T]>; LEN] {
        let lent = |start: u64, len: usize| {
            let first = Pointer::<T>::new(self.values.at(start).address()).erased();
            Lent(Ref(Slice { first, len }))
        };
        if run.variant.is(run.lane, Access::Constant) {
            return [lent(0, self.len); LEN];
        }
        from_fn(|i| {
            let offsets = self.offsets.at(run.offset(i));
            let start = offsets.load(0);
            lent(start, (offsets.load(1) - start) as usize)
        })
    }
}

/// A parameter `&mut [T]`: the row or segment that the lane counts.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct OwnRows<T>(pub OwnSlice<T>);

#[derive(Clone, Copy)]
pub struct OwnRow<T>(OwnSlice<T>, usize);

impl<T: Copy> OwnRow<T> {
    #[inline(always)]
    pub fn open(&mut self) -> &mut [T] {
        // SAFETY: the row is this call's own, as a call with effects is made once.
        unsafe { self.0.open(self.1) }
    }
}

impl<T: Copy + 'static> Parameter for OwnRows<T> {
    type Loaded = OwnRow<T>;
    const ELEMENT_BYTES: usize = size_of::<T>();
    const HAS_EFFECTS: bool = true;

    #[inline(always)]
    unsafe fn load<const LEN: usize>(
        &self,
        run: Run<impl Fn(usize) -> Offset>,
    ) -> [OwnRow<T>; LEN] {
        from_fn(|i| OwnRow(self.0, run.offset(i) as usize))
    }
}
