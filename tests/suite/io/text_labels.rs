//! Tables with text in them, as people save them.

use std::io::Write;

use fastrand::Rng;
use warpmat::io::{ColumnKind, Table};

use super::text_errors::assert_all_refused;
use super::{table, table_with};

/// The cells of a column of labels, with `--` for a missing one.
fn labels(read: &Table, name: &str) -> Vec<String> {
    let labels = read.columns.column(name).and_then(|it| it.labels()).unwrap();
    let label = |code: Option<u32>| code.map_or("--", |it| &labels.dictionary[it as usize]).into();
    labels.codes.to_vec().unwrap().into_iter().map(label).collect()
}

#[track_caller]
fn assert_reads(text: impl AsRef<[u8]>, name: &str, expected: &[&str], values: &[f64]) {
    let shown = text.as_ref().escape_ascii().to_string();
    let read = table(text).unwrap_or_else(|error| panic!("{shown}: {error}"));
    assert_eq!(labels(&read, name), expected, "{shown}");
    assert_eq!(format!("{:?}", read.values.to_vec().unwrap()), format!("{values:?}"), "{shown}");
}

#[test]
fn layouts() {
    for (text, name) in [
        ("town,x\nNew York,1.5\nBath,2\n", "town"),
        ("x;town;\r\n1,5;New York;\r\n2;Bath;\r\n;;\r\n", "town"),
        ("Survey of 2024\n\ntown\tx\nNew York\t1.5\n# a note\nBath\t2\n", "town"),
        ("Report,,\nYear,2024,\n,town,x\n,New York,1.5\n,Bath,2\n", "town"),
        ("\"town\", \"x\"\n\"New York\", \"1.5\"\n\"Bath\", \"2\"\n", "town"),
        ("town x\n\"New York\"  1.5\nBath 2\n", "town"),
        ("#town,x\nNew York,1.5\nBath,2\n", "#town"),
        ("\"the\ntown\",x\nNew York,1.5\nBath,2\n", "the\ntown"),
        ("\"town\",\"2024\"\n\"New York\",1.5\n\"Bath\",2\n", "town"),
        ("New York,1.5\nBath,2\n", "0"),
        (",x\nNew York,1.5\nBath,2\n", "0"),
        ("\"x\"\n\"New York\" 1.5\n\"Bath\" 2\n", "0"),
    ] {
        assert_reads(text, name, &["New York", "Bath"], &[1.5, 2.0]);
    }
}

#[test]
fn the_first_row_may_have_gaps() {
    let nan = f64::NAN;
    assert_reads("town,x\nYork,\n,5\nBath,6\n", "town", &["York", "--", "Bath"], &[nan, 5.0, 6.0]);
    assert_reads("x,note\n1,\n2,see #5\n3,\n", "note", &["--", "see #5", "--"], &[1.0, 2.0, 3.0]);
    assert_reads("x,note\n1,new\n2,\n3,\n", "note", &["new", "--", "--"], &[1.0, 2.0, 3.0]);
}

#[test]
fn rows_above_one_that_lacks_its_label_are_no_title() {
    let nan = f64::NAN;
    assert_reads("town,x\nYork,\n7,3\nBath,4\n", "town", &["York", "7", "Bath"], &[nan, 3.0, 4.0]);
    assert_reads(
        "town,x\nYork,\nBath,\nNaN,5\nEly,6\n",
        "town",
        &["York", "Bath", "--", "Ely"],
        &[nan, nan, 5.0, 6.0],
    );
    let read = table("open,x\nfalse,\nfalse,\nNaN,2.5\n").unwrap();
    assert_eq!((read.names, read.columns.rows()), (vec!["x".into()], 3));
}

#[test]
fn an_inch_mark_may_stand_beside_a_cell_that_spans_lines() {
    let text = "size,note,n\n5\" pipe,\"a\nb\",1\nrod,c,2\n";
    assert_reads(text, "note", &["a\nb", "c"], &[1.0, 2.0]);
}

