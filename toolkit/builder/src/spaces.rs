//! Names the memory space of loads and stores whose addresses the compiler could not follow.
//!
//! Rust's pointers are generic. The compiler knows those to be global that are whole parameters, and takes
//! every static to be so. Here an address is traced back through copies and offsets to where it was made: by a
//! `cvta` in an `asm!`, which `warpmat-std` puts there for this, or as that of a shared static.

use std::collections::HashMap;

use crate::module::{Item, Line, words};

/// The names that `#[address_space(shared)]` gives.
pub const SHARED_STATIC: &str = "__warpmat_static_";

/// What a register may hold, over all the instructions that write it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// A number, or an address that is not traced.
    Other,
    /// Only zero. Beside an address it is a `None`, through which nothing is reached.
    Zero,
    Global,
    Shared,
    /// It depends on a traced address, but need not lie in its space. A difference of two is such.
    Mixed,
}

impl Origin {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (origin, Self::Zero) | (Self::Zero, origin) => origin,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }

    fn plus(self, other: Self) -> Self {
        match (self.is_traced(), other.is_traced()) {
            (false, false) => Self::Other,
            (true, false) => self,
            (false, true) => other,
            (true, true) => Self::Mixed,
        }
    }

    fn is_traced(self) -> bool {
        !matches!(self, Self::Other | Self::Zero)
    }
}

struct Instruction<'a> {
    name: &'a str,
    written: Vec<&'a str>,
    read: Vec<&'a str>,
    /// The register or variable between its square brackets.
    address: Option<&'a str>,
    is_from_asm: bool,
}

impl<'a> Instruction<'a> {
    fn new(line: &'a Line) -> Self {
        let mut text = line.text.trim_start_matches(['{', ' ']);
        if text.starts_with('@') {
            text = text.split_once(char::is_whitespace).unwrap_or_default().1.trim_start();
        }
        let (name, operands) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let operands = operands.trim_start();
        let results_end = match operands.chars().next() {
            Some('[') => 0,
            Some('{') => operands.find('}').unwrap_or(0),
            _ => operands.find(',').unwrap_or(0),
        };
        let (written, read) = operands.split_at(results_end);
        Self {
            name,
            written: words(written).collect(),
            read: words(read).collect(),
            address: read.split_once('[').and_then(|(_, address)| words(address).next()),
            is_from_asm: line.is_from_asm,
        }
    }

    /// That of its results. There is none until its operands have one.
    fn origin(&self, of: impl Fn(&str) -> Option<Origin>) -> Option<Origin> {
        let untraced = |operands: &[&str]| {
            let is_traced = |it: &&str| of(it).is_some_and(Origin::is_traced);
            if operands.iter().any(is_traced) { Origin::Mixed } else { Origin::Other }
        };
        Some(match (self.name, &self.read[..]) {
            ("cvta.global.u64", _) if self.is_from_asm => Origin::Global,
            ("cvta.shared.u64", _) if self.is_from_asm => Origin::Shared,
            _ if self.address.is_some() => Origin::Other,
            ("mov.b64" | "mov.u64" | "cvta.global.u64" | "cvta.to.global.u64", [from])
                if self.written.len() == 1 =>
            {
                of(from)?
            }
            ("add.s64" | "add.u64", [a, b]) => of(a)?.plus(of(b)?),
            ("sub.s64", [a, b]) => of(a)?.plus(untraced(&[b])),
            ("mad.lo.s64" | "mad.wide.s32" | "mad.wide.u32", [a, b, base]) => {
                of(base)?.plus(untraced(&[a, b]))
            }
            ("selp.b64", [a, b, _]) => {
                [a, b].into_iter().filter_map(|it| of(it)).reduce(Origin::or)?
            }
            // A comparison passes no address on.
            _ if self.name.starts_with("setp.") => Origin::Other,
            (_, operands) => untraced(operands),
        })
    }
}

/// The origin of each register that is written, and of each shared static.
fn trace<'a>(instructions: &[Instruction<'a>]) -> HashMap<&'a str, Option<Origin>> {
    let written = instructions.iter().flat_map(|it| &it.written).map(|&register| (register, None));
    let read = instructions.iter().flat_map(|it| &it.read);
    let statics = read.filter(|it| it.starts_with(SHARED_STATIC));
    let mut origins: HashMap<_, _> =
        written.chain(statics.map(|&name| (name, Some(Origin::Shared)))).collect();
    origins.insert("0", Some(Origin::Zero));
    loop {
        let mut has_changed = false;
        for instruction in instructions {
            let of = |operand: &str| origins.get(operand).copied().unwrap_or(Some(Origin::Other));
            let Some(origin) = instruction.origin(of) else { continue };
            for &register in &instruction.written {
                let joined = Some(origins[register].map_or(origin, |known| known.or(origin)));
                has_changed |= origins.insert(register, joined) != Some(joined);
            }
        }
        if !has_changed {
            return origins;
        }
    }
}

