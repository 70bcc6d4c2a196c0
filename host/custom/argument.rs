//! From the values that a caller passes to the parameters that a kernel takes.

use bytemuck::NoUninit;

use crate::error::ensure;
use crate::{Array, ArrayRef, Device, Result, Storable};

/// What can be passed for a kernel's parameter `P`. It is sealed.
///
/// | The kernel takes | Pass |
/// |---|---|
/// | a number, a `bool`, or a struct that is `bytemuck::Pod` | the value |
/// | `&[T]`, `*const T`, `Global<T>` | `&` an array, or a view |
/// | `&View<T, N>` | `&` an array of `N` axes, or such a view |
/// | `&Segments<T>` | `&` a `Jagged` |
/// | `&Items<T, N>` | `&` a `Boxes` |
/// | `*mut T`, `GlobalMut<T>`, `&[AtomicU32]` and the like | `&mut` an array or view |
/// | `&mut T` | `&mut` an array or view, with one element for each position |
/// | `&mut [T]` | `&mut` a matrix or `Jagged`, with one row or segment for each position |
///
/// Only a `View` knows strides. For the others, a view that is not contiguous is copied first and,
/// if it is `&mut`, copied back after.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed for a kernel parameter `{P}`",
    note = "`warpmat::custom::Argument` lists what each kind of parameter takes"
)]
pub trait Argument<P> {
    #[doc(hidden)]
    fn bind<'a>(self, call: &mut Call<'a>) -> Result<P>
    where
        Self: 'a;
}

/// A tuple with an [`Argument`] for each of the parameters `P`. It is sealed.
#[diagnostic::on_unimplemented(
    message = "this kernel takes `{P}`, not `{Self}`",
    note = "pass a tuple with one argument for each parameter; that of one is `(a,)`"
)]
pub trait Arguments<P> {
    #[doc(hidden)]
    fn bind_all<'a>(self, call: &mut Call<'a>) -> Result<P>
    where
        Self: 'a;
}

/// A launch whose arguments are being bound. Nobody outside can name it, which seals the traits.
pub struct Call<'a> {
    op: &'static str,
    device: &'a Device,
    /// How often a safe kernel is called.
    positions: usize,
    afterwards: Vec<Box<dyn FnOnce() -> Result<()> + 'a>>,
}

impl<'a> Call<'a> {
    /// Binds `arguments`, and keeps what they need until `launch` has queued the kernel.
    pub(crate) fn make<P>(
        op: &'static str,
        device: &'a Device,
        positions: usize,
        arguments: impl Arguments<P> + 'a,
        launch: impl FnOnce(P) -> Result<()>,
    ) -> Result<()> {
        let mut call = Self { op, device, positions, afterwards: Vec::new() };
        launch(arguments.bind_all(&mut call)?)?;
        call.afterwards.into_iter().try_for_each(|step| step())
    }

    /// The address of the array's first element.
    pub(super) fn address<T: Storable, R>(&self, array: &ArrayRef<T, R>) -> Result<u64> {
        self.device.require_same(self.op, array.device())?;
        Ok(if array.is_empty() { 0 } else { array.data().address() })
    }

    /// The address of a contiguous copy of `array`, which `then` gets after the launch.
    pub(super) fn stage<T: Storable>(
        &mut self,
        copy: Array<T>,
        then: impl FnOnce(Array<T>) -> Result<()> + 'a,
    ) -> Result<u64> {
        let address = self.address(&copy)?;
        self.afterwards.push(Box::new(|| then(copy)));
        Ok(address)
    }

    /// Refuses a `&mut` argument unless it has one of its `parts` for each position.
    pub(super) fn require_one_each(&self, count: usize, parts: &str) -> Result<()> {
        let Self { op, positions, .. } = *self;
        ensure!(
            count == positions,
            Shape,
            op,
            "a `&mut` argument has {count} {parts}, but the kernel runs at {positions} positions"
        );
        Ok(())
    }
}

impl<T: NoUninit> Argument<T> for T {
    fn bind<'a>(self, _: &mut Call<'a>) -> Result<T>
    where
        Self: 'a,
    {
        Ok(self)
    }
}

macro_rules! tuples {
    (@one $($argument:ident $parameter:ident)*) => {
        impl<$($parameter, $argument: Argument<$parameter>),*> Arguments<($($parameter,)*)> for ($($argument,)*) {
            #[allow(non_snake_case, unused_variables)]
            fn bind_all<'a>(self, call: &mut Call<'a>) -> Result<($($parameter,)*)> where Self: 'a {
                let ($($argument,)*) = self;
                Ok(($($argument.bind(call)?,)*))
            }
        }
    };
    () => { tuples!(@one); };
    ($argument:ident $parameter:ident $($rest:ident)*) => {
        tuples!(@one $argument $parameter $($rest)*);
        tuples!($($rest)*);
    };
}
tuples!(A0 P0 A1 P1 A2 P2 A3 P3 A4 P4 A5 P5 A6 P6 A7 P7 A8 P8 A9 P9 A10 P10 A11 P11 A12 P12 A13 P13 A14 P14 A15 P15);

/// Implements [`Argument`]: `[generics] argument => parameter, |self, call| body;`.
macro_rules! arguments {
    ($([$($generics:tt)*] $argument:ty => $parameter:ty, |$this:ident, $call:ident| $body:expr;)*) => {$(
        impl<$($generics)*> $crate::custom::Argument<$parameter> for $argument {
            fn bind<'a>($this, $call: &mut Call<'a>) -> Result<$parameter> where Self: 'a {
                Ok($body)
            }
        }
    )*};
}
pub(super) use arguments;
