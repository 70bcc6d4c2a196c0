"""Writes the cases beside this script, with NumPy's answers: `python make_cases.py`.

Each line is one case: `OPERATION OPERAND... -> ANSWER`. An array is its shape and then its
elements, as in `[2,1]5,6`. The array that is indexed counts up from 0, and the values that are
scattered from 1000, so only their shapes are written. An index is written as in Python, with a
type before each array. The answer `error[5,0,3]` is index 5 on axis 0 of length 3, and `error[]`
any other refusal.
"""

import math
import random
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from types import EllipsisType
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Item = int | slice | Array | EllipsisType | None

FOLDER = Path(__file__).parent
MAX_SIZE = 120
MAX_RANK = 8
FIRST_VALUE = 1000
OUT_OF_BOUNDS = re.compile(r"index (-?\d+) is out of bounds for axis (\d+) with size (\d+)")
REFUSALS = (IndexError, ValueError, TypeError)
REDUCTIONS = ["sum", "prod", "mean", "var", "amin", "amax", "argmin", "argmax", "count_nonzero"]
ARITHMETIC = ["add", "subtract", "multiply", "divide", "minimum", "maximum", "less"]

rng = random.Random(0)


def chance(probability: float) -> bool:
    return rng.random() < probability


def random_shape(least_rank: int, most_rank: int) -> list[int]:
    while True:
        rank = rng.randint(least_rank, most_rank)
        shape = [0 if chance(0.03) else rng.randint(1, 5) for _ in range(rank)]
        if math.prod(shape) <= MAX_SIZE:
            return shape


def broadcasting_to(shape: list[int]) -> list[int]:
    """A shape that broadcasts to `shape`."""
    dropped = rng.randint(0, len(shape)) if chance(0.3) else 0
    return [1 if chance(0.25) else length for length in shape[dropped:]]


def integers(shape: list[int], low: int, high: int) -> Array:
    values = [rng.randint(low, high) for _ in range(math.prod(shape))]
    return np.array(values, dtype=np.int64).reshape(shape)


def counting(shape: list[int], first: int = 0) -> Array:
    return np.arange(first, first + math.prod(shape)).reshape(shape)


def random_slice(length: int) -> slice:
    def end() -> int | None:
        return None if chance(0.7) else rng.randint(-length - 2, length + 2)

    return slice(end(), end(), rng.choice([1, 1, 1, 2, 3, -1, -1, -2]))


def index_array(shape: list[int], length: int) -> Array:
    dtype = rng.choice(["int32", "int64", "uint32", "uint64"])
    return integers(shape, 0 if dtype.startswith("u") else -length, length - 1).astype(dtype)


def random_mask(shape: list[int], count: int | None) -> Array:
    """With `count` true elements, where there is room for them."""
    size = math.prod(shape)
    mask = np.zeros(size, dtype=bool)
    mask[rng.sample(range(size), rng.randint(0, size) if count is None else min(count, size))] = 1
    return mask.reshape(shape)


def random_index(shape: list[int], kinds: list[str]) -> list[Item]:
    """An index of these kinds of item. Its arrays nearly always broadcast together."""
    common = [
        0 if chance(0.03) else rng.randint(1, 4) for _ in range(rng.choice([0, 1, 1, 1, 2, 3]))
    ]
    count = common[-1] if common and "array" in kinds else None
    items: list[Item] = []
    axis, has_ellipsis = 0, False
    while axis < len(shape) and not (items and not has_ellipsis and chance(0.1)):
        kind = rng.choice(kinds) if shape[axis] else "slice"
        item: Item
        taken = 1
        if chance(0.1):
            item, taken = None, 0
        elif chance(0.1) and not has_ellipsis:
            item, taken, has_ellipsis = ..., rng.randint(0, len(shape) - axis), True
        else:
            if kind == "mask":
                taken = 0 if chance(0.1) else rng.randint(1, len(shape) - axis)
            item = random_item(kind, shape[axis : axis + taken], common, count)
        items.append(item)
        axis += taken
    return items


def random_item(kind: str, lengths: list[int], common: list[int], count: int | None) -> Item:
    match kind:
        case "integer":
            return rng.randrange(-lengths[0], lengths[0])
        case "array":
            return index_array(broadcasting_to(common), lengths[0])
        case "mask":
            return random_mask(lengths, count)
        case _:
            return random_slice(lengths[0])


def spoil(items: list[Item]) -> None:
    """Makes one mistake in an index."""
    place = rng.randrange(len(items))
    item = items[place]
    if isinstance(item, int):
        items[place] = rng.choice([5, -6])
    elif not isinstance(item, np.ndarray) or item.size == 0:
        items.insert(place, ... if chance(0.5) else 0)
    elif item.ndim > 0 and (item.dtype == bool or chance(0.2)):
        items[place] = np.concatenate([item, item[..., :1]], axis=-1)
    else:
        item.flat[rng.randrange(item.size)] = rng.choice(
            [5, 99] if item.dtype.kind == "u" else [5, -6]
        )


