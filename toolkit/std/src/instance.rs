//! What `#[kernel]` implements for each kernel, on both targets.

/// A kernel with its generic arguments.
pub trait Instance {
    /// The tuple that a launch passes.
    type Parameters: Copy;
    /// The block size, if it names one.
    const THREADS: Option<u32>;
    /// The blocks that should share a multiprocessor, or zero.
    const MIN_BLOCKS: u32;
    /// The sides of a safe kernel's tile, if it has one.
    const TILE: &'static [usize];
    /// A bit for each parameter that is a slice, and so two parameters in the PTX.
    const SLICES: u32;
    /// For a safe kernel, a digest of its path, signature and sizes. Its PTX holds that of the GPU's
    /// build, which a feature or a `cfg` may have made differ from the host's.
    const FINGERPRINT: Option<u32>;

    /// Does the work of one thread.
    ///
    /// # Safety
    /// The launch must keep the kernel's contract.
    unsafe fn run(parameters: Self::Parameters);
}

/// An instance of a kernel that leaves it to a table to list them.
pub trait Unlisted: Instance {
    /// The same for all instances of the kernel.
    type Family;
}

/// Stands for a kernel, by a digest of its name.
pub struct Family<const NAME: u32>;

/// Names the result of a function pointer.
pub trait Returning {
    /// That type.
    type Output;
}

impl<T> Returning for fn(&'static ()) -> T {
    type Output = T;
}

/// A tuple of up to eight parameters.
pub trait Padded {
    /// The same, filled up to eight with `()`.
    type Fields;

    /// Drops the filling.
    fn from_fields(fields: Self::Fields) -> Self;
}

macro_rules! padded {
    ([$($spare:tt)*]) => {};
    ([$($spare:tt)*] $first:ident $($rest:ident)*) => {
        impl<$first, $($rest),*> Padded for ($first, $($rest,)*) {
            type Fields = ($first, $($rest,)* $($spare,)*);

            #[allow(non_snake_case)]
            fn from_fields(($first, $($rest,)* $($spare,)*): Self::Fields) -> Self {
                ($first, $($rest,)*)
            }
        }
        padded!([() $($spare)*] $($rest)*);
    };
}
padded!([] A B C D E F G H);

/// Names the type of a tuple's `N`th field, which gives an instance's entry its signature.
pub trait Nth<const N: usize> {
    /// That type.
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
