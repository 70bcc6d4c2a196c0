//! `#[address_space]`. It only names the static; `warpmat-builder` moves it to shared memory.

use std::sync::atomic::{AtomicUsize, Ordering};

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Ident, ItemStatic, Result, StaticMutability};

pub fn place(space: &Ident, item: &ItemStatic) -> Result<TokenStream> {
    match space.to_string().as_str() {
        "shared" if matches!(item.mutability, StaticMutability::None) => Err(Error::new(
            item.ident.span(),
            "shared memory starts unwritten, so safe code must not read it: make this a `static mut`",
        )),
        "shared" => {
            // A line would not do: two files may have one name on the same one.
            static USES: AtomicUsize = AtomicUsize::new(0);
            let owner = std::env::var("CARGO_CRATE_NAME").unwrap_or_default();
            let name = format!(
                "__warpmat_static_{}_{owner}_{}",
                item.ident,
                USES.fetch_add(1, Ordering::Relaxed)
            );
            Ok(quote! {
                #[unsafe(export_name = #name)]
                #item
            })
        }
        "global" | "constant" => Ok(quote!(#item)),
        _ => Err(Error::new(space.span(), "expected `shared`, `global` or `constant`")),
    }
}
