//! Results that Awkward Array gave, as `fixtures/make_jagged.py` saved them.

use warpmat::Direction::Ascending;
use warpmat::{ArrayRef, Ddof, Device, Element, Jagged, Nullable, Result, Vector, io, ix};

use crate::common::{assert_close, assert_same, device};

struct Fixtures {
    dev: Device,
    archive: io::Npz,
}

impl Fixtures {
    fn open() -> Result<(Self, Jagged<f64>)> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("awkward.npz");
        std::fs::write(&path, include_bytes!("fixtures/awkward.npz")).unwrap();
        let mut fixtures = Self { dev: device(), archive: io::Npz::open(path)? };
        let lengths = fixtures.read::<i64>("lengths")?;
        let jagged = Jagged::from_lengths(fixtures.read("values")?, &lengths)?;
        Ok((fixtures, jagged))
    }

    fn read<T: Element>(&mut self, name: &str) -> Result<Vector<T>> {
        self.archive.read(&self.dev, name)?.into_rank()
    }

    fn same<T: Element, R>(&mut self, name: &str, found: &ArrayRef<T, R>) -> Result<()> {
        assert_same(&found.to_vec()?, &self.read::<T>(name)?.to_vec()?, name);
        Ok(())
    }

    fn close(&mut self, name: &str, found: &Vector<f64>) -> Result<()> {
        let expected = self.read::<f64>(name)?.to_vec()?;
        assert_eq!(found.size(), expected.len());
        for (found, expected) in found.to_vec()?.into_iter().zip(expected) {
            assert_close(found, expected, 1e-13 * expected.abs().min(1e3), name);
        }
        Ok(())
    }

    fn same_with_gaps<T: Element>(&mut self, name: &str, found: &Nullable<T>) -> Result<()> {
        let expected = Nullable::new(self.read(name)?, self.read(&format!("{name}_validity"))?)?;
        assert_same(&found.to_vec()?, &expected.to_vec()?, name);
        Ok(())
    }

    fn same_rows(&mut self, name: &str, found: &Jagged<f64>) -> Result<()> {
        self.same(&format!("{name}_lengths"), &found.lengths()?)?;
        self.same(name, found.values())
    }
}

#[test]
fn reductions_agree_with_awkward() -> Result<()> {
    let (mut awkward, jagged) = Fixtures::open()?;
    awkward.same("sum", &jagged.sum()?)?;
    awkward.same("any", &jagged.any()?)?;
    awkward.same("all", &jagged.all()?)?;
    awkward.close("prod", &jagged.prod()?)?;
    awkward.close("mean", &jagged.mean()?)?;
    awkward.close("sd", &jagged.mean_sd(Ddof(1))?.1)?;
    awkward.close("log_sum_exp", &jagged.log_sum_exp()?)?;
    awkward.same_with_gaps("min", &jagged.amin()?)?;
    awkward.same_with_gaps("max", &jagged.amax()?)?;
    awkward.same_with_gaps("argmin", &jagged.argmin()?)?;
    awkward.same_with_gaps("argmax", &jagged.argmax()?)
}

#[test]
fn rearrangements_agree_with_awkward() -> Result<()> {
    let (mut awkward, jagged) = Fixtures::open()?;
    awkward.same("sort", jagged.sort(Ascending)?.values())?;
    awkward.same("argsort", jagged.argsort(Ascending)?.values())?;
    awkward.same("places", jagged.places()?.values())?;
    awkward.same("segment_ids", jagged.segment_ids()?.values())?;
    awkward.same("less_sum", &jagged.values().sub(jagged.spread(&jagged.sum()?)?.values())?)?;
    awkward.same("padded", &jagged.gather(ix![..20])?.to_padded(-9.0)?)?;
    let gathered = jagged.gather(ix![&awkward.read::<i64>("indices")?])?;
    awkward.same_rows("gather", &gathered)?;
    awkward.same_rows("filter", &jagged.filter(&jagged.values().greater(0.0)?)?)?;
    awkward.same_rows("concatenate", &Jagged::concatenate(&[&jagged, &gathered])?)
}
