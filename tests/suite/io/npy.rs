//! `.npy` and `.npz` files, against files that NumPy wrote (see `fixtures/make_npy.py`).

use std::fmt::Debug;

use warpmat::Element;
use warpmat::io::{Npz, read_npy, read_npy_as_f64, write_npy};

use super::{assert_refused, device, file_with};

pub(super) const PLAIN: &[u8] = include_bytes!("fixtures/plain.npy");
const FORTRAN_BIG_V3: &[u8] = include_bytes!("fixtures/fortran_big_v3.npy");
pub(super) const ODDITIES: &[u8] = include_bytes!("fixtures/oddities.npz");
const LAYOUTS: &[u8] = include_bytes!("fixtures/layouts.npz");

fn npy_with(descr: &str, order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}}}\n");
    let length = u16::try_from(header.len()).unwrap().to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), data].concat()
}

fn check_element<T: Element + PartialEq + Debug>(code: &str, from: impl Fn(u8) -> T) {
    let (dev, file) = (device(), file_with(LAYOUTS));
    let mut archive = Npz::open(&file).unwrap();
    let expected: Vec<T> = (0..24).map(from).collect();
    for layout in ["little_c", "little_fortran", "big_c", "big_fortran"] {
        let read = archive.read::<T>(&dev, &format!("{code}_{layout}")).unwrap();
        let copy = file_with("");
        write_npy(&copy, &read).unwrap();
        for array in [read, read_npy::<T>(&dev, &copy).unwrap()] {
            assert_eq!(array.shape(), [2, 3, 4]);
            assert_eq!(array.to_vec().unwrap(), expected, "{code}_{layout}");
        }
    }
}

#[test]
fn every_element_type_order_and_byte_order() {
    check_element("f4", f32::from);
    check_element("f8", f64::from);
    check_element("i4", i32::from);
    check_element("i8", i64::from);
    check_element("u1", u8::from);
    check_element("u4", u32::from);
    check_element("u8", u64::from);
    check_element("b1", |value| value != 0);
}

#[test]
fn every_stored_type_converts_to_f64() {
    let (dev, layouts, oddities) = (device(), file_with(LAYOUTS), file_with(ODDITIES));
    let mut archive = Npz::open(&layouts).unwrap();
    assert_eq!(archive.names().len(), 48);
    for name in archive.names() {
        let most = if name.starts_with("b1") { 1 } else { 24 };
        let expected: Vec<_> = (0..24).map(|value| f64::from(value.min(most))).collect();
        assert_eq!(archive.read_as_f64(&dev, &name).unwrap().to_vec().unwrap(), expected, "{name}");
    }
    let mut archive = Npz::open(&oddities).unwrap();
    let mut read = |name| archive.read_as_f64(&dev, name).unwrap().to_vec().unwrap();
    assert_eq!(read("halves"), [-1.5, 65504.0, 1.0 / 16777216.0, f64::NEG_INFINITY]);
    assert_eq!(read("signed"), [-32768.0, -1.0]);
}

#[test]
fn a_written_file_is_the_one_numpy_writes() {
    let (dev, file) = (device(), file_with(FORTRAN_BIG_V3));
    write_npy(&file, &read_npy::<f64>(&dev, &file).unwrap()).unwrap();
    assert_eq!(std::fs::read(&file).unwrap(), PLAIN);

    let transposed = dev.array(&[3, 2], &[0.0, 3.0, 1.0, 4.0, 2.0, 5.0]).unwrap();
    write_npy(&file, &transposed.permute(&[1, 0]).unwrap()).unwrap();
    assert_eq!(std::fs::read(&file).unwrap(), PLAIN);
}

