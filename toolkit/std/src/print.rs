//! Printing from a kernel.

/// Prints from a kernel, as `std`'s does. A GPU shows the text at the next wait.
///
/// It is for debugging: formatting makes a kernel slow to load and to run.
#[macro_export]
macro_rules! print {
    ($($format:tt)*) => {
        $crate::__private::print(::core::format_args!($($format)*))
    };
}

/// As [`print!`](crate::print!), with a line break.
#[macro_export]
macro_rules! println {
    () => {
        $crate::print!("\n")
    };
    ($($format:tt)*) => {
        $crate::print!("{}\n", ::core::format_args!($($format)*))
    };
}
