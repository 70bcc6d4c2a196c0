//! How each parameter of a closure gets from the launch to the call, which its type decides.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, GenericArgument, Pat, PathArguments, Result, Type};

pub struct Parameter {
    /// Its type in the launch.
    pub launched: TokenStream,
    /// What comes before and after the loaded value, to make the argument of it.
    passing: (TokenStream, TokenStream),
    pub is_written: bool,
    /// Whether the call itself writes memory through it.
    pub has_effects: bool,
    pub is_row: bool,
    /// Whether it can have another value at each position.
    pub may_vary: bool,
}

impl Parameter {
    pub fn new(private: &TokenStream, pattern: &Pat) -> Result<Self> {
        let Pat::Type(typed) = pattern else {
            let why =
                format!("give this parameter a type, as in `{}: f32`", pattern.to_token_stream());
            return Err(Error::new_spanned(pattern, why));
        };
        let declared = ungrouped(&typed.ty);
        let kind = |launched, before, after| Self {
            launched: quote_spanned!(declared.span()=> #private::#launched),
            passing: (before, after),
            is_written: false,
            has_effects: false,
            is_row: false,
            may_vary: true,
        };
        let (none, open) = (TokenStream::new, || quote!(.open()));
        let Type::Reference(reference) = declared else {
            return Ok(match declared {
                _ if name_of(declared) == "usize" => kind(quote!(Count), none(), none()),
                Type::Array(array) if name_of(&array.elem) == "usize" => {
                    let len = &array.len;
                    kind(quote!(Coordinates<{ #len }>), none(), none())
                }
                _ if let Some(element) = element_of_row(declared) => Self {
                    is_row: true,
                    ..kind(quote!(rows::RowOf<#element>), none(), quote!(.row()))
                },
                _ => kind(quote!(Each<#declared>), none(), none()),
            });
        };
        if let Some(lifetime) = &reference.lifetime {
            return Err(Error::new_spanned(
                lifetime,
                "an argument lasts for one call: leave out the lifetime",
            ));
        }
        Ok(match (reference.mutability.is_some(), ungrouped(&reference.elem)) {
            (true, borrowed) if name_of(borrowed) == "Generator" => {
                kind(quote!(Draws), quote!(&mut), quote!(.generator()))
            }
            (true, Type::Slice(slice)) => {
                let element = &slice.elem;
                Self {
                    is_written: true,
                    has_effects: true,
                    ..kind(quote!(OwnRows<#element>), none(), open())
                }
            }
            (true, element) => {
                Self { is_written: true, ..kind(quote!(Own<#element>), quote!(&mut), none()) }
            }
            (false, Type::Slice(slice)) if name_of(&slice.elem).starts_with("Atomic") => Self {
                is_written: true,
                has_effects: true,
                may_vary: false,
                ..kind(quote!(Whole<#slice, true>), none(), open())
            },
            (false, Type::Slice(slice)) => {
                let element = &slice.elem;
                kind(quote!(Sliced<#element>), none(), open())
            }
            (false, borrowed) if ["View", "Segments"].contains(&name_of(borrowed).as_str()) => {
                Self { may_vary: false, ..kind(quote!(Whole<#borrowed, false>), none(), open()) }
            }
            _ => {
                return Err(Error::new_spanned(
                    declared,
                    "take an element by value; `&[T]` takes a whole array",
                ));
            }
        })
    }

    pub fn argument(&self, loaded: TokenStream) -> TokenStream {
        let (before, after) = &self.passing;
        quote!(#before #loaded #after)
    }
}

/// A type as it was written, though a `macro_rules` may have wrapped it.
fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    if let Type::Path(path) = ungrouped(ty) { path.path.segments.last() } else { None }
}

fn name_of(ty: &Type) -> String {
    last_segment(ty).map(|segment| segment.ident.to_string()).unwrap_or_default()
}

fn element_of_row(ty: &Type) -> Option<&GenericArgument> {
    match &last_segment(ty).filter(|segment| segment.ident == "Row")?.arguments {
        PathArguments::AngleBracketed(arguments) => arguments.args.first(),
        _ => None,
    }
}
