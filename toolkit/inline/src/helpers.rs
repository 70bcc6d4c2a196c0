//! `#[gpu_module]`: a module that stays as it is on the host, and can hand its tokens to the GPU's build.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Item, ItemMod, Path, Result, Token, parse_quote};

use crate::lacking::refuse_what_a_gpu_lacks;
use crate::names::{is_among, roots};
use crate::scope::refuse_clashes_in;
use crate::source;

/// What `core` derives. Anything else is for the host alone.
const DERIVES: &str = "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd";
/// Those that stay. `cfg` does so to be refused.
const ATTRIBUTES: &str = "derive repr non_exhaustive default cfg";

pub fn expand(mut module: ItemMod) -> TokenStream {
    let Some((_, items)) = &mut module.content else {
        return Error::new_spanned(&module, "write the module's items here, between braces")
            .into_compile_error();
    };
    add_scope(items);
    let for_gpu = Vec::from_iter(items.iter().cloned().filter_map(for_gpu));
    let for_gpu = quote!(#(#for_gpu)*);
    let errors = check(&for_gpu, items).err().map(Error::into_compile_error);
    for item in items.iter_mut() {
        mark_kernel(item);
    }

    // An exported macro needs a name that is unique in its crate.
    let (mut hasher, start) = (DefaultHasher::new(), module.ident.span().unwrap());
    (for_gpu.to_string(), start.file(), start.line(), start.column()).hash(&mut hasher);
    let (unique, forwarder) =
        (format_ident!("__gpu_module_{:x}", hasher.finish()), source::forwarder(Span::call_site()));
    let rules = source::rules(for_gpu);
    items.push(Item::Verbatim(quote! {
        #[doc(hidden)]
        #[macro_export]
        #[allow(non_local_definitions)]
        macro_rules! #unique { #rules }
        #[doc(hidden)]
        #[allow(unused_imports)]
        pub use #unique as #forwarder;
    }));
    quote!(#[allow(unstable_name_collisions)] #module #errors)
}

/// Lets the module, and those within it, see what a closure does.
fn add_scope(items: &mut Vec<Item>) {
    for item in items.iter_mut() {
        if let Item::Mod(ItemMod { content: Some((_, inner)), .. }) = item {
            add_scope(inner);
        }
    }
    items.push(parse_quote!(
        #[allow(unused_imports)]
        use ::warpmat::closure::__private::scope::*;
    ));
}

fn check(for_gpu: &TokenStream, items: &[Item]) -> Result<()> {
    refuse_what_a_gpu_lacks(for_gpu.clone())?;
    items.iter().try_for_each(refuse_clashes_in)?;
    let own = items.iter().filter(|item| !matches!(item, Item::Mod(_)));
    let (anywhere, at_the_top) = (roots(for_gpu.clone()), roots(quote!(#(#own)*)));
    let outside = anywhere
        .iter()
        .find(|root| *root == "crate")
        .or(at_the_top.iter().find(|root| *root == "super"));
    outside.map_or(Ok(()), |root| {
        Err(Error::new(
            root.span(),
            "a `#[gpu_module]` sees nothing of its crate but itself: move what it needs into it",
        ))
    })
}

/// Tells a `#[kernel]` that it is compiled with its module.
fn mark_kernel(item: &mut Item) {
    let Item::Fn(function) = item else { return };
    for attribute in &mut function.attrs {
        if attribute.path().segments.last().is_some_and(|it| it.ident == "kernel") {
            let (path, options) =
                (attribute.path(), attribute.meta.require_list().ok().map(|it| &it.tokens));
            *attribute = parse_quote!(#[#path(in_gpu_module, #options)]);
        }
    }
}

/// The item as the GPU gets it, unless it is only for tests or for `bytemuck`.
fn for_gpu(mut item: Item) -> Option<Item> {
    let mentions = |tokens: &dyn ToTokens, words: &[&str]| {
        let text = tokens.to_token_stream().to_string();
        text.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word))
    };
    mark_kernel(&mut item);
    match &mut item {
        Item::Use(import) if mentions(import, &["bytemuck", "serde"]) => return None,
        Item::Impl(block)
            if block.trait_.as_ref().is_some_and(|it| mentions(&it.1, &["Pod", "Zeroable"])) =>
        {
            return None;
        }
        Item::Mod(inner)
            if inner
                .attrs
                .iter()
                .any(|it| it.path().is_ident("cfg") && mentions(it, &["test"])) =>
        {
            return None;
        }
        Item::Mod(ItemMod { content: Some((_, inner)), .. }) => {
            *inner = inner.drain(..).filter_map(for_gpu).collect()
        }
        Item::Struct(structure) => {
            keep_core_attributes(&mut structure.attrs);
            structure.fields.iter_mut().for_each(|field| keep_core_attributes(&mut field.attrs));
        }
        Item::Enum(choice) => keep_core_attributes(&mut choice.attrs),
        _ => {}
    }
    Some(item)
}

fn keep_core_attributes(attributes: &mut Vec<Attribute>) {
    let is_core =
        |path: &Path, list| path.segments.last().is_some_and(|it| is_among(&it.ident, list));
    attributes.retain(|attribute| is_core(attribute.path(), ATTRIBUTES));
    for attribute in attributes.iter_mut().filter(|it| it.path().is_ident("derive")) {
        let all = attribute
            .parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
            .unwrap_or_default();
        let kept = all.iter().filter(|path| is_core(path, DERIVES));
        *attribute = parse_quote!(#[derive(#(#kept),*)]);
    }
}
