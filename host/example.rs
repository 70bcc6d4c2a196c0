//! Examples for the docs of methods that macros write.

/// A doc test of these lines, each a list of pieces of text, with a device `dev`.
macro_rules! example {
    ($([$($piece:expr),*])*) => {
        concat!(
            "\n```\n# use warpmat::*;\n# let dev = Device::from_env()?;\n",
            $($($piece,)* "\n",)*
            "# Ok::<(), Error>(())\n```"
        )
    };
}
pub(crate) use example;

/// The line that checks an array: against its elements or, if they are quoted, to three decimals.
macro_rules! check {
    ($($array:expr),* => $rounded:literal) => {
        concat!("assert_eq!(format!(\"{:.3?}\", ", $($array,)* ".to_vec()?), ", stringify!($rounded), ");")
    };
    ($($array:expr),* => $elements:tt) => {
        concat!("assert_eq!(", $($array,)* ".to_vec()?, ", stringify!($elements), ");")
    };
}
pub(crate) use check;
