//! Reads the options of `#[kernel]`.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, GenericParam, Generics, Ident, Result, Token};

use crate::lists::{self, Bindings, List, Sets};

mod keyword {
    syn::custom_keyword!(unlisted);
    syn::custom_keyword!(in_gpu_module);
    syn::custom_keyword!(alone);
    syn::custom_keyword!(grid_dim);
    syn::custom_keyword!(block_dim);
}

/// `warpmat`'s macros say so.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Apart {
    InGpuModule,
    Alone,
}

#[derive(Default)]
pub struct Options {
    pub threads: Option<Expr>,
    pub min_blocks: Option<Expr>,
    pub tile: Option<Expr>,
    /// Whether a table elsewhere lists the instances.
    pub is_unlisted: bool,
    /// Where it is compiled, if it is not with its crate.
    pub apart: Option<Apart>,
    /// As they were written.
    pub tokens: TokenStream,
    lists: Vec<List>,
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut options = Self { tokens: input.fork().parse()?, ..Self::default() };
        while !input.is_empty() {
            if input.parse::<Option<Token![for]>>()?.is_some() {
                options.lists.push(List::parse(input, &Sets::new())?);
            } else if input.parse::<Option<keyword::unlisted>>()?.is_some() {
                options.is_unlisted = true;
            } else if input.parse::<Option<keyword::in_gpu_module>>()?.is_some() {
                options.apart = Some(Apart::InGpuModule);
            } else if input.parse::<Option<keyword::alone>>()?.is_some() {
                options.apart = Some(Apart::Alone);
            } else if input.peek(keyword::grid_dim) || input.peek(keyword::block_dim) {
                // Hints that rust-cuda takes, and ignores too.
                input.parse::<syn::MetaNameValue>()?;
            } else {
                let name: Ident = input.parse()?;
                let slot = match name.to_string().as_str() {
                    "threads" => &mut options.threads,
                    "min_blocks" => &mut options.min_blocks,
                    "tile" => &mut options.tile,
                    _ => {
                        return Err(Error::new(
                            name.span(),
                            "expected `threads`, `min_blocks`, `tile` or `for`",
                        ));
                    }
                };
                input.parse::<Token![=]>()?;
                if slot.replace(input.parse()?).is_some() {
                    return Err(Error::new(name.span(), format!("`{name}` is given twice")));
                }
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        match (&options.tile, &options.threads) {
            (Some(_), Some(threads)) => {
                Err(Error::new_spanned(threads, "a tile sets the block size"))
            }
            _ => Ok(options),
        }
    }
}

impl Options {
    pub fn has_lists(&self) -> bool {
        !self.lists.is_empty()
    }

    /// The generic arguments of each instance, in the order of the function's parameters.
    pub fn instances(&self, generics: &Generics) -> Result<Vec<Vec<TokenStream>>> {
        let parameters = generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(parameter) => Some(&parameter.ident),
            GenericParam::Const(parameter) => Some(&parameter.ident),
            GenericParam::Lifetime(_) => None,
        });
        let mut unlisted: Vec<_> = parameters.clone().collect();
        for name in self.lists.iter().flat_map(|list| &list.names) {
            let Some(place) = unlisted.iter().position(|&parameter| parameter == name) else {
                let why = format!("`{name}` is listed twice, or is no generic parameter");
                return Err(Error::new(name.span(), why));
            };
            unlisted.swap_remove(place);
        }
        let argument = |bound: &Bindings<'_>, name: &Ident| {
            let missing = || {
                Error::new(
                    name.span(),
                    format!("list the instances: `#[kernel(for {name} in [...])]`"),
                )
            };
            bound.get(name).map(ToTokens::to_token_stream).ok_or_else(missing)
        };
        lists::combinations(&self.lists)
            .iter()
            .map(|bound| parameters.clone().map(|name| argument(bound, name)).collect())
            .collect()
    }
}
