//! Puts a launch's `Variant` into its kernel's PTX.
//!
//! The driver's compiler folds operations on 64 bits too late to drop what they guard: a row program then
//! has three times the instructions, and twice the registers. So what follows from the variant is worked
//! out here.

use std::collections::HashMap;

use Operand::{Number, Unknown};

/// How the PTX ends a read of its variant.
const KNOWN: &str = "%known; }";
const PREDICATE_BITS: u32 = 1;

#[derive(Clone, Copy)]
enum Operand<'a> {
    Number(u64),
    Unknown(&'a str),
}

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
            true => (Some((Number(variant), u64::BITS)), " }"),
            false => (folded(&words, &known), ""),
        };
        match value {
            None | Some((_, PREDICATE_BITS)) => text.extend([line, "\n"]),
            Some((Number(it), bits)) => {
                text += &format!("mov.b{bits} {}, {it:#x};{end}\n", words[1])
            }
            Some((Unknown(it), bits)) => text += &format!("mov.b{bits} {}, {it};\n", words[1]),
        }
        if let Some((Number(number), _)) = value
            && writes.get(words[1]) == Some(&1)
        {
            known.insert(words[1], number);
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

/// The result and its width, if this is an operation on integers that comes to a number or to one operand.
fn folded<'a>(words: &[&'a str], known: &HashMap<&str, u64>) -> Option<(Operand<'a>, u32)> {
    let [instruction, _, operands @ ..] = words else { return None };
    let (operation, kind) = instruction.rsplit_once('.')?;
    let bits =
        kind.strip_prefix(['b', 'u', 's'])?.parse().ok().filter(|it| [16, 32, 64].contains(it))?;
    let low =
        |value: u64, bits: u32| value & u64::MAX.unbounded_shr(u64::BITS.saturating_sub(bits));
    let operand = |&word: &&'a str| {
        let number = known.get(word).copied().or_else(|| word.parse().ok().map(i64::cast_unsigned));
        number.map_or(Unknown(word), |it| Number(low(it, bits)))
    };
    let is_signed = kind.starts_with('s');
    let (result, bits) = match (operation, &Vec::from_iter(operands.iter().map(operand))[..]) {
        ("cvt.u16", &[Number(a)]) if !is_signed => (Number(a), 16),
        ("cvt.u32", &[Number(a)]) if !is_signed => (Number(a), 32),
        ("cvt.u64", &[Number(a)]) if !is_signed => (Number(a), 64),
        ("setp.eq", &[Number(a), Number(b)]) => (Number((a == b).into()), PREDICATE_BITS),
        ("setp.ne", &[Number(a), Number(b)]) => (Number((a != b).into()), PREDICATE_BITS),
        ("selp", &[a, b, Number(is_first)]) => (if is_first == 1 { a } else { b }, bits),
        ("shr" | "bfe", _) if is_signed => return None,
        (_, operands) => (computed(operation, operands)?, bits),
    };
    Some((if let Number(it) = result { Number(low(it, bits)) } else { result }, bits))
}

fn computed<'a>(operation: &str, operands: &[Operand<'a>]) -> Option<Operand<'a>> {
    Some(match (operation, operands) {
        ("not", &[Number(a)]) => Number(!a),
        ("and", &[Number(a), Number(b)]) => Number(a & b),
        ("or", &[Number(a), Number(b)]) => Number(a | b),
        ("xor", &[Number(a), Number(b)]) => Number(a ^ b),
        ("add", &[Number(a), Number(b)]) => Number(a.wrapping_add(b)),
        ("mul.lo", &[Number(a), Number(b)]) => Number(a.wrapping_mul(b)),
        ("shl", &[Number(a), Number(by)]) => Number(a.unbounded_shl(by as u32)),
        ("shr", &[Number(a), Number(by)]) => Number(a.unbounded_shr(by as u32)),
        ("bfe", &[Number(a), Number(start @ ..64), Number(len @ ..64)]) => {
            Number(a >> start & !(u64::MAX << len))
        }
        ("add" | "or", &[a, Number(0)] | &[Number(0), a]) => a,
        ("mul.lo", &[a, Number(1)] | &[Number(1), a]) | ("shl" | "shr", &[a, Number(0)]) => a,
        ("mul.lo" | "and", &[_, Number(0)] | &[Number(0), _]) => Number(0),
        _ => return None,
    })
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
    fn a_choice_or_a_neutral_number_leaves_one_operand() {
        let test = "setp.eq.b64 %p1, %rd1, 3;\n";
        let rest = "selp.b64 %rd2, %rd9, %rd1, %p1;\nmul.lo.s64 %rd3, %rd8, %rd2;\nadd.s64 %rd4, %rd3, %rd7;\n";
        for (variant, end) in [
            (0, "mov.b64 %rd2, 0x0;\nmov.b64 %rd3, 0x0;\nmov.b64 %rd4, %rd7;\n"),
            (1, "mov.b64 %rd2, 0x1;\nmov.b64 %rd3, %rd8;\nadd.s64 %rd4, %rd3, %rd7;\n"),
            (3, "mov.b64 %rd2, %rd9;\nmul.lo.s64 %rd3, %rd8, %rd2;\nadd.s64 %rd4, %rd3, %rd7;\n"),
        ] {
            assert!(
                put_in(&format!("{READ}{test}{rest}"), variant).ends_with(&format!("{test}{end}"))
            );
        }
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
