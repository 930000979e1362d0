"""Large arrays that take over the memory of earlier ones.

The system maps fresh memory a page at a time, on first touch, which for a large result can take
longer than the transform. So the memory of a result that is no longer referenced is kept for the
next. It is ordinary memory: a result outlives its device, and behaves in a child of fork.
"""
import collections
import ctypes
import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import library

_LEAST_BYTES = 1 << 20
_MOST_BLOCKS = 4

# A block returns from a finaliser, which may run at any point of any thread, so no lock may guard
# this. Each change is one atomic call on the deque.
_spare: collections.deque[NDArray[np.uint8]] = collections.deque(maxlen=_MOST_BLOCKS)
_most_block_bytes = 0


class _Lease:
    """The base of an array, which lives until the array and all of its views are gone."""

    block: NDArray[np.uint8]

    def __del__(self) -> None:
        # While the interpreter shuts down, this module's names may already be None.
        if _most_block_bytes and self.block.size <= _most_block_bytes:
            _spare.append(self.block)


@functools.lru_cache(maxsize=64)
def _lease_type(size: int) -> Any:
    """NumPy lets an array be made writable again only if its base is a buffer, as ctypes' are."""
    return type("Lease", (_Lease, ctypes.c_char * size), {})


def _take(size: int) -> NDArray[np.uint8]:
    for _ in range(_MOST_BLOCKS):
        try:
            block = _spare.popleft()
        except IndexError:
            break
        if block.size == size:
            return block
        _spare.append(block)
    try:
        block = np.empty(size, np.uint8)
    except MemoryError:
        _spare.clear()
        block = np.empty(size, np.uint8)
    library().texfft_python_touch(block.ctypes.data, size)
    return block


def empty(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """As numpy.empty."""
    size = math.prod(shape) * dtype.itemsize
    if _LEAST_BYTES <= size <= _most_block_bytes:
        block = _take(size)
        lease = _lease_type(size).from_address(block.ctypes.data)
        lease.block = block
        return np.ndarray(shape, dtype, lease)
    return np.empty(shape, dtype)


def copy(array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """A tight copy in C order."""
    result = empty(array.shape, dtype)
    np.copyto(result, array, casting="unsafe")
    return result


def spare_bytes() -> int:
    return sum(block.size for block in _spare.copy())


def clear() -> None:
    _spare.clear()


def set_limit(limit: int) -> None:
    """Keeps at most this many spare bytes."""
    global _most_block_bytes
    _most_block_bytes = limit // _MOST_BLOCKS
    _spare.clear()
