//! Writes the code that stands beside a kernel function.
//!
//! A struct of the function's name, which lives in the other namespace, stands for the kernel. Its
//! instances carry the launch bounds, and its `kernel()` finds their entries.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, FnArg, Ident, ItemFn, Result, ReturnType, Type};

use crate::options::Options;

/// The path of `warpmat-std`, which a crate may know by another name.
fn std_path() -> TokenStream {
    quote!(::warpmat_std)
}

pub fn kernel(options: &Options, function: &ItemFn) -> Result<TokenStream> {
    let (signature, visibility, std) = (&function.sig, &function.vis, std_path());
    if let ReturnType::Type(_, result) = &signature.output {
        return Err(Error::new_spanned(result, "a kernel returns nothing"));
    }
    let (name, types) = (&signature.ident, parameter_types(function)?);
    let instances = options.instances(&signature.generics)?;
    let (generics, arguments, bounds) = signature.generics.split_for_impl();
    let type_parameters: Vec<_> =
        signature.generics.type_params().map(|parameter| &parameter.ident).collect();
    let turbofish = arguments.as_turbofish();
    let values: Vec<_> = (0..types.len()).map(|i| format_ident!("parameter_{i}")).collect();
    let threads =
        options.threads.as_ref().map_or(quote!(None), |threads| quote!(Some((#threads) as u32)));
    let min_blocks =
        options.min_blocks.as_ref().map_or(quote!(0), |blocks| quote!((#blocks) as u32));
    let gpu_entries = instances.iter().map(|instance| gpu_entry(options, name, instance, &values));
    let host_entries = instances.iter().map(|instance| host_entry(name, instance));
    let entry_count = instances.len();
    let summary = format!("The kernel [`{name}()`], as the host knows it.");
    Ok(quote! {
        #[allow(clippy::too_many_arguments)]
        #function

        #[doc = #summary]
        #[allow(non_camel_case_types, dead_code)]
        #visibility struct #name #generics #bounds {
            instance: ::core::marker::PhantomData<(#(#type_parameters,)*)>,
        }

        impl #generics #std::__private::Instance for #name #arguments #bounds {
            type Parameters = (#(#types,)*);
            const THREADS: Option<u32> = #threads;
            const MIN_BLOCKS: u32 = #min_blocks;

            #[inline(always)]
            #[allow(unused_unsafe)]
            unsafe fn run((#(#values,)*): Self::Parameters) {
                // SAFETY: whoever launches the kernel keeps its contract.
                unsafe { #name #turbofish(#(#values),*) }
            }
        }

        #std::__for_target! {
            gpu { #(#gpu_entries)* }
            host {
                impl #generics #name #arguments #bounds {
                    /// The handle to launch it by.
                    #[allow(clippy::type_complexity)]
                    #visibility fn kernel() -> #std::launcher::Kernel<(#(#types,)*)> where Self: 'static {
                        static ENTRIES: [#std::launcher::Entry; #entry_count] = [#(#host_entries),*];
                        #std::launcher::Kernel::find::<Self>(&ENTRIES)
                    }
                }
            }
        }
    })
}

fn parameter_types(function: &ItemFn) -> Result<Vec<&Type>> {
    let inputs = function.sig.inputs.iter();
    inputs
        .map(|input| match input {
            FnArg::Typed(input) => Ok(&*input.ty),
            FnArg::Receiver(_) => Err(Error::new_spanned(input, "a kernel is not a method")),
        })
        .collect()
}

/// `scale` and `[f32, Sum<f64>]` give `scale_f32_Sum_f64`.
fn entry_name(name: &Ident, instance: &[TokenStream]) -> String {
    let text = quote!(#name #(#instance)*).to_string();
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

fn host_entry(name: &Ident, instance: &[TokenStream]) -> TokenStream {
    let (entry, std) = (entry_name(name, instance), std_path());
    quote!(#std::launcher::Entry::new::<#name<#(#instance),*>>(#entry))
}

fn gpu_entry(
    options: &Options,
    name: &Ident,
    instance: &[TokenStream],
    values: &[Ident],
) -> TokenStream {
    let (entry, std) = (entry_name(name, instance), std_path());
    let this = quote!(<#name<#(#instance),*> as #std::__private::Instance>);
    let positions = 0..values.len();
    let directive = |text: &str, value| quote!(::core::arch::asm!(#text, const #value, options(nomem, nostack)););
    let threads = options
        .threads
        .as_ref()
        .map(|_| directive("// warpmat directive: .maxntid {}", quote!(#this::THREADS.unwrap())));
    let min_blocks = options
        .min_blocks
        .as_ref()
        .map(|_| directive("// warpmat directive: .minnctapersm {}", quote!(#this::MIN_BLOCKS)));
    quote! {
        const _: () = {
            #[unsafe(export_name = #entry)]
            #[allow(improper_ctypes_definitions)]
            unsafe extern "ptx-kernel" fn __entry(#(#values: <#this::Parameters as #std::__private::Nth<#positions>>::Type),*) {
                unsafe {
                    if const { #std::__private::is_wanted(concat!(module_path!(), "::", #entry)) } {
                        #threads
                        #min_blocks
                        #this::run((#(#values,)*));
                    } else {
                        ::core::arch::asm!("// warpmat unwanted", options(nomem, nostack));
                    }
                }
            }
        };
    }
}
