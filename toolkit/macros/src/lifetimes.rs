//! A launch has no borrows of its own, so its types have `'static` wherever a kernel has a lifetime.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Result, Signature};

/// The signature without its lifetime parameters.
pub fn without_named(signature: &Signature) -> Result<Signature> {
    let names = Vec::from_iter(signature.generics.lifetimes().map(|it| &it.lifetime.ident));
    let mut bare = signature.clone();
    if names.is_empty() {
        return Ok(bare);
    }
    let others = bare.generics.params.into_iter();
    bare.generics.params = others.filter(|it| !matches!(it, GenericParam::Lifetime(_))).collect();
    syn::parse2(made_static(bare.to_token_stream(), &names))
}

fn made_static(tokens: TokenStream, names: &[&Ident]) -> TokenStream {
    let mut follows_tick = false;
    let replace = |token: TokenTree| {
        let is_tick = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '\'');
        match (std::mem::replace(&mut follows_tick, is_tick), token) {
            (true, TokenTree::Ident(name)) if names.contains(&&name) => {
                Ident::new("static", name.span()).into()
            }
            (_, TokenTree::Group(group)) => {
                Group::new(group.delimiter(), made_static(group.stream(), names)).into()
            }
            (_, other) => other,
        }
    };
    tokens.into_iter().map(replace).collect()
}

/// The type, with its elided lifetimes filled in. They may be hidden, as in `&Scene`, so only the
/// compiler can: it gives those of a function's result the lifetime of its one argument.
pub fn without_elided(private: &TokenStream, ty: &TokenStream) -> TokenStream {
    quote!(<fn(&'static ()) -> #ty as #private::Returning>::Output)
}
