//! Each kind of column, and its way onto the device.

use warpmat::io::{ColumnKind, TimeUnit, read_columns};
use warpmat::{Partitions, Result};

use super::text_errors::assert_all_refused;
use super::{assert_refused, device, file_with, table, table_with};
use crate::common::assert_same;

const SALES: &str = "shop,day,sold,open,price,at\n\
                     York,2024-02-29,7,true,2.5,09:30\n\
                     Bath,,NA,FALSE,NaN,\n\
                     ,1969-12-31,-3,,,23:59:59.5\n\
                     York,2024-03-01,1,True,4,00:00\n";

/// The only column of the `cells`, in `unit`s.
fn times(cells: &[&str], format: Option<&str>, unit: TimeUnit) -> Result<Vec<Option<i64>>> {
    let text = String::from_iter(cells.iter().map(|cell| format!("{cell};1\n")));
    let read = table_with(format!("when;n\n{text}"), |it| it.date_format = format.map(Into::into))?;
    read.columns.column("when")?.times(unit)?.to_vec()
}

#[test]
fn each_kind_has_its_values_and_gaps() -> Result<()> {
    use ColumnKind::{Boolean, Date, Integer, Label, Number, TimeOfDay};
    let read = table(SALES)?;
    let kinds = Vec::from_iter(read.columns.iter().map(|column| column.kind()));
    assert_eq!(kinds, [Label, Date, Integer, Boolean, Number, TimeOfDay]);
    assert_eq!((read.names, read.columns.rows()), (vec!["sold".into(), "price".into()], 4));
    let nan = f64::NAN;
    assert_same(&read.values.to_vec()?, &[7.0, 2.5, nan, nan, -3.0, nan, 1.0, 4.0], "values");

    let column = |name| read.columns.column(name);
    let days = column("day")?.times(TimeUnit::Days)?;
    assert_eq!(days.to_vec()?, [Some(19_782), None, Some(-1), Some(19_783)]);
    assert_eq!(column("sold")?.integers::<i8>()?.to_vec()?, [Some(7), None, Some(-3), Some(1)]);
    assert_eq!(column("open")?.booleans()?.to_vec()?, [Some(true), Some(false), None, Some(true)]);
    assert_eq!(column("price")?.numbers()?.validity().to_vec()?, [true, true, false, true]);
    let at = column("at")?.times(TimeUnit::Milliseconds)?;
    assert_eq!(at.to_vec()?, [Some(34_200_000), None, Some(86_399_500), Some(0)]);
    Ok(())
}

#[test]
fn labels_are_keys() -> Result<()> {
    let read = read_columns(&device(), file_with(SALES))?;
    let shops = read.column("shop")?.labels()?;
    assert_eq!(shops.dictionary, ["Bath", "York"]);
    let sold = read.column("sold")?.integers::<i64>()?;
    let before = Partitions::groups(&shops.codes)?.lag(&sold, 1)?;
    assert_eq!(before.to_vec()?, [None, None, None, Some(7)]);
    Ok(())
}

#[test]
fn a_column_refuses_what_it_cannot_be() -> Result<()> {
    let read = table(SALES)?.columns;
    assert_refused(read.column("Shop"), "no column \"Shop\" among [\"shop\", \"day\"");
    assert_refused(read.column("shop")?.numbers(), "holds text; call `labels`");
    assert_refused(read.column("price")?.integers::<i64>(), "holds numbers");
    assert_refused(read.column("sold")?.integers::<u64>(), "row 2: -3 does not fit u64");
    assert_refused(read.column("at")?.times(TimeUnit::Seconds), "row 2: the time needs a shorter");
    assert_refused(times(&["9999-12-31"], None, TimeUnit::Nanoseconds), "needs a longer unit");
    assert_refused(table("x,x\n1,2\n")?.columns.column("x"), "several columns");
    Ok(())
}

