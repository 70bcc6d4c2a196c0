//! The formats of tables that are not text.

use std::fmt;

#[derive(Clone, Copy)]
pub(crate) enum BinaryFormat {
    ArrowFile,
    ArrowStream,
    Parquet,
}

impl BinaryFormat {
    /// The format of a file with these first bytes. No text starts so.
    pub(super) fn of(start: &[u8]) -> Option<Self> {
        let marks = [
            (&b"ARROW1\0\0"[..], Self::ArrowFile),
            (b"\xff\xff\xff\xff", Self::ArrowStream),
            // With the first byte of a page or of the footer, as `PAR1` alone could be a name.
            (b"PAR1\x15", Self::Parquet),
        ];
        marks.into_iter().find(|(mark, _)| start.starts_with(mark)).map(|(_, format)| format)
    }
}

impl fmt::Display for BinaryFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ArrowFile | Self::ArrowStream => "Arrow IPC",
            Self::Parquet => "Parquet",
        })
    }
}
