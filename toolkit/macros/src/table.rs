//! Reads a table of instances, for kernels that are `unlisted`, and writes their entries.
//!
//! ```text
//! let floats = [f32, f64];
//! maths::scale<T> for T in floats;
//! [tiles::load, tiles::store]<T, N> for (T, N) in [(f32, 4), (f64, 2)];
//! maths::count;
//! ```

use std::collections::BTreeMap;

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{AngleBracketedGenericArguments, Path, Result, Token, bracketed, token};

use crate::context;
use crate::entry::Entry;
use crate::lists::{self, Bindings, List, Sets};

/// The instances of each kernel, by its name.
pub struct Table(BTreeMap<String, Vec<Entry>>);

impl Parse for Table {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (mut table, mut sets) = (Self(BTreeMap::new()), Sets::new());
        while !input.is_empty() {
            if input.parse::<Option<Token![let]>>()?.is_some() {
                let (name, _) = (input.parse()?, input.parse::<Token![=]>()?);
                sets.insert(name, lists::parse_rows(input, 1, false)?);
            } else {
                table.parse_row(input, &sets)?;
            }
            input.parse::<Token![;]>()?;
        }
        Ok(table)
    }
}

impl Table {
    fn parse_row(&mut self, input: ParseStream<'_>, sets: &Sets) -> Result<()> {
        let kernels = if input.peek(token::Bracket) {
            let several;
            bracketed!(several in input);
            several.parse_terminated(Path::parse_mod_style, Token![,])?
        } else {
            Punctuated::from_iter([Path::parse_mod_style(input)?])
        };
        let arguments = match input.peek(Token![<]) {
            true => input.parse::<AngleBracketedGenericArguments>()?.args,
            false => Punctuated::new(),
        };
        let mut lists = Vec::new();
        while input.parse::<Option<Token![for]>>()?.is_some() {
            lists.push(List::parse(input, sets)?);
        }
        for bindings in lists::combinations(&lists) {
            let bound = |argument: &_| substituted(ToTokens::to_token_stream(argument), &bindings);
            let arguments: Vec<_> = arguments.iter().map(bound).collect();
            for kernel in &kernels {
                let entry = Entry::new(kernel, &arguments);
                self.0.entry(entry.kernel_name()).or_default().push(entry);
            }
        }
        Ok(())
    }

    pub fn on_gpu(&self) -> TokenStream {
        let std = context::std_path();
        let entries = self.0.values().flatten().map(|entry| entry.unlisted_on_gpu(&std));
        quote!(#std::__for_target! { gpu { #(#entries)* } host {} })
    }

    /// Implements the caller's trait `Listed` for each kernel's family.
    pub fn on_host(&self) -> TokenStream {
        let std = context::std_path();
        let listed = |(kernel, entries): (&String, &Vec<Entry>)| {
            let family = crate::entry::family(&std, kernel);
            let lookups = entries.iter().map(|entry| entry.lookup(&std));
            quote! {
                impl Listed for #family {
                    // Folding each search away takes long, and only makes the program smaller.
                    #[cfg_attr(debug_assertions, inline(never))]
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    fn entry(instance: ::core::any::TypeId) -> Option<&'static #std::launcher::Entry> {
                        #(#lookups)*
                        None
                    }
                }
            }
        };
        self.0.iter().map(listed).collect()
    }
}

fn substituted(tokens: TokenStream, bindings: &Bindings<'_>) -> TokenStream {
    let replace = |token: TokenTree| match &token {
        TokenTree::Ident(name) => {
            bindings.get(name).map_or_else(|| token.to_token_stream(), ToTokens::to_token_stream)
        }
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), substituted(group.stream(), bindings)).to_token_stream()
        }
        _ => token.into(),
    };
    tokens.into_iter().map(replace).collect()
}
