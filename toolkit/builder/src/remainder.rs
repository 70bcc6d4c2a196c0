//! Makes `%` of floats exact, as it is on a CPU.
//!
//! The compiler writes `x - trunc(x / y) * y`, which rounds the quotient, and so is wrong where that is
//! large. Only it truncates a float outside an `asm!`, which is how its work is found.

use std::collections::{HashMap, HashSet};

use crate::module::{Item, Line, words};

/// Takes multiples of the divisor off, nearly a float's worth of bits at a time, each by one fused
/// multiply-add whose result is exact.
const EXACT: &str = "\
{
.reg .TYPE %rest, %divisor, %step, %next;
.reg .pred %holds;
abs.TYPE %rest, DIVIDEND;
abs.TYPE %divisor, DIVISOR;
testp.finite.TYPE %holds, %rest;
setp.gt.and.TYPE %holds, %divisor, 0.0, %holds;
selp.TYPE %rest, %rest, NAN, %holds;
$start:
setp.ge.TYPE %holds, %rest, %divisor;
@!%holds bra $end;
mov.TYPE %next, %divisor;
$raise:
mov.TYPE %step, %next;
mul.rn.TYPE %next, %step, LARGEST_QUOTIENT;
setp.lt.TYPE %holds, %next, %rest;
@%holds bra $raise;
div.rn.TYPE %next, %rest, %step;
cvt.rzi.TYPE.TYPE %next, %next;
neg.TYPE %next, %next;
fma.rn.TYPE %rest, %next, %step, %rest;
setp.lt.TYPE %holds, %rest, 0.0;
@%holds add.rn.TYPE %rest, %rest, %step;
bra $start;
$end:
copysign.TYPE RESULT, DIVIDEND, %rest;
}";

fn exact(float: &str, [result, dividend, divisor]: [&str; 3]) -> Vec<String> {
    let (nan, largest_quotient) = match float {
        "f32" => ("0f7FC00000", "4194304.0"),
        _ => ("0d7FF8000000000000", "2251799813685248.0"),
    };
    let text = (EXACT.replace("TYPE", float).replace("NAN", nan))
        .replace("LARGEST_QUOTIENT", largest_quotient)
        .replace("RESULT", result)
        .replace("DIVIDEND", dividend)
        .replace("DIVISOR", divisor);
    text.lines().map(str::to_owned).collect()
}

pub fn make_exact(item: &mut Item) {
    if !item.has("cvt.rzi.f") {
        return;
    }
    let (mut quotients, mut tested, mut remainders) =
        (HashSet::new(), HashMap::new(), HashSet::new());
    let (mut magnitudes, mut replacements) = (HashMap::new(), Vec::new());
    for (place, line) in item.lines.iter().enumerate().filter(|(_, line)| !line.is_from_asm) {
        match Vec::from_iter(words(&line.text))[..] {
            ["cvt.rzi.f32.f32" | "cvt.rzi.f64.f64", to, _] => _ = quotients.insert(to),
            ["neg.f32" | "neg.f64", to, from] if quotients.contains(from) => {
                _ = quotients.insert(to)
            }
            [fma @ ("fma.rn.f32" | "fma.rn.f64"), to, a, b, x]
                if quotients.contains(a) || quotients.contains(b) =>
            {
                let operands = [to, x, if quotients.contains(a) { b } else { a }];
                replacements.push((place, exact(&fma["fma.rn.".len()..], operands)));
                remainders.insert(operands);
            }
            ["testp.infinite.f32" | "testp.infinite.f64", to, y] => _ = tested.insert(to, y),
            // The same test, where the magnitude has another use.
            ["abs.f32" | "abs.f64", to, y] => _ = magnitudes.insert(to, y),
            ["setp.eq.f32" | "setp.eq.f64", to, magnitude, "0f7F800000" | "0d7FF0000000000000"] => {
                tested.extend(magnitudes.get(magnitude).map(|&y| (to, y)));
            }
            // The compiler's own answer for an infinite divisor is wrong for an infinite dividend.
            [select @ ("selp.f32" | "selp.f64"), to, x, rest, test]
                if tested.get(test).is_some_and(|y| remainders.contains(&[rest, x, *y])) =>
            {
                replacements.push((
                    place,
                    vec![format!("{} {to}, {rest};", select.replace("selp", "mov"))],
                ));
            }
            _ => {}
        }
    }
    for (place, lines) in replacements.into_iter().rev() {
        item.lines
            .splice(place..=place, lines.into_iter().map(|text| Line { text, is_from_asm: true }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::Module;

    fn mended(body: &str) -> Item {
        let mut item = Module::parse(&format!(".entry k()\n{{\n{body}\n}}")).items.remove(0);
        make_exact(&mut item);
        item
    }

    #[test]
    fn the_compilers_remainder_is_replaced_and_one_by_hand_is_not() {
        let truncation = "cvt.rzi.f32.f32 %r4, %r3;";
        let rest = "neg.f32 %r5, %r4;\nfma.rn.f32 %r6, %r5, %r2, %r1;\n\
                    testp.infinite.f32 %p1, %r2;\nselp.f32 %r7, %r1, %r6, %p1;";
        let item = mended(&format!("{truncation}\n{rest}"));
        for line in ["abs.f32 %divisor, %r2;", "copysign.f32 %r6, %r1, %rest;", "mov.f32 %r7, %r6;"]
        {
            assert!(item.has(line), "{line}");
        }
        let by_magnitude = "abs.f32 %r8, %r2;\nsetp.eq.f32 %p1, %r8, 0f7F800000;";
        let by_magnitude = rest.replace("testp.infinite.f32 %p1, %r2;", by_magnitude);
        assert!(mended(&format!("{truncation}\n{by_magnitude}")).has("mov.f32 %r7, %r6;"));
        let item = mended(&format!("// begin inline asm\n{truncation}\n// end inline asm\n{rest}"));
        assert!(item.has("fma.rn.f32 %r6") && item.has("selp.f32 %r7"));
    }
}
