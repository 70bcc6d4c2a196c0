//! The names that code for the GPU uses: which modules and crates it needs, and which it cannot have.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{Error, Expr, Ident, Result};

/// What a closure sees without a `use`, beside the primitive types.
const IN_SCOPE: &str =
    "Some None Ok Err Relaxed Complex Ddof f16 bf16 drop size_of align_of size_of_val self Self";
const PRIMITIVES: &str =
    "bool char str f16 bf16 f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
const ALLOCATING: &str =
    "Vec vec String Box format to_vec to_string to_owned HashMap HashSet BTreeMap alloc";
const PRINTING: &str = "print println eprint eprintln dbg";
/// The modules of `std` that `core` lacks.
const OF_THE_SYSTEM: &str = "collections env fs io net path process rc thread time";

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
        let mut scope = Scope::default();
        code.iter().for_each(|it| scope.visit_expr(it));
        scope.refuse_captures()?;
        Self::of(tokens, |name| scope.bound.contains(name))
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

fn is(token: &TokenTree, mark: char) -> bool {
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

pub fn refuse_what_a_gpu_lacks(tokens: TokenStream) -> Result<()> {
    let mut first = None;
    for_each_name(tokens, &mut |before, name, after| {
        let (is_macro, is_member) = (
            after.first().is_some_and(|it| is(it, '!'))
                && !after.get(1).is_some_and(|it| is(it, '=')),
            before.last().is_some_and(|it| is(it, '.')),
        );
        let is_used = is_macro
            || is_member && name.to_string().starts_with("to_")
            || name.to_string().starts_with(char::is_uppercase)
            || after.get(1).is_some_and(|it| is(it, ':'));
        let is_of_std = matches!(before, [.., TokenTree::Ident(root), _, _] if root == "std");
        let why = if is_used && is_among(name, ALLOCATING) {
            format!(
                "`{name}` allocates, and a GPU has no heap: use an array of fixed length, `[T; N]`"
            )
        } else if is_macro && is_among(name, PRINTING) || is_of_std && is_among(name, OF_THE_SYSTEM)
        {
            format!(
                "a GPU lacks `{name}`: do this on the host, and pass values in as arguments or out as results"
            )
        } else if is_among(name, "cfg cfg_attr")
            && (is_macro || matches!(after, [TokenTree::Group(_)]))
        {
            "code for the GPU must be the same in every build: test `cfg` outside it".to_owned()
        } else {
            return;
        };
        first.get_or_insert(Error::new(name.span(), why));
    });
    first.map_or(Ok(()), Err)
}

/// The names that some code binds anywhere, and the lone ones that it uses as values.
#[derive(Default)]
struct Scope {
    bound: BTreeSet<Ident>,
    used: Vec<Ident>,
    has_glob: bool,
}

impl Scope {
    fn refuse_captures(&self) -> Result<()> {
        let is_free = |name: &&Ident| {
            !self.has_glob && !self.bound.contains(name) && !is_among(name, IN_SCOPE)
        };
        self.used.iter().find(is_free).map_or(Ok(()), |name| {
            let why = format!(
                "a closure of `gpu!` captures nothing, so it cannot see `{name}`: pass it as an argument or, if it \
                 is a function or a constant, put it in a `#[warpmat::gpu_module]` and write `that_module::{name}`"
            );
            Err(Error::new(name.span(), why))
        })
    }
}

impl Visit<'_> for Scope {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bound.insert(pattern.ident.clone());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        if path.qself.is_none() && path.path.segments.len() == 1 {
            self.used.push(path.path.segments[0].ident.clone());
        }
    }

    /// An item cannot capture. Whatever it names, but as the start of a path, may be what it binds.
    fn visit_item(&mut self, item: &syn::Item) {
        let roots = roots(item.to_token_stream());
        self.has_glob |=
            matches!(item, syn::Item::Use(_)) && item.to_token_stream().to_string().contains('*');
        for_each_name(item.to_token_stream(), &mut |_, name, _| {
            self.bound.extend((!roots.contains(name)).then(|| name.clone()))
        });
    }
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
