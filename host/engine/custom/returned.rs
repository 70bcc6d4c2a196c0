//! What the results of a safe kernel's calls come to.

use warpmat_std::GlobalMut;

use crate::{Array, Device, Primitive, RankMarker, Result};

/// What a safe kernel may return. An element gives an array of the shape that it ran over, `[T; N]`
/// one with a last axis of `N` more, and `()` nothing. It is sealed.
#[diagnostic::on_unimplemented(
    message = "a kernel that returns `{Self}` cannot be run",
    note = "return an element, an array `[T; N]` of them, or nothing"
)]
pub trait Returned: Copy + Send + Sync + sealed::Sealed + 'static {
    /// The results of all calls over a shape of rank `R`.
    type All<R: RankMarker>;

    /// # Safety
    /// If `write` succeeds, it must have queued a write of the result at every position.
    #[doc(hidden)]
    unsafe fn collect<R: RankMarker>(
        device: &Device,
        shape: &[usize],
        write: impl FnOnce(GlobalMut<Self>) -> Result<()>,
    ) -> Result<Self::All<R>>;
}

mod sealed {
    pub trait Sealed {}
    impl<T: crate::Primitive> Sealed for T {}
    impl<T: crate::Primitive, const N: usize> Sealed for [T; N] {}
    impl Sealed for () {}
}

impl<T: Primitive> Returned for T {
    type All<R: RankMarker> = Array<T, R>;

    unsafe fn collect<R: RankMarker>(
        device: &Device,
        shape: &[usize],
        write: impl FnOnce(GlobalMut<T>) -> Result<()>,
    ) -> Result<Array<T, R>> {
        // SAFETY: as the caller promises.
        let mut all = unsafe { Array::uninit("run", device, shape) }?;
        write(all.data_mut()).map(|()| all)
    }
}

impl<T: Primitive, const N: usize> Returned for [T; N] {
    type All<R: RankMarker> = Array<T, R::Larger>;

    unsafe fn collect<R: RankMarker>(
        device: &Device,
        shape: &[usize],
        write: impl FnOnce(GlobalMut<Self>) -> Result<()>,
    ) -> Result<Self::All<R>> {
        // SAFETY: as the caller promises.
        unsafe { T::collect(device, &[shape, &[N]].concat(), |all| write(all.cast())) }
    }
}

impl Returned for () {
    type All<R: RankMarker> = ();

    unsafe fn collect<R: RankMarker>(
        _: &Device,
        _: &[usize],
        write: impl FnOnce(GlobalMut<()>) -> Result<()>,
    ) -> Result<()> {
        write(GlobalMut::from_address(0))
    }
}
