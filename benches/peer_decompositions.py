"""The peers' QR, least squares, eigenvalues and singular values. All are thin, with vectors."""

from functools import partial

import jax.numpy as jnp
import torch

from peer_cases import F64, Calls, add, case, rand
from peer_compilers import Jitted


def decomposition(name: str, dtype: torch.dtype, *shape: int) -> Calls:
    a = rand(*shape, dtype=dtype) - 0.5
    if name.startswith("eig"):
        a = a + a.mT
    options = {"full_matrices": False} if name == "svd" else {}
    calls: Calls = {
        "torch": partial(getattr(torch.linalg, name), a, **options),
        "jax": Jitted(partial(getattr(jnp.linalg, name), **options), a),
    }
    if name == "svd" and a.ndim == 2:
        return {**calls, "torch_gesvd": partial(torch.linalg.svd, a, driver="gesvd", **options)}
    return calls


@case()
def lstsq_tall_64() -> Calls:
    a, b = rand(1 << 20, 64, dtype=F64) - 0.5, rand(1 << 20, 1, dtype=F64)
    return {"torch": lambda: torch.linalg.lstsq(a, b)}


for n in (256, 1024, 4096):
    add(f"eigh_{n}", decomposition, "eigh", F64, n, n)
add("eigvalsh_4096", decomposition, "eigvalsh", F64, 4096, 4096)
add("eigh_batched_3", decomposition, "eigh", F64, 16384, 3, 3)
add("eigh_batched_32", decomposition, "eigh", F64, 4096, 32, 32)
add("qr_4096", decomposition, "qr", F64, 4096, 4096)
add("qr_tall_64", decomposition, "qr", F64, 1 << 20, 64)
add("qr_tall_1024", decomposition, "qr", F64, 1 << 16, 1024)
for n in (512, 4096):
    add(f"svd_{n}", decomposition, "svd", F64, n, n)
add("svd_tall_64", decomposition, "svd", F64, 1 << 20, 64)
add("svd_batched_3", decomposition, "svd", F64, 1 << 18, 3, 3)
add("svd_batched_32", decomposition, "svd", F64, 4096, 32, 32)
