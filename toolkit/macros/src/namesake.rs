//! Finds out whether a kernel stands in a module of its own name. No macro is told its module, so
//! this reads the source.

use std::fs;

use syn::{Ident, Item, ItemMod};

pub fn is_in_module_of_its_name(function: &Ident) -> bool {
    let Some(file) = function.span().unwrap().local_file() else { return false };
    let module = if file.ends_with("mod.rs") { file.parent() } else { Some(&*file) };
    let module = module.and_then(|path| path.file_stem()?.to_str()).unwrap_or_default();
    let source = fs::read_to_string(&file).unwrap_or_default();
    // Few files need parsing.
    (function == module || source.contains(&format!("mod {function}")))
        && syn::parse_file(&source).is_ok_and(|it| has_namesake(module, &it.items, function))
}

fn has_namesake(module: &str, items: &[Item], function: &Ident) -> bool {
    items.iter().any(|item| match item {
        Item::Fn(item) => item.sig.ident == *function && function == module,
        Item::Mod(ItemMod { ident, content: Some((_, items)), .. }) => {
            has_namesake(&ident.to_string(), items, function)
        }
        _ => false,
    })
}
