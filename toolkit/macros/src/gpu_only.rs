//! `#[gpu_only]`: a function whose body only the GPU's build sees.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ItemFn;

pub fn split(function: &ItemFn) -> TokenStream {
    let ItemFn { attrs, vis, sig, .. } = function;
    let why =
        format!("`{}` is `#[gpu_only]`: neither the host nor the simulator runs it", sig.ident);
    quote! {
        #[cfg(target_os = "cuda")]
        #function

        #[cfg(not(target_os = "cuda"))]
        #[allow(unused_variables, unused_mut)]
        #(#attrs)*
        #vis #sig {
            ::core::panic!(#why)
        }
    }
}
