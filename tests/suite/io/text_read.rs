//! Text as people save it gives the numbers of a clean file.

use warpmat::io::{Decimal, Delimiter};

use super::{table, table_with};
use crate::common::assert_same;

const VALUES: [f64; 4] = [1200.0, -0.25, 3.5, 4.0];

#[track_caller]
fn assert_reads(text: impl AsRef<[u8]>, names: &[&str]) {
    let shown = String::from_utf8_lossy(text.as_ref()).into_owned();
    let table = table(text).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    assert_eq!(table.names, names, "{shown:?}");
    assert_eq!(table.values.shape(), [2, 2], "{shown:?}");
    assert_eq!(table.values.to_vec().unwrap(), VALUES, "{shown:?}");
}

#[test]
fn delimiters_line_ends_and_comments() {
    for text in [
        "1200,-0.25\n3.5,4\n",
        "1200;-0.25\r\n3.5;4",
        "1200\t-0.25\r3.5\t4\r",
        "  1200   -0.25 \n\t3.5 \t 4\n",
        "1200\t-0.25\n3.5   4\n",
        "1200,\t-0.25\n3.5 , 4\n",
        "\u{feff}1200,-0.25\n\n  \n3.5,4\n\n",
        "# x, y\n1200 -0.25 # first\n  # 7 8\n3.5 4#last\n",
        "\"1200\",\"-0.25\"\n\"3.5\",\"4\"\n",
        ",,,\n,1200,-0.25,\n,3.5,4,\n,,,\n",
        "1200\t-0.25\t#first\n3.5\t4\n",
        "1200,-0.25\n3.5,4,#last\n",
        "sep=;\n1200;-0.25\n3.5;4\n",
    ] {
        assert_reads(text, &[]);
    }
}

#[test]
fn spellings_of_numbers() {
    for text in [
        "1.2D+03 -2.5d-1\n+3.5 4.\n",
        "1.2E3 \u{2212}.25\n35e-1 004\n",
        "1200;-0,25\n3,5;4\n",
        "1200,0 -0,25\n3,5 4\n",
        "1 200;-0,25\n3,5;4\n",
        "1.200;-0,25\n3,5;4\n",
        "1\u{a0}200\t-2,5E-01\n3,500\t4\n",
        "\"1,200\",-0.25\n3.5,4\n",
        "1200,\"-0,25\"\n\"3,5\",4\n",
    ] {
        assert_reads(text, &[]);
    }
    let special = table("NaN nan inf -Infinity").unwrap().values.to_vec().unwrap();
    assert!(special[0].is_nan() && special[1].is_nan());
    assert_eq!(special[2..], [f64::INFINITY, f64::NEG_INFINITY]);
}

#[test]
fn numbers_of_any_length_are_the_nearest_f64() {
    let mut rng = fastrand::Rng::with_seed(0);
    let cells = Vec::from_iter((0..2000).map(|_| {
        let sign = if rng.bool() { "-" } else { "" };
        let mut digits = || String::from_iter((0..rng.usize(1..15)).map(|_| rng.digit(10)));
        format!("{sign}{}.{}", digits(), digits())
    }));
    let expected = Vec::from_iter(cells.iter().map(|cell| cell.parse::<f64>().unwrap()));
    for mark in [".", ","] {
        let text = cells.join("\t1\n").replace('.', mark) + "\t1";
        let read = table(text).unwrap().columns.column("0").unwrap().numbers().unwrap();
        assert!(read.to_vec().unwrap().into_iter().flatten().eq(expected.iter().copied()));
    }
}

#[test]
fn headers() {
    for (header, names) in [
        ("x,y", ["x", "y"]),
        (" slip rate , Sample #,", ["slip rate", "Sample #"]),
        ("x,y # in metres", ["x", "y"]),
        ("\"a,\"\"b\"\"\", \"c # d\"", ["a,\"b\"", "c # d"]),
        ("Na,K", ["Na", "K"]),
        ("x,2theta", ["x", "2theta"]),
        (",y", ["", "y"]),
    ] {
        assert_reads(format!("{header}\n1200,-0.25\n3.5,4\n"), &names);
    }
    assert_reads("x y\n1200\t-0.25\n3.5\t4\n", &["x", "y"]);
    assert_reads("x\tslip rate\n1200 -0.25\n3.5 4\n", &["x", "slip rate"]);
    assert_eq!(table("slip rate\n1\n").unwrap().names, ["slip rate"]);
}

#[test]
fn titles_are_kept_apart() {
    for (title, rest) in [
        ("Survey of 2024", "x,y\n1200,-0.25\n3.5,4"),
        ("Report,", ",\nx,y\n1200,-0.25\n3.5,4"),
        ("Exported,2024", "x,y\n1200,-0.25\n3.5,4"),
        ("Fault slip", "x y\n1200 -0.25\n3.5 4"),
        ("Run 12", "x y\n1200 -0.25\n3.5 4"),
        ("2024 survey of the fault", "x y\n1200 -0.25\n3.5 4"),
    ] {
        let text = format!("{title}\n{rest}");
        assert_reads(&text, &["x", "y"]);
        assert_eq!(table(text).unwrap().title, [title]);
    }
    assert_eq!(table("Report\n\"\"\nx\n1\n").unwrap().names, ["x"]);
    assert_reads("Survey of 12 sites\n1200 -0.25\n3.5 4\n", &[]);
}