pub fn name_in_accesses(item: &mut Item) {
    let starts_a_trace = |line: &Line| {
        line.text.contains(SHARED_STATIC) || line.is_from_asm && line.text.starts_with("cvta.")
    };
    if !item.has("{") || !item.lines.iter().any(starts_a_trace) {
        return;
    }
    let instructions = Vec::from_iter(item.lines.iter().map(Instruction::new));
    let origins = trace(&instructions);
    // What is made only from registers that nothing writes has no origin, and may be anything.
    let of = |operand: &str| {
        origins.get(operand).map_or(Origin::Other, |it| it.unwrap_or(Origin::Mixed))
    };
    let mended = item.lines.iter().zip(&instructions).flat_map(|(line, instruction)| {
        let texts = rewritten(&line.text, instruction, of);
        texts.into_iter().map(|text| Line { text, is_from_asm: line.is_from_asm })
    });
    item.lines = mended.collect();
}

fn rewritten(
    text: &str,
    instruction: &Instruction<'_>,
    of: impl Fn(&str) -> Origin,
) -> Vec<String> {
    let Instruction { name, read, address, is_from_asm, .. } = instruction;
    let renamed = |new: &str| text.replacen(name, new, 1);
    let (kind, qualifiers) = name.split_at(name.find('.').unwrap_or(0));
    let has_space = |space: &str| qualifiers.split('.').any(|it| it == space);
    let is_generic = !["global", "shared", "local", "param", "const"].into_iter().any(has_space);
    let is_access = matches!(kind, "ld" | "st" | "atom" | "red");
    let generic = || qualifiers.replace(".global", "").replace(".nc", "");
    match (kind, address.or(read.first().copied())) {
        // Registers hold a static's generic address, which covers both spaces.
        ("mov" | "cvta", Some(from)) if from.starts_with(SHARED_STATIC) => {
            vec![renamed("cvta.shared.u64")]
        }
        ("cvta", Some(from)) if !is_from_asm && has_space("global") && of(from).is_traced() => {
            vec![renamed("mov.b64")]
        }
        (_, Some(address)) if is_access && (is_generic || !is_from_asm && has_space("global")) => {
            match of(address) {
                Origin::Global if is_generic => {
                    vec![renamed(&format!("{kind}.global{qualifiers}"))]
                }
                Origin::Shared => {
                    in_shared(renamed(&format!("{kind}.shared{}", generic())), address)
                }
                Origin::Mixed => vec![renamed(&format!("{kind}{}", generic()))],
                Origin::Global | Origin::Other | Origin::Zero => vec![text.to_owned()],
            }
        }
        _ => vec![text.to_owned()],
    }
}

/// A global address equals its generic one, and a shared one does not.
fn in_shared(access: String, address: &str) -> Vec<String> {
    if address.starts_with(SHARED_STATIC) {
        return vec![access];
    }
    vec![
        "{".to_owned(),
        ".reg .b64 %in_shared;".to_owned(),
        format!("cvta.to.shared.u64 %in_shared, {address};"),
        access.replacen(&format!("[{address}"), "[%in_shared", 1),
        "}".to_owned(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::Module;

    /// The load from `%to`, after these instructions on a global and a shared address.
    fn load_after(body: &str) -> String {
        let ptx = format!(
            ".entry k()\n{{\n// begin inline asm\ncvta.global.u64 %global, %a;\ncvta.shared.u64 %shared, %b;\n\
             // end inline asm\n{}\nld.b32 %r, [%to+4];\n}}",
            body.replace("; ", ";\n")
        );
        let mut item = Module::parse(&ptx).items.remove(0);
        name_in_accesses(&mut item);
        item.lines.into_iter().rfind(|line| line.text.starts_with("ld.")).unwrap().text
    }

    #[test]
    fn offsets_loops_and_null_keep_an_address_in_its_space() {
        let in_loop = "mov.b64 %to, %shared; add.s64 %to, %to, 4;";
        assert_eq!(load_after(in_loop), "ld.shared.b32 %r, [%in_shared+4];");
        let or_null = "mov.b64 %to, 0; mad.lo.s64 %to, %i, %stride, %global;";
        assert_eq!(load_after(or_null), "ld.global.b32 %r, [%to+4];");
    }

    #[test]
    fn an_address_that_may_lie_elsewhere_stays_generic() {
        for body in [
            "selp.b64 %to, %global, %shared, %p;",
            "mov.b64 %to, %shared; mov.b64 %to, %other;",
            "add.s64 %end, %shared, %len; sub.s64 %moved, %other, %shared; add.s64 %to, %moved, %end;",
            "ld.b64 %to, [%global];",
        ] {
            assert_eq!(load_after(body), "ld.b32 %r, [%to+4];", "{body}");
        }
    }
}
