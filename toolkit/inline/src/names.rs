//! The names that code for the GPU uses, and so the modules and crates that it needs.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::Visit;
use syn::{Error, Expr, Ident, Result};

use crate::lacking::refuse_what_a_gpu_lacks;
use crate::scope::Scope;

const PRIMITIVES: &str =
    "bool char str f16 bf16 f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub fn is_among(name: &Ident, list: &str) -> bool {
    list.split(' ').any(|it| name == it)
}

/// The first segments of paths.
pub struct Names {
    pub modules: Vec<Ident>,
    crates: Vec<Ident>,
}

impl Names {
    pub fn of_closures(code: &[Expr]) -> Result<Self> {
        let tokens = quote!(#(#code)*);
        refuse_what_a_gpu_lacks(tokens.clone())?;
        let mut items = BTreeSet::new();
        for expression in code {
            let mut scope = Scope::default();
            scope.visit_expr(expression);
            scope.refuse_captures()?;
            scope.refuse_clashes(expression.to_token_stream())?;
            items.append(&mut scope.items);
        }
        Self::of(tokens, |name| items.contains(name))
    }

    /// `is_known` tells the names that stand for neither a marked module nor a crate.
    pub fn of(tokens: TokenStream, is_known: impl Fn(&Ident) -> bool) -> Result<Self> {
        let mut roots = roots(tokens);
        if let Some(outside) = roots.iter().find(|root| is_among(root, "crate super self")) {
            let why = "code for the GPU names a `#[gpu_module]` by itself, as in `physics::drag`: import the module with `use`";
            return Err(Error::new(outside.span(), why));
        }
        roots.retain(|root| {
            let is_type =
                root.to_string().starts_with(char::is_uppercase) || is_among(root, PRIMITIVES);
            !(is_type || is_among(root, "core std warpmat") || is_known(root))
        });
        let dependencies = dependencies();
        let (crates, modules) =
            roots.into_iter().partition(|root| dependencies.contains(&root.to_string()));
        Ok(Self { modules, crates })
    }

    /// For a module that lies in the one where the code was written.
    pub fn imports(&self) -> TokenStream {
        let Self { modules, crates } = self;
        quote!(#[allow(unused_imports)] use {::warpmat, #(::#crates,)* #(super::#modules),*};)
    }
}

/// Shows `visit` each identifier, with the tokens before and after it in its group.
pub fn for_each_name(
    tokens: TokenStream,
    visit: &mut impl FnMut(&[TokenTree], &Ident, &[TokenTree]),
) {
    let tokens = Vec::from_iter(tokens);
    for (place, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => for_each_name(group.stream(), visit),
            TokenTree::Ident(name) => visit(&tokens[..place], name, &tokens[place + 1..]),
            _ => {}
        }
    }
}

pub fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// The identifiers that start a path of several segments.
pub fn roots(tokens: TokenStream) -> BTreeSet<Ident> {
    let mut roots = BTreeSet::new();
    for_each_name(tokens, &mut |before, name, after| {
        let follows_a_name = matches!(before, [.., TokenTree::Ident(earlier), a, b] if is(a, ':') && is(b, ':') && earlier != "use");
        let leads_on = matches!(after, [a, b, next, ..] if is(a, ':') && is(b, ':') && !is(next, '<'))
            && matches!(&after[0], TokenTree::Punct(first) if first.spacing() == proc_macro2::Spacing::Joint);
        if leads_on && !follows_a_name && !is_among(name, "use as mut in impl dyn for return") {
            roots.insert(name.clone());
        }
    });
    roots
}

/// The names by which the crate that is being compiled knows its dependencies.
fn dependencies() -> Vec<String> {
    let folder = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let manifest = fs::read_to_string(Path::new(&folder).join("Cargo.toml")).unwrap_or_default();
    let (mut names, mut is_in_list) = (Vec::new(), false);
    for line in manifest.lines().map(str::trim) {
        if let Some((table, _)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            is_in_list = table.ends_with("dependencies");
            names.extend(table.split_once("dependencies.").map(|(_, name)| name));
        } else if is_in_list {
            names.extend(line.split(['=', '.']).next().map(str::trim));
        }
    }
    names.into_iter().map(|name| name.replace('-', "_")).collect()
}
