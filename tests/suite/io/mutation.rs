//! Seeded damage to valid files: the readers never panic, and never misread in silence.

use std::fs;

use fastrand::Rng;
use warpmat::io::{Npz, read_npy_as_f64, read_table, write_table};

use super::npy::{ODDITIES, PLAIN};
use super::{device, file_with};

/// The rounds of each test. `WARPMAT_FUZZ_ROUNDS` asks for a longer run.
fn seeds() -> impl Iterator<Item = (u64, Rng)> {
    let rounds = std::env::var("WARPMAT_FUZZ_ROUNDS").map_or(500, |text| text.parse().unwrap());
    (0..rounds).map(|seed| (seed, Rng::with_seed(seed)))
}

/// Inserts, removes or replaces one byte.
fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const MEANINGFUL: &[u8] = b"019.,;\t \"'#-+eD\n\r()x";
    let byte = if rng.u8(..4) == 0 { rng.u8(..) } else { *rng.choice(MEANINGFUL).unwrap() };
    let at = rng.usize(..bytes.len());
    match rng.u8(..3) {
        0 => bytes.insert(at, byte),
        1 => drop(bytes.remove(at)),
        _ => bytes[at] = byte,
    }
}

#[test]
fn written_text_reads_back_to_the_same_bits() {
    let (dev, folder) = (device(), tempfile::tempdir().unwrap());
    for (seed, mut rng) in seeds().step_by(5) {
        let shape = [rng.usize(1..4), rng.usize(1..4)];
        let value = |_| match rng.u8(..4) {
            0 => f64::from_bits(rng.u64(..)),
            1 => f64::from(rng.i16(..)) / 1000.0,
            2 => f64::from(rng.u8(..)),
            _ => rng.choice([-0.0, 1e16, 5e-324, f64::MAX, f64::INFINITY, f64::NAN]).unwrap(),
        };
        let values: Vec<_> = (0..shape[0] * shape[1]).map(value).collect();
        let name = |_| {
            let mut name = b"name".to_vec();
            (0..3).for_each(|_| mutate(&mut name, &mut rng));
            String::from_utf8_lossy(&name).replace(['\n', '\r', '\0', '\u{fffd}'], "")
        };
        let names: Vec<_> = (0..shape[1] * usize::from(seed % 2 == 0)).map(name).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let path = folder.path().join(if rng.bool() { "t.csv" } else { "t.tsv" });
        write_table(&path, &names, &dev.matrix(shape, &values).unwrap()).unwrap();

        let table = read_table(&dev, &path).unwrap_or_else(|e| panic!("{names:?}: {e}"));
        assert_eq!(table.names, names, "seed {seed}");
        assert_eq!(table.values.shape(), shape, "seed {seed}");
        let read = table.values.to_vec().unwrap();
        assert_eq!(format!("{read:?}"), format!("{values:?}"), "seed {seed}");
    }
}

#[test]
fn one_bad_byte_of_text_changes_at_most_one_number() {
    const VALUES: [f64; 9] = [10.5, -0.25, 300.0, 4.75, 5e3, 61.0, 70.0, 8.5, -9.0];
    const ROWS: &str = "10.5|-0.25|300\n4.75|5e3|61\n70|8.5|-9\n";
    let (dev, file) = (device(), file_with(""));
    for (seed, mut rng) in seeds() {
        let text =
            format!("{}{ROWS}", rng.choice(["", "ax|by|cz\n", "Title\nax|by|cz\n"]).unwrap());
        let mut text = text.replace('|', rng.choice([",", ";", "\t", " "]).unwrap());
        if text.contains(';') && rng.bool() {
            text = text.replace('.', ",");
        }
        let mut bytes = text.into_bytes();
        mutate(&mut bytes, &mut rng);
        fs::write(&file, &bytes).unwrap();
        // A `#` makes a comment of what follows, as it should.
        if let (Ok(table), false) = (read_table(&dev, &file), bytes.contains(&b'#')) {
            let (read, shown) = (table.values.to_vec().unwrap(), bytes.escape_ascii());
            let changed = read.iter().zip(VALUES).filter(|(a, b)| *a != b).count();
            assert!(read.len() == 9 && changed <= 1, "seed {seed}: {shown} gave {read:?}");
        }
        (0..8).for_each(|_| mutate(&mut bytes, &mut rng));
        fs::write(&file, &bytes).unwrap();
        if let Err(error) = read_table(&dev, &file) {
            assert_eq!(error.to_string().lines().count(), 1, "seed {seed}");
        }
    }
}

#[test]
fn a_damaged_npy_header_never_changes_the_count_of_elements() {
    let (dev, file) = (device(), file_with(""));
    let (header, data) = PLAIN.split_at(PLAIN.len() - 6 * size_of::<f64>());
    for (seed, mut rng) in seeds() {
        let mut bytes = header.to_vec();
        (0..rng.u8(1..3)).for_each(|_| mutate(&mut bytes, &mut rng));
        fs::write(&file, [&bytes, data].concat()).unwrap();
        if let Ok(array) = read_npy_as_f64(&dev, &file) {
            assert_eq!(array.to_vec().unwrap().len(), 6, "seed {seed}");
        }
    }
}

#[test]
fn a_damaged_archive_gives_the_right_values_or_an_error() {
    let (dev, file) = (device(), file_with(""));
    for (seed, mut rng) in seeds() {
        let mut bytes = ODDITIES.to_vec();
        mutate(&mut bytes, &mut rng);
        fs::write(&file, bytes).unwrap();
        for (name, values) in [("scalar", &[2.5][..]), ("signed", &[-32768.0, -1.0])] {
            if let Ok(array) = Npz::open(&file).and_then(|mut a| a.read_as_f64(&dev, name)) {
                assert_eq!(array.to_vec().unwrap(), values, "seed {seed}");
            }
        }
    }
}
