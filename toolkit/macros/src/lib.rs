//! The macros of `warpmat-std`. This crate is internal: use them through that one, which alone is
//! supported.

mod address_space;
mod context;
mod entry;
mod expand;
mod exported;
mod gpu_only;
mod joined;
mod lifetimes;
mod lists;
mod namesake;
mod options;
mod parameter;
mod signature;
mod table;

use std::sync::atomic::{AtomicUsize, Ordering};

use proc_macro::{Literal, TokenStream, TokenTree};

/// Makes a function a GPU kernel.
///
/// From the one signature come the PTX entry, the simulator's entry, and `name::kernel()`, the
/// typed handle that the host launches. The function itself stays, for other kernels to call.
///
/// An `unsafe fn` that is not generic may stand in a module of its own name, as in `mod k; pub use k::k;`.
/// Then `k::kernel()` is a function of that module.
///
/// A plain `fn` is a safe kernel, which is called once for each position of a shape: see
/// `warpmat_std::safe`. An `unsafe fn` is called once by each thread of a grid.
///
/// | Option | Meaning |
/// |---|---|
/// | `threads = 256` | The block size. The compiler budgets registers for it |
/// | `min_blocks = 4` | Use few enough registers that this many blocks share a multiprocessor |
/// | `tile = [16, 16]` | The positions of a safe kernel that share memory. It sets the block size |
/// | `for T in [f32, f64]` | The instances of a generic kernel. Several lists multiply |
/// | `for (T, N) in [(f32, 4), (f64, 2)]` | The same, for parameters that go together |
///
/// `threads`, `min_blocks` and `tile` are constants, and may depend on the generic parameters. A block
/// has at most 1024 threads; that of a safe kernel has 256 unless it says otherwise.
///
/// rust-cuda's hints `grid_dim` and `block_dim` are taken, and change nothing.
///
/// A kernel has at most 16 parameters. An entry has the function's name, followed by those of its
/// generic arguments: `scale_f32`. That name must be unique in its crate.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    let mut options = syn::parse_macro_input!(options as options::Options);
    options.apart =
        options.apart.or(context::is_program_with_warpmat().then_some(options::Apart::Alone));
    let function = syn::parse_macro_input!(function as syn::ItemFn);
    expand::kernel(&options, &function).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// `#[address_space(shared)]` puts a `static mut` in the block's shared memory, as in rust-cuda.
///
/// The static starts unwritten, whatever it is set to. It works only on a GPU; `shared!` and
/// `shared_array!` also run on the simulator. `global` and `constant` change nothing.
#[proc_macro_attribute]
pub fn address_space(space: TokenStream, item: TokenStream) -> TokenStream {
    let (space, item) = (syn::parse_macro_input!(space), syn::parse_macro_input!(item));
    address_space::place(&space, &item).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Keeps a function's body from the host's compiler, so that it may hold PTX in `asm!`. On the host and
/// the simulator, a call panics.
#[proc_macro_attribute]
pub fn gpu_only(_: TokenStream, function: TokenStream) -> TokenStream {
    gpu_only::split(&syn::parse_macro_input!(function)).into()
}

/// Keeps a `#[no_mangle]` function in the PTX module that `CudaBuilder::build` writes, though no kernel calls it.
#[proc_macro_attribute]
pub fn externally_visible(_: TokenStream, function: TokenStream) -> TokenStream {
    let function = syn::parse_macro_input!(function);
    exported::mark(function).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Items in which `[< a b >]` stands for the name `a_b`. It is no API.
#[doc(hidden)]
#[proc_macro]
pub fn with_joined_names(items: TokenStream) -> TokenStream {
    joined::names(items.into()).into()
}

/// Gives the GPU an entry for each instance in a table of kernels that are `#[kernel(unlisted)]`. It
/// is no API.
#[doc(hidden)]
#[proc_macro]
pub fn gpu_entries(table: TokenStream) -> TokenStream {
    syn::parse_macro_input!(table as table::Table).on_gpu().into()
}

/// Lets the host find the entries of the same table. It is no API.
#[doc(hidden)]
#[proc_macro]
pub fn host_entries(table: TokenStream) -> TokenStream {
    syn::parse_macro_input!(table as table::Table).on_host().into()
}

/// A number that no other use in the same crate gives. It is no API.
#[doc(hidden)]
#[proc_macro]
pub fn ordinal(_: TokenStream) -> TokenStream {
    static USES: AtomicUsize = AtomicUsize::new(0);
    TokenTree::from(Literal::usize_suffixed(USES.fetch_add(1, Ordering::Relaxed))).into()
}
