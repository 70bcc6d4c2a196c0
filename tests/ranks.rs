//! The MPI tests. Every rank runs all of them: `mpirun -n 3 PROGRAM`.

use warpmat::mpi::{Combine, Ranks, rsmpi};
use warpmat::{Axis, Ddof, Device, Matrix, Result, Vector, ix};

type Test = fn(&Ranks, &Device) -> Result<()>;

macro_rules! named {
    ($($test:ident),*) => { [$((stringify!($test), $test as Test)),*] };
}

fn main() {
    let universe = rsmpi::initialize().unwrap();
    // A rank that fails must take the others with it, or they would wait for ever.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        report(info);
        std::process::exit(1);
    }));
    let ranks = Ranks::new(&universe.world());
    let dev = ranks.open_device().unwrap();
    let tests = named![
        broadcasts,
        reductions,
        rows_there_and_back,
        statistics,
        disagreements,
        several_chunks,
        past_2_gib
    ];
    for (name, test) in tests {
        test(&ranks, &dev).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
    if ranks.rank() == 0 {
        println!(
            "{} MPI tests ended without a failure on {} rank(s) of {dev}",
            tests.len(),
            ranks.size()
        );
    }
}

fn broadcasts(ranks: &Ranks, dev: &Device) -> Result<()> {
    let (own, last) = (ranks.rank() as i32, ranks.size() - 1);
    let mut m = dev.full([2, 3], own)?;
    ranks.bcast(&mut m.slice_mut(ix![.., 1])?, last)?;
    assert_eq!(m.to_vec()?, [own, last as i32, own].repeat(2));
    let mut flags = dev.vector(&[own == 0, own != 0])?;
    ranks.bcast(&mut flags, 0)?;
    assert_eq!(flags.to_vec()?, [true, false]);
    ranks.bcast(&mut dev.zeros::<u8, _>([0, 2])?, 0)
}

fn reductions(ranks: &Ranks, dev: &Device) -> Result<()> {
    let (own, size) = (ranks.rank() as i64, ranks.size() as i64);
    let mut m = dev.matrix([2, 2], &[own, 1, -own, 7])?;
    ranks.all_reduce(&mut m.t_mut(), Combine::Sum)?;
    assert_eq!(m.to_vec()?, [size * (size - 1) / 2, size, -size * (size - 1) / 2, 7 * size]);
    // Long enough for MPI's vector instructions.
    let (mut bytes, mut shorts) = (dev.full([300], 200u8)?, dev.full([300], -30_000i16)?);
    ranks.all_reduce(&mut bytes, Combine::Sum)?;
    ranks.all_reduce(&mut shorts, Combine::Sum)?;
    assert_eq!(bytes.to_vec()?, [(200 * size) as u8; 300]);
    assert_eq!(shorts.to_vec()?, [(-30_000 * size) as i16; 300]);
    for (combine, expected) in [(Combine::Min, 0), (Combine::Max, size - 1)] {
        let nan_on = |rank| if own == rank { f32::NAN } else { 1.0 };
        let mut v = dev.vector(&[own as f32, nan_on(0), nan_on(size - 1)])?;
        ranks.all_reduce(&mut v, combine)?;
        assert_eq!(format!("{:?}", v.to_vec()?), format!("[{expected}.0, NaN, NaN]"));
    }
    Ok(())
}

fn rows_there_and_back(ranks: &Ranks, dev: &Device) -> Result<()> {
    let last = ranks.size() - 1;
    for rows in [0, 1, 7] {
        let columns = dev.arange(0, 3 * rows as u32, 1)?.into_shape([3, rows])?;
        let whole = columns.t();
        let own: Matrix<u32> =
            ranks.scatter_rows(dev, (ranks.rank() == last).then_some(&whole), last)?;
        assert_eq!(own.to_vec()?, whole.submatrix(ranks.share(rows, ranks.rank()), ..)?.to_vec()?);
        let gathered = ranks.gather_rows(&own, 0)?.map(|all| all.to_vec()).transpose()?;
        assert_eq!(gathered, (ranks.rank() == 0).then_some(whole.to_vec()?));
        let column: Vector<u32> = ranks.all_gather_rows(&own.slice(ix![.., 2])?)?;
        assert_eq!(column.to_vec()?, columns.get_row(2)?.to_vec()?);
    }
    Ok(())
}

