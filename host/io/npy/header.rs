//! The header of a `.npy` file. `npyz` parses it, once it is known to be small and flat.

use std::io::Read;

use npyz::{DType, NpyHeader, Order};

use super::Fault;
use super::stored::Stored;
use crate::layout::Layout;

const MAGIC: &[u8] = b"\x93NUMPY";
const ZIP_MAGIC: &[u8] = b"PK";
/// The data starts at a multiple of this, as NumPy writes it.
const ALIGNMENT: usize = 64;
/// Only headers of structured types, which are refused anyway, come near this.
const MAX_DICTIONARY_BYTES: u32 = 1 << 20;

pub(super) struct Header {
    pub(super) stored: Stored,
    pub(super) fortran_order: bool,
    pub(super) shape: Vec<usize>,
}

impl Header {
    /// Reads the header of a file of `file_bytes`, and checks that the rest is just its data.
    pub(super) fn read(source: &mut dyn Read, file_bytes: u64) -> Result<Self, Fault> {
        let mut source = source.take(file_bytes);
        let (start, mut dictionary) = read_start_and_dictionary(&mut source)?;
        vet(&mut dictionary)?;
        let parsed = NpyHeader::from_reader(start.chain(&dictionary[..])).map_err(damaged)?;
        let DType::Plain(descr) = parsed.dtype() else { return Err(structured()) };
        let header = Self {
            stored: Stored::new(&descr).ok_or_else(|| {
                Fault::File(format!(
                    "NumPy's type '{descr}' is not supported; save bools, integers, or floats or complex \
                     numbers with parts of up to 64 bits"
                ))
            })?,
            fortran_order: parsed.order() == Order::Fortran,
            shape: parsed.shape().iter().map(|&len| len as usize).collect(),
        };
        header.check_size(source.limit())?;
        Ok(header)
    }

    /// That of an array in C order, byte for byte as NumPy writes it. The 16-bit length of version 1.0 is
    /// ample for the largest rank.
    pub(super) fn bytes_for(stored: Stored, shape: &[usize]) -> Vec<u8> {
        let lengths: Vec<_> = shape.iter().map(usize::to_string).collect();
        let dictionary = format!(
            "{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
            stored.descr(),
            lengths.join(", "),
            if lengths.len() == 1 { "," } else { "" },
        );
        let prefix = MAGIC.len() + 4;
        let length = (prefix + dictionary.len() + 1).next_multiple_of(ALIGNMENT) - prefix;
        let padded = format!("{dictionary:<0$}\n", length - 1);
        [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
    }

    fn check_size(&self, held: u64) -> Result<(), Fault> {
        let size: usize = self.shape.iter().product();
        let promised = (size * self.stored.size) as u64;
        if promised == held {
            return Ok(());
        }
        let cause = if promised > held { "is truncated" } else { "has more after its array" };
        Err(Fault::File(format!(
            "the file {cause}, or its header is wrong: shape {:?} of {} needs {promised} bytes, and it holds {held}",
            self.shape, self.stored,
        )))
    }
}

fn damaged(cause: impl std::fmt::Display) -> Fault {
    let cause = cause.to_string();
    let first_line = cause.lines().next().unwrap_or_default().escape_debug().to_string();
    Fault::File(format!("the .npy header is damaged ({first_line:.80})"))
}

fn structured() -> Fault {
    Fault::File("structured arrays are not supported; save each field alone".into())
}

/// The parser takes exponential time over nested brackets, and multiplies the lengths unchecked.
fn vet(dictionary: &mut [u8]) -> Result<(), Fault> {
    if dictionary.contains(&b'[') && !dictionary.windows(3).any(|it| it == b"M8[" || it == b"m8[") {
        return Err(structured());
    }
    if dictionary.iter().filter(|byte| b"([{".contains(byte)).count() > 3 {
        return Err(damaged("it has too many brackets"));
    }
    // Python 2 wrote long integers as `3L`.
    dictionary.iter_mut().filter(|byte| **byte == b'L').for_each(|byte| *byte = b' ');
    let text = String::from_utf8_lossy(dictionary);
    let lengths =
        text.split_once('(').map_or("", |(_, rest)| rest.split(')').next().unwrap_or(rest));
    let lengths = lengths.split(',').map(str::trim).filter(|len| !len.is_empty()).map(str::parse);
    let shape: Vec<usize> = lengths.collect::<Result<_, _>>().map_err(damaged)?;
    Layout::row_major("the header", &shape)
        .map(drop)
        .map_err(|error| Fault::File(error.to_string()))
}

/// The magic string, the version and the length; and then the text of that length.
fn read_start_and_dictionary(source: &mut impl Read) -> Result<(Vec<u8>, Vec<u8>), Fault> {
    let mut take = |count: u32| {
        let mut bytes = Vec::new();
        source.take(count.into()).read_to_end(&mut bytes)?;
        if bytes.len() < count as usize {
            return Err(Fault::File(
                "the file is truncated: it ends inside the .npy header".into(),
            ));
        }
        Ok(bytes)
    };
    let magic = take(MAGIC.len() as u32)?;
    if magic != MAGIC {
        let hint = if magic.starts_with(ZIP_MAGIC) { "; open an .npz with Npz::open" } else { "" };
        return Err(Fault::File(format!("this is not a .npy file{hint}")));
    }
    let version = take(2)?;
    let length_bytes = match version[..] {
        [1, 0] => take(2)?,
        [2 | 3, 0] => take(4)?,
        _ => {
            return Err(Fault::File("only .npy versions 1.0, 2.0 and 3.0 are supported".into()));
        }
    };
    let length = length_bytes.iter().rfold(0, |high, &byte| high << 8 | u32::from(byte));
    if length > MAX_DICTIONARY_BYTES {
        let problem =
            format!("the header claims {length} bytes; the limit is {MAX_DICTIONARY_BYTES}");
        return Err(Fault::File(problem));
    }
    Ok(([magic, version, length_bytes].concat(), take(length)?))
}
