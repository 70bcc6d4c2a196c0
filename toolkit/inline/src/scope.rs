//! The names that a piece of code binds and uses, which must resolve on the GPU as they do on the host.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{Error, Ident, Result};

use crate::names::{for_each_name, is, is_among, roots};

/// What a closure sees without a `use`, beside the primitive types.
const IN_SCOPE: &str =
    "Some None Ok Err Relaxed Complex Ddof f16 bf16 drop size_of align_of size_of_val self Self";

#[derive(Default)]
pub struct Scope {
    /// What patterns bind, and labels.
    locals: BTreeSet<Ident>,
    /// What the items within it may bind.
    pub items: BTreeSet<Ident>,
    /// The lone names that it uses as values.
    used: Vec<Ident>,
    has_glob: bool,
}

impl Scope {
    pub fn refuse_captures(&self) -> Result<()> {
        let is_bound = |name: &Ident| self.locals.contains(name) || self.items.contains(name);
        let is_free =
            |name: &&Ident| !self.has_glob && !is_bound(name) && !is_among(name, IN_SCOPE);
        self.used.iter().find(is_free).map_or(Ok(()), |name| {
            let why = format!(
                "a closure of `gpu!` captures nothing, so it cannot see `{name}`: pass it as an argument or, if it \
                 is a function or a constant, put it in a `#[warpmat::gpu_module]` and write `that_module::{name}`"
            );
            Err(Error::new(name.span(), why))
        })
    }

    /// The GPU's build gets text, in which a macro's variable is the same as its caller's of that name.
    pub fn refuse_clashes(&self, tokens: TokenStream) -> Result<()> {
        let (mut writers, mut clash) = (BTreeMap::new(), None);
        for_each_name(tokens, &mut |before, name, _| {
            let is_member =
                matches!(before, [.., earlier, dot] if is(dot, '.') && !is(earlier, '.'));
            if self.locals.contains(name)
                && !is_member
                && *writers.entry(name.clone()).or_insert_with(|| writer(name)) != writer(name)
            {
                clash.get_or_insert(name.clone());
            }
        });
        clash.map_or(Ok(()), |name| {
            let why = format!(
                "a macro and its caller both use the name `{name}` in code for the GPU: rename one"
            );
            Err(Error::new(name.span(), why))
        })
    }
}

/// [`Scope::refuse_clashes`] in each function of an item.
pub fn refuse_clashes_in(item: &syn::Item) -> Result<()> {
    struct Functions(Result<()>);

    impl Functions {
        fn check(&mut self, signature: &syn::Signature, body: &syn::Block) {
            let mut scope = Scope::default();
            scope.visit_signature(signature);
            scope.visit_block(body);
            self.0 = self.0.clone().and_then(|()| scope.refuse_clashes(quote!(#signature #body)));
        }
    }

    impl Visit<'_> for Functions {
        fn visit_item_fn(&mut self, function: &syn::ItemFn) {
            self.check(&function.sig, &function.block);
        }

        fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
            self.check(&function.sig, &function.block);
        }
    }

    let mut functions = Functions(Ok(()));
    functions.visit_item(item);
    functions.0
}

/// The number of the expansion that wrote a name. Stable Rust shows it only here, as `#7 bytes(..)`.
fn writer(name: &Ident) -> Option<u32> {
    format!("{:?}", name.span()).strip_prefix('#')?.split(' ').next()?.parse().ok()
}

impl Visit<'_> for Scope {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        if !is_among(&pattern.ident, IN_SCOPE) {
            self.locals.insert(pattern.ident.clone());
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_label(&mut self, label: &syn::Label) {
        self.locals.insert(label.name.ident.clone());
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
            self.items.extend((!roots.contains(name)).then(|| name.clone()))
        });
    }
}
