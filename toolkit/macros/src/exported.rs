//! `#[externally_visible]`. It only leaves a comment in the PTX, by which `warpmat-builder` keeps the function.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Attribute, Error, Ident, ItemFn, Result, parse_quote};

pub fn is_no_mangle(attribute: &Attribute) -> bool {
    let is_within = || attribute.parse_args::<Ident>().is_ok_and(|name| name == "no_mangle");
    attribute.path().is_ident("no_mangle") || attribute.path().is_ident("unsafe") && is_within()
}

pub fn mark(mut function: ItemFn) -> Result<TokenStream> {
    if !function.attrs.iter().any(is_no_mangle) {
        let why =
            "an `#[externally_visible]` function is found by its name: add `#[unsafe(no_mangle)]`";
        return Err(Error::new(function.sig.ident.span(), why));
    }
    let comment = parse_quote! {
        #[cfg(target_os = "cuda")]
        // SAFETY: it is a comment.
        unsafe { ::core::arch::asm!("// warpmat exported", options(nomem, nostack)) };
    };
    function.block.stmts.insert(0, comment);
    Ok(function.into_token_stream())
}
