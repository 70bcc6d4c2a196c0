//! `#[address_space]`. It only names the static; `warpmat-builder` moves it to shared memory.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Ident, ItemStatic, Result};

pub fn place(space: &Ident, item: &ItemStatic) -> Result<TokenStream> {
    match space.to_string().as_str() {
        "shared" => {
            let name = format!("__warpmat_static_{}_", item.ident);
            Ok(quote! {
                #[unsafe(export_name = concat!(#name, line!()))]
                #item
            })
        }
        "global" | "constant" => Ok(quote!(#item)),
        _ => Err(Error::new(space.span(), "expected `shared`, `global` or `constant`")),
    }
}
