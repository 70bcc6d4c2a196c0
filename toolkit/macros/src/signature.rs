//! Reads a kernel function's signature, and holds it to the rules of its kind.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, GenericArgument, PathArguments, Result, ReturnType, Type, TypeParamBound};

use crate::options::Options;
use crate::parameter::{Parameter, ungrouped};

const MAX_PARAMETERS: usize = 16;

pub struct Signature<'a> {
    /// Those that a launch has arguments for.
    pub parameters: Vec<Parameter<'a>>,
    pub safe: Option<Safe<'a>>,
}

/// What only a safe kernel has.
pub struct Safe<'a> {
    pub position: &'a Type,
    pub element: TokenStream,
}

impl<'a> Signature<'a> {
    pub fn new(options: &Options, signature: &'a syn::Signature) -> Result<Self> {
        let refuse = |at: &dyn ToTokens, why: &str| Err(Error::new_spanned(at, why));
        let inputs = signature.inputs.iter().enumerate();
        let mut parameters: Vec<_> = inputs
            .map(|(position, input)| Parameter::new(position, input))
            .collect::<Result<_>>()?;
        if parameters.len() > MAX_PARAMETERS {
            return refuse(&signature.inputs, "a kernel has at most 16 parameters: use a struct");
        }
        let own_part = parameters.iter().find(|it| it.is_own_part()).map(|it| it.declared);
        let result = match &signature.output {
            ReturnType::Type(_, result) => Some(ungrouped(result)),
            ReturnType::Default => None,
        };
        let element = match (signature.unsafety, &options.tile, own_part, result) {
            (Some(_), None, None, None) => {
                if signature.generics.params.is_empty() && !options.is_unlisted {
                    parameters.iter_mut().for_each(Parameter::borrow_anything);
                }
                return Ok(Self { parameters, safe: None });
            }
            (Some(_), Some(tile), ..) => return refuse(tile, "only a safe kernel has a `tile`"),
            (Some(_), _, Some(part), _) => {
                return refuse(
                    part,
                    "all threads would share this `&mut`: take a `GlobalMut` or `*mut`",
                );
            }
            (Some(_), .., Some(result)) => {
                return refuse(result, "only a safe kernel returns a value");
            }
            (None, Some(_), Some(part), _) => {
                return refuse(
                    part,
                    "a tile may reach past the edge, where there is nothing to own",
                );
            }
            (None, Some(tile), None, result) => match result.and_then(result_of_phases) {
                Some(element) => quote!(#element),
                None => return refuse(tile, "a kernel with a `tile` returns `impl Phases<T>`"),
            },
            (None, None, _, Some(result @ Type::ImplTrait(_))) => {
                return refuse(result, "phases need a tile: `#[kernel(tile = [16, 16])]`");
            }
            (None, None, _, result) => result.map_or(quote!(()), ToTokens::to_token_stream),
        };
        if parameters.is_empty() {
            return refuse(&signature.ident, "a safe kernel takes its position first: `i: usize`");
        }
        let position = parameters.remove(0).declared;
        Ok(Self { parameters, safe: Some(Safe { position, element }) })
    }

    /// For each parameter of a launch, a safe kernel's output first, whether it is a slice.
    pub fn slices(&self) -> impl Iterator<Item = bool> {
        self.safe.iter().map(|_| false).chain(self.parameters.iter().map(Parameter::is_slice))
    }
}

/// The `T` of `impl Phases<T>`.
fn result_of_phases(result: &Type) -> Option<&GenericArgument> {
    let Type::ImplTrait(bounds) = result else { return None };
    let TypeParamBound::Trait(phases) = bounds.bounds.first()? else { return None };
    match &phases.path.segments.last()?.arguments {
        PathArguments::AngleBracketed(arguments) => arguments.args.first(),
        _ => None,
    }
}
