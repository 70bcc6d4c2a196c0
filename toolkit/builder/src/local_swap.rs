//! Mends a compare-and-swap of a local variable. The compiler writes an `atom.local`, which does not exist;
//! as no other thread sees the variable, a load and a store do.

use crate::module::{Item, Line};

pub fn make_plain(item: &mut Item) {
    for place in (0..item.lines.len()).rev() {
        if let Some(plain) = plain(&item.lines[place].text) {
            let lines = plain.lines().map(|text| Line { text: text.to_owned(), is_from_asm: true });
            item.lines.splice(place..=place, lines);
        }
    }
}

fn plain(line: &str) -> Option<String> {
    let (bits, operands) =
        line.strip_prefix("atom.")?.split_once("local.cas.")?.1.split_once(' ')?;
    let operands = Vec::from_iter(operands.trim_end_matches(';').split(',').map(str::trim));
    let [result, address, expected, new] = operands[..] else { return None };
    Some(format!(
        "{{
.reg .{bits} %found;
.reg .pred %is_expected;
ld.local.{bits} %found, {address};
setp.eq.{bits} %is_expected, %found, {expected};
@%is_expected st.local.{bits} {address}, {new};
mov.{bits} {result}, %found;
}}"
    ))
}
