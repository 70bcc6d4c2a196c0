//! Text that is ambiguous, ragged or not a number is refused, with its line and column.

use std::process::Command;

use warpmat::Error;
use warpmat::io::{MAX_LINE_BYTES, read_table};

use super::{assert_refused, device, table, table_with};

#[track_caller]
pub fn assert_all_refused(cases: &[(&str, (usize, usize), &str)]) {
    for &(text, place, cause) in cases {
        let result = table(text);
        match &result {
            Err(Error::Text { line, column, .. }) => {
                assert_eq!((*line, *column), place, "{text:?}")
            }
            other => panic!("{text:?} gave {other:?}"),
        }
        assert_refused(result, cause);
    }
}

#[test]
fn cells_that_are_not_numbers() {
    assert_all_refused(&[
        ("1 2\r\n\r\n# c\r\n3 x4\r\n", (4, 2), "\"x4\" is not a number"),
        ("1,2,3\n4,-,6\n", (2, 2), "write NaN"),
        ("1,2,3\n#DIV/0!,5,6\n", (2, 1), "#DIV/0!"),
        ("1 2\n3 1.#INF\n", (2, 2), "1.#INF"),
        ("1 2\n3 1e999\n", (2, 2), "too large"),
        ("1 2\n3 2024-01-02\n", (2, 2), "not a number"),
        ("1 2\n3 1.2.3\n", (2, 2), "not a number"),
        ("1 2\n3 4\nTotal 6\n", (3, 1), "Total"),
        ("0.5;1\n0,5;1\n", (2, 1), "decimal point that line 1 uses"),
    ]);
}

#[test]
fn a_damaged_first_row_is_no_header_or_title() {
    assert_all_refused(&[
        ("1,oops,3\n4,5,6\n", (1, 2), "`header`"),
        ("x,y,z\n1,oops,3\n4,5,6\n", (2, 2), "oops"),
        ("x,y\n-,-\n4,5\n", (2, 1), "write NaN"),
        ("x y z\n1 2O\n4 5 6\n", (2, 2), "2O"),
        ("1O.5\n2\n", (1, 1), "1O.5"),
        ("x\nabout 3\n2\n", (2, 1), "about"),
        ("x\noops\n2\n", (2, 1), "both be the header"),
        ("1;x\n2,5,6\n", (1, 1), "not a number"),
    ]);
    assert_refused(table_with("x y\n1 2\n", |o| o.header = Some(false)), "line 1, column 1");
}

#[test]
fn ragged_rows() {
    assert_all_refused(&[
        ("1 2 3\n4 5\n", (2, 3), "ragged"),
        ("1,2,3\n,\n4,5,6\n", (2, 3), "ragged"),
        ("x,y,z\n,\n4,5,6\n", (2, 3), "ragged"),
        ("1 2\n4 5 6\n", (2, 3), "ragged"),
        ("1,2,\n3,4\n5,6,7\n", (2, 3), "ragged"),
        ("x,y,z\n1,2\n4,5\n", (2, 3), "3 names"),
        ("x,y\n1,234.5,3\n", (2, 3), "2 names"),
        ("x\ty\n1 23\t5\n", (2, 3), "names"),
    ]);
}

#[test]
fn ambiguity_names_the_option_that_settles_it() {
    assert_all_refused(&[
        ("1,234\n5,678\n", (1, 1), "`delimiter`"),
        ("speed\n299,85\n300,07\n", (2, 1), "`delimiter`"),
        ("1 234,5\n2 345,5\n", (1, 1), "thousands"),
        ("amount\n1 234\n2 345\n", (2, 1), "thousands"),
        ("1 234.5   5 678\n", (1, 1), "thousands"),
        ("0,1,2\n0.5,0.25,1.0\n", (1, 1), "`header`"),
        ("0\t1\n7\t0,5\n", (1, 1), "`header`"),
        ("0\n0.5\n", (1, 1), "`header`"),
        (",0,1\n0,5,6\n", (1, 1), "`header`"),
        ("2020 2021\n1.5 2.5\n", (1, 1), "`header`"),
        ("\"2020\",\"2021\"\n", (1, 1), "`header`"),
        ("1,5\n2\n", (2, 2), "`delimiter`"),
        ("speed\n300\n299,85\n1.5\n", (4, 1), "decimal comma"),
        ("7;1,234\n8;9\n", (1, 2), "`decimal`"),
        ("7;1.234\n8;9\n", (1, 2), "`decimal`"),
        ("7\t1.234\n8\t1,234\n", (2, 2), "`decimal`"),
        ("site,2024\n1,2\n", (1, 1), "`header`"),
        ("t,x\ns,m\n1,2\n", (2, 1), "`skip_lines`"),
        ("t x\n(s) (m)\n1 2\n", (2, 1), "`skip_lines`"),
    ]);
}

