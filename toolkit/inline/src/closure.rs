//! Writes what `gpu!` stands for.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Ident, Result};

use crate::chain::{Algorithm, Chain, Ending};
use crate::names::Names;
use crate::parameter::Parameter;
use crate::source;

const MAX_PARAMETERS: usize = 16;

/// One kernel of the closure.
struct Program {
    name: &'static str,
    /// Its module among the plumbing, its type and that of its plan.
    path: [&'static str; 3],
    /// The lanes that it needs after those of the parameters.
    own_lanes: TokenStream,
}

pub fn expand(chain: &Chain) -> Result<TokenStream> {
    let private = quote!(::warpmat::closure::__private);
    let parameters = parameters(&private, chain)?;
    let (ending, names) = ending(&private, chain)?;
    let function = function(&private, chain, &parameters);
    let list = parameters.iter().rev().fold(
        quote!(()),
        |rest, Parameter { launched, .. }| quote!(#private::Both<#launched, #rest>),
    );
    let (programs, imports) = (programs(&private, chain, &parameters), names.imports());
    let definitions = programs
        .iter()
        .map(|it| it.definition(&private, chain, parameters.len(), &function, ending.as_ref()));
    let shared = quote! {
        #[allow(unused_imports)]
        use #private::scope::{*, prelude::*};
        #imports
        pub(super) type __Parameters = #list;
        #(#definitions)*
    };

    let entries = programs.iter().map(|Program { name, .. }| {
        let name = format_ident!("{name}");
        quote! {
            #[unsafe(no_mangle)]
            unsafe extern "ptx-kernel" fn #name(launch: __closure::#name) {
                unsafe { #private::enter(__closure::#name(), &launch) }
            }
        }
    });
    let for_gpu = quote!(#[no_implicit_prelude] mod __closure { #shared } #(#entries)*);
    let site = format!(":{}", chain.closure.span().unwrap().line());
    // The blocks of a scan wait for each other, so none may leave.
    let on_panic = if matches!(chain.algorithm, Algorithm::Scan { .. }) {
        quote!(ReportAndTrap)
    } else {
        quote!(ReportAndExit)
    };
    let statics = programs.iter().map(|Program { name, .. }| {
        let (entry, ptx) = (format_ident!("{}", name.to_uppercase()), source::table(name, false, &names.modules, quote!(super), &for_gpu));
        quote! {
            pub(super) static #entry: #private::Entry =
                #private::Entry::of_closure(::core::concat!("closure at ", ::core::file!(), #site), #ptx, #private::OnPanic::#on_panic);
        }
    });
    let compiled = Vec::from_iter(programs.iter().map(|Program { name, .. }| {
        let (entry, name) = (format_ident!("{}", name.to_uppercase()), format_ident!("{name}"));
        quote!(#private::Compiled::new(&__closure::#entry, __closure::#name()))
    }));
    let compiled = match (&chain.algorithm, &compiled[..]) {
        (_, [general, pairs]) => {
            quote!(#private::Reducing(#general, ::core::option::Option::Some(#pairs)))
        }
        (Algorithm::Reduce { is_by_segment: false, .. }, _) => {
            quote!(#private::Reducing(#(#compiled)*, ::core::option::Option::None))
        }
        _ => quote!(#(#compiled)*),
    };

    // No type can be inferred across a module, so a copy outside, which never runs, names the result's.
    let returns = if matches!(chain.algorithm, Algorithm::Rows { .. }) {
        quote!(of_rows)
    } else {
        quote!(of)
    };
    let arguments = chain
        .arguments
        .iter()
        .rev()
        .fold(quote!(()), |rest, argument| quote!(#private::Both(#argument, #rest)));
    let Chain { end, end_arguments, .. } = chain;
    Ok(quote! {
        #private::Call::new(
            {
                #[no_implicit_prelude]
                #[allow(non_camel_case_types, unstable_name_collisions)]
                mod __closure { #shared #(#statics)* }
                #[allow(unused, unstable_name_collisions, clippy::all)]
                let returns = {
                    use #private::scope::*;
                    use __closure::__Parameters;
                    #private::Returns::#returns(#function)
                };
                (#compiled, returns)
            },
            #arguments,
        )
        .#end(#(#end_arguments),*)
    })
}

fn parameters(
    private: &TokenStream,
    Chain { arguments, closure, algorithm, .. }: &Chain,
) -> Result<Vec<Parameter>> {
    let refuse = |why: &str| Err(Error::new(closure.span(), why));
    let parameters =
        closure.inputs.iter().map(|it| Parameter::new(private, it)).collect::<Result<Vec<_>>>()?;
    let (count, is_rows) = (parameters.len(), matches!(algorithm, Algorithm::Rows { .. }));
    if count != arguments.len() {
        refuse(&format!(
            "the closure needs one parameter for each argument: it has {count}, for {}",
            arguments.len()
        ))
    } else if count > MAX_PARAMETERS {
        refuse("a closure has at most 16 parameters: put host values together in a struct")
    } else if is_rows && parameters.iter().any(|it| it.has_effects) {
        refuse(
            "a row program changes only its row's own `&mut T`: return a row in place of a slice or atomics",
        )
    } else if !is_rows
        && !matches!(algorithm, Algorithm::Map)
        && parameters.iter().any(|it| it.is_written)
    {
        refuse(
            "the closure of a reduction or a scan cannot change its arguments: use `map` or `for_each` first",
        )
    } else if is_rows != parameters.iter().any(|it| it.is_row) {
        refuse("the closure of `rows` takes at least one `Row<T>`, and no other closure can")
    } else {
        Ok(parameters)
    }
}

/// The value that stands for the reduction or the scan, and the names that all code for the GPU uses.
fn ending(private: &TokenStream, chain: &Chain) -> Result<(Option<TokenStream>, Names)> {
    let mut code = vec![syn::Expr::Closure(chain.closure.clone())];
    let ending = match &chain.algorithm {
        Algorithm::Map | Algorithm::Rows { .. } => None,
        Algorithm::Reduce { ending, .. } | Algorithm::Scan { ending, .. } => Some(match ending {
            Ending::Own { identity, merge } => {
                code.extend([identity, merge].map(|it| (**it).clone()));
                quote!(#private::Fold::new(&__function, || #identity, #merge))
            }
            Ending::Named(name) if name == "cumsum" => {
                quote_spanned!(chain.end.span()=> #private::scan::Sums)
            }
            Ending::Named(name) if name == "cumprod" => {
                quote_spanned!(chain.end.span()=> #private::scan::Products)
            }
            Ending::Named(name) => {
                quote_spanned!(chain.end.span()=> #private::Named::<{ #private::digest(#name, &[]) }>)
            }
        }),
    };
    Ok((ending, Names::of_closures(&code)?))
}

/// The user's closure, behind one that takes the loaded list.
fn function(private: &TokenStream, chain: &Chain, parameters: &[Parameter]) -> TokenStream {
    let (loaded, closure) =
        (Ident::new("loaded", Span::mixed_site()), Ident::new("closure", Span::mixed_site()));
    let arguments = parameters.iter().enumerate().map(|(place, parameter)| {
        let skips = std::iter::repeat_n(quote!(.1), place);
        parameter.argument(quote!(#loaded #(#skips)* .0))
    });
    let (written, call) = (&chain.closure, quote!(#closure(#(#arguments),*)));
    let as_fields = quote!(#[allow(unused_imports)] use #private::AsOne as _; #private::Returned(#call).fields());
    let (list, call) = match chain.algorithm {
        Algorithm::Map => (quote!(Parameters), as_fields),
        Algorithm::Rows { .. } => (quote!(rows::RowParameters), as_fields),
        _ => (quote!(Parameters), call),
    };
    quote! {
        #private::function(|#loaded: &mut <__Parameters as #private::#list>::Loaded| {
            let #closure = #written;
            #call
        })
    }
}

fn programs(private: &TokenStream, chain: &Chain, parameters: &[Parameter]) -> Vec<Program> {
    let program = |path, own_lanes| Program { name: "closure", path, own_lanes };
    match chain.algorithm {
        Algorithm::Map => vec![program(["map", "Map", "Plan"], quote!(#private::MAX_RESULTS))],
        Algorithm::Rows { .. } => {
            vec![program(["rows", "Rows", "Plan"], quote!(#private::MAX_RESULTS))]
        }
        Algorithm::Scan { is_by_segment: false, .. } => {
            vec![program(["scan", "Scan", "Plan"], quote!(0))]
        }
        Algorithm::Scan { .. } => {
            vec![program(["segments", "ScanSegments", "ScanPlan"], quote!(0))]
        }
        Algorithm::Reduce { is_by_segment: true, .. } => {
            vec![program(["segments", "ReduceSegments", "ReducePlan"], quote!(0))]
        }
        Algorithm::Reduce { is_by_axis, .. } => {
            let may_be_pairs = is_by_axis && parameters.iter().filter(|it| it.may_vary).count() > 1;
            let pairs = Program {
                name: "closure_on_pairs",
                ..program(["pairs", "Pairs", "Plan"], quote!(2))
            };
            [program(["reduce", "Reduce", "Plan"], quote!(2))]
                .into_iter()
                .chain(may_be_pairs.then_some(pairs))
                .collect()
        }
    }
}

impl Program {
    /// A function of its name that makes it, and a type of that name for its launch.
    fn definition(
        &self,
        private: &TokenStream,
        chain: &Chain,
        parameters: usize,
        function: &TokenStream,
        ending: Option<&TokenStream>,
    ) -> TokenStream {
        let (name, [module, program, plan]) =
            (format_ident!("{}", self.name), self.path.map(|it| format_ident!("{it}")));
        let own_lanes = &self.own_lanes;
        let lanes = quote!({ #private::FIRST_PARAMETER + #parameters + #own_lanes });
        let further = match chain.algorithm {
            Algorithm::Rows { sums } => quote!(#sums,),
            _ => ending.map(|_| quote!(_,)).unwrap_or_default(),
        };
        let ending = ending.into_iter();
        quote! {
            pub(super) type #name = #private::Launch<__Parameters, #private::#module::#plan<#lanes>>;

            #[inline(always)]
            pub(super) fn #name() -> impl #private::Program<Launch = #name> {
                let __function = #function;
                #private::#module::#program::<__Parameters, _, _, #further #lanes>::new(__function #(, #ending)*)
            }
        }
    }
}
