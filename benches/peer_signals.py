"""The peers' Fourier transforms and convolutions. The compilers call the same cuFFT."""

from functools import partial

import cupy as cp
import cupyx.scipy.signal
import jax.numpy as jnp
import jax.scipy.signal
import torch

from peer_cases import F32, Calls, add, both, case, rand
from peer_compilers import Jitted


def transform(name: str, dtype: torch.dtype, *shape: int) -> Calls:
    tensor, array = both(rand(*shape, dtype=dtype))
    return {
        "torch": partial(getattr(torch.fft, name), tensor),
        "cupy": partial(getattr(cp.fft, name), array),
        "jax": Jitted(getattr(jnp.fft, name), tensor),
    }


def on_cupy(signal: cp.ndarray, taps: cp.ndarray) -> Calls:
    """Each way to the full convolution. The direct one takes too long over many taps."""
    ways = [cupyx.scipy.signal.fftconvolve, cupyx.scipy.signal.oaconvolve]
    calls = {f"cupy_{way.__name__}": partial(way, signal, taps) for way in ways}
    if len(taps) < 256:
        calls["cupy_direct"] = partial(cupyx.scipy.signal.convolve, signal, taps, method="direct")
    return calls


@case()
def convolve_1001() -> Calls:
    signal, taps = both(rand(1 << 26)), both(rand(1001))
    by_jax = Jitted(jax.scipy.signal.fftconvolve, signal[0], taps[0])
    return {**on_cupy(signal[1], taps[1]), "jax": by_jax}


add("fft_rows_1024", transform, "fft", torch.complex64, 1 << 17, 1024)
add("fft_rows_1000", transform, "fft", torch.complex128, 1 << 16, 1000)
add("fft_rows_prime", transform, "fft", torch.complex64, 1 << 17, 1009)
add("fft_long", transform, "fft", torch.complex128, 1 << 26)
add("rfft2_8192", transform, "rfft2", F32, 8192, 8192)
add("fft3_384", transform, "fftn", torch.complex64, 384, 384, 384)
