//! Makes a module of some kernels alone, and completes what `warpmat-std` left in them: shared
//! arrays get their declarations, launch bounds move to the head of their kernel, and the
//! architecture is filled in.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::Arch;
use crate::compile::LLVM_ARCH;
use crate::module::{DIRECTIVE, Item, Line, Module};
use crate::spaces::SHARED_STATIC;

const SHARED_ARRAY: &str = "__warpmat_shared_";
const DYNAMIC_SHARED: &str = "__warpmat_dynamic_shared";
const WIDEST_FETCH: &str = "__warpmat_widest_fetch";

/// Some kernels, with all that they use.
pub struct Part<'a> {
    header: &'a str,
    entries: Vec<&'a Item>,
    /// Functions and variables, in the compiler's order.
    pub needs: Vec<&'a Item>,
    /// Each shared array's size in bytes; that of the dynamic one is `None`.
    shared: BTreeMap<&'a str, Option<usize>>,
}

impl<'a> Part<'a> {
    pub fn new(module: &'a Module, entries: Vec<&'a Item>) -> Self {
        Self::keeping(module, entries, [])
    }

    /// All kernels, and the exports.
    pub fn whole(module: &'a Module) -> Self {
        Self::keeping(module, module.entries().collect(), module.exports())
    }

    fn keeping(
        module: &'a Module,
        entries: Vec<&'a Item>,
        helpers: impl IntoIterator<Item = &'a Item>,
    ) -> Self {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (position, item) in module.helpers() {
            by_name.entry(&item.name).or_default().push(position);
        }
        let (mut needed, mut shared, mut unread) =
            (BTreeSet::new(), BTreeMap::new(), entries.clone());
        // Each holds its own name, and so needs itself.
        unread.extend(helpers);
        while let Some(item) = unread.pop() {
            for word in item.words().filter(|word| !word.starts_with(['%', '.'])) {
                if word == DYNAMIC_SHARED || word.starts_with(SHARED_ARRAY) {
                    shared.insert(word, word.rsplit('_').next().and_then(|it| it.parse().ok()));
                }
                let positions = by_name.get(word).into_iter().flatten();
                let new = positions.filter(|&&position| needed.insert(position));
                unread.extend(new.map(|&position| &module.items[position]));
            }
        }
        let needs = needed.into_iter().map(|position| &module.items[position]).collect();
        Self { header: &module.header, entries, needs, shared }
    }

    pub fn items(&self) -> impl Iterator<Item = &'a Item> {
        self.needs.iter().chain(&self.entries).copied()
    }

    /// What its `shared!` arrays and shared statics take together.
    pub fn shared_bytes(&self) -> usize {
        let statics = self.needs.iter().filter(|item| is_shared_static(item));
        let arrays = self.shared.values().flatten().map(|bytes| bytes.next_multiple_of(16));
        arrays.chain(statics.map(|item| declared_bytes(&item.lines[0].text))).sum()
    }

    pub fn text(&self) -> String {
        let declarations = self.shared.iter().map(|(name, bytes)| match bytes {
            Some(bytes) => format!(".shared .align 16 .b8 {name}[{}];\n", bytes.max(&1)),
            None => format!(".extern .shared .align 16 .b8 {name}[];\n"),
        });
        let items = self.items().map(completed);
        [self.header.to_owned()].into_iter().chain(declarations).chain(items).collect()
    }
}

/// The [text](Part::text) of a part, as a module for `arch`.
pub fn retargeted(text: &str, arch: Arch) -> String {
    let mut text = text.replacen(&format!(".target {LLVM_ARCH}"), &format!(".target {arch}"), 1);
    if text.contains("\nwgmma.") {
        // It is newer than the rest, and no later card has it.
        text = text.replacen(".version 7.8\n.target sm_90", ".version 8.0\n.target sm_90a", 1);
    }
    text.replace(WIDEST_FETCH, arch.widest_fetch())
}

fn is_shared_static(item: &Item) -> bool {
    item.name.starts_with(SHARED_STATIC)
}

/// Of a variable that is declared as in `.global .align 4 .b8 name[256]`, or as one number.
fn declared_bytes(declaration: &str) -> usize {
    let bits = declaration
        .split(' ')
        .find_map(|word| word.strip_prefix('.')?.get(1..)?.parse::<usize>().ok());
    let len = declaration.split(['[', ']']).nth(1).and_then(|len| len.parse().ok());
    bits.unwrap_or(8) / 8 * len.unwrap_or(1)
}

fn completed(item: &Item) -> String {
    if is_shared_static(item) {
        return shared_declaration(&item.lines[0].text);
    }
    let (mut directives, mut text) = (BTreeSet::new(), String::new());
    for Line { text: line, .. } in &item.lines {
        match line.strip_prefix(DIRECTIVE) {
            Some(directive) => drop(directives.insert(directive.trim().to_owned() + "\n")),
            None => text.extend([line, "\n"]),
        }
    }
    text.replacen("{\n", &(String::from_iter(directives) + "{\n"), 1)
}

/// A global variable's declaration, moved to shared memory, which has no initial values.
fn shared_declaration(global: &str) -> String {
    let declaration = global.trim_start_matches(".visible ").split(['=', ';']).next();
    declaration.unwrap_or(global).replacen(".global", ".shared", 1) + ";\n"
}
