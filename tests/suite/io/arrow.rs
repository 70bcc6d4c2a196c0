//! Tables that pyarrow wrote: see `fixtures/make_tables.py`.

use super::{assert_refused, table};

const FILES: [&[u8]; 5] = [
    include_bytes!("fixtures/sales.arrow"),
    include_bytes!("fixtures/sales.arrows"),
    include_bytes!("fixtures/sales.parquet"),
    include_bytes!("fixtures/zstd.parquet"),
    include_bytes!("fixtures/zstd_v2.parquet"),
];

#[cfg(not(feature = "arrow"))]
#[test]
fn the_error_names_the_feature() {
    FILES.into_iter().for_each(|bytes| assert_refused(table(bytes), "the feature `arrow`"));
}

#[cfg(feature = "arrow")]
#[test]
fn every_type_is_read_across_batches() -> warpmat::Result<()> {
    use warpmat::io::{ColumnKind, TimeUnit};
    for bytes in FILES {
        assert_refused(table(bytes), "column \"id\", row 0: no f64 equals");
        let read = super::table_with(bytes, |options| options.round_integers = true)?;
        assert_eq!(
            (read.names.join(" "), read.values.shape()),
            ("id sold rate price".into(), &[3, 4][..])
        );
        let column = |name| read.columns.column(name);
        for (name, dictionary, codes) in [
            ("shop", &["NA", "York"][..], [Some(1), None, Some(0)]),
            ("size", &["big", "small"], [Some(1), Some(0), None]),
            ("note", &["", "a", "b"], [Some(0), Some(2), Some(1)]),
        ] {
            let labels = column(name)?.labels()?;
            assert_eq!(labels.dictionary, dictionary);
            assert_eq!(labels.codes.to_vec()?, codes);
        }
        assert_eq!(
            column("id")?.integers::<u64>()?.to_vec()?,
            [Some(u64::MAX), None, Some((1 << 53) + 1)]
        );
        assert_eq!(column("sold")?.integers::<i64>()?.to_vec()?, [Some(-7), Some(1), None]);
        assert_eq!(
            format!("{:?}", column("rate")?.numbers()?.to_vec()?),
            "[Some(0.5), Some(NaN), None]"
        );
        assert_eq!(column("price")?.numbers()?.to_vec()?, [Some(0.1), None, Some(-2.35)]);
        assert_eq!(column("open")?.booleans()?.to_vec()?, [Some(true), None, Some(false)]);
        for (name, unit, times) in [
            ("day", TimeUnit::Days, [Some(-1), Some(19_782), None]),
            ("at", TimeUnit::Seconds, [None, Some(86_400), Some(1)]),
            ("opens", TimeUnit::Seconds, [Some(34_200), None, Some(0)]),
        ] {
            assert_eq!(column(name)?.times(unit)?.to_vec()?, times);
        }
        assert_eq!(column("tags")?.kind(), ColumnKind::Other);
        assert_refused(column("tags")?.numbers(), "not read");
    }
    Ok(())
}

#[cfg(feature = "arrow")]
#[test]
fn a_file_cut_short_and_an_option_for_text_are_refused() {
    for bytes in FILES {
        assert_refused(table(&bytes[..bytes.len() - 50]), "cannot be read as");
        assert_refused(super::table_with(bytes, |it| it.missing = vec!["-7".into()]), "for text");
    }
}

#[cfg(feature = "arrow")]
#[test]
fn zstandard_pages_are_unpacked_in_turn() -> warpmat::Result<()> {
    let mut bytes = include_bytes!("fixtures/zstd_pages.parquet").to_vec();
    let expected = (0..4000).map(|n| Some(n % 7).filter(|&rest| rest > 0 && n < 3000));
    let read = table(&bytes)?.columns.column("n")?.integers::<i64>()?;
    assert_eq!(read.to_vec()?, Vec::from_iter(expected));
    let frame = bytes.windows(4).position(|it| it == b"\x28\xb5\x2f\xfd").unwrap();
    bytes[frame] = 0;
    assert_refused(table(bytes), "cannot be read as Parquet");
    Ok(())
}

#[cfg(feature = "arrow")]
#[test]
fn brotli_is_named_with_a_remedy() {
    assert_refused(table(include_bytes!("fixtures/brotli.parquet")), "brotli; save it with LZ4");
}

#[test]
fn text_may_start_as_parquet_does() {
    assert_eq!(table("PAR1,PAR2\n1,2\n").unwrap().names, ["PAR1", "PAR2"]);
}
