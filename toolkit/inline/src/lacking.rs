//! Refuses what a GPU lacks, and what would mean something else there than on the simulator.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use syn::{Error, Ident, Result};

use crate::names::{for_each_name, is, is_among};

const ALLOCATING: &str =
    "Vec vec String Box format to_vec to_string to_owned HashMap HashSet BTreeMap alloc";
const PRINTING: &str = "print println eprint eprintln dbg";
/// The modules of `std` that `core` lacks.
const OF_THE_SYSTEM: &str = "collections env fs io net path process rc thread time";
/// The macros whose values do not follow from their tokens.
const OF_THE_BUILD: &str =
    "include include_bytes include_str env option_env file line column module_path";

pub fn refuse_what_a_gpu_lacks(tokens: TokenStream) -> Result<()> {
    let mut declared = BTreeSet::new();
    for_each_name(tokens.clone(), &mut |before, name, _| {
        if matches!(before.last(), Some(TokenTree::Ident(kind)) if is_among(kind, "struct enum type mod"))
        {
            declared.insert(name.clone());
        }
    });
    let mut first = None;
    for_each_name(tokens, &mut |before, name, after| {
        if first.is_none() && !declared.contains(name) {
            first = objection(before, name, after).map(|why| Error::new(name.span(), why));
        }
    });
    first.map_or(Ok(()), Err)
}

/// What is wrong with a name between these tokens.
fn objection(before: &[TokenTree], name: &Ident, after: &[TokenTree]) -> Option<String> {
    let next_is = |place: usize, mark| after.get(place).is_some_and(|it| is(it, mark));
    let last_is = |mark| before.last().is_some_and(|it| is(it, mark));
    let owner = match before {
        [.., TokenTree::Ident(owner), a, b] if is(a, ':') && is(b, ':') => Some(owner),
        _ => None,
    };
    let is_macro = next_is(0, '!') && !next_is(1, '=');
    let is_generic = next_is(0, '<') && name.to_string().starts_with(char::is_uppercase);
    let is_library_path = (is_generic || next_is(0, ':') && next_is(1, ':'))
        && owner.is_none_or(|owner| is_among(owner, "std vec boxed string"));
    let is_conversion = last_is('.') && name.to_string().starts_with("to_");

    Some(if (is_macro || is_library_path || is_conversion) && is_among(name, ALLOCATING) {
        format!("`{name}` allocates, and a GPU has no heap: use an array of fixed length, `[T; N]`")
    } else if is_macro && is_among(name, PRINTING)
        || owner.is_some_and(|it| it == "std") && is_among(name, OF_THE_SYSTEM)
    {
        format!(
            "a GPU lacks `{name}`: do this on the host, and pass values in as arguments or out as results"
        )
    } else if is_macro && is_among(name, OF_THE_BUILD) {
        format!(
            "code for the GPU is compiled apart from its file: use `{name}!` outside it, and pass the value as an argument"
        )
    } else if is_among(name, "cfg cfg_attr") && (is_macro || matches!(after, [TokenTree::Group(_)]))
    {
        "code for the GPU must be the same in every build: test `cfg` outside it".to_owned()
    } else if name == "static"
        && !last_is('\'')
        && after.first().is_some_and(|it| it.to_string() != "mut")
    {
        "a GPU would have its own copy of this `static`: make it a `const`, or pass its value as an argument".to_owned()
    } else {
        return None;
    })
}
