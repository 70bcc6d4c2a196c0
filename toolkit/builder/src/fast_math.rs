//! Trades accuracy for speed, where a build asks for that, by changing the compiler's instructions.

use crate::module::Item;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FastMath {
    pub fuses: bool,
    pub flushes_subnormals: bool,
    pub approximates_division: bool,
    pub approximates_roots: bool,
}

/// The instructions that can take subnormal numbers for zero.
const FLUSHING: [&str; 12] =
    ["abs", "add", "div", "fma", "max", "min", "mul", "neg", "rcp", "setp", "sqrt", "sub"];

impl FastMath {
    pub fn apply(self, item: &mut Item) {
        if self == Self::default() {
            return;
        }
        for line in item.lines.iter_mut().filter(|line| !line.is_from_asm) {
            if let Some((instruction, operands)) = line.text.split_once(char::is_whitespace) {
                line.text = format!("{} {operands}", self.quicker(instruction));
            }
        }
    }

    fn quicker(self, instruction: &str) -> String {
        let instruction = match instruction {
            // The driver's compiler fuses only those that name no rounding.
            "add.rn.f32" | "sub.rn.f32" | "mul.rn.f32" | "add.rn.f64" | "sub.rn.f64"
            | "mul.rn.f64"
                if self.fuses =>
            {
                &instruction.replace(".rn", "")
            }
            "div.rn.f32" if self.approximates_division => "div.full.f32",
            "rcp.rn.f32" if self.approximates_division => "rcp.approx.f32",
            "sqrt.rn.f32" if self.approximates_roots => "sqrt.approx.f32",
            _ => instruction,
        };
        let can_flush = instruction.split('.').next().is_some_and(|it| FLUSHING.contains(&it))
            && !instruction.contains(".ftz");
        match instruction.strip_suffix(".f32") {
            Some(head) if self.flushes_subnormals && can_flush => format!("{head}.ftz.f32"),
            _ => instruction.to_owned(),
        }
    }
}
