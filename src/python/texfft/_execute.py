"""Runs one of the library's kinds of transform on any axes of any array."""
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _devices, _memory
from ._library import Kind
from ._lower import MOST_AXES, Layout, is_addressable, lower

Array = NDArray[Any]
Ints = tuple[int, ...]


def _layout(array: Array) -> Layout:
    return Layout(array.shape, array.strides, array.itemsize)


def _attempt(kind: int, norm: int, axes: Ints, lengths: Ints, source: Array, result: Array) -> bool:
    lowered = lower(kind, norm, axes, lengths, _layout(source), _layout(result), source is result)
    if lowered:
        _devices.current().execute(*lowered, source.ctypes.data, result.ctypes.data)
    return lowered is not None


def _step(kind: int, norm: int, axes: Ints, lengths: Ints, source: Array, result: Array) -> None:
    """Transforms up to three axes."""
    if _attempt(kind, norm, axes, lengths, source, result):
        return
    if not is_addressable(_layout(source)):
        source = _memory.copy(source, source.dtype)
        if _attempt(kind, norm, axes, lengths, source, result):
            return
    # Tight copies with the transformed axes last always fit.
    last = tuple(range(source.ndim - len(axes), source.ndim))
    source, result = (np.moveaxis(array, axes, last) for array in (source, result))
    tight = _memory.empty(result.shape, result.dtype)
    _attempt(kind, norm, last, lengths, _memory.copy(source, source.dtype), tight)
    result[...] = tight


def execute(kind: int, norm: int, axes: Ints, lengths: Ints, source: Array, result: Array) -> None:
    """Fills `result`, which is `source` itself or shares no memory with it.

    The source has the type that the kind reads. Along each axis it is at most as long as the
    transform, and is padded with zeros; the halved axis of a spectrum is whole.
    """
    if not source.size or not result.size:
        result[...] = 0
        return
    if len(axes) <= MOST_AXES:
        _step(kind, norm, axes, lengths, source, result)
        return

    # The real axis is the last. It is transformed first on the way in, and last on the way back.
    parts = slice(-MOST_AXES, None), slice(-MOST_AXES)
    first, second = parts[::-1] if kind == Kind.COMPLEX_TO_REAL else parts
    first_kind = Kind.INVERSE if kind == Kind.COMPLEX_TO_REAL else kind
    second_kind = Kind.FORWARD if kind == Kind.REAL_TO_COMPLEX else kind
    shape = tuple((result if axis in axes[first] else source).shape[axis]
                  for axis in range(source.ndim))
    between = _memory.empty(shape, np.promote_types(source.dtype, result.dtype))
    execute(first_kind, norm, axes[first], lengths[first], source, between)
    execute(second_kind, norm, axes[second], lengths[second], between, result)