#[test]
fn integers_keep_64_bits() -> Result<()> {
    let text = "id,hash,float\n,,\n9007199254740993,18446744073709551615,9007199254740993.0\n\
                -9223372036854775807,1,1\n";
    let read = read_columns(&device(), file_with(text))?;
    let ids = read.column("id")?.integers::<i64>()?;
    assert_eq!(ids.to_vec()?, [None, Some((1 << 53) + 1), Some(-i64::MAX)]);
    assert_eq!(read.column("hash")?.integers::<u64>()?.to_vec()?, [None, Some(u64::MAX), Some(1)]);
    assert_eq!(read.column("float")?.kind(), ColumnKind::Number);
    assert_refused(read.column("id")?.numbers(), "`round_integers`");
    assert_refused(table(text), "`read_columns` keeps");
    let past = read_columns(&device(), file_with("id\n18446744073709551617\n"))?;
    assert_refused(past.column("id")?.integers::<u64>(), "holds numbers");
    assert_refused(past.column("id")?.numbers(), "no f64 equals");
    Ok(())
}

#[test]
fn spellings_of_dates_and_times() -> Result<()> {
    for cells in [
        ["2024-01-31", "2024-02-01"],
        ["2024/1/31", "2024/2/1"],
        ["31/01/2024", "01/02/2024"],
        ["1/31/2024", "2/1/2024"],
        ["31.01.2024", "01.02.2024"],
        ["31 Jan 2024", "1 February 2024"],
        ["31-JAN-2024", "01-FEB-2024"],
        ["Jan 31, 2024", "\"February 1, 2024\""],
    ] {
        assert_eq!(times(&cells, None, TimeUnit::Days)?, [Some(19_753), Some(19_754)], "{cells:?}");
    }
    for cell in [
        "1970-01-02T15:04",
        "1970-01-02 15:04:00.000",
        "02.01.1970 3:04:00 PM",
        "1970-01-02T15:04:00Z",
        "1970-01-02 16:34:00+01:30",
        "1970-01-02 10:04:00 -05",
    ] {
        assert_eq!(times(&[cell], None, TimeUnit::Seconds)?, [Some(140_640)], "{cell}");
    }
    assert_eq!(times(&["1970-01-01 00:00:00.000000001"], None, TimeUnit::Nanoseconds)?, [Some(1)]);
    assert_eq!(table("version,n\n1.2.3,1\n")?.columns.column("version")?.kind(), ColumnKind::Label);
    Ok(())
}

#[test]
fn a_date_is_never_guessed() -> Result<()> {
    assert_all_refused(&[
        ("day,n\n01/01/2024,1\n01/02/2024,2\n", (3, 1), "`date_format` to %d/%m/%Y or %m/%d/%Y"),
        ("day,n\n1/31/24,1\n", (2, 1), "century"),
        ("day,n\n13/01/2024,1\n01/14/2024,2\n", (3, 1), "not a date"),
        ("day,n\n2023-02-28,1\n2023-02-29,2\n2023-03-01,3\n", (3, 1), "not a date"),
        ("day,n\n2024-01-01 10:00Z,1\n2024-01-01 11:00,2\n", (3, 1), "time zone"),
    ]);
    for (cell, format, day) in [
        ("01/02/1970", "%d/%m/%Y", 31),
        ("01/02/1970", "%m/%d/%Y", 1),
        ("1/3/70", "%m/%d/%y", 2),
        ("1/1/69", "%m/%d/%y", 36_160),
    ] {
        assert_eq!(times(&[cell], Some(format), TimeUnit::Days)?, [Some(day)]);
    }
    assert_refused(
        times(&["1/2/1970 3:00"], Some("%d/%m/%Y %H:%M"), TimeUnit::Days),
        "a date alone",
    );
    Ok(())
}

#[test]
fn options_name_labels_and_missing_cells() -> Result<()> {
    let text = "zip,x\nK1A,-\n02134,-999\n10001,5\n";
    assert_refused(
        table_with(SALES, |it| it.labels = vec!["Zip".into()]),
        "no column is called so",
    );
    let read = table_with(text, |options| {
        options.labels = vec!["zip".into()];
        options.missing = vec!["-".into(), "-999".into()];
    })?;
    assert_eq!(read.columns.column("zip")?.labels()?.dictionary, ["02134", "10001", "K1A"]);
    assert_eq!(read.columns.column("x")?.numbers()?.to_vec()?, [None, None, Some(5.0)]);
    Ok(())
}
