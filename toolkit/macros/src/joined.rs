//! Makes one name of several, which `macro_rules` cannot.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

/// Replaces each `[< a b >]` by `a_b`.
pub fn names(tokens: TokenStream) -> TokenStream {
    let join = |token| {
        let TokenTree::Group(group) = token else { return token };
        let text = group.stream().to_string();
        let parts = text.strip_prefix('<').and_then(|text| text.strip_suffix('>'));
        if let (Delimiter::Bracket, Some(parts)) = (group.delimiter(), parts) {
            let name = Vec::from_iter(parts.split_whitespace()).join("_");
            return Ident::new(&name, Span::call_site()).into();
        }
        let mut joined = Group::new(group.delimiter(), names(group.stream()));
        joined.set_span(group.span());
        joined.into()
    };
    tokens.into_iter().map(join).collect()
}
