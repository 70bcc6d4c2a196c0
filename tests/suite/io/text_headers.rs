//! Headers that look like comments or rows, and rows that look like headers.

use super::{table, table_with};

#[track_caller]
fn assert_names(text: &str, names: &[&str], shape: [usize; 2]) {
    let read = table(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(read.names, names, "{text:?}");
    assert_eq!(read.values.shape(), shape, "{text:?}");
}

#[test]
fn a_header_may_start_with_a_hash() {
    assert_names("# of items,gc\n1,0.5\n", &["# of items", "gc"], [1, 2]);
    assert_names("Title\n# x\ty\n1\t0.5\n", &["# x", "y"], [1, 2]);
    assert_names("# of items\n1\n2\n", &["# of items"], [2, 1]);
    let told = table_with("# of items,gc\n1,0.5\n", |options| options.header = Some(true)).unwrap();
    assert_eq!((told.names.len(), told.values.shape()), (2, &[1, 2][..]));
    for comment in ["# made by hand, in May", "# a,b,c", "# a,b\n", "# 3,4"] {
        assert_names(&format!("{comment}\n1,0.5\n"), &[], [1, 2]);
    }
}

#[test]
fn r_has_no_name_above_the_names_of_its_rows() {
    assert_names("\"a\" \"b\"\n\"1\" 0.5 NA\n", &["", "a", "b"], [1, 3]);
    assert_names("\"2020\",\"2021\"\n\"7\",0.5,1\n", &["", "2020", "2021"], [1, 3]);
    assert_names("a\tb\n1\t0.5\t3\n2\t1.5\t4\n", &["", "a", "b"], [2, 3]);
    assert_names("Fault slip\n1 0.5 3\n2 1.5 4\n", &[], [2, 3]);
    assert_names("Results\n\"0,5\",7\n\"1,5\",8\n", &[], [2, 2]);
    assert_names("Results\n1\t0.5\n2\t1.5\n", &[], [2, 2]);
}

#[test]
fn a_quoted_line_over_bare_numbers_is_a_header() {
    assert_names("\"2020\",\"2021\"\n\n1,2\n", &["2020", "2021"], [1, 2]);
    assert_names("Rainfall\n\"0\";\"1\"\n0,5;2\n", &["0", "1"], [1, 2]);
    assert_names("\"1\",\"2\"\n\"3\",\"4\"\n", &[], [2, 2]);
    assert_names("x,y\n\"1\",\"2\"\n3,4\n", &["x", "y"], [2, 2]);
    assert_names("\"0,5\",\"1,5\"\n3,4\n", &[], [2, 2]);
}

#[test]
fn a_detail_of_the_title_is_no_row() {
    assert_names("Author;Bob\nYear;2024\n;x\n;67\n;41\n", &["x"], [2, 1]);
    assert_names("Year,2024\n\"x\",\"y\"\n\"1.5\",\"2\"\n", &["x", "y"], [1, 2]);
}

#[test]
fn a_first_row_that_counts_is_a_row_unless_fractions_set_it_apart() {
    assert_names("0,1,2\n3,4,5\n", &[], [2, 3]);
    assert_names("0\n0.5\n1\n", &[], [3, 1]);
    assert_names("x,y\n0,1\n0.5,1.5\n", &["x", "y"], [2, 2]);
    for (header, rows) in [(true, 1), (false, 2)] {
        let read = table_with("0,1\n0.5,1.5\n", |options| options.header = Some(header)).unwrap();
        assert_eq!(read.values.shape(), [rows, 2]);
    }
}

#[test]
fn small_integers_between_spaces_need_no_header() {
    assert_names("1 100\n2 200\n3 300\n", &[], [3, 2]);
    assert_names("100 200 300\n400 500 600\n", &[], [2, 3]);
}
