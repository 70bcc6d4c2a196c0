//! Reads what `scipy.sparse.save_npz` writes.

use std::path::Path;

use crate::io::Npz;
use crate::io::fault::{Fault, on_file};
use crate::{Csr, Device, Error, Float, Result, Vector};

const OP: &str = "read_sparse_npz";

/// Reads a matrix that SciPy saved in the format CSR, CSC or COO. Its values are rounded to `T`. Waits.
///
/// # Errors
/// If the file cannot be read or holds no such matrix, a value is complex or past the range of `T`, or an offset or an index
/// is wrong, which the message names.
///
/// ```no_run
/// let a = warpmat::io::read_sparse_npz::<f64>(&warpmat::Device::from_env()?, "stiffness.npz")?;
/// # Ok::<(), warpmat::Error>(())
/// ```
#[doc(alias = "load_npz")]
pub fn read_sparse_npz<T: Float>(device: &Device, path: impl AsRef<Path>) -> Result<Csr<T>> {
    let mut archive = Npz::open(&path)?;
    on_file(OP, path.as_ref(), |_| {
        read(&mut archive, device).map_err(|fault| match fault {
            Fault::Device(Error::Shape { problem, .. } | Error::Argument { problem, .. }) => {
                Fault::File(problem)
            }
            Fault::Device(Error::Offsets { position, problem, .. }) => {
                Fault::File(format!("at position {position} of `indptr`, {problem}"))
            }
            other => other,
        })
    })
}

fn read<T: Float>(archive: &mut Npz, device: &Device) -> Result<Csr<T>, Fault> {
    let format = archive.read_word(OP, "format")?;
    if !["csr", "csc", "coo"].contains(&&*format) {
        return Err(Fault::File(format!(
            "the format {format:?} is not supported; save `matrix.tocsr()`"
        )));
    }
    let values = narrowed(
        archive.with_reader(OP, "data", |reader| reader.read_reals(device))?.into_rank()?,
    )?;
    let mut integers =
        |name| archive.with_reader(OP, name, |reader| reader.read_integers(device))?.into_rank();
    let sides: Vector<i64> = integers("shape")?;
    let shape = match sides.to_vec()?[..] {
        [rows, columns] if rows.min(columns) >= 0 => [rows as usize, columns as usize],
        ref other => return Err(Fault::File(format!("{other:?} is not the shape of a matrix"))),
    };
    Ok(match &*format {
        "coo" => Csr::from_coo(shape, &integers("row")?, &integers("col")?, &values),
        "csr" => Csr::from_offsets(shape, &integers("indptr")?, &integers("indices")?, &values),
        _ => Csr::from_lines(
            ["column", "row"],
            [shape[1], shape[0]],
            &integers("indptr")?,
            &integers("indices")?,
            &values,
        )?
        .transpose(),
    }?)
}

fn narrowed<T: Float>(values: Vector<f64>) -> Result<Vector<T>, Fault> {
    let narrow = values.cast::<T>()?;
    let has_overflowed = narrow.is_finite()?.not_equal(&values.is_finite()?)?;
    if has_overflowed.any()? {
        return Err(Fault::File(format!(
            "entry {} is past the range of {}",
            has_overflowed.argmax()?,
            T::DTYPE
        )));
    }
    Ok(narrow)
}
