"""Turns a transform of up to three axes of a strided array into one of the library's problems.

The library takes a batch of arrays with up to three axes, each transformed or skipped. So the axes
that are only looped over are merged where their strides allow, and the slowest becomes the batch.
"""
import functools
import math
from typing import NamedTuple

from ._library import Kind

MOST_AXES = 3


class _Axis(NamedTuple):
    """A python_axis."""

    size: int
    skip: bool
    source_extent: int  # Zero unless the source is to be padded.
    source_stride: int
    result_stride: int


class Layout(NamedTuple):
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    itemsize: int


def is_addressable(layout: Layout) -> bool:
    """Whether the library can follow the strides: it takes positive ones, in whole values."""
    return all(size == 1 or (stride > 0 and stride % layout.itemsize == 0)
               for size, stride in zip(layout.shape, layout.strides))


def _merged(axes: list[_Axis]) -> list[_Axis]:
    merged: list[_Axis] = []
    for axis in axes:
        last = merged[-1] if merged else None
        if (last and last.skip and axis.skip
                and last.source_stride == axis.size * axis.source_stride
                and last.result_stride == axis.size * axis.result_stride):
            merged[-1] = axis._replace(size=last.size * axis.size)
        else:
            merged.append(axis)
    return merged


@functools.lru_cache(maxsize=1024)
def lower(kind: int, norm: int, axes: tuple[int, ...], lengths: tuple[int, ...], source: Layout,
          result: Layout, in_place: bool) -> tuple[tuple[int, ...], int] | None:
    """The python_problem and the bytes of its operands, or None if the layouts do not fit one.

    A real transform halves the last of `axes`.
    """
    if not is_addressable(source) or not is_addressable(result):
        return None
    length_of = dict(zip(axes, lengths))
    halved = axes[-1] if kind in (Kind.REAL_TO_COMPLEX, Kind.COMPLEX_TO_REAL) else None

    def describe(index: int) -> _Axis:
        stored = source.shape[index]
        size = length_of.get(index, stored)
        whole = stored == size or (index == halved and kind == Kind.COMPLEX_TO_REAL)
        return _Axis(size, index not in length_of, 0 if whole else stored,
                     *(layout.strides[index] // layout.itemsize if layout.shape[index] > 1 else 0
                       for layout in (source, result)))

    # The library halves its last axis. The others keep their order, in which the result is tight.
    order = sorted(range(len(source.shape)), key=lambda index: index == halved)
    plan = _merged([axis for axis in map(describe, order) if axis.size > 1 or not axis.skip])
    batch = _Axis(1, True, 0, 0, 0)
    if plan[0].skip or len(plan) > MOST_AXES:
        batch = plan.pop(next(index for index, axis in enumerate(plan) if axis.skip))
    if len(plan) > MOST_AXES:
        return None

    double = min(source.itemsize, result.itemsize) == (16 if kind <= Kind.INVERSE else 8)
    problem = (kind, norm, double, in_place, batch.size, batch.source_stride, batch.result_stride,
               len(plan), *(number for axis in plan for number in axis))
    operands = (source,) if in_place else (source, result)
    return problem, sum(math.prod(layout.shape) * layout.itemsize for layout in operands)