def listed(numbers: Iterable[int]) -> str:
    return f"[{','.join(map(str, numbers))}]"


def encode(array: Array) -> str:
    numbers = array.astype(np.float64).ravel().tolist()
    return listed(array.shape) + ",".join(str(x).removesuffix(".0") for x in numbers)


def encode_item(item: Item) -> str:
    if isinstance(item, np.ndarray):
        return item.dtype.name + encode(item)
    if isinstance(item, slice):
        return f"{item.start}:{item.stop}:{item.step}".replace("None", "")
    return "..." if item is ... else str(item)


def case(words: list[str], call: Callable[[], Any]) -> str:
    """The line for an operation and its operands, with what `call` makes of them."""
    try:
        answer = encode(np.asarray(call()))
    except REFUSALS as error:
        found = OUT_OF_BOUNDS.search(str(error))
        answer = "error" + listed(map(int, found.groups() if found else []))
    return f"{' '.join(words)} -> {answer}\n"


def indexing_case(op: str, kinds: list[str]) -> str:
    shape = random_shape(1, 5)
    array, items = counting(shape), random_index(shape, kinds)
    try:
        selected = np.shape(array[tuple(items)])
    except REFUSALS:
        selected = ()
    if math.prod(selected) > MAX_SIZE or len(selected) > MAX_RANK:
        return indexing_case(op, kinds)
    values = counting(broadcasting_to(list(selected)), FIRST_VALUE)
    if chance(0.15):
        spoil(items)

    def call() -> Array:
        index: Any = tuple(items)
        if op == "scatter":
            array[index] = values
        elif op == "scatter_add":
            np.add.at(array, index, values)
        else:
            return np.asarray(array[index])
        return array

    shapes = [shape, list(values.shape)] if op.startswith("scatter") else [shape]
    return case([op, *map(listed, shapes), *map(encode_item, items)], call)


def take_along_axis_case() -> str:
    shape = [max(length, 1) for length in random_shape(1, 3)]
    axis = rng.randrange(len(shape))
    of_indices = [1 if chance(0.25) else length for length in shape]
    of_indices[axis] = rng.randint(0, 4)
    array, indices = counting(shape), integers(of_indices, -shape[axis], shape[axis] - 1)
    words = ["take_along_axis", encode(array), encode(indices), listed([axis])]
    return case(words, lambda: np.take_along_axis(array, indices, axis))


def floats(shape: list[int], with_nans: bool) -> Array:
    """Halves, which often tie and add up exactly."""
    array = np.asarray(integers(shape, -6, 6) / 2)
    return np.where(integers(shape, 0, 9) == 0, np.nan, array) if with_nans else array


def reduction_case(op: str) -> str:
    array = floats([max(length, 1) for length in random_shape(1, 4)], chance(0.3))
    takes_one_axis = op in ("argmin", "argmax", "cumsum")
    axes = rng.sample(range(array.ndim), 1 if takes_one_axis else rng.randint(1, array.ndim))
    axis = axes[0] if takes_one_axis else tuple(axes)
    return case([op, encode(array), listed(axes)], lambda: getattr(np, op)(array, axis=axis))


def arithmetic_case(op: str) -> str:
    shape = random_shape(0, 3)
    a, b = (floats(broadcasting_to(shape), chance(0.3)) for _ in range(2))
    b = np.where(b == 0, 4, b) if chance(0.9) else floats([6], with_nans=False) + 4
    return case([op, encode(a), encode(b)], lambda: getattr(np, op)(a, b))


def sorting_case(op: str) -> str:
    a = floats([rng.randint(0, 30)], chance(0.5))
    if op in ("sort", "argsort"):
        return case([op, encode(a)], lambda: getattr(np, op)(a, stable=True))
    a, b = np.sort(a), floats(random_shape(0, 2), chance(0.5))
    words = [op, encode(a), encode(b)]
    return case(words, lambda: np.searchsorted(a, b, "left" if op.endswith("left") else "right"))


def main() -> None:
    basic = ["integer", "slice", "slice"]
    mixes = [
        [*basic, "array", "array", "array"],
        [*basic, "array", "array", "mask"],
        [*basic, "mask"],
    ]
    indexing = [indexing_case("slice", basic) for _ in range(100)]
    for op, count in [("gather", 360), ("scatter", 120), ("scatter_add", 120)]:
        indexing += [indexing_case(op, mixes[number % len(mixes)]) for number in range(count)]
    (FOLDER / "indexing.txt").write_text("".join(indexing))

    others = [take_along_axis_case() for _ in range(20)]
    others += [reduction_case(op) for op in [*REDUCTIONS, "cumsum"] for _ in range(8)]
    others += [arithmetic_case(op) for op in ARITHMETIC for _ in range(6)]
    for op in ["sort", "argsort", "searchsorted_left", "searchsorted_right"]:
        others += [sorting_case(op) for _ in range(6)]
    (FOLDER / "others.txt").write_text("".join(others))


if __name__ == "__main__":
    main()
