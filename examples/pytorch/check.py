"""Sends PyTorch's tensors through warpmat's closures. With no GPU, the simulator runs them."""

import importlib.util
import weakref

import numpy as np
import torch
import warpmat_torch as wm

ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"
BETA = 1.5


def swish(x: torch.Tensor) -> torch.Tensor:
    return x * torch.sigmoid(BETA * x)


def views() -> list[torch.Tensor]:
    x = torch.randn(96, 130, device=DEVICE)
    return [x, x.T, x[1:, 3:], x[::2, 1::3], x.flatten()[1:], x[5, 7], x[:0]]


def values_are_right() -> None:
    for x in [*views(), torch.randn(7, device=DEVICE).expand(5, 7)]:
        torch.testing.assert_close(torch.from_dlpack(wm.swish(x, BETA)), swish(x))


def writes_land_in_the_tensor() -> None:
    for x in views():
        expected = 2 * x + 1
        wm.affine_in_place(x, 2, 1)
        torch.testing.assert_close(x, expected)


def nothing_is_copied() -> None:
    x = torch.randn(300, 200, device=DEVICE).T[1:]
    ours, _ = wm.memory(x)
    theirs = torch.cuda.memory_allocated()
    output = wm.swish(x, BETA)
    y = torch.from_dlpack(output)
    assert wm.memory(x) == (ours + y.nbytes, ours + y.nbytes), "warpmat made more than the result"
    if ON_GPU:  # The simulator's addresses are not the host's.
        assert torch.cuda.memory_allocated() == theirs, "PyTorch made a copy"
        assert (wm.address(x), output.address) == (x.data_ptr(), y.data_ptr())
    del y
    assert wm.memory(x)[0] == ours, "the result outlived its tensor"


def all_memory_goes_back() -> None:
    array = np.ones(4, np.float32)
    is_alive = weakref.ref(array)
    before, _ = wm.memory(array)
    wm.swish(array, BETA).__dlpack__(max_version=(1, 0))  # A capsule that nobody takes.
    assert wm.memory(array)[0] == before
    del array
    assert is_alive() is None


def bad_tensors_are_refused() -> None:
    read_only = np.ones(4, np.float32)
    read_only.flags.writeable = False
    for x, words in [
        (torch.ones(4, device=DEVICE, dtype=torch.float64), "float64, not f32"),
        (torch.ones(1, device=DEVICE).expand(4), "overlap"),
        (read_only, "read-only"),
    ]:
        try:
            wm.affine_in_place(x, 2, 1)
        except ValueError as error:
            assert words in str(error), error
        else:
            raise AssertionError(f"no error said {words!r}")


def streams_keep_their_order() -> None:
    for stream in [torch.cuda.default_stream(), torch.cuda.Stream()] * 2:
        with torch.cuda.stream(stream):
            x = torch.zeros(1 << 26, device=DEVICE)
            for _ in range(200):  # These are still queued when warpmat is called.
                x += 0.01
            torch.testing.assert_close(torch.from_dlpack(wm.swish(x, BETA)), swish(x))


def cupy_takes_and_gives_too() -> None:
    import cupy

    x = cupy.linspace(-3, 3, 600, dtype=cupy.float32).reshape(20, 30)[::-1, 1:]
    output = wm.swish(x, BETA)
    y = cupy.from_dlpack(output)
    assert (wm.address(x), output.address) == (x.data.ptr, y.data.ptr)
    on_host = x.get()
    np.testing.assert_allclose(y.get(), on_host / (1 + np.exp(-BETA * on_host)), rtol=1e-5)


def main() -> None:
    has_cupy = importlib.util.find_spec("cupy") is not None
    for check, can_run in [
        (values_are_right, True),
        (writes_land_in_the_tensor, True),
        (nothing_is_copied, True),
        (all_memory_goes_back, True),
        (bad_tensors_are_refused, True),
        (streams_keep_their_order, ON_GPU),
        (cupy_takes_and_gives_too, ON_GPU and has_cupy),
    ]:
        if can_run:
            check()
        print(f"{'ok' if can_run else 'skipped'} on {DEVICE}: {check.__name__}")


if __name__ == "__main__":
    main()
