//! What is written reads back, and a failed write loses nothing.

use std::fs;

use warpmat::io::{MAX_LINE_BYTES, read_table, write_npy, write_table};

use super::{assert_refused, device, table};

/// Names, the fields that keep a spreadsheet from running them, and those of release 0.1.
const NAMES: [(&str, &str, &str); 20] = [
    ("slip rate", r#""slip rate""#, r#""slip rate""#),
    ("a,\"b\";\tc # d", "\"a,\"\"b\"\";\tc # d\"", "\"a,\"\"b\"\";\tc # d\""),
    ("=1+1", r#""'=1+1""#, r#""'=1+1""#),
    ("+x", r#""'+x""#, r#""'+x""#),
    ("-x", r#""'-x""#, r#""'-x""#),
    ("@x", r#""'@x""#, r#""'@x""#),
    (" =x", r#""' =x""#, r#""' =x""#),
    ("'x", r#""''x""#, r#""''x""#),
    ("1,5", r#""'1,5""#, r#""'1,5""#),
    ("#", r##""#""##, r#""'#""#),
    ("007", r#""007""#, r#""'007""#),
    ("2020", r#""2020""#, r#""'2020""#),
    ("_id", r#""_id""#, r#""'_id""#),
    ("march1", r#""march1""#, r#""'march1""#),
    ("Ⅳ", r#""Ⅳ""#, r#""'Ⅳ""#),
    ("inf", r#""inf""#, r#""'inf""#),
    ("NA", r#""NA""#, r#""'NA""#),
    ("TRUE", r#""TRUE""#, r#""'TRUE""#),
    ("SEPT2", r#""SEPT2""#, r#""'SEPT2""#),
    ("", r#""""#, r#""'""#),
];

#[test]
fn names_that_release_0_1_guarded_read_back() {
    for (name, _, field) in NAMES {
        assert_eq!(table(format!("{field},{field}\n1.0,2.0\n")).unwrap().names, [name; 2]);
    }
}

#[test]
fn any_two_names_read_back() {
    let (dev, folder) = (device(), tempfile::tempdir().unwrap());
    let values = dev.matrix([1, 2], &[f64::NAN, 1e300]).unwrap();
    for names in NAMES.iter().flat_map(|first| NAMES.map(|second| [first.0, second.0])) {
        for path in ["t.csv", "t.txt"].map(|file| folder.path().join(file)) {
            write_table(&path, &names, &values).unwrap();
            let read = read_table(&dev, &path).unwrap_or_else(|error| panic!("{names:?}: {error}"));
            assert_eq!(
                (read.names, read.values.shape()),
                (names.map(String::from).into(), &[1, 2][..])
            );
        }
    }
}

#[test]
fn names_with_no_rows_read_back() {
    let (dev, folder) = (device(), tempfile::tempdir().unwrap());
    let (path, values) = (folder.path().join("t.csv"), dev.matrix([0, 2], &[]).unwrap());
    for (name, ..) in NAMES {
        write_table(&path, &[name; 2], &values).unwrap();
        let read = super::table_with(fs::read(&path).unwrap(), |it| it.header = Some(true));
        assert_eq!(read.unwrap().names, [name; 2]);
    }
}

#[test]
fn names_stay_text_and_read_back() {
    let (dev, folder) = (device(), tempfile::tempdir().unwrap());
    for (file, delimiter) in [("t.CSV", ","), ("t.txt", "\t")] {
        for (name, field, _) in NAMES {
            for columns in 1..=2 {
                let (path, names) = (folder.path().join(file), vec![name; columns]);
                let values = dev.matrix([1, columns], &vec![1.0; columns]).unwrap();
                write_table(&path, &names, &values).unwrap();
                let header = vec![field; columns].join(delimiter);
                assert_eq!(fs::read_to_string(&path).unwrap().lines().next(), Some(&*header));
                assert_eq!(read_table(&dev, &path).unwrap().names, names);
            }
        }
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let (dev, folder) = (device(), tempfile::tempdir().unwrap());
    let path = folder.path().join("old.csv");
    fs::write(&path, "old").unwrap();
    let m = dev.matrix([1, 1], &[1.0]).unwrap();
    assert_refused(write_table(&path, &["a", "b"], &m), "2 names");
    assert_refused(write_table(&path, &["a\nb"], &m), "line break");
    assert_refused(write_table(&path, &[&"a".repeat(MAX_LINE_BYTES)], &m), "limit");
    assert_refused(
        write_table(&path, warpmat::io::NO_HEADER, &dev.matrix([2, 0], &[]).unwrap()),
        "no columns",
    );
    assert_refused(write_npy(folder.path().join("absent/a.npy"), &m), "a.npy");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
