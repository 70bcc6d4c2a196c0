//! The chain of macros that gathers the source of a kernel.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::Ident;

/// Stands for `$`, which the rules of a macro cannot hold.
pub const DOLLAR: &str = "__warpmat_dollar";

/// The macro in a marked module. Its name is the compiler's message where a module has none.
pub fn forwarder(span: Span) -> Ident {
    Ident::new("put_the_attribute_gpu_module_on_this_module", span)
}

/// The expression for the PTX of `entry`, in `source` with these modules of `parent` beside it.
pub fn table(
    entry: &str,
    is_kernel: bool,
    modules: &[Ident],
    parent: TokenStream,
    source: &TokenStream,
) -> TokenStream {
    let macros = modules.iter().map(|module| {
        let forwarder = forwarder(module.span());
        quote_spanned!(module.span()=> #parent::#module::#forwarder)
    });
    let mut macros = macros.chain([quote!(::warpmat::__compile)]);
    let first = macros.next();
    quote!(#first! { #([#modules #macros])* #entry #is_kernel { #source } })
}

/// The rules of a marked module's macro, which adds `content` under the name that it is given.
pub fn rules(content: TokenStream) -> TokenStream {
    let content = escaped(content);
    quote!(([$name:ident $($next:tt)*] $($rest:tt)*) => { $($next)*! { $($rest)* { pub mod $name { #content } } } };)
}

fn escaped(tokens: TokenStream) -> TokenStream {
    let escape = |token| match token {
        TokenTree::Punct(mark) if mark.as_char() == '$' => Ident::new(DOLLAR, mark.span()).into(),
        TokenTree::Group(group) => {
            let mut copy = Group::new(group.delimiter(), escaped(group.stream()));
            copy.set_span(group.span());
            copy.into()
        }
        other => other,
    };
    tokens.into_iter().map(escape).collect::<Vec<TokenTree>>().into_iter().collect()
}
