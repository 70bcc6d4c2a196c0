//! Input past each limit of `docs/limits.md` is refused before anything is allocated.

use warpmat::custom::Grid;
use warpmat::{Axis, Device, Direction, Jagged, NewAxis, Partitions, Random, Result, io, ix};

use super::HUGE;
use crate::common::{assert_refused, gpu_for_huge_case, private_device};

/// Asserts that `call` fails with all of `words`, and takes none of the device's memory.
#[track_caller]
fn assert_refused_at_once<T>(dev: &Device, call: impl FnOnce() -> Result<T>, words: &[&str]) {
    dev.synchronize().and_then(|()| dev.reset_peak()).unwrap();
    let before = dev.memory().unwrap();
    assert_refused(call(), words);
    assert_eq!(dev.memory().unwrap().peak, before.in_use);
}

#[test]
fn nine_axes() -> Result<()> {
    const LIMIT: &[&str] = &["9 axes", "limit of 8"];
    let dev = &private_device();
    let (a, indices) = (dev.zeros::<f64, _>([1; 8])?, dev.zeros::<i64, _>([1, 1])?);
    assert_refused_at_once(dev, || dev.zeros::<f64, _>(&[1; 9]), LIMIT);
    assert_refused_at_once(dev, || a.reshape(&[1; 9]), LIMIT);
    assert_refused_at_once(dev, || a.broadcast(&[1; 9]), LIMIT);
    assert_refused_at_once(dev, || a.slice(ix![NewAxis]), LIMIT);
    assert_refused_at_once(dev, || a.gather(ix![&indices]), LIMIT);
    assert_refused_at_once(dev, || dev.stack(&[&a], Axis(0)), LIMIT);
    let on_host = ndarray::ArrayD::<f64>::zeros(vec![1; 9]);
    assert_refused_at_once(dev, || io::from_ndarray(dev, &on_host), LIMIT);
    Ok(())
}

#[test]
fn more_than_2_to_the_56_elements() -> Result<()> {
    const LIMIT: &[&str] = &["limit of 2^56"];
    let dev = &private_device();
    let (one, mut random) = (dev.zeros::<f64, _>([1])?, Random::new(dev, 0)?);
    let (empty, index) = (dev.zeros::<f64, _>([0, HUGE])?, dev.zeros::<i64, _>([2])?);
    for shape in [&[HUGE + 1][..], &[usize::MAX], &[1 << 32, 1 << 32], &[HUGE, 0, 2]] {
        assert_refused_at_once(dev, || dev.array::<f64, _>(shape, &[]), LIMIT);
        assert_refused_at_once(dev, || dev.full(shape, 1.0f64), LIMIT);
        assert_refused_at_once(dev, || random.normal(0.0f64, 1.0, shape), LIMIT);
        assert_refused_at_once(dev, || one.broadcast(shape), LIMIT);
        assert_refused_at_once(dev, || empty.reshape(shape), LIMIT);
    }
    let (row, column) = (one.broadcast([1, HUGE])?, one.broadcast([HUGE, 1])?);
    assert_refused_at_once(dev, || dev.eye::<f64>(1 << 32), LIMIT);
    assert_refused_at_once(dev, || row.add(&column), LIMIT);
    assert_refused_at_once(dev, || column.matmul(&row), LIMIT);
    assert_refused_at_once(dev, || row.gather(ix![&index]), LIMIT);
    assert_refused_at_once(dev, || dev.concatenate(&[&*row; 256], Axis(1)), LIMIT);
    Ok(())
}

#[test]
fn sorts_of_2_to_the_32_elements() -> Result<()> {
    const LIMIT: &[&str] = &["4294967296 elements", "limit of 2^32 - 1"];
    let dev = &private_device();
    let one = dev.zeros::<f64, _>([1])?;
    let keys = one.broadcast([1 << 32])?;
    assert_refused_at_once(dev, || keys.sort(Direction::Ascending), LIMIT);
    assert_refused_at_once(dev, || keys.argsort(Direction::Ascending), LIMIT);
    assert_refused_at_once(dev, || Partitions::groups(&keys), LIMIT);
    assert_refused_at_once(dev, || Partitions::groups_ordered_by(&keys, &keys), LIMIT);
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn a_jagged_sort_of_2_to_the_32_elements() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    let jagged = Jagged::from_lengths(dev.zeros::<u8, _>([1 << 32])?, &dev.vector(&[1i64 << 32])?)?;
    assert_refused_at_once(&dev, || jagged.sort(Direction::Ascending), &["limit of 2^32 - 1"]);
    Ok(())
}

#[test]
fn more_than_the_memory_holds() -> Result<()> {
    const HOST: &[&str] = &["out of memory", "the host"];
    let (dev, folder) = (&private_device(), tempfile::tempdir().unwrap());
    let (one, path) = (dev.zeros::<f64, _>([1])?, folder.path().join("never"));
    let vast = one.broadcast([HUGE, 1])?;
    assert_refused_at_once(dev, || vast.try_clone(), &["out of memory", &(8 * HUGE).to_string()]);
    assert_refused_at_once(dev, || vast.to_vec(), HOST);
    assert_refused_at_once(dev, || io::write_npy(&path, &vast), HOST);
    assert_refused_at_once(dev, || io::write_table(&path, io::NO_HEADER, &vast), HOST);
    let on_host = ndarray::arr1(&[0.0f64]);
    assert_refused_at_once(dev, || io::from_ndarray(dev, &on_host.broadcast(HUGE).unwrap()), HOST);
    assert!(!path.exists());
    Ok(())
}

#[test]
fn launches_past_their_limits() {
    let dev = &private_device();
    for (grid, limit) in [
        (Grid::new([1 << 31, 1, 1]).threads([1; 3]), "limit of [2147483647, 65535, 65535]"),
        (Grid::new([1, 1, 1 << 16]).threads([1; 3]), "limit of [2147483647, 65535, 65535]"),
        (Grid::new([usize::MAX; 3]).threads([1; 3]), "limit of [2147483647, 65535, 65535]"),
        (Grid::from(1).threads([33, 32, 1]), "1024"),
        (Grid::from(1).threads([usize::MAX; 3]), "1024"),
        (Grid::from(1).threads([1; 3]).shared_bytes(1 << 32), "this device's limit"),
    ] {
        // SAFETY: there is no kernel to run.
        assert_refused_at_once(dev, || unsafe { dev.run_ptx("", "none", grid, ()) }, &[limit]);
    }
}

#[test]
fn files_past_their_limits() -> Result<()> {
    let (dev, file) = (&private_device(), tempfile::NamedTempFile::new().unwrap());
    let one = dev.zeros::<f64, _>([1])?;
    let too_wide = one.broadcast([1, io::MAX_LINE_BYTES / "0.0,".len() + 1])?;
    assert_refused_at_once(
        dev,
        || io::write_table(&file, io::NO_HEADER, &too_wide),
        &["limit of 16777216"],
    );

    let endless_line = "/dev/zero";
    assert_refused_at_once(dev, || io::read_table(dev, endless_line), &["limit of 16777216"]);

    std::fs::write(&file, "A title\n".repeat(101) + "1\n").unwrap();
    assert_refused_at_once(dev, || io::read_table(dev, &file), &["limit of 100 lines"]);

    std::fs::write(&file, b"\x93NUMPY\x02\x00\xff\xff\xff\xff").unwrap();
    assert_refused_at_once(dev, || io::read_npy::<f64>(dev, &file), &["limit is 1048576"]);
    Ok(())
}
