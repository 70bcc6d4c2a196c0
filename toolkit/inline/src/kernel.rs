//! A `#[kernel]` in a program, which no build script compiles. It is compiled as a closure is.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{LitStr, Result};

use crate::names::{Names, is_among};
use crate::scope::refuse_clashes_in;
use crate::source;

/// The modules of `warpmat-std` that a lone kernel sees.
const MODULES: &str = "approx atomic block grid random safe shared thread warp";

/// An entry's name, and then nothing if its kernel is in a marked module, and else the path of
/// `warpmat-std` in brackets and the kernel with its attribute.
pub struct Request {
    entry: LitStr,
    lone: Option<(TokenStream, TokenStream)>,
}

impl Parse for Request {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let entry = input.parse()?;
        if input.is_empty() {
            return Ok(Self { entry, lone: None });
        }
        let std;
        syn::bracketed!(std in input);
        Ok(Self { entry, lone: Some((std.parse()?, input.parse()?)) })
    }
}

impl Request {
    pub fn table(&self) -> Result<TokenStream> {
        let entry = self.entry.value();
        let Some((std, kernel)) = &self.lone else {
            let forwarder = source::forwarder(Span::call_site());
            return Ok(quote!(self::#forwarder! { [kernels ::warpmat::__compile] #entry true {} }));
        };
        refuse_clashes_in(&syn::parse2(kernel.clone())?)?;
        let names = Names::of(kernel.clone(), |name| is_among(name, MODULES))?;
        let source = quote! {
            use ::warpmat::closure::__private::scope::*;
            use #std::__private::lone::*;
            #kernel
        };
        Ok(source::table(&entry, true, &names.modules, quote!(self), &source))
    }
}
