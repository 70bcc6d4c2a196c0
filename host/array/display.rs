//! Prints arrays as NumPy does, downloading only the elements that are shown.

use std::fmt::{self, Display, Formatter};

use super::number_text::aligned_texts;
use crate::layout::Layout;
use crate::{AnyRank, Array, ArrayRef, ArrayView, ArrayViewMut, Dtype, Primitive, Result};

/// A larger array shows only its edges.
pub(crate) const MAX_SHOWN: usize = 1000;
/// The items shown at each end of a long axis.
pub(crate) const EDGE: usize = 3;
const LINE_WIDTH: usize = 75;
pub(crate) const GAP: &str = "...";

/// Copies the edges of `from`, along `axis` and all later ones, to `to`.
fn copy_edges<T: Primitive>(
    shown: &mut ArrayRef<T>,
    to: Layout,
    array: &ArrayRef<T>,
    from: Layout,
    axis: usize,
) -> Result<()> {
    let Some(axis) = (axis..from.rank()).find(|&axis| from.shape()[axis] > to.shape()[axis]) else {
        return shown
            .view_mut()
            .with_layout::<AnyRank>(to)
            .copy_from(&array.view().with_layout::<AnyRank>(from));
    };
    for (to_start, from_start) in [(0, 0), (EDGE, from.shape()[axis] - EDGE)] {
        copy_edges(
            shown,
            to.narrowed(axis, to_start, EDGE),
            array,
            from.narrowed(axis, from_start, EDGE),
            axis + 1,
        )?;
    }
    Ok(())
}

/// The shape of what is shown, and its elements.
fn shown<T: Primitive>(array: &ArrayRef<T>) -> Result<(Vec<usize>, Vec<T>)> {
    if array.size() <= MAX_SHOWN {
        Ok((array.shape().to_vec(), array.to_vec()?))
    } else {
        edges(array)
    }
}

/// The same, for only the ends of each long axis.
pub(crate) fn edges<T: Primitive>(array: &ArrayRef<T>) -> Result<(Vec<usize>, Vec<T>)> {
    let shape: Vec<usize> = array.shape().iter().map(|&len| len.min(2 * EDGE)).collect();
    let mut edges = array.device().zeros(&shape)?;
    let whole = *edges.layout();
    copy_edges(&mut edges, whole, array, *array.layout(), 0)?;
    Ok((shape, edges.to_vec()?))
}

struct Printer<'a> {
    shape: &'a [usize],
    shown: &'a [usize],
}

impl Printer<'_> {
    /// Writes the brackets of `axis` around `texts`.
    fn write(&self, f: &mut Formatter<'_>, texts: &[String], axis: usize) -> fmt::Result {
        let mut items: Vec<_> = texts.chunks(texts.len() / self.shown[axis]).map(Some).collect();
        if self.shown[axis] < self.shape[axis] {
            items.insert(EDGE, None);
        }
        let (indent, inner_axes) = (axis + 1, self.shape.len() - axis - 1);
        f.write_str("[")?;
        if inner_axes == 0 {
            let words = items.iter().map(|item| item.map_or(GAP, |texts| &texts[0]));
            f.write_str(&wrap(words, indent))?;
        } else {
            for (place, item) in items.iter().enumerate() {
                if place > 0 {
                    write!(f, "{}{:indent$}", "\n".repeat(inner_axes), "")?;
                }
                match item {
                    Some(texts) => self.write(f, texts, axis + 1)?,
                    None => f.write_str(GAP)?,
                }
            }
        }
        f.write_str("]")
    }
}

/// Joins words by spaces, in lines that leave room for `indent` brackets at each end.
pub(crate) fn wrap<'a>(words: impl Iterator<Item = &'a str>, indent: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() + 2 * indent <= LINE_WIDTH => {
                line.extend([" ", word])
            }
            Some(line) => {
                line.truncate(line.trim_end().len());
                lines.push(word.to_owned());
            }
            None => lines.push(word.to_owned()),
        }
    }
    lines.join(&format!("\n{:indent$}", ""))
}

/// As NumPy's `print`. Over 1000 elements, only three at each end of an axis are downloaded and
/// shown. A precision, as in `{:.3}`, takes the place of NumPy's 8 digits. Waits.
///
/// If the elements cannot be read, the error is printed in their place.
impl<T: Primitive, R> Display for ArrayRef<T, R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (shown, values) = match shown(self.any_rank()) {
            Ok(shown) => shown,
            Err(error) => return write!(f, "<{error}>"),
        };
        let texts = aligned_texts(&values, f.precision());
        match values[..] {
            [] => f.write_str("[]"),
            [value]
                if shown.is_empty()
                    && matches!(T::TYPE, Dtype::F32 | Dtype::F64)
                    && f.precision().is_none() =>
            {
                write!(f, "{value:?}")
            }
            _ if shown.is_empty() => f.write_str(texts[0].trim()),
            _ => Printer { shape: self.shape(), shown: &shown }.write(f, &texts, 0),
        }
    }
}

/// Prints `values`, with `--` wherever `validity` is false.
pub(crate) fn write_with_gaps<T: Primitive>(
    f: &mut Formatter<'_>,
    values: &ArrayRef<T>,
    validity: &ArrayRef<bool>,
) -> fmt::Result {
    const MISSING: &str = "--";
    let ((shape, elements), (_, are_present)) = match (shown(values), shown(validity)) {
        (Ok(elements), Ok(marks)) => (elements, marks),
        (Err(error), _) | (_, Err(error)) => return write!(f, "<{error}>"),
    };
    if !are_present.contains(&false) {
        return Display::fmt(values, f);
    }
    let present = elements.iter().zip(&are_present).filter(|(_, is_present)| **is_present);
    let present = aligned_texts(&Vec::from_iter(present.map(|(value, _)| *value)), f.precision());
    let width = present.first().map_or(0, String::len).max(MISSING.len());
    let mut present = present.iter();
    let mut text = |is_present: &bool| {
        let text = is_present.then(|| present.next()).flatten().map_or(MISSING, String::as_str);
        format!("{text:>width$}")
    };
    match &Vec::from_iter(are_present.iter().map(&mut text))[..] {
        _ if shape.is_empty() => f.write_str(MISSING),
        texts => Printer { shape: values.shape(), shown: &shape }.write(f, texts, 0),
    }
}

macro_rules! display_as_array {
    ($($holder:ty),*) => {$(
        impl<T: Primitive, R> Display for $holder {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(&**self, f)
            }
        }
    )*};
}
display_as_array!(Array<T, R>, ArrayView<'_, T, R>, ArrayViewMut<'_, T, R>);
