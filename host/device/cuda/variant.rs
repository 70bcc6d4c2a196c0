//! Puts a launch's `Variant` into its kernel's PTX.
//!
//! The driver's compiler folds operations on 64 bits too late to drop what they guard: a row program then
//! has three times the instructions, and twice the registers. So the fields are taken apart here.

use std::collections::HashMap;

/// How the PTX ends a read of its variant.
const KNOWN: &str = "%known; }";

pub(super) fn put_in(ptx: &str, variant: u64) -> String {
    let (functions, entry) = ptx.split_at(ptx.rfind(".entry").unwrap_or(0));
    let mut writes = HashMap::<_, usize>::new();
    entry
        .split(['\n', ';'])
        .flat_map(written)
        .for_each(|register| *writes.entry(register).or_default() += 1);

    let (mut text, mut known) = (functions.to_owned(), HashMap::new());
    for line in entry.lines() {
        let words = Vec::from_iter(line.split([' ', '\t', ',', ';']).filter(|it| !it.is_empty()));
        let (value, end) = match line.ends_with(KNOWN) {
            true => (Some((variant, u64::BITS)), " }"),
            false => (folded(&words, &known), ""),
        };
        match value {
            Some((value, bits)) => {
                text += &format!("mov.b{bits} {}, {value:#x};{end}\n", words[1]);
                known.extend((writes[words[1]] == 1).then_some((words[1], value)));
            }
            None => text.extend([line, "\n"]),
        }
    }
    text
}

/// The registers that an instruction may write: those of its first operand.
fn written(instruction: &str) -> impl Iterator<Item = &str> {
    let line = instruction.trim_start_matches([' ', '{']);
    let unguarded =
        line.strip_prefix('@').and_then(|it| it.split_once(' ')).map_or(line, |it| it.1);
    let end = if unguarded.contains('}') { '}' } else { ',' };
    let first = unguarded.split(end).next().unwrap_or_default();
    first.split(|c: char| !c.is_alphanumeric() && c != '%').filter(|word| word.starts_with('%'))
}

/// The result and its width, if this is an operation on the bits of numbers that are all known.
fn folded(words: &[&str], known: &HashMap<&str, u64>) -> Option<(u64, u32)> {
    let [instruction, _, operands @ ..] = words else { return None };
    let (operation, types) = instruction.split_once('.')?;
    let width = |name: &str| {
        name.strip_prefix(['b', 'u'])?.parse().ok().filter(|it| [16, 32, 64].contains(it))
    };
    let (to, from) = types.split_once('.').unwrap_or((types, types));
    let (to, from): (u32, u32) = (width(to)?, width(from)?);
    let low =
        |value: u64, bits: u32| value & u64::MAX.unbounded_shr(u64::BITS.saturating_sub(bits));
    let value = |word: &&str| {
        known.get(word).copied().or_else(|| word.parse::<i64>().ok().map(i64::cast_unsigned))
    };
    let operands =
        operands.iter().map(|word| Some(low(value(word)?, from))).collect::<Option<Vec<_>>>()?;
    let result = match (operation, &operands[..]) {
        ("cvt", &[a]) => a,
        ("not", &[a]) => !a,
        ("and", &[a, b]) => a & b,
        ("or", &[a, b]) => a | b,
        ("shr", &[a, by]) => a.unbounded_shr(by as u32),
        ("bfe", &[a, start, len]) => low(a.unbounded_shr(start as u32), len as u32),
        _ => return None,
    };
    Some((low(result, to), to))
}

#[cfg(test)]
mod tests {
    use super::put_in;

    const READ: &str = ".entry k()\nmov.b64 %rd1, %known; }\n";

    #[test]
    fn fields_become_numbers() {
        let fields = "shr.u64 \t%rd2, %rd1, 36;\ncvt.u32.u64 %r1, %rd2;\nbfe.u32 %r2, %r1, 4, 2;\nand.b32 %r3, %r1, -2;\n";
        let expected = ".entry k()\nmov.b64 %rd1, 0x7b000000000; }\nmov.b64 %rd2, 0x7b;\nmov.b32 %r1, 0x7b;\n\
                        mov.b32 %r2, 0x3;\nmov.b32 %r3, 0x7a;\n";
        assert_eq!(put_in(&format!("{READ}{fields}"), 0x7b << 36), expected);
    }

    #[test]
    fn what_may_have_another_value_stays() {
        for again in [
            "mov.b64 %rd2, %rd9;",
            "@%p1 add.s64 %rd2, %rd2, 1;",
            "ld.v2.b64 {%rd8, %rd2}, [%rd9];",
        ] {
            let rest = format!(
                "{again}\nand.b64 %rd3, %rd2, 1;\nshr.s64 %rd4, %rd1, 1;\nand.b64 %rd5, %rd1, %rd9;\n"
            );
            assert!(put_in(&format!("{READ}shr.u64 %rd2, %rd1, 1;\n{rest}"), 6).ends_with(&rest));
        }
    }
}
