//! Writes the code that stands beside a kernel function.
//!
//! A struct of the function's name, which lives in the other namespace, stands for the kernel. Its
//! instances carry the launch bounds, and its `kernel()` finds their entries.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Ident, ItemFn, Result};

use crate::entry::{Entry, PADDED_PARAMETERS, family};
use crate::options::{Apart, Options};
use crate::parameter::Parameter;
use crate::signature::{Safe, Signature};
use crate::{context, exported, lifetimes, namesake};

pub fn kernel(options: &Options, written: &ItemFn) -> Result<TokenStream> {
    let function = &ItemFn { sig: lifetimes::without_named(&written.sig)?, ..written.clone() };
    let (name, std) = (&function.sig.ident, context::std_path());
    let signature = Signature::new(options, &function.sig)?;
    let (generics, arguments, bounds) = function.sig.generics.split_for_impl();
    let type_parameters = function.sig.generics.type_params().map(|parameter| &parameter.ident);
    let private = quote!(#std::__private);
    let constants = constants(&private, options, &signature);
    let fingerprint = fingerprint(&private, options, &signature, function);
    let run = run(&std, options, &signature, function);
    // Beside `mod k`, a `use k::k` must not bring a type along. So the module stands for the kernel.
    let is_namesake = signature.safe.is_none()
        && !options.is_unlisted
        && function.sig.generics.params.is_empty()
        && namesake::is_in_module_of_its_name(name);
    let visibility = (!is_namesake).then_some(&function.vis);
    let handle_of_module =
        is_namesake.then(|| handle_of_module(&std, options, &signature, function));
    let entries = if options.is_unlisted {
        require_fit_for_table(name, options, &signature)?;
        let family = family(&std, &name.to_string());
        quote!(impl #generics #private::Unlisted for #name #arguments #bounds { type Family = #family; })
    } else {
        entries(&std, options, &signature, function, written)?
    };
    let mut kept = with_names_of_gpu(&std, options, written);
    // The name is the entry's.
    kept.attrs.retain(|attribute| !exported::is_no_mangle(attribute));
    let summary = format!("The kernel [`{name}()`], as the host knows it.");
    Ok(quote! {
        #[allow(clippy::too_many_arguments)]
        #kept

        #[doc = #summary]
        #[allow(non_camel_case_types, dead_code)]
        #visibility struct #name #generics #bounds {
            instance: ::core::marker::PhantomData<(#(#type_parameters,)*)>,
        }

        impl #generics #private::Instance for #name #arguments #bounds {
            #constants
            const FINGERPRINT: Option<u32> = #fingerprint;
            #run
        }

        #entries
        #handle_of_module
    })
}

fn handle_of_module(
    std: &TokenStream,
    options: &Options,
    signature: &Signature,
    function: &ItemFn,
) -> TokenStream {
    let (name, visibility) = (&function.sig.ident, &function.vis);
    let parameters = launch_types(&quote!(#std::__private), options, signature);
    let summary = format!("The handle to launch [`{name}()`] by.");
    quote! {
        #std::__for_target! {
            gpu {}
            host {
                #[doc = #summary]
                #[allow(clippy::type_complexity, dead_code)]
                #visibility fn kernel() -> #std::launcher::Kernel<(#(#parameters,)*)> {
                    #name::kernel()
                }
            }
        }
    }
}

/// What a launch passes for the function's parameters.
fn launch_types(
    private: &TokenStream,
    options: &Options,
    signature: &Signature,
) -> Vec<TokenStream> {
    // A safe kernel takes only plain data.
    let may_borrow = signature.safe.is_none() && !options.is_unlisted;
    let types = signature.parameters.iter().map(|parameter| parameter.launch_type(private));
    types.map(|ty| if may_borrow { lifetimes::without_elided(private, &ty) } else { ty }).collect()
}

/// A kernel that is compiled alone sees the toolkit's names on the GPU, whatever its file calls so. The
/// simulator's copy must see the same.
fn with_names_of_gpu(std: &TokenStream, options: &Options, function: &ItemFn) -> ItemFn {
    let mut function = function.clone();
    if matches!(options.apart, Some(Apart::Alone)) {
        let import = syn::parse_quote!(#[allow(unused_imports)] use #std::__private::lone::*;);
        function.block.stmts.insert(0, import);
    }
    function
}

/// A table makes entries without seeing the signature.
fn require_fit_for_table(name: &Ident, options: &Options, signature: &Signature) -> Result<()> {
    let fits = signature.safe.is_none()
        && signature.parameters.len() <= PADDED_PARAMETERS
        && !signature.slices().any(|is_slice| is_slice)
        && options.threads.is_some()
        && !options.has_lists();
    let why = "an `unlisted` kernel is `unsafe`, names its `threads`, and has no `for`, no slice and at \
               most 8 parameters";
    if fits { Ok(()) } else { Err(Error::new(name.span(), why)) }
}

/// The PTX's entry for each instance, and the host's way to them.
fn entries(
    std: &TokenStream,
    options: &Options,
    signature: &Signature,
    function: &ItemFn,
    written: &ItemFn,
) -> Result<TokenStream> {
    let (name, visibility) = (&function.sig.ident, &function.vis);
    let (generics, arguments, bounds) = function.sig.generics.split_for_impl();
    let instances = options.instances(&function.sig.generics)?;
    let entry = |arguments: &Vec<_>| Entry::new(&name.clone().into(), arguments);
    let entries: Vec<_> = instances.iter().map(entry).collect();
    let gpu_entries = entries.iter().map(|entry| entry.on_gpu(std, options, signature));
    let written_options = &options.tokens;
    let apart = options.apart.map(|apart| match apart {
        Apart::InGpuModule => TokenStream::new(),
        Apart::Alone => quote!([#std] #[#std::kernel(alone, #written_options)] #written),
    });
    let handle = handle(std, options, signature, &entries, apart.as_ref());
    Ok(quote! {
        #std::__for_target! {
            gpu { #(#gpu_entries)* }
            host {
                impl #generics #name #arguments #bounds {
                    /// The handle to launch it by.
                    #[allow(clippy::type_complexity)]
                    #visibility #handle
                }
            }
        }
    })
}

fn constants(private: &TokenStream, options: &Options, signature: &Signature) -> TokenStream {
    let tile = options.tile.as_ref().map_or(quote!([]), ToTokens::to_token_stream);
    let threads = match (&options.tile, &options.threads, &signature.safe) {
        (Some(tile), ..) => quote!(Some(#private::threads_of_tile(&#tile))),
        (_, Some(threads), _) => quote!(Some((#threads) as u32)),
        (.., Some(_)) => quote!(Some(#private::DEFAULT_THREADS)),
        _ => quote!(None),
    };
    let min_blocks = options.min_blocks.as_ref().map_or(quote!(0), |it| quote!((#it) as u32));
    let slices: u32 = signature.slices().enumerate().map(|(bit, is)| u32::from(is) << bit).sum();
    quote! {
        const THREADS: Option<u32> = #threads;
        const MIN_BLOCKS: u32 = #min_blocks;
        const TILE: &'static [usize] = &#tile;
        const SLICES: u32 = #slices;
    }
}

/// A digest of all that a safe kernel's launch relies on.
fn fingerprint(
    private: &TokenStream,
    options: &Options,
    signature: &Signature,
    function: &ItemFn,
) -> TokenStream {
    let Some(Safe { position, element }) = &signature.safe else { return quote!(None) };
    let text = function.sig.to_token_stream().to_string();
    let elements = signature.parameters.iter().map(|parameter| parameter.element_bytes(private));
    let this = quote!(<Self as #private::Instance>);
    // A kernel that is compiled apart has its own PTX, under another path, from tokens that print otherwise.
    let text = if options.apart.is_some() {
        quote!("apart")
    } else {
        quote!(concat!(module_path!(), #text))
    };
    quote! {
        Some(#private::digest(#text, &[
            #this::THREADS.unwrap() as usize,
            #private::digest("", #this::TILE) as usize,
            ::core::mem::size_of::<#this::Parameters>(),
            ::core::mem::size_of::<#position>(),
            ::core::mem::size_of::<#element>(),
            #(#elements,)*
        ]))
    }
}

/// What one thread does: it opens the parameters, and calls the function.
fn run(
    std: &TokenStream,
    options: &Options,
    signature: &Signature,
    function: &ItemFn,
) -> TokenStream {
    let (parameters, private) = (&signature.parameters, quote!(#std::__private));
    let (name, generics) = (&function.sig.ident, function.sig.generics.split_for_impl().1);
    let turbofish = generics.as_turbofish();
    let types = launch_types(&private, options, signature);
    let names = parameters.iter().map(|parameter| &parameter.name);
    let openings = parameters.iter().map(Parameter::opening);
    let arguments = parameters.iter().map(Parameter::argument);
    let (output_type, output, call) = match &signature.safe {
        None => (None, None, quote!(#name #turbofish(#(#arguments),*))),
        Some(Safe { position, element }) => {
            let call = quote!(#name #turbofish(__position, #(#arguments),*));
            let call = match options.tile {
                Some(_) => quote!(__output.each_tile::<Self, #position, _>(|__position| #call)),
                None => {
                    quote!(__output.each_element::<Self, #position>(|__position, __index| #call))
                }
            };
            (Some(quote!(#private::Output<#element>,)), Some(quote!(__output,)), call)
        }
    };
    let gpu_only = function.block.to_token_stream().to_string().contains("address_space(shared)").then(|| {
        let why = "`#[address_space(shared)]` needs a GPU: `shared_array!` also runs on the simulator";
        quote!(#std::__for_target! { gpu {} host { assert!(::core::hint::black_box(false), #why); } })
    });
    quote! {
        type Parameters = (#output_type #(#types,)*);

        #[inline(always)]
        #[allow(unused_unsafe, unused_variables)]
        unsafe fn run((#output #(#names,)*): Self::Parameters) {
            #gpu_only
            // SAFETY: whoever launches the kernel keeps its contract.
            unsafe {
                #(#openings)*
                #call
            }
        }
    }
}

fn handle(
    std: &TokenStream,
    options: &Options,
    signature: &Signature,
    entries: &[Entry],
    apart: Option<&TokenStream>,
) -> TokenStream {
    let (launcher, private) = (quote!(#std::launcher), quote!(#std::__private));
    let types = launch_types(&private, options, signature);
    let (handle, find) = match &signature.safe {
        None => (
            quote!(#launcher::Kernel<(#(#types,)*)>),
            quote!(#launcher::Kernel::find::<Self>(&ENTRIES)),
        ),
        Some(Safe { position, element }) => (
            quote!(#launcher::SafeKernel<#element, (#(#types,)*)>),
            // SAFETY: `run` calls the function, which is safe, at the positions of its `Output`.
            quote!(unsafe { #launcher::SafeKernel::find::<Self, #position>(&ENTRIES) }),
        ),
    };
    let (count, entries) = (entries.len(), entries.iter().map(|entry| entry.on_host(std, apart)));
    quote! {
        fn kernel() -> #handle where Self: 'static {
            static ENTRIES: [#launcher::Entry; #count] = [#(#entries),*];
            #find
        }
    }
}
