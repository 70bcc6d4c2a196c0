//! Printing. The expected texts are NumPy's.

use warpmat::{Result, ix};

use crate::common::device;

#[test]
fn numbers_line_up_as_in_numpy() -> Result<()> {
    let dev = device();
    assert_eq!(
        dev.matrix([2, 2], &[1.0, 2.5, -30.0, f64::NAN])?.to_string(),
        "[[  1.    2.5]\n [-30.    nan]]"
    );
    assert_eq!(
        dev.vector(&[1e-5, 1.25, f64::INFINITY])?.to_string(),
        "[1.00e-05 1.25e+00      inf]"
    );
    assert_eq!(dev.vector(&[1e100, -2.0])?.to_string(), "[ 1.e+100 -2.e+000]");
    assert_eq!(dev.vector(&[0.1f32, 1.0 / 3.0])?.to_string(), "[0.1        0.33333334]");
    assert_eq!(dev.vector(&[1e6f32, 2e6])?.to_string(), "[1.e+06 2.e+06]");
    assert_eq!(format!("{:.3}", dev.vector(&[2.0 / 3.0, 0.5])?), "[0.667 0.5  ]");
    assert_eq!(dev.matrix([1, 2], &[true, false])?.to_string(), "[[ True False]]");
    assert_eq!(dev.vector(&[-7, 100])?.slice(ix![..;-1])?.to_string(), "[100  -7]");
    assert_eq!(dev.array([], &[2.0])?.to_string(), "2.0");
    assert_eq!(dev.zeros::<u8, _>([3, 0])?.to_string(), "[]");
    Ok(())
}

#[test]
fn long_rows_wrap() -> Result<()> {
    let expected = "\
[ 0.   1.5  3.   4.5  6.   7.5  9.  10.5 12.  13.5 15.  16.5 18.  19.5
 21.  22.5 24.  25.5 27.  28.5 30.  31.5 33.  34.5 36.  37.5 39.  40.5
 42.  43.5 45.  46.5 48.  49.5 51.  52.5 54.  55.5 57.  58.5]";
    assert_eq!(device().arange(0.0, 60.0, 1.5)?.to_string(), expected);
    Ok(())
}

#[test]
fn large_arrays_show_their_edges() -> Result<()> {
    let expected = "\
[[[   0    1    2 ...   97   98   99]
  [ 100  101  102 ...  197  198  199]
  [ 200  201  202 ...  297  298  299]
  ...
  [ 700  701  702 ...  797  798  799]
  [ 800  801  802 ...  897  898  899]
  [ 900  901  902 ...  997  998  999]]

 [[1000 1001 1002 ... 1097 1098 1099]
  [1100 1101 1102 ... 1197 1198 1199]
  [1200 1201 1202 ... 1297 1298 1299]
  ...
  [1700 1701 1702 ... 1797 1798 1799]
  [1800 1801 1802 ... 1897 1898 1899]
  [1900 1901 1902 ... 1997 1998 1999]]]";
    assert_eq!(device().arange(0, 2000, 1)?.into_shape([2, 10, 100])?.to_string(), expected);
    Ok(())
}

#[test]
fn only_what_is_shown_is_copied() -> Result<()> {
    let far_too_large = [1 << 50];
    assert_eq!(device().vector(&[7])?.broadcast(far_too_large)?.to_string(), "[7 7 7 ... 7 7 7]");
    Ok(())
}

#[test]
fn gaps_and_segments_print_as_arrays_do() -> Result<()> {
    let dev = device();
    let gappy = |options: &[Option<i32>]| warpmat::Nullable::from_options(&dev, options);
    assert_eq!(gappy(&[Some(1), None, Some(3)])?.to_string(), "[ 1 --  3]");
    assert_eq!(gappy(&[None; 2000])?.to_string(), "[-- -- -- ... -- -- --]");
    assert_eq!(gappy(&[])?.to_string(), "[]");

    let jagged = |rows: &[Vec<i32>]| warpmat::Jagged::from_rows(&dev, rows);
    assert_eq!(jagged(&[vec![1, 20], vec![], vec![3]])?.to_string(), "[[ 1 20]\n []\n [ 3]]");
    assert_eq!(jagged(&[vec![7; 2000], vec![8]])?.to_string(), "[[7 7 7 ... 7 7 7]\n [8]]");
    let many = jagged(&Vec::from_iter((0..1001).map(|i| vec![i % 10])))?;
    assert_eq!(many.to_string(), "[[0]\n [1]\n [2]\n ...\n [8]\n [9]\n [0]]");
    assert_eq!(jagged(&[])?.to_string(), "[]");
    Ok(())
}