#[test]
fn a_long_run_of_empty_lines_takes_linear_time() {
    assert_reads("\"\",\"\"\n".repeat(50_000) + "x,y\n1200,-0.25\n3.5,4\n", &["x", "y"]);
}

#[test]
fn byte_order_marks_and_comments_in_other_encodings() {
    let text = "\u{feff}µ\ty\r\n1200\t-0.25\r\n3.5\t4\r\n";
    assert_reads(text, &["µ", "y"]);
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_reads(Vec::from_iter(text.encode_utf16().flat_map(to_bytes)), &["µ", "y"]);
    }
    assert_reads(b"# 20 \xb0C\n1200 -0.25\n3.5 4\n", &[]);
}

#[test]
fn the_file_settles_what_one_row_leaves_open() {
    for (text, expected) in [
        ("x,y\n1,234\n", vec![1.0, 234.0]),
        ("1,5\n2,-6\n", vec![1.0, 5.0, 2.0, -6.0]),
        ("1,2,3\n", vec![1.0, 2.0, 3.0]),
        ("1,234 7\n0,5 8\n", vec![1.234, 7.0, 0.5, 8.0]),
        ("1,234 7\n0.5 8\n", vec![1234.0, 7.0, 0.5, 8.0]),
        ("1.234 7\n", vec![1.234, 7.0]),
        ("\"23,49\"\n\"20,5\"\n", vec![23.49, 20.5]),
    ] {
        assert_eq!(table(text).unwrap().values.to_vec().unwrap(), expected, "{text:?}");
    }
}

#[test]
fn options_settle_the_rest() {
    let read = |delimiter, decimal| {
        let table = table_with("1,234\n", |o| (o.delimiter, o.decimal) = (delimiter, decimal));
        table.unwrap().values.to_vec().unwrap()
    };
    assert_eq!(read(Some(Delimiter::Comma), None), [1.0, 234.0]);
    assert_eq!(read(None, Some(Decimal::Comma)), [1.234]);
    assert_eq!(read(Some(Delimiter::Whitespace), Some(Decimal::Point)), [1234.0]);

    let thousands = table_with("1 234,5\n2 345,5\n", |o| o.delimiter = Some(Delimiter::Tab));
    assert_eq!(thousands.unwrap().values.to_vec().unwrap(), [1234.5, 2345.5]);

    let years = table_with("site,2024\n1,2\n", |o| o.header = Some(true)).unwrap();
    assert_eq!(years.names, ["site", "2024"]);
    let no_rows = table_with("x,y\n", |o| o.header = Some(true)).unwrap();
    assert_eq!(no_rows.values.shape(), [0, 2]);
    let skipped = table_with("x,y\ns,m\n1,2\nTotal,2\n", |o| o.skip_lines = vec![4, 2]).unwrap();
    assert_eq!(skipped.names, ["x", "y"]);
    assert_eq!(skipped.values.to_vec().unwrap(), [1.0, 2.0]);
}

#[test]
fn missing_values_read_as_nan_and_their_rows_stay() {
    const N: f64 = f64::NAN;
    for (text, columns, expected) in [
        ("1,,3\nNA,n/a,#N/A\n", 3, &[1.0, N, 3.0, N, N, N][..]),
        ("#N/A;2\n3;\n", 2, &[N, 2.0, 3.0, N]),
        ("x y\nNA 2\n", 2, &[N, 2.0]),
        (",2,\n4,5,6\n", 3, &[N, 2.0, N, 4.0, 5.0, 6.0]),
        ("x,y,z\n,2,\n,5,\n", 3, &[N, 2.0, N, N, 5.0, N]),
        ("1\t2\n\t\n3\t4\n\t\n", 2, &[1.0, 2.0, N, N, 3.0, 4.0]),
        (",\nx,y\n,\n1,2\n\n,\n# c\n3,4\n,\n,\n", 2, &[N, N, 1.0, 2.0, N, N, 3.0, 4.0]),
        (",x,y,\n,,,\n,1,2,\n", 2, &[N, N, 1.0, 2.0]),
        ("\"x\",\"y\"\n\"\",\"\"\n1.5,2\n", 2, &[N, N, 1.5, 2.0]),
        ("x\n\"\"\n1.0\n\"\"\n", 1, &[N, 1.0, N]),
        ("1 2\n\t\n3 4\n", 2, &[1.0, 2.0, 3.0, 4.0]),
    ] {
        let values = table(text).unwrap_or_else(|error| panic!("{text:?}: {error}")).values;
        assert_eq!(values.shape()[1], columns, "{text:?}");
        assert_same(&values.to_vec().unwrap(), expected, text);
    }
}
