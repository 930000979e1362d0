"""An array of any rank as the pictures or volumes that the library takes, one at a time."""
import operator
from collections.abc import Iterator
from types import EllipsisType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._execute import Array, Ints
from ._library import Picture

# The default, `...`, means None, but refuses an array that looks like a colour picture.
ChannelAxis = int | None | EllipsisType

_MOST_CHANNELS = 256  # IMAGING_MAX_CHANNELS.

# By imaging_sample.
_SAMPLES = [np.dtype(code) for code in ("u1", "u2", "f4", "f8")]


def as_real(value: ArrayLike, name: str) -> Array:
    """A plain array, in which what was masked is NaN."""
    array = np.asarray(value)
    if array.dtype.kind not in "buif":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim == 0:
        raise ValueError(f"{name} must have at least one axis")
    masked = value.mask if isinstance(value, np.ma.MaskedArray) else False
    return hide(array, np.asarray(masked)) if np.any(masked) else array


def hide(array: Array, hidden: Array) -> Array:
    result = array.astype(float_type(array.dtype))
    np.copyto(result, np.nan, where=hidden)
    return result


def float_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The smaller of float32 and float64 that holds the type's values."""
    return _SAMPLES[2 if np.can_cast(dtype, np.float32) else 3]


def sample_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The type in which the library is given the values."""
    native = dtype.newbyteorder("=")
    return native if native in _SAMPLES else float_type(dtype)


def find_channels(array: Array, channel_axis: ChannelAxis, rank: int | None = None) -> int | None:
    """`rank` is that of a kernel, which settles the question if it is the array's own."""
    if channel_axis is ...:
        if array.ndim >= 3 and 1 < array.shape[-1] <= 4 and rank != array.ndim:
            raise ValueError(f"the last axis of the shape {array.shape} may be colours or columns; "
                             "give channel_axis=-1, or channel_axis=None")
        return None
    if channel_axis is None:
        return None
    index = operator.index(channel_axis)
    if not -array.ndim <= index < array.ndim or array.ndim == 1:
        raise ValueError(f"channel_axis is {index}, but the array's shape is {array.shape}")
    return index % array.ndim


def channels_last(array: Array, channel_axis: int | None) -> Array:
    """A view with one more axis than the picture has, even for a single channel."""
    return array[..., None] if channel_axis is None else np.moveaxis(array, channel_axis, -1)


def frames(array: Array, rank: int) -> Iterator[Ints]:
    """The indices of the pictures with `rank` axes, in an array with its channels last."""
    return np.ndindex(*array.shape[:max(array.ndim - 1 - rank, 0)])


def groups(array: Array) -> list[slice]:
    """The last axis, in as many channels at a time as the library takes."""
    return [slice(first, first + _MOST_CHANNELS)
            for first in range(0, array.shape[-1], _MOST_CHANNELS)]


def tight(frame: Array) -> Array:
    return np.require(frame, sample_type(frame.dtype), ["C", "A"])


def _black_and_white(dtype: np.dtype[Any]) -> tuple[int, int]:
    if dtype.kind in "iu" and dtype.itemsize <= 2:
        return np.iinfo(dtype).min, np.iinfo(dtype).max
    return 0, 1


def split_opacity(array: Array, channel_axis: int | None,
                  original: np.dtype[Any]) -> tuple[Array, Array | None]:
    """Parts an opaque picture's colours from its opacity, with which they would count as inks."""
    if channel_axis is not None and array.shape[channel_axis] in (2, 4):
        colours, last = np.split(array, [-1], channel_axis)
        if (last == _black_and_white(original)[1]).all():
            return colours, last
    return array, None


def describe(frame: Array, original: np.dtype[Any] | None = None) -> Picture:
    """Borrows a tight frame. `original` is the type that it was widened from."""
    picture = Picture(frame.ctypes.data, (1,) * (4 - frame.ndim) + frame.shape,
                      _SAMPLES.index(frame.dtype))
    if original is not None and frame.dtype.kind == "f":
        picture.black, picture.white = _black_and_white(original)
    return picture