fn statistics(ranks: &Ranks, dev: &Device) -> Result<()> {
    let close = |found: Vec<f64>, expected: Vec<f64>| {
        assert!(
            found.iter().zip(&expected).all(|(f, e)| (f - e).abs() <= 1e-13 * e.abs()),
            "{found:?} {expected:?}"
        );
    };
    for rows in [2, 50] {
        let values: Vec<f64> = (0..rows * 3).map(|i| 1e9 + f64::from(i * i % 17)).collect();
        let whole = dev.matrix([rows as usize, 3], &values)?;
        let own = whole.submatrix(ranks.share(rows as usize, ranks.rank()), ..)?;
        let (means, sds) = ranks.mean_sd(&own, Ddof(1))?;
        let shifted = whole.sub(1e9)?;
        close(means.to_vec()?, whole.mean_axis(Axis(0))?.to_vec()?);
        close(sds.to_vec()?, shifted.sd_axis(Axis(0), Ddof(1))?.to_vec()?);
        close(ranks.cov(&own, Ddof(1))?.to_vec()?, shifted.cov(Ddof(1))?.to_vec()?);
    }
    let (means, sds) = ranks.mean_sd(&dev.zeros::<f32, _>([0, 1])?, Ddof(0))?;
    assert!(means.item()?.is_nan() && sds.item()?.is_nan());
    Ok(())
}

fn disagreements(ranks: &Ranks, dev: &Device) -> Result<()> {
    let refused = |result: Result<()>, words: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    let mut v = dev.full([2], ranks.rank() as u32)?;
    refused(ranks.bcast(&mut v, ranks.size()), "there is no rank");
    refused(
        ranks.scatter_rows::<u32, warpmat::AnyRank>(dev, None, 0).map(drop),
        "rank 0 must pass the array",
    );
    if ranks.size() > 1 {
        let mut uneven = dev.zeros::<f64, _>([2, 1 + ranks.rank()])?;
        refused(ranks.bcast(&mut uneven, 0), "shape [2, 1], but rank 1");
        refused(ranks.all_reduce(&mut uneven, Combine::Sum), "shape [2, 2]");
        refused(ranks.all_gather_rows(&uneven).map(drop), "disagree");
        refused(ranks.cov(&uneven, Ddof(1)).map(drop), "2 columns");
        refused(ranks.bcast(&mut v, ranks.rank()), "from rank 1");
        let other_call = if ranks.rank() == 0 {
            ranks.bcast(&mut v, 0)
        } else {
            ranks.gather_rows(&v, 0).map(drop)
        };
        refused(other_call, "calls gather_rows");
    }
    assert_eq!(v.to_vec()?, [ranks.rank() as u32; 2]);
    ranks.bcast(&mut v, 0)?;
    assert_eq!(v.to_vec()?, [0, 0]);
    Ok(())
}

/// Sends `len` elements, of which only the last is set, in every way.
fn long_transfers(ranks: &Ranks, dev: &Device, len: usize) -> Result<()> {
    let mut v = dev.zeros::<u64, _>([len])?;
    let ends = |v: &Vector<u64>| v.slice(ix![..;len - 1])?.to_vec();
    v.slice_mut(ix![-1])?.fill(7 + ranks.rank() as u64)?;
    ranks.bcast(&mut v, 0)?;
    ranks.all_reduce(&mut v, Combine::Sum)?;
    assert_eq!(ends(&v)?, [0, 7 * ranks.size() as u64]);
    let own = ranks.scatter_rows(dev, Some(&v), 0)?;
    if let Some(all) = ranks.gather_rows(&own, 0)? {
        assert_eq!(ends(&all)?, ends(&v)?);
    }
    Ok(())
}

fn several_chunks(ranks: &Ranks, dev: &Device) -> Result<()> {
    long_transfers(ranks, dev, (7 << 20) + 1)
}

fn past_2_gib(ranks: &Ranks, dev: &Device) -> Result<()> {
    if !dev.is_simulator() && ranks.size() == 2 {
        return long_transfers(ranks, dev, (1 << 28) + 1);
    }
    if ranks.rank() == 0 {
        println!("skipped past_2_gib: it runs on a GPU, with two ranks");
    }
    Ok(())
}
