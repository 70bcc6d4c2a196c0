//! Lets a grid kernel take `&T` for any `T`, such as an atomic. A blanket [`Borrowed`] would overlap those of
//! `View` and its kin, so `#[kernel]` asks whether `T` has one, and else has it travel as a pointer.

use core::marker::PhantomData;

use crate::parameter::{Borrowed, Raw, Ref};

/// Stands for a parameter `&B`.
pub struct Lent<B: ?Sized>(PhantomData<B>);

impl<B: Borrowed + ?Sized> Lent<B> {
    /// Where it exists, it outranks that of [`Unknown`].
    pub const IS_KNOWN: bool = true;
}

/// Answers for a type that is not [`Borrowed`].
pub trait Unknown {
    /// It is not.
    const IS_KNOWN: bool = false;
}

impl<B: ?Sized> Unknown for Lent<B> {}

/// Picks the parameter's type in the launch.
pub trait Travels<const IS_KNOWN: bool> {
    /// That type.
    type As;
}

impl<B: Borrowed + ?Sized> Travels<true> for Lent<B> {
    type As = Ref<B>;
}

impl<B> Travels<false> for Lent<B> {
    type As = Raw<B, false>;
}
