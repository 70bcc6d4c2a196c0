//! Integers of 8 and 16 bits, at the ends of their ranges.

use warpmat::Direction::{Ascending, Descending};
use warpmat::{Ddof, Jagged, Random, Result, io, ix};

use crate::common::{assert_close, assert_refused, device};

#[test]
fn totals_are_wide_and_keep_the_sign() -> Result<()> {
    let dev = device();
    let v = dev.vector(&[i16::MIN, -1, i16::MAX, i16::MIN])?;
    assert_eq!((v.sum()?, v.prod()?, v.dot(&v)?), (-32770, -(32767 << 30), (2 << 30) + 1073676290));
    assert_eq!(v.cumsum()?.to_vec()?, [-32768, -32769, -2, -32770]);
    assert_eq!((v.amin()?, v.amax()?, v.argmin()?, v.argmax()?), (i16::MIN, i16::MAX, 0, 2));
    let bytes = Jagged::from_rows(&dev, &[vec![i8::MIN; 3], vec![i8::MAX, -1]])?;
    assert_eq!(bytes.sum()?.to_vec()?, [-384, 126]);
    assert_eq!(bytes.amin()?.to_vec()?, [Some(i8::MIN), Some(-1)]);
    let ends = dev.vector(&[1, u16::MAX].repeat(500))?;
    assert_eq!(ends.sum()?, 500 << 16);
    assert_close(ends.sd(Ddof(0))?, 32767.0, 1e-10, "u16");
    assert_close(dev.vector(&[i8::MIN, i8::MAX].repeat(500))?.sd(Ddof(0))?, 127.5, 1e-12, "i8");
    Ok(())
}

#[test]
fn arithmetic_wraps_and_casts_are_those_of_rust() -> Result<()> {
    let dev = device();
    let v = dev.vector(&[i8::MIN, -1, i8::MAX])?;
    assert_eq!(v.add(1)?.to_vec()?, [-127, 0, i8::MIN]);
    assert_eq!(v.less(0)?.to_vec()?, [true, true, false]);
    assert_refused(v.div(-1), &["-128 / -1", "i8"]);
    assert_eq!(v.cast::<u16>()?.to_vec()?, [0xff80, 0xffff, 127]);
    assert_eq!(v.cast::<f32>()?.to_vec()?, [-128.0, -1.0, 127.0]);
    let floats = dev.vector(&[-1e9f32, -1.5, f32::NAN, 1e9])?;
    assert_eq!(floats.cast::<i16>()?.to_vec()?, [i16::MIN, -1, 0, i16::MAX]);
    assert_eq!(floats.cast::<i8>()?.to_vec()?, [i8::MIN, -1, 0, i8::MAX]);
    assert_eq!(floats.cast::<u16>()?.to_vec()?, [0, 0, 0, u16::MAX]);
    assert_eq!(dev.arange(i16::MAX, i16::MIN, -30000)?.to_vec()?, [32767, 2767, -27233]);
    let mut sums = dev.vector(&[i16::MAX, 0])?;
    sums.scatter_add(ix![&[0, 1, 1]], &dev.vector(&[1, -300, -300])?)?;
    assert_eq!(sums.to_vec()?, [i16::MIN, -600]);
    Ok(())
}

#[test]
fn they_sort_print_and_are_drawn_with_their_sign() -> Result<()> {
    let dev = device();
    let v = dev.vector(&[5, i16::MIN, 5, -256, 256])?;
    assert_eq!(v.sort(Ascending)?.to_vec()?, [i16::MIN, -256, 5, 5, 256]);
    assert_eq!(v.argsort(Descending)?.to_vec()?, [4, 0, 2, 3, 1]);
    assert_eq!(v.to_string(), "[     5 -32768      5   -256    256]");
    let drawn = Random::new(&dev, 1)?.integers(-2i8..=1, [500])?;
    assert_eq!((drawn.amin()?, drawn.amax()?), (-2, 1));
    Ok(())
}

#[test]
fn npy_files_hold_them_as_numpy_does() -> Result<()> {
    let (dev, file) = (device(), tempfile::NamedTempFile::new().unwrap());
    io::write_npy(file.path(), &dev.vector(&[-2i16, 258])?)?;
    let bytes = std::fs::read(file.path()).unwrap();
    assert!(bytes.ends_with(&[0xfe, 0xff, 2, 1]));
    assert!(String::from_utf8_lossy(&bytes).contains("'<i2'"));
    assert_eq!(io::read_npy::<i16>(&dev, file.path())?.to_vec()?, [-2, 258]);
    assert_refused(io::read_npy::<u16>(&dev, file.path()), &["i16", "u16"]);
    Ok(())
}
