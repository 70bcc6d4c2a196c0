//! Matrix Market and SciPy's files.

use std::io::Write;
use std::path::Path;

use warpmat::io::{read_matrix_market, read_sparse_npz};
use warpmat::{Csr, Result};

use crate::common::{assert_refused, unchecked_device};

const SAVED: [f32; 12] = [0.0, 1.5, 0.0, -2.0, 0.0, 0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 4.0];

fn with_file<T>(bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("matrix");
    std::fs::write(&path, bytes).unwrap();
    read(&path)
}

fn market(text: impl AsRef<[u8]>) -> Result<Csr<f32>> {
    with_file(text.as_ref(), |path| read_matrix_market(&unchecked_device(), path))
}

fn scipy(bytes: &[u8]) -> Result<Csr<f32>> {
    with_file(bytes, |path| read_sparse_npz(&unchecked_device(), path))
}

fn dense(kind: &str, body: &str) -> Result<Vec<f32>> {
    market(format!("%%MatrixMarket matrix {kind}\n{body}"))?.to_dense()?.to_vec()
}

#[test]
fn each_of_scipys_files_holds_the_same_matrix() -> Result<()> {
    let archives: [&[u8]; 3] = [
        include_bytes!("fixtures/csr.npz"),
        include_bytes!("fixtures/csc.npz"),
        include_bytes!("fixtures/coo.npz"),
    ];
    for a in archives.map(scipy).into_iter().chain([market(include_bytes!("fixtures/general.mtx"))])
    {
        let a = a?;
        assert_eq!(
            (a.shape(), a.columns().to_vec()?, a.to_dense()?.to_vec()?),
            ([3, 4], vec![1, 3, 0, 3], SAVED.into())
        );
    }
    Ok(())
}

#[test]
fn an_archive_that_will_not_do_says_why() {
    assert_refused(scipy(include_bytes!("fixtures/dia.npz")), &["\"dia\"", "tocsr"]);
    assert_refused(
        scipy(include_bytes!("fixtures/complex.npz")),
        &["complex values are not supported"],
    );
    assert_refused(scipy(include_bytes!("fixtures/huge.npz")), &["entry 3", "f32"]);
    assert_refused(
        scipy(include_bytes!("fixtures/bad_row.npz")),
        &["read_sparse_npz", "entry 2", "row 3"],
    );
    assert_refused(scipy(include_bytes!("../io/fixtures/layouts.npz")), &["no array \"format\""]);
    assert_refused(scipy(&include_bytes!("fixtures/csr.npz")[..500]), &["truncated"]);
}

#[test]
fn each_kind_of_matrix_market_file() -> Result<()> {
    assert_eq!(dense("coordinate pattern general", "1 2 1\n1 2")?, [0.0, 1.0]);
    assert_eq!(dense("coordinate integer general", "1 1 2\n1 1 2\n1 1 +3")?, [5.0]);
    assert_eq!(dense("coordinate real symmetric", "2 2 2\n1 2 7\n2 2 1")?, [0.0, 7.0, 7.0, 1.0]);
    assert_eq!(dense("coordinate real skew-symmetric", "2 2 1\n2 1 .5")?, [0.0, -0.5, 0.5, 0.0]);
    assert_eq!(dense("coordinate real general", "1 2 0")?, [0.0, 0.0]);
    assert_eq!(dense("array real general", "2 2\n1\n2\n0\n4")?, [1.0, 0.0, 2.0, 4.0]);
    assert_eq!(dense("array real symmetric", "2 2\n1\n2\n3")?, [1.0, 2.0, 2.0, 3.0]);
    assert_eq!(
        dense("array real skew-symmetric", "3 3\n1\n2\n3")?,
        [0.0, -1.0, -2.0, 1.0, 0.0, -3.0, 2.0, 3.0, 0.0]
    );
    Ok(())
}

#[test]
fn a_file_as_people_save_it_reads_as_a_clean_one() -> Result<()> {
    let text = "\u{feff}%%MatrixMarket MATRIX Coordinate Real General \r\n% Zürich\r\n\r\n 3\t4 4\r\n\
                3 4 0.4D+01\r\n1 2 15e-1 % note\r\n\r\n1   4 -2.\r\n3 1 3\r\n\r\n";
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), text.replace('\n', "").into(), packer.finish().unwrap(), utf16] {
        assert_eq!(market(bytes)?.to_dense()?.to_vec()?, SAVED);
    }
    Ok(())
}

#[test]
fn a_malformed_file_says_where() {
    let general = |body| dense("coordinate real general", body);
    assert_refused(market(""), &["line 1", "%%MatrixMarket"]);
    assert_refused(dense("coordinate complex general", ""), &["line 1, column 4", "complex"]);
    assert_refused(general("% nothing"), &["before its line of sizes"]);
    assert_refused(general("2 2"), &["line 2", "2 fields, not 3"]);
    assert_refused(general("2 3000000000 1"), &["line 2, column 2", "2147483647"]);
    assert_refused(general("2 2 1\n0 1 1"), &["line 3, column 1", "from 1 to 2"]);
    assert_refused(general("2 2 1\n%\n1 3 1"), &["line 4, column 2", "the column"]);
    assert_refused(general("2 2 1\n1 1 1,5"), &["line 3, column 3", "1,5"]);
    assert_refused(general("2 2 1\n1 1 1e39"), &["line 3", "range of f32"]);
    assert_refused(general("2 2 1\n1 1 1 0"), &["line 3, column 4", "4 fields"]);
    assert_refused(general("2 2 1\n1 1 1\n2 2 1"), &["line 4", "more than the 1"]);
    assert_refused(general("2 2 4000000000\n1 1 1"), &["truncated", "1 of its 4000000000"]);
    assert_refused(dense("coordinate real symmetric", "2 3 0"), &["line 2", "[2, 3]"]);
    assert_refused(
        dense("coordinate real symmetric", "2 2 2\n2 1 1\n1 2 1"),
        &["line 4", "one triangle"],
    );
    assert_refused(
        dense("coordinate real skew-symmetric", "2 2 1\n1 1 1"),
        &["line 3", "diagonal"],
    );
}
