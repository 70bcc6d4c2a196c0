//! How each parameter of a kernel function gets from the launch to the call.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, FnArg, Ident, Result, Type};

pub struct Parameter<'a> {
    /// What the generated code calls it.
    pub name: Ident,
    pub declared: &'a Type,
    passing: Passing<'a>,
}

/// All but a value hold the type that is pointed to.
enum Passing<'a> {
    Value,
    Ref(&'a Type),
    /// A shared reference to a type that need not be `Copy`.
    AnyRef(&'a Type),
    Pointer {
        element: &'a Type,
        is_mutable: bool,
    },
    OwnElement(&'a Type),
    OwnSlice(&'a Type),
}

/// A type as it was written, though a `macro_rules` may have wrapped it.
pub fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        _ => ty,
    }
}

impl<'a> Parameter<'a> {
    pub fn new(position: usize, input: &'a FnArg) -> Result<Self> {
        let FnArg::Typed(input) = input else {
            return Err(Error::new_spanned(input, "a kernel is not a method"));
        };
        let passing = match ungrouped(&input.ty) {
            Type::Reference(reference) => {
                match (reference.mutability, ungrouped(&reference.elem)) {
                    (None, borrowed) => Passing::Ref(borrowed),
                    (Some(_), Type::Slice(slice)) => Passing::OwnSlice(&slice.elem),
                    (Some(_), element) => Passing::OwnElement(element),
                }
            }
            Type::Ptr(pointer) => Passing::Pointer {
                element: &pointer.elem,
                is_mutable: pointer.mutability.is_some(),
            },
            _ => Passing::Value,
        };
        Ok(Self { name: format_ident!("parameter_{position}"), declared: &input.ty, passing })
    }

    /// Lets a shared reference be to any type. That must not be generic, as a constant asks what it is.
    pub fn borrow_anything(&mut self) {
        if let (Passing::Ref(borrowed), false) = (&self.passing, self.is_slice()) {
            self.passing = Passing::AnyRef(borrowed);
        }
    }

    /// Whether it is the call's own part of an array, which only a position can pick.
    pub fn is_own_part(&self) -> bool {
        matches!(self.passing, Passing::OwnElement(_) | Passing::OwnSlice(_))
    }

    /// Whether the PTX entry takes it as a pointer and a length.
    pub fn is_slice(&self) -> bool {
        matches!(self.passing, Passing::Ref(Type::Slice(_)))
    }

    /// Its type in the launch.
    pub fn launch_type(&self, private: &TokenStream) -> TokenStream {
        let declared = self.declared;
        match self.passing {
            Passing::Value => quote!(#declared),
            Passing::Ref(borrowed) => quote!(#private::Ref<#borrowed>),
            Passing::AnyRef(borrowed) => {
                let is_known = quote!({
                    #[allow(unused_imports)]
                    use #private::Unknown as _;
                    #private::Lent::<#borrowed>::IS_KNOWN
                });
                quote!(<#private::Lent<#borrowed> as #private::Travels<#is_known>>::As)
            }
            Passing::Pointer { element, is_mutable } => {
                quote!(#private::Raw<#element, #is_mutable>)
            }
            Passing::OwnElement(element) => quote!(#private::OwnElement<#element>),
            Passing::OwnSlice(element) => quote!(#private::OwnSlice<#element>),
        }
    }

    /// The size of its value, or of each element that it leads to.
    pub fn element_bytes(&self, private: &TokenStream) -> TokenStream {
        let sized = match self.passing {
            Passing::Ref(borrowed) => {
                return quote!(<#borrowed as #private::Borrowed>::ELEMENT_BYTES);
            }
            Passing::OwnElement(element) | Passing::OwnSlice(element) => element,
            Passing::Value | Passing::AnyRef(_) | Passing::Pointer { .. } => self.declared,
        };
        quote!(::core::mem::size_of::<#sized>())
    }

    /// The statement that makes it usable, once for each thread.
    pub fn opening(&self) -> Option<TokenStream> {
        let name = &self.name;
        // An error about the borrow's lifetime then points at the parameter.
        let open = quote_spanned!(self.declared.span()=> #name.open());
        match self.passing {
            Passing::Ref(_) => Some(quote!(let mut #name = #name; let #name = #open;)),
            Passing::AnyRef(_) => {
                Some(quote!(#[allow(unused_mut)] let mut #name = #name; let #name = &*#open;))
            }
            Passing::Pointer { .. } => Some(quote!(let #name = #open;)),
            _ => None,
        }
    }

    /// What the function is passed, where `index` counts positions.
    pub fn argument(&self) -> TokenStream {
        let name = &self.name;
        if self.is_own_part() { quote!(#name.open(__index)) } else { quote!(#name) }
    }
}