#[test]
fn files_that_hold_no_table() {
    assert_refused(table(""), "no rows");
    assert_refused(table("# only a comment\n"), "no rows");
    assert_refused(table("x,y\n"), "no rows");
    assert_refused(table(b"PK\x03\x04\x14\0\x06\0\n1,2\n"), "UTF-8");
    let folder = tempfile::tempdir().unwrap();
    assert_refused(read_table(&device(), folder.path().join("absent.csv")), "absent.csv");
}

#[test]
fn the_line_limit_is_exact() {
    let comment = "#".repeat(MAX_LINE_BYTES);
    assert_eq!(table(format!("1\n{comment}\n")).unwrap().values.shape(), [1, 1]);
    assert_refused(table(format!("1\n{comment}#\n")), "line 2, column 1: the line is over");
}

#[test]
fn integers_are_not_merged() {
    let ids = "id\n9007199254740992\n9007199254740993\n";
    assert_all_refused(&[
        (ids, (3, 1), "\"9007199254740993\" would become 9007199254740992"),
        ("1;-9.007.199.254.740.993\n", (1, 2), "`round_integers`"),
        ("1700000000000000100\n", (1, 1), "`round_integers`"),
    ]);
    let rounded = table_with(ids, |options| options.round_integers = true).unwrap();
    assert_eq!(rounded.values.to_vec().unwrap(), [2f64.powi(53); 2]);
    let floats = table("1152921504606846976 123456789012345680000 1.234567890123456789e18\n");
    assert_eq!(floats.unwrap().values.shape(), [1, 3]);
}

#[test]
fn a_table_that_does_not_fit_the_memory_is_an_error() {
    const LIMITED: &str = "WARPMAT_TEST_TABLE";
    if let Some(path) = std::env::var_os(LIMITED) {
        let dev = warpmat::Device::simulator();
        let status = std::fs::read_to_string("/proc/self/statm").unwrap();
        let pages: usize = status.split(' ').next().unwrap().parse().unwrap();
        let limit = format!("--as={}", pages * 4096 + (8 << 20));
        let own = format!("--pid={}", std::process::id());
        assert!(Command::new("prlimit").args([own, limit]).status().unwrap().success());
        return assert!(matches!(read_table(&dev, path), Err(Error::OutOfMemory { .. })));
    }
    if Command::new("prlimit").arg("--version").output().is_err() {
        return crate::common::skip("it needs `prlimit`");
    }
    // Each of these has two readings, and both are kept.
    let file = super::file_with("1.234\n".repeat(1 << 21));
    let child = Command::new(std::env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact"])
        .envs([(LIMITED, file.path().as_os_str()), ("MALLOC_ARENA_MAX", "1".as_ref())])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&child.stdout).contains("1 passed"), "{child:?}");
}

#[test]
fn a_row_that_starts_with_a_hash_is_not_dropped() {
    assert_all_refused(&[
        ("a;b\n1;1,5\n#NV;3\n3;4\n", (3, 1), "\"#NV\" is not a number"),
        ("a,b\n########,2\n3,4\n", (2, 1), "start a comment with"),
        ("1\t2\n#1001\t7.5\n", (2, 1), "#1001"),
        ("1\n#NV\n3\n", (2, 1), "#NV"),
        ("1 2\n#WERT! 3\n", (2, 1), "#WERT!"),
        ("a;b\n1;2\n#N/D;#N/D\n", (3, 1), "#N/D"),
        ("a;b\n1;2\n####;####\n", (3, 1), "####"),
    ]);
    assert_eq!(table("#TIME\n1\n#####\n2\n#END\n").unwrap().values.shape(), [2, 1]);
    let read = table("#version,2\n#,total\n1,2\n# 3,4\n#see,above\n#,,\n").unwrap();
    assert_eq!(read.names, ["#", "total"]);
    assert_eq!(read.values.shape(), [1, 2]);
    warpmat::io::write_table(super::file_with(""), &read.names, &read.values).unwrap();
}
