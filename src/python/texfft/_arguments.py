"""Reads the arguments of scipy.fft's functions, and refuses the same ones in the same way."""
import operator
import os
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ._execute import Array, Ints
from ._library import Norm

NormName = Literal["backward", "ortho", "forward"] | None
Shape = SupportsIndex | Iterable[SupportsIndex] | None

_NORMS = {None: Norm.BACKWARD, "backward": Norm.BACKWARD, "ortho": Norm.ORTHO,
          "forward": Norm.FORWARD}


class Request(NamedTuple):
    """One call."""

    x: Array
    axes: Ints
    lengths: Ints
    norm: Norm


class Precision(NamedTuple):
    real: np.dtype[Any]
    complex: np.dtype[Any]


_SINGLE = Precision(np.dtype(np.float32), np.dtype(np.complex64))
_DOUBLE = Precision(np.dtype(np.float64), np.dtype(np.complex128))


def precision_of(dtype: np.dtype[Any]) -> Precision:
    """Halves are widened to floats, and whatever is not floating-point becomes double."""
    if dtype.char in "efF":
        return _SINGLE
    if dtype.char in "gG" and np.finfo(dtype).bits > 64:
        raise NotImplementedError("texfft has no long double; convert to float64, or use SciPy")
    return _DOUBLE


def _read_options(norm: NormName, workers: int | None, plan: object) -> Norm:
    if plan is not None:
        raise NotImplementedError("texfft takes no precomputed plan; it keeps its own")
    if workers is not None:
        if operator.index(workers) == 0:
            raise ValueError("workers must not be zero")
        if workers < 0 and workers < (least := -(os.cpu_count() or 1)):
            raise ValueError(f"workers value out of range; got {workers}, and the least is {least}")
    if norm not in _NORMS:
        raise ValueError(f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward"')
    return _NORMS[norm]


def _no_points(lengths: object) -> ValueError:
    return ValueError(f"invalid number of data points ({lengths}) specified")


def one_axis(x: ArrayLike, n: SupportsIndex | None, axis: SupportsIndex, norm: NormName,
             workers: int | None, plan: object = None, halved: bool = False) -> Request:
    """With `halved`, x holds half of a Hermitian line."""
    scaling = _read_options(norm, workers, plan)
    array, index = np.asarray(x), operator.index(axis)
    if not -array.ndim <= index < array.ndim:
        raise IndexError(f"axis {index} is out of bounds for array of dimension {array.ndim}")
    if n is not None:
        length = operator.index(n)
    else:
        length = 2 * (array.shape[index] - 1) if halved else array.shape[index]
    if length < 1:
        raise _no_points(length)
    return Request(array, (index % array.ndim,), (length,), scaling)


def _integers(value: Any, name: str) -> Ints:
    try:
        return tuple(map(operator.index, value if np.iterable(value) else (value,)))
    except TypeError as error:
        raise ValueError(f"{name} must be a scalar or iterable of integers") from error


def many_axes(x: ArrayLike, s: Shape, axes: Shape, norm: NormName, workers: int | None,
              plan: object = None, halved: bool = False) -> Request:
    """With `halved`, x holds half of a Hermitian array along the last of the axes."""
    scaling = _read_options(norm, workers, plan)
    array = np.asarray(x)
    rank, shape = array.ndim, array.shape
    given = None if s is None else _integers(s, "shape")
    if axes is not None:
        chosen = _integers(axes, "axes")
        if chosen and not -rank <= min(chosen) <= max(chosen) < rank:
            raise ValueError("axes exceeds dimensionality of input")
        chosen = tuple([axis % rank for axis in chosen])
        if len(set(chosen)) != len(chosen):
            raise ValueError("all axes must be unique")
        if chosen and given is not None and len(given) != len(chosen):
            raise ValueError("when given, axes and shape arguments have to be of the same length")
    elif given is not None and len(given) > rank:
        raise ValueError("shape requires more axes than are present")
    else:
        chosen = tuple(range(0 if given is None else rank - len(given), rank))

    if given is None:
        lengths = [shape[axis] for axis in chosen]
    else:
        lengths = [shape[axis] if n == -1 else n for axis, n in zip(chosen, given)]
    if lengths and min(lengths) < 1:
        raise _no_points(lengths)
    if halved and lengths and given is None:
        lengths[-1] = max(2 * (lengths[-1] - 1), 1)
    return Request(array, chosen, tuple(lengths), scaling)