#[test]
fn scalars_and_empty_arrays() {
    let (dev, file) = (device(), file_with(ODDITIES));
    let mut archive = Npz::open(&file).unwrap();
    for (name, shape, values) in [("scalar", &[][..], &[2.5][..]), ("empty", &[0, 3], &[])] {
        let copy = file_with("");
        write_npy(&copy, &archive.read::<f64>(&dev, name).unwrap()).unwrap();
        let array = read_npy::<f64>(&dev, &copy).unwrap();
        assert_eq!((array.shape(), &array.to_vec().unwrap()[..]), (shape, values));
    }
}

#[test]
fn a_file_of_several_pieces_keeps_its_order() {
    let length = (1 << 20) + 3;
    let data: Vec<u8> = (0..2 * length).map(|i| (i % 251) as u8).collect();
    let transposed: Vec<_> = (0..2 * length).map(|i| data[i % 2 * length + i / 2]).collect();
    for (order, shape, expected) in [
        ("False", format!("(2, {length})"), &data),
        ("True", format!("({length}, 2)"), &transposed),
    ] {
        let file = file_with(npy_with("|u1", order, &shape, &data));
        assert!(read_npy::<u8>(&device(), file).unwrap().to_vec().unwrap() == *expected, "{shape}");
    }
}

#[test]
fn any_byte_but_zero_is_true() {
    let file = file_with(npy_with("|b1", "False", "(3L,)", &[0, 2, 255]));
    assert_eq!(read_npy::<bool>(&device(), file).unwrap().to_vec().unwrap(), [false, true, true]);
}

#[test]
fn a_wrong_name_or_type_is_named() {
    let (dev, file) = (device(), file_with(ODDITIES));
    assert_refused(read_npy::<f32>(&dev, file_with(PLAIN)), "f64, not f32");
    assert_refused(read_npy::<f32>(&dev, &file), "Npz::open");
    let mut archive = Npz::open(&file).unwrap();
    for (name, cause) in [
        ("complex", "Complex<f64>"),
        ("text", "<U1"),
        ("records", "structured"),
        ("nope", "\"halves\""),
    ] {
        assert_refused(archive.read_as_f64(&dev, name), cause);
    }
}

#[test]
fn truncated_files_and_lying_headers() {
    let dev = device();
    let read = |bytes: &[u8]| read_npy_as_f64(&dev, file_with(bytes));
    for length in 0..PLAIN.len() {
        assert_refused(read(&PLAIN[..length]), "truncated");
    }
    assert_refused(read(&PLAIN.repeat(2)), "more after its array");
    assert_refused(read(b"\x93NUMPY\x02\x00\xff\xff\xff\xff"), "limit");
    assert_refused(read(&npy_with("<f8", "False", "(1000000000000,)", &[0; 8])), "truncated");
    for (shape, limit) in [
        ("(4294967296, 4294967296, 1)", "limit of 2^56"),
        ("(2305843009213693953,)", "limit of 2^56"),
        ("(1, 1, 1, 1, 1, 1, 1, 1, 1)", "the header: 9 axes are past the limit of 8"),
    ] {
        assert_refused(read(&npy_with("<f8", "False", shape, &[0; 8])), limit);
    }
    assert_refused(read(&npy_with("<f8", "False", "(-1,)", &[0; 8])), "damaged");
    assert_refused(read(&npy_with("<f8", "True", "(1,1,1,1,1,1,1,1,1)", &[0; 8])), "8");
    assert_refused(Npz::open(file_with(&ODDITIES[..ODDITIES.len() / 2])), "truncated");
}

#[test]
fn an_archive_that_overstates_a_size_is_refused() {
    const SIZE_IN_DIRECTORY_ENTRY: usize = 24;
    for (bytes, name) in [(ODDITIES, "scalar"), (LAYOUTS, "f4_little_c")] {
        let mut bytes = bytes.to_vec();
        let entry = bytes.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
        bytes[entry + SIZE_IN_DIRECTORY_ENTRY + 3] = 0x7f;
        let file = file_with(bytes);
        assert_refused(Npz::open(&file).unwrap().read_as_f64(&device(), name), "claims");
    }
}
