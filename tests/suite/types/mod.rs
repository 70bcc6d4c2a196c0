//! What is particular to each kind of element.

mod complex;
mod complex_linalg;
mod narrow_floats;
mod narrow_integers;
mod narrow_products;
mod structs;