#[test]
fn labels_stay_as_written() {
    let text = "n,label\n1,#ff0000\n2,\"a \"\"b\"\",\r\n\r\n# c\"\n3,5\" pipe\n4,None\n5,007\n6,NA\n7,'=x\n";
    let expected = ["#ff0000", "a \"b\",\n\n# c", "5\" pipe", "None", "007", "--", "'=x"];
    assert_reads(text, "label", &expected, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    assert_reads("land,n\nNA,1\nZA,2\n", "land", &["NA", "ZA"], &[1.0, 2.0]);
    assert_reads("name,n\nNan,1\nInf,2\nBob,3\n", "name", &["Nan", "Inf", "Bob"], &[1.0, 2.0, 3.0]);
    assert_reads("name,n\nBob,1\nNaN,2\nAl,3\n", "name", &["Bob", "--", "Al"], &[1.0, 2.0, 3.0]);
    // A label says nothing about the decimal mark.
    assert_reads(
        "film;x\n2.5;0,5\nUp;1.234\nJaws;1\n",
        "film",
        &["2.5", "Up", "Jaws"],
        &[0.5, 1234.0, 1.0],
    );
}

#[test]
fn many_codes_among_integers_are_labels() {
    let ticket = |row| if row % 4 == 0 { format!("PC {row},1\n") } else { format!("{row},1\n") };
    let read = table(format!("ticket,n\n{}", String::from_iter((0..60).map(ticket)))).unwrap();
    assert_eq!(labels(&read, "ticket")[..2], ["PC 0", "1"]);
}

#[test]
fn text_alone() {
    assert_reads("pet,size\ncat,small\ndog,big\ncat,big\n", "pet", &["cat", "dog", "cat"], &[]);
    let text = "Bob Li,Paris\nAnn,Rome\n";
    assert_all_refused(&[(text, (1, 1), "`header`")]);
    let read = table_with(text, |options| options.header = Some(false)).unwrap();
    assert_eq!(
        (labels(&read, "0"), read.values.shape()),
        (vec!["Bob Li".into(), "Ann".into()], &[2, 0][..])
    );
    let times = table("at\n2024-01-15 10:30\n2024-01-16 11:00\n").unwrap();
    assert_eq!(times.columns.column("at").unwrap().kind(), ColumnKind::DateTime);
}

#[test]
fn a_fault_does_not_pass_for_a_label() {
    assert_all_refused(&[
        ("town,x\nYork,1\nBath,2O\nHull,3\n", (3, 2), "`labels`"),
        ("town,x\nYork,oops\nBath,2\nHull,3\n", (2, 1), "both be the header"),
        ("town,x\nYork,1\nBath,ND\nHull,ND\nEly,ND\n", (3, 2), "\"ND\" is not a number"),
        ("town,x,y\nYork,ND,\nBath,ND,ND\nHull,1,2\n", (3, 1), "both be the header"),
        ("town,x\nYork,$1\nBath,$2\n", (2, 2), "\"$1\" is not a number"),
        ("town,x\nYork,1\nBath,2\nTotal,3\n", (4, 1), "totals"),
        ("town,x\nYork,1\n#2 Bath,2\nHull,3\n", (3, 1), "a row or a comment"),
        ("x,town\n1,\"York\n2,Bath\n3,\"Hull\n", (2, 2), "left open"),
        ("town,x\n\"New\nYork\",1\nBath\nHull,3\n", (4, 2), "ragged"),
        ("town,x\nYork,1\nBath, Avon,2\nHull,3\n", (3, 3), "ragged"),
        ("town,x\nYork,1\nBath,2\n\nSource: census\n", (5, 2), "`skip_lines`"),
        ("town,2020,2021\nYork,1,2\nBath,3,4\n", (1, 1), "`header`"),
        ("0,1\nYork,1\nBath,3\n", (1, 1), "`header`"),
        ("town slip rate\nYork 1\nBath 3\n", (2, 3), "3 names"),
        ("x\n1\nYork,1\nBath,3\n", (3, 1), "`delimiter`"),
    ]);
}

#[test]
fn windows_1252_and_gzip() {
    let text = b"Ort;Temperatur \xb0C\r\nM\xfcnchen;1,5\r\nBesan\xe7on;2\r\n";
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(text).unwrap();
    let packed = packer.finish().unwrap();
    assert_reads(&packed, "Ort", &["München", "Besançon"], &[1.5, 2.0]);
    assert!(table(&packed[..packed.len() - 9]).is_err());
    for (bytes, name) in [
        (&b"\xb5m"[..], "µm"),
        (b"T (\xb0C)", "T (°C)"),
        (b"Preis \x80", "Preis €"),
        (b"Price (\xa3)", "Price (£)"),
        (b"Caf\xe9 cr\xe8me (\xa3)", "Café crème (£)"),
        (b"\xb5g/m\xb3 \xb1 1 \xb0C", "µg/m³ ± 1 °C"),
        (b"m\xb2", "m²"),
        (b"A\xf1o", "Año"),
        (b"Gr\xf6\xdfe", "Größe"),
        (b"Dur\xe9e", "Durée"),
        (b"S\xe3o Paulo", "São Paulo"),
        (b"Troms\xf8", "Tromsø"),
        (b"Citt\xe0", "Città"),
    ] {
        assert_eq!(table([bytes, b",y\n1,2\n"].concat()).unwrap().names, [name, "y"]);
    }
}

#[test]
fn old_encodings_of_other_scripts_are_told_by_their_text() {
    for (bytes, towns) in [
        (&b"\xcc\xee\xf1\xea\xe2\xe0 \xca\xe0\xe7\xe0\xed\xfc"[..], "Москва Казань"),
        (
            b"\x93\x8c\x8b\x9e \x91\xe5\x8d\xe3 \x82\xb3\x82\xa2\x82\xbd\x82\xdc",
            "東京 大阪 さいたま",
        ),
    ] {
        let rows = bytes.split(|&byte| byte == b' ').map(|town| [town, b";1\r\n"].concat());
        let text = [b"town;n\r\n".to_vec(), rows.flatten().collect()].concat();
        assert_eq!(labels(&table(text).unwrap(), "town").join(" "), towns);
    }
}

#[test]
fn any_labels_read_back_beside_any_delimiter() {
    const PARTS: [&str; 10] = ["a", "é", " ", ",", ";", "\t", "\"", "\n", "#", "7"];
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let (delimiter, rows) = (rng.choice([",", ";", "\t"]).unwrap(), rng.usize(1..8));
        let label = |_| format!("x{}y", String::from_iter((0..4).map(|_| PARTS[rng.usize(..10)])));
        let expected = Vec::from_iter((0..rows).map(label));
        let values = Vec::from_iter((0..rows).map(|row| row as f64 + 0.5));
        let mut text = format!("label{delimiter}value\n");
        for (label, value) in expected.iter().zip(&values) {
            // As Python's and Excel's writers quote.
            let is_quoted = label.contains(['"', '\n']) || label.contains(delimiter);
            let cell = if is_quoted {
                format!("\"{}\"", label.replace('"', "\"\""))
            } else {
                label.clone()
            };
            text += &format!("{cell}{delimiter}{value}\n");
        }
        assert_reads(text, "label", &Vec::from_iter(expected.iter().map(String::as_str)), &values);
    }
}
