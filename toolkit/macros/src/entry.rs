//! Writes the entries of one instance of a kernel: the PTX's, and the host's record of it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Path;
use syn::ext::IdentExt;

use crate::context;
use crate::options::Options;
use crate::signature::Signature;

/// A table cannot see an unlisted kernel's signature. So its entry has this many parameters, of which
/// the spare ones have no size, and no place in the PTX.
pub const PADDED_PARAMETERS: usize = 8;

pub struct Entry {
    name: String,
    /// The kernel's modules, as far as they were named, and then the kernel.
    path: Vec<String>,
    /// The kernel's struct, with this instance's arguments.
    instance: TokenStream,
}

/// The type that stands for all instances of a kernel.
pub fn family(std: &TokenStream, kernel: &str) -> TokenStream {
    quote!(#std::__private::Family<{ #std::__private::digest(#kernel, &[]) }>)
}

impl Entry {
    /// `scale` and `[f32, Sum<f64>]` give the name `scale_f32_Sum_f64`.
    pub fn new(kernel: &Path, arguments: &[TokenStream]) -> Self {
        let path: Vec<_> = kernel.segments.iter().map(|it| it.ident.unraw().to_string()).collect();
        let text = format!("{} {}", path[path.len() - 1], quote!(#(#arguments)*));
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        Self { name, path, instance: quote!(#kernel<#(#arguments),*>) }
    }

    pub fn kernel_name(&self) -> String {
        self.path[self.path.len() - 1].clone()
    }

    /// `apart` tells `warpmat` what to compile, if no build script does.
    pub fn on_host(&self, std: &TokenStream, apart: Option<&TokenStream>) -> TokenStream {
        let Self { name, instance, .. } = self;
        let compiled =
            |source| quote!(::warpmat::closure::__private::compile_kernel!(#name #source));
        let ptx = apart.map_or_else(|| context::ptx_table(name), compiled);
        quote!(#std::launcher::Entry::new::<#instance>(#name, module_path!(), #ptx))
    }

    /// A statement that returns the entry if `instance` is this one. A release build keeps the PTX
    /// of no other.
    pub fn lookup(&self, std: &TokenStream) -> TokenStream {
        let (instance, entry) = (&self.instance, self.on_host(std, None));
        quote! {
            if instance == const { ::core::any::TypeId::of::<#instance>() } {
                static ENTRY: #std::launcher::Entry = #entry;
                return Some(&ENTRY);
            }
        }
    }

    pub fn on_gpu(
        &self,
        std: &TokenStream,
        options: &Options,
        signature: &Signature,
    ) -> TokenStream {
        let (private, this) = (quote!(#std::__private), self.as_instance(std));
        let (inputs, values): (Vec<_>, Vec<_>) = (signature.slices().enumerate())
            .map(|(position, is_slice)| {
                let (first, len) = (format_ident!("p{position}"), format_ident!("len{position}"));
                if is_slice {
                    let value = quote!(#private::Ref(#private::Slice { first: #first, len: #len }));
                    (quote!(#first: #private::Pointer<()>, #len: usize), value)
                } else {
                    let ty = quote!(<#this::Parameters as #private::Nth<#position>>::Type);
                    (quote!(#first: #ty), quote!(#first))
                }
            })
            .unzip();
        let threads = (options.threads.is_some() || signature.safe.is_some())
            .then(|| directive(".maxntid", quote!(#this::THREADS.unwrap())));
        // The builder moves it to the head of the kernel, where it stays a comment.
        let fingerprint = signature
            .safe
            .is_some()
            .then(|| directive("// fingerprint", quote!(#this::FINGERPRINT.unwrap())));
        self.function(std, &inputs, quote!(#threads #fingerprint), quote!((#(#values,)*)))
    }

    pub fn unlisted_on_gpu(&self, std: &TokenStream) -> TokenStream {
        let (private, this) = (quote!(#std::__private), self.as_instance(std));
        let padded = quote!(<#this::Parameters as #private::Padded>);
        let names: Vec<_> = (0..PADDED_PARAMETERS).map(|it| format_ident!("p{it}")).collect();
        let inputs: Vec<_> = (names.iter().enumerate())
            .map(|(at, name)| quote!(#name: <#padded::Fields as #private::Nth<#at>>::Type))
            .collect();
        let threads = directive(".maxntid", quote!(#this::THREADS.unwrap()));
        self.function(std, &inputs, threads, quote!(#padded::from_fields((#(#names),*))))
    }

    fn as_instance(&self, std: &TokenStream) -> TokenStream {
        let instance = &self.instance;
        quote!(<#instance as #std::__private::Instance>)
    }

    fn function(
        &self,
        std: &TokenStream,
        inputs: &[TokenStream],
        directives: TokenStream,
        parameters: TokenStream,
    ) -> TokenStream {
        let (name, this) = (&self.name, self.as_instance(std));
        let path =
            [&self.path[..self.path.len() - 1], std::slice::from_ref(name)].concat().join("::");
        let min_blocks = directive(".minnctapersm", quote!(#this::MIN_BLOCKS));
        quote! {
            const _: () = {
                #[unsafe(export_name = #name)]
                unsafe extern "ptx-kernel" fn __entry(#(#inputs),*) {
                    // SAFETY: the `asm!` are comments, and whoever launches keeps the contract.
                    unsafe {
                        if const {
                            let path = concat!(module_path!(), "::", #path);
                            #std::__private::is_wanted(path, option_env!("WARPMAT_BUILD_SHARE"))
                        } {
                            #directives
                            if const { #this::MIN_BLOCKS > 0 } {
                                #min_blocks
                            }
                            #this::run(#parameters);
                        } else {
                            ::core::arch::asm!("// warpmat unwanted", options(nomem, nostack));
                        }
                    }
                }
            };
        }
    }
}

fn directive(name: &str, value: TokenStream) -> TokenStream {
    let text = format!("// warpmat directive: {name} {{}}");
    quote!(::core::arch::asm!(#text, const #value, options(nomem, nostack));)
}
