//! Reads the compiler's PTX into its top-level items.

use crate::spaces::SHARED_STATIC;

/// Comments that `warpmat-std` leaves for the builder.
pub const DIRECTIVE: &str = "// warpmat directive:";
pub const ASKS_FOR_ARCH: &str = "// warpmat asks for the architecture";
const EXPORTED: &str = "// warpmat exported";
const UNWANTED: &str = "// warpmat unwanted";
/// What the compiler puts around an `asm!`.
const ASM_MARKS: [&str; 2] = ["// begin inline asm", "// end inline asm"];

pub struct Module {
    pub header: String,
    pub items: Vec<Item>,
}

/// A declaration or definition at the top level.
pub struct Item {
    pub name: String,
    pub lines: Vec<Line>,
    is_entry: bool,
}

/// A line without its indent or the compiler's comment.
pub struct Line {
    pub text: String,
    pub is_from_asm: bool,
}

impl Item {
    fn new(lines: Vec<Line>) -> Self {
        let words = || lines.iter().flat_map(|line| words(&line.text));
        // Its name is its first word that is no directive, number or parameter.
        let name = words().find(|word| {
            word.starts_with(|c: char| c.is_ascii_alphabetic() || "_$".contains(c))
                && !word.starts_with("func_retval")
        });
        let is_entry = words().take(2).any(|word| word == ".entry");
        Self { name: name.unwrap_or_default().to_owned(), is_entry, lines }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().flat_map(|line| words(&line.text))
    }

    /// Whether a line starts with `prefix`.
    pub fn has(&self, prefix: &str) -> bool {
        self.lines.iter().any(|line| line.text.starts_with(prefix))
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '$' | '.' | '%'))
        .filter(|word| !word.is_empty())
}

impl Module {
    pub fn parse(ptx: &str) -> Self {
        let mut module = Self { header: String::new(), items: Vec::new() };
        let (mut lines, mut depth, mut is_from_asm) = (Vec::new(), 0, false);
        for line in ptx.lines().map(str::trim) {
            is_from_asm = (is_from_asm || line == ASM_MARKS[0]) && line != ASM_MARKS[1];
            let is_marker = [DIRECTIVE, ASKS_FOR_ARCH, EXPORTED, UNWANTED]
                .iter()
                .any(|it| line.starts_with(it));
            let line =
                if is_marker { line } else { line.split("//").next().unwrap_or(line).trim_end() };
            if [".version", ".target", ".address_size"].iter().any(|it| line.starts_with(it)) {
                module.header.extend([line, "\n"]);
            } else if !line.is_empty() {
                lines.push(Line { text: line.to_owned(), is_from_asm });
                depth = depth + line.matches('{').count() - line.matches('}').count();
                if depth == 0 && line.ends_with([';', '}']) {
                    module.items.push(Item::new(std::mem::take(&mut lines)));
                }
            }
        }
        module
    }

    /// The kernels that the build's filter wants.
    pub fn entries(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_entry && !item.has(UNWANTED))
    }

    /// What the host or another module may look up by its name: a `#[no_mangle]` static, or an
    /// `#[externally_visible]` function.
    pub fn exports(&self) -> impl Iterator<Item = &Item> {
        let is_exported = |item: &&Item| {
            item.has(".visible .func") && item.has(EXPORTED)
                || item.has(".visible .global") && !item.name.starts_with(SHARED_STATIC)
        };
        self.items.iter().filter(is_exported)
    }

    /// The functions and variables, each with its place among the items.
    pub fn helpers(&self) -> impl Iterator<Item = (usize, &Item)> {
        self.items.iter().enumerate().filter(|(_, item)| !item.is_entry)
    }
}
