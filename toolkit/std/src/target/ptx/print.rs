//! Printing, through the driver's `vprintf`.

use core::fmt::{self, Write};

/// A longer text goes out in pieces, between which other threads may print.
const CAPACITY: usize = 256;

// SAFETY: this is the signature that the driver gives it.
unsafe extern "C" {
    fn vprintf(format: *const u8, arguments: *const ()) -> i32;
}

/// A C format string that prints just the text written to it.
struct Format {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Format {
    #[inline(never)]
    fn flush(&mut self) {
        self.bytes[self.len] = 0;
        // SAFETY: the format ends in a zero, and asks for no arguments.
        unsafe { vprintf(self.bytes.as_ptr(), core::ptr::null()) };
        self.len = 0;
    }
}

impl Write for Format {
    #[inline(never)]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes().filter(|&byte| byte != 0) {
            if self.len + 2 >= CAPACITY {
                self.flush();
            }
            // A percent sign is doubled.
            self.bytes[self.len..][..2].fill(byte);
            self.len += 1 + usize::from(byte == b'%');
        }
        Ok(())
    }
}

/// Hands `text` to the driver, which shows it at the next wait.
#[inline(never)]
pub fn print(text: fmt::Arguments<'_>) {
    let mut format = Format { bytes: [0; CAPACITY], len: 0 };
    let _ = format.write_fmt(text);
    format.flush();
}

/// Prints from a kernel, as `std`'s does. A GPU shows the text at the next wait.
///
/// It is for debugging: formatting makes a kernel slow to load and to run.
#[macro_export]
macro_rules! print {
    ($($format:tt)*) => {
        $crate::__private::print(::core::format_args!($($format)*))
    };
}

/// As [`print!`](crate::print!), with a line break.
#[macro_export]
macro_rules! println {
    () => {
        $crate::print!("\n")
    };
    ($($format:tt)*) => {
        $crate::print!("{}\n", ::core::format_args!($($format)*))
    };
}
