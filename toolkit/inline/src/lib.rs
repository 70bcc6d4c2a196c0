//! The macros of `warpmat`. This crate is internal: use them through that one, which documents them.
//!
//! `gpu!` writes one module for a closure, which sees nothing but `core`, warpmat's maths and the marked
//! modules and crates that it names. The simulator runs that module, and the GPU the PTX of the same
//! tokens. A macro cannot read another item, so each marked module has a macro of its own, which adds its
//! tokens and calls the next. The last in that chain is `compile!`.

mod chain;
mod closure;
#[cfg(feature = "cuda")]
mod compile;
mod helpers;
#[cfg(feature = "cuda")]
mod kernel;
mod lacking;
mod names;
mod parameter;
mod scope;
mod source;

use proc_macro::TokenStream;
use syn::{Error, parse_macro_input};

#[allow(missing_docs, reason = "warpmat has them")]
#[proc_macro]
pub fn gpu(call: TokenStream) -> TokenStream {
    let chain = chain::Chain::new(parse_macro_input!(call));
    chain.and_then(|chain| closure::expand(&chain)).unwrap_or_else(in_expression).into()
}

#[allow(missing_docs, reason = "as above")]
#[proc_macro_attribute]
pub fn gpu_module(options: TokenStream, module: TokenStream) -> TokenStream {
    parse_macro_input!(options as syn::parse::Nothing);
    helpers::expand(parse_macro_input!(module)).into()
}

/// The table of the PTX of one entry of some tokens.
#[cfg(feature = "cuda")]
#[doc(hidden)]
#[proc_macro]
pub fn compile(request: TokenStream) -> TokenStream {
    parse_macro_input!(request as compile::Request).table().unwrap_or_else(in_expression).into()
}

/// The same for a `#[kernel]` that no build script compiles.
#[cfg(feature = "cuda")]
#[doc(hidden)]
#[proc_macro]
pub fn compile_kernel(request: TokenStream) -> TokenStream {
    parse_macro_input!(request as kernel::Request).table().unwrap_or_else(in_expression).into()
}

/// Several errors are one expression only in a block.
fn in_expression(error: Error) -> proc_macro2::TokenStream {
    let errors = error.into_compile_error();
    quote::quote!({ #errors })
}
