//! The `#[kernel]` attribute. Use it through `warpmat-std`.

mod expand;
mod options;

use proc_macro::TokenStream;

/// Makes a function a GPU kernel.
///
/// From the one signature come the PTX entry, the simulator's entry, and `name::kernel()`, the
/// typed handle that the host launches. The function itself stays, for other kernels to call.
///
/// | Option | Meaning |
/// |---|---|
/// | `threads = 256` | The block size. The compiler budgets registers for it |
/// | `min_blocks = 4` | Use few enough registers that this many blocks share a multiprocessor |
/// | `for T in [f32, f64]` | The instances of a generic kernel. Several lists multiply |
/// | `for (T, N) in [(f32, 4), (f64, 2)]` | The same, for parameters that go together |
///
/// `threads` and `min_blocks` are constants, and may depend on the generic parameters. An entry
/// has the function's name, followed by those of its generic arguments: `scale_f32`.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    let options = syn::parse_macro_input!(options as options::Options);
    let function = syn::parse_macro_input!(function as syn::ItemFn);
    expand::kernel(&options, &function).unwrap_or_else(syn::Error::into_compile_error).into()
}
