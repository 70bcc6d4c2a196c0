//! What `#[kernel]` implements for each kernel, on both targets.
#![allow(missing_docs, reason = "only macros name these")]
/// A kernel with its generic arguments.
pub trait Instance {
    type Parameters: Copy;
    const THREADS: Option<u32>;
    const MIN_BLOCKS: u32;
    /// The sides of a safe kernel's tile, if it has one.
    const TILE: &'static [usize];
    /// A bit for each parameter that is a slice, and so two parameters in the PTX.
    const SLICES: u32;

    /// # Safety
    /// As the kernel states.
    unsafe fn run(parameters: Self::Parameters);
}

/// Names the type of a tuple's `N`th field, which gives an instance's entry its signature.
pub trait Nth<const N: usize> {
    type Type;
}

macro_rules! tuples {
    ([$($known:ident $position:literal)*]) => {};
    ([$($known:ident $position:literal)*] $next:ident $next_position:literal $($rest:tt)*) => {
        tuples!(@fields [$($known)* $next] $($known $position)* $next $next_position);
        tuples!([$($known $position)* $next $next_position] $($rest)*);
    };
    (@fields $all:tt $($field:ident $position:literal)*) => {
        $(tuples!(@field $all $field $position);)*
    };
    (@field [$($all:ident)*] $field:ident $position:literal) => {
        impl<$($all),*> Nth<$position> for ($($all,)*) {
            type Type = $field;
        }
    };
}
tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15);
