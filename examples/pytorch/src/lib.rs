//! Runs closures on the tensors of PyTorch, or of any library with `__dlpack__`. `check.py` uses it.

mod capsule;
mod devices;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Lets `?` raise warpmat's errors.
trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for warpmat::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| PyValueError::new_err(error.to_string()))
    }
}

#[pymodule]
mod warpmat_torch {
    use pyo3::prelude::*;
    use warpmat::gpu;

    use crate::OrRaise;
    #[pymodule_export]
    use crate::capsule::Output;
    use crate::capsule::import;

    /// `x * sigmoid(beta * x)`, for `torch.from_dlpack`.
    #[pyfunction]
    fn swish(x: &Bound<PyAny>, beta: f32) -> PyResult<Output> {
        let x = import(x)?;
        let y = gpu!((&*x, beta).map(|x: f32, beta: f32| x / (1.0 + (-beta * x).exp())));
        Ok(y.or_raise()?.into())
    }

    /// Writes `a * x + b` over `x`.
    #[pyfunction]
    fn affine_in_place(x: &Bound<PyAny>, a: f32, b: f32) -> PyResult<()> {
        let mut imported = import(x)?;
        let mut x = imported.view_mut().or_raise()?;
        // Dropping the import waits, so the caller sees what was written.
        gpu!((&mut x, a, b).for_each(|x: &mut f32, a: f32, b: f32| *x = a * *x + b)).or_raise()
    }

    /// Where warpmat finds the first element of `x`.
    #[pyfunction]
    fn address(x: &Bound<PyAny>) -> PyResult<u64> {
        Ok(import(x)?.data().address())
    }

    /// The bytes that warpmat holds on the device of `x`, and the most that it has held since the last call.
    #[pyfunction]
    fn memory(x: &Bound<PyAny>) -> PyResult<(usize, usize)> {
        let device = crate::devices::of(x)?;
        let memory = device.memory().or_raise()?;
        device.reset_peak().or_raise()?;
        Ok((memory.in_use, memory.peak))
    }
}
