//! The text of elements that are printed together, by NumPy's rules: all of one width, with their
//! decimal points in line.

use warpmat_kernels::Scalar;

use crate::element::Kind;
use crate::{Dtype, Element, Primitive};

const DEFAULT_PRECISION: usize = 8;

pub(crate) fn aligned_texts<T: Primitive>(values: &[T], precision: Option<usize>) -> Vec<String> {
    let parts: &[T::Component] = bytemuck::checked::cast_slice(values);
    let precision = precision.unwrap_or(DEFAULT_PRECISION);
    aligned(match T::TYPE.kind() {
        Kind::Bool => values
            .iter()
            .map(|&it| if it == T::ONE { " True" } else { "False" }.to_owned())
            .collect(),
        Kind::Signed | Kind::Unsigned => parts.iter().map(ToString::to_string).collect(),
        Kind::Float => float_texts(parts, precision),
        Kind::Complex => complex_texts(parts, precision),
    })
}

fn aligned(texts: Vec<String>) -> Vec<String> {
    let width = texts.iter().map(String::len).max().unwrap_or(0);
    texts.iter().map(|text| format!("{text:>width$}")).collect()
}

fn complex_texts<T: Element>(parts: &[T], precision: usize) -> Vec<String> {
    let [real, imaginary] = [0, 1].map(|which| {
        float_texts(&Vec::from_iter(parts.iter().skip(which).step_by(2).copied()), precision)
    });
    let with_sign = |text: &String| {
        let (number, sign) = (text.trim_end(), if text.starts_with('-') { "" } else { "+" });
        format!("{sign}{number}j{}", &text[number.len()..])
    };
    let imaginary = aligned(imaginary.iter().map(with_sign).collect());
    aligned(real).into_iter().zip(imaginary).map(|(real, imaginary)| real + &imaginary).collect()
}

/// A finite float's digits before and after the point, and its exponent of ten.
struct Digits {
    whole: String,
    fraction: String,
    exponent: i32,
}

impl Digits {
    fn parse(text: &str) -> Self {
        let (number, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        Self {
            whole: whole.to_owned(),
            fraction: fraction.trim_end_matches('0').to_owned(),
            exponent: exponent.parse().unwrap_or(0),
        }
    }

    /// The fewest that tell the value from its neighbours, but at most `precision` after the point.
    fn of<T: Element>(value: T, precision: usize, is_scientific: bool) -> Self {
        let wide: f64 = value.cast();
        // The f64 that has the shortest digits of the value in its own type.
        let mut rounded =
            (0..=f64::DIGITS as usize).flat_map(|places| format!("{wide:.places$e}").parse());
        let short: f64 = rounded.find(|&short| T::from_f64(short) == value).unwrap_or(wide);
        let shortest =
            Self::parse(&if is_scientific { format!("{short:e}") } else { format!("{short}") });
        if shortest.fraction.len() <= precision {
            return shortest;
        }
        Self::parse(&if is_scientific {
            format!("{wide:.precision$e}")
        } else {
            format!("{wide:.precision$}")
        })
    }
}

fn needs_exponents<T: Element>(values: &[T]) -> bool {
    let too_large = match T::DTYPE {
        Dtype::F64 => 1e8,
        Dtype::F32 => 1e6,
        _ => 1e3,
    };
    let sizes = values
        .iter()
        .map(|value| value.cast::<f64>().abs())
        .filter(|size| size.is_finite() && *size > 0.0);
    let (least, most) = sizes
        .fold((f64::INFINITY, 0.0f64), |(least, most), size| (least.min(size), most.max(size)));
    most >= too_large || least.cast::<T>() < 1e-4f64.cast() || most / least > 1e3
}

fn float_texts<T: Element>(values: &[T], precision: usize) -> Vec<String> {
    let is_scientific = needs_exponents(values);
    let digits = |value: T| {
        value.cast::<f64>().is_finite().then(|| Digits::of(value, precision, is_scientific))
    };
    let all: Vec<_> = values.iter().copied().map(digits).collect();
    let widest = |width: fn(&Digits) -> usize| all.iter().flatten().map(width).max().unwrap_or(0);
    let places = widest(|digits| digits.fraction.len());
    let exponent_width =
        1 + widest(|digits| digits.exponent.unsigned_abs().to_string().len()).max(2);
    let text = |(value, digits): (&T, &Option<Digits>)| match digits {
        None => value.to_string().to_lowercase(),
        Some(Digits { whole, fraction, exponent }) if is_scientific => {
            format!("{whole}.{fraction:0<places$}e{exponent:+0exponent_width$}")
        }
        Some(Digits { whole, fraction, .. }) => format!("{whole}.{fraction:<places$}"),
    };
    values.iter().zip(&all).map(text).collect()
}
