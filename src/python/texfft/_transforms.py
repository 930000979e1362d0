"""The four families of scipy.fft's transforms, in terms of the library's kinds."""
import math
import operator
from typing import Any

import numpy as np

from . import _devices, _memory
from ._arguments import Request, precision_of
from ._execute import Array, Ints, execute
from ._library import Kind, Norm

# For a transform that the library runs in the other direction.
_SWAPPED = {Norm.BACKWARD: Norm.FORWARD, Norm.ORTHO: Norm.ORTHO, Norm.FORWARD: Norm.BACKWARD}


def _resized(shape: Ints, axes: Ints, lengths: Ints) -> Ints:
    sizes = list(shape)
    for axis, length in zip(axes, lengths):
        sizes[axis] = length
    return tuple(sizes)


def _halved(lengths: Ints) -> Ints:
    return (*lengths[:-1], lengths[-1] // 2 + 1)


def _corner(array: Array, shape: Ints) -> Array:
    return array[tuple(map(slice, shape))]


def _source(x: Array, shape: Ints, dtype: np.dtype[Any]) -> Array:
    """x as the library can read it, cut to at most that shape."""
    if x.shape != shape:
        x = _corner(x, shape)
    return x if x.dtype == dtype and x.flags.aligned else _memory.copy(x, dtype)


def _result(out: Array | None, shape: Ints, dtype: np.dtype[Any], source: Array,
            in_place: bool = False) -> Array:
    """The tight array to transform into, which is `out` itself where that can be."""
    if out is None:
        return _memory.empty(shape, dtype)
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, but the result has {shape}")
    if not np.can_cast(dtype, out.dtype):
        raise TypeError(f"out has the type {out.dtype}, which cannot hold a result of {dtype}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    direct = (out.dtype == dtype and out.flags.c_contiguous and out.flags.aligned
              and type(out) is np.ndarray
              and ((in_place and out is source) or not np.may_share_memory(out, source)))
    return out if direct else _memory.empty(shape, dtype)


def _deliver(result: Array, out: Array | None) -> Array:
    if out is None or out is result:
        return result
    out[...] = result
    return out


def _unchanged(x: Array, out: Array | None) -> Array:
    """The transform along no axis."""
    if out is None:
        return x
    result = _result(out, x.shape, x.dtype, x)
    result[...] = x
    return _deliver(result, out)


def complex_to_complex(request: Request, inverse: bool, out: Array | None) -> Array:
    x, axes, lengths, norm = request
    if not axes:
        return _unchanged(x, out)
    real_type, complex_type = precision_of(x.dtype)
    shape = _resized(x.shape, axes, lengths)
    source = _source(x, shape, complex_type if x.dtype.kind == "c" else real_type)
    result = _result(out, shape, complex_type, source, in_place=True)
    if x.dtype.kind == "c":
        execute(Kind.INVERSE if inverse else Kind.FORWARD, norm, axes, lengths, source, result)
    elif result.size:
        # Half of the spectrum is enough. Of real data, the inverse is the forward's conjugate.
        axes = tuple(sorted(axes))
        lengths = tuple([shape[axis] for axis in axes])
        half = result[(slice(None),) * axes[-1] + (slice(lengths[-1] // 2 + 1),)]
        execute(Kind.REAL_TO_COMPLEX, _SWAPPED[norm] if inverse else norm, axes, lengths, source,
                half)
        _devices.current().mirror(result, axes, inverse)
    return _deliver(result, out)


def real_to_complex(request: Request, inverse: bool, out: Array | None) -> Array:
    x, axes, lengths, norm = request
    if x.dtype.kind == "c":
        raise TypeError("x must be a real sequence")
    if not axes:
        raise ValueError("at least 1 axis must be transformed")
    real_type, complex_type = precision_of(x.dtype)
    source = _source(x, _resized(x.shape, axes, lengths), real_type)
    result = _result(out, _resized(x.shape, axes, _halved(lengths)), complex_type, source)
    execute(Kind.REAL_TO_COMPLEX, _SWAPPED[norm] if inverse else norm, axes, lengths, source,
            result)
    if inverse:
        np.conjugate(result, out=result)
    return _deliver(result, out)


def complex_to_real(request: Request, inverse: bool, out: Array | None) -> Array:
    x, axes, lengths, norm = request
    if not axes:
        raise ValueError("at least 1 axis must be transformed")
    real_type, complex_type = precision_of(x.dtype)
    source = _source(x, _resized(x.shape, axes, _halved(lengths)), complex_type)
    if not inverse:
        source = np.conjugate(source, out=_memory.empty(source.shape, complex_type))
    if source.shape[axes[-1]] < lengths[-1] // 2 + 1:
        padded = np.zeros(_resized(source.shape, axes[-1:], _halved(lengths[-1:])), complex_type)
        _corner(padded, source.shape)[...] = source
        source = padded
    result = _result(out, _resized(x.shape, axes, lengths), real_type, source)
    execute(Kind.COMPLEX_TO_REAL, norm if inverse else _SWAPPED[norm], axes, lengths, source,
            result)
    return _deliver(result, out)


def _parts(array: Array) -> Array:
    """A complex array as a real one, with its two parts along a new last axis."""
    return array[..., None].view(array.real.dtype)


def real_to_real(request: Request, family: Kind, type: int, orthogonalize: bool | None,
                 inverse: bool, out: Array | None) -> Array:
    """`family` is Kind.DCT1 or Kind.DST1."""
    x, axes, lengths, norm = request
    if not axes:
        return _unchanged(x, out)
    type = operator.index(type)
    if not 1 <= type <= 4:
        raise ValueError(f"invalid {family.name[:3]} type: it is 1, 2, 3 or 4, not {type}")
    if inverse:
        type, norm = {2: 3, 3: 2}.get(type, type), _SWAPPED[norm]
    real_type, complex_type = precision_of(x.dtype)
    dtype = complex_type if x.dtype.kind == "c" else real_type
    shape = _resized(x.shape, axes, lengths)
    if family + type - 1 == Kind.DCT1 and 1 in lengths and 0 not in shape:
        raise RuntimeError("a DCT of type 1 needs at least 2 points")
    source = _source(x, shape, dtype)
    result = _result(out, shape, dtype, source, in_place=dtype is real_type)

    # The library orthogonalises under ORTHO alone. Any other pairing differs from one of its norms
    # by a factor.
    factor = 1.0
    if orthogonalize is not None and bool(orthogonalize) != (norm == Norm.ORTHO):
        ends = 0 if type != 1 else -1 if family == Kind.DCT1 else 1
        root = math.sqrt(math.prod(2 * (length + ends) for length in lengths)) or 1.0
        factor = root if norm == Norm.BACKWARD else 1 / root
        norm = Norm.ORTHO if orthogonalize else Norm.BACKWARD

    operands = (source, result) if dtype is real_type else (_parts(source), _parts(result))
    execute(family + type - 1, norm, axes, lengths, *operands)
    if factor != 1:
        np.multiply(operands[1], factor, out=operands[1])
    return _deliver(result, out)
