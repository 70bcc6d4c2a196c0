//! Cuts the compiler's PTX into one module a kernel, and completes what `warpmat-std` left in it:
//! shared arrays get their declarations, and launch bounds move to the head of their kernel.

use std::collections::{BTreeSet, HashMap};

const DIRECTIVE: &str = "// warpmat directive:";
const UNWANTED: &str = "// warpmat unwanted";
const STATIC_SHARED: &str = "__warpmat_shared_";
const DYNAMIC_SHARED: &str = "__warpmat_dynamic_shared";

pub struct Kernel {
    pub name: String,
    /// The functions and variables that it uses, by name.
    pub needs: Vec<(String, String)>,
    pub module: String,
}

/// A declaration or definition at the top level.
struct Item {
    name: String,
    text: String,
    is_entry: bool,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_ascii_alphanumeric() || "_$.%".contains(c)))
        .filter(|word| !word.is_empty())
}

/// The name that an item declares: its first word that is no directive, number or parameter.
fn declared_name(text: &str) -> Option<&str> {
    words(text).find(|word| {
        word.starts_with(|c: char| c.is_ascii_alphabetic() || "_$".contains(c))
            && !word.starts_with("func_retval")
    })
}

/// Returns the module's header and its items, without the compiler's comments.
fn parse(ptx: &str) -> (String, Vec<Item>) {
    let (mut header, mut items, mut text, mut depth) =
        (String::new(), Vec::new(), String::new(), 0);
    for line in ptx.lines().map(str::trim) {
        let is_marker = line.starts_with(DIRECTIVE) || line.starts_with(UNWANTED);
        let line =
            if is_marker { line } else { line.split("//").next().unwrap_or(line).trim_end() };
        if [".version", ".target", ".address_size"]
            .iter()
            .any(|directive| line.starts_with(directive))
        {
            header.extend([line, "\n"]);
        } else if !line.is_empty() {
            text.extend([line, "\n"]);
            depth = depth + line.matches('{').count() - line.matches('}').count();
            if depth == 0 && line.ends_with([';', '}']) {
                let text = std::mem::take(&mut text);
                let name = declared_name(&text).unwrap_or_default().to_owned();
                let is_entry = words(&text).take(2).any(|word| word == ".entry");
                items.push(Item { name, text, is_entry });
            }
        }
    }
    (header, items)
}

fn shared_declaration(name: &str) -> Option<String> {
    if name == DYNAMIC_SHARED {
        return Some(format!(".extern .shared .align 16 .b8 {name}[];\n"));
    }
    let bytes: usize = name.strip_prefix(STATIC_SHARED)?.rsplit('_').next()?.parse().ok()?;
    Some(format!(".shared .align 16 .b8 {name}[{}];\n", bytes.max(1)))
}

fn with_directives_in_place(entry: &str) -> String {
    let directives: BTreeSet<_> =
        entry.lines().filter_map(|line| line.strip_prefix(DIRECTIVE)).collect();
    let head: String =
        directives.into_iter().flat_map(|directive| [directive.trim(), "\n"]).collect();
    let lines = entry.lines().filter(|line| !line.starts_with(DIRECTIVE));
    lines.flat_map(|line| [line, "\n"]).collect::<String>().replacen("{\n", &(head + "{\n"), 1)
}

pub fn kernels(ptx: &str) -> Vec<Kernel> {
    let (header, items) = parse(ptx);
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
    for (position, item) in items.iter().enumerate().filter(|(_, item)| !item.is_entry) {
        by_name.entry(&item.name).or_default().push(position);
    }
    let kernel = |entry: &Item| {
        let (mut needed, mut shared, mut unread) = (BTreeSet::new(), BTreeSet::new(), vec![entry]);
        while let Some(item) = unread.pop() {
            for word in words(&item.text).filter(|word| !word.starts_with(['%', '.'])) {
                shared.extend(shared_declaration(word));
                let positions = by_name.get(word).into_iter().flatten();
                unread.extend(
                    positions
                        .filter(|&&position| needed.insert(position))
                        .map(|&position| &items[position]),
                );
            }
        }
        let needs: Vec<_> = needed
            .into_iter()
            .map(|position| (items[position].name.clone(), items[position].text.clone()))
            .collect();
        let mut module = header.clone();
        module.extend(shared);
        module.extend(needs.iter().map(|(_, text)| text.as_str()));
        module += &with_directives_in_place(&entry.text);
        Kernel { name: entry.name.clone(), needs, module }
    };
    items.iter().filter(|item| item.is_entry && !item.text.contains(UNWANTED)).map(kernel).collect()
}
