//! Compiles tokens for the GPU, while the macro expands.

use std::env;
use std::path::Path;

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Error, LitBool, LitStr, Result};
use warpmat_builder::inline::{Recipe, Source};

use crate::names::roots;
use crate::source::DOLLAR;

/// Tools that only look at the code.
const READERS: [&str; 3] = ["rust-analyzer", "rustdoc", "miri"];
const ADVICE: &str = "A GPU has `core`, warpmat's maths, `no_std` crates and what is in a `#[warpmat::gpu_module]`. \
                      Do the rest on the host, and pass values in as arguments";

/// The path of the recipe, an entry's name, whether that is a `#[kernel]`, and items in several braces.
pub struct Request {
    recipe: LitStr,
    entry: LitStr,
    is_kernel: bool,
    items: TokenStream,
}

impl Parse for Request {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (recipe, entry, is_kernel) =
            (input.parse()?, input.parse()?, input.parse::<LitBool>()?.value);
        let mut items = TokenStream::new();
        while !input.is_empty() {
            items.extend(input.parse::<proc_macro2::Group>()?.stream());
        }
        Ok(Self { recipe, entry, is_kernel, items })
    }
}

impl Request {
    pub fn table(&self) -> Result<TokenStream> {
        if !is_building() {
            return Ok(quote!(&[]));
        }
        let mut lines = Lines::default();
        lines.add(self.items.clone());
        let names = Vec::from_iter(roots(self.items.clone()).iter().map(ToString::to_string));
        let (source, entry) = (
            Source { text: &lines.text, names: &names, has_kernels: self.is_kernel },
            self.entry.value(),
        );
        let builds = Recipe::read(Path::new(&self.recipe.value()))
            .and_then(|recipe| recipe.compile(&source, &entry));
        let rows = builds
            .map_err(|error| lines.explain(&error.to_string()))?
            .into_iter()
            .map(|(arch, ptx)| quote!((#entry, #arch, #ptx)));
        Ok(quote!(&[#(#rows),*]))
    }
}

/// Whether the compiler is making a program or a library, and not only checking one.
fn is_building() -> bool {
    let program = env::current_exe().unwrap_or_default();
    let program = program.file_name().unwrap_or_default().to_string_lossy();
    let only_checks = env::args_os()
        .any(|it| it.to_str().is_some_and(|it| it.starts_with("--emit=") && !it.contains("link")));
    !only_checks && !READERS.iter().any(|reader| program.contains(reader))
}

/// Source with a line for each token, so that an error's line leads back to the user's code.
#[derive(Default)]
struct Lines {
    text: String,
    spans: Vec<Span>,
}

impl Lines {
    fn add(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => {
                    // An invisible group holds an expression of a `macro_rules` together.
                    let is_expression = || {
                        syn::parse2::<syn::Expr>(group.stream())
                            .is_ok_and(|it| needs_parentheses(&it))
                    };
                    let (open, close) = match group.delimiter() {
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::None if !is_expression() => ("", ""),
                        Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                    };
                    self.add_line(open, group.span_open());
                    self.add(group.stream());
                    self.add_line(close, group.span_close());
                }
                TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint => {
                    self.text.push(mark.as_char())
                }
                TokenTree::Ident(name) if name == DOLLAR => self.add_line("$", name.span()),
                other => self.add_line(&other.to_string(), other.span()),
            }
        }
    }

    fn add_line(&mut self, text: &str, span: Span) {
        self.text.extend([text, "\n"]);
        self.spans.extend(std::iter::repeat_n(span, 1 + text.matches('\n').count()));
    }

    /// Each of the compiler's errors at the token that it is about.
    fn explain(&self, output: &str) -> Error {
        let located = |line: &str| {
            let (place, message) = line.strip_prefix("<anon>:")?.split_once(": error")?;
            let span =
                self.spans.get(place.split(':').next()?.parse::<usize>().ok()?.checked_sub(1)?)?;
            Some(Error::new(
                *span,
                format!("on the GPU: {}. {ADVICE}", message.split_once(": ")?.1),
            ))
        };
        let all = output.lines().filter_map(located).reduce(|mut all, error| {
            all.combine(error);
            all
        });
        all.unwrap_or_else(|| {
            Error::new(Span::call_site(), format!("{}\n{ADVICE}", output.trim_end()))
        })
    }
}

fn needs_parentheses(expression: &syn::Expr) -> bool {
    use syn::Expr::{Assign, Binary, Cast, Closure, Range, Reference, Unary};
    matches!(
        expression,
        Assign(_) | Binary(_) | Cast(_) | Closure(_) | Range(_) | Reference(_) | Unary(_)
    )
}
