"""The picture commands, on arrays.

Each works on the last axes of an array, not counting `channel_axis`, and loops over the others.
Integers stand for themselves. NaN, infinities and the masked values of a masked array are missing
samples: they are worked around, and stay NaN in the result unless `keep_nan` is false.
"""
import ctypes
import itertools
import logging
import math
import operator
import os
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _devices, _memory, _task
from ._execute import Array, Ints
from ._frames import (
    ChannelAxis, as_real, channels_last, describe, find_channels, float_type, frames, groups, hide,
    sample_type, split_opacity, tight,
)
from ._library import Operation, Task, check, library, recipe_library
from ._task import Progress

Mode = Literal["reflect", "nearest", "constant", "wrap"]
Sigma = ArrayLike | None
RecipeSource = str | os.PathLike[str] | None

# scipy.ndimage's names, by imaging_edge.
_MODES = ("reflect", "nearest", "constant", "wrap")

_log = logging.getLogger("texfft")


def _edge(mode: Mode) -> int:
    if mode not in _MODES:
        raise ValueError(f"mode is one of {', '.join(_MODES)}, not {mode!r}")
    return _MODES.index(mode)


def _number(name: str, value: float, least: float = -math.inf, most: float = math.inf) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    if not least <= value <= most:
        raise ValueError(f"{name} must lie from {least:g} to {most:g}, not {value}")
    return float(value)


def _map(image: Array, channel_axis: int | None, rank: int, dtype: np.dtype[Any],
         task_for: Callable[[Ints, slice], Task], borrowed: object, progress: Progress,
         finish: Callable[[Task], None] = lambda task: None,
         original: np.dtype[Any] | None = None) -> Array:
    """Runs a task on each picture of `rank` axes and each group of its channels, and gathers the
    results. `original` is the type whose range a recipe's levels refer to."""
    result = _memory.empty(image.shape, dtype)
    sources, targets = channels_last(image, channel_axis), channels_last(result, channel_axis)
    parts = list(itertools.product(frames(sources, rank), groups(sources))) if image.size else []
    for number, (index, group) in enumerate(parts):
        source, target = tight(sources[index][..., group]), targets[index][..., group]
        filled = target if target.flags.c_contiguous else _memory.empty(target.shape, dtype)
        task = task_for(index, group)
        task.source, task.result = describe(source, original), describe(filled)

        def report(done: float, before: int = number) -> None:
            if progress:
                progress((before + done) / len(parts))

        _task.run(task, (source, filled, borrowed), report)
        finish(task)
        if filled is not target:
            target[...] = filled
        report(1)
    return result


def _spread(name: str, values: ArrayLike, rank: int) -> list[float]:
    """One number for each of the last axes. A single number serves all `rank` of them."""
    numbers = np.asarray(values, float)
    if numbers.ndim > 1 or numbers.size > rank or not numbers.size:
        raise ValueError(f"{name} has the shape {numbers.shape}, but the image has {rank} axes")
    numbers = np.full(rank, numbers) if numbers.ndim == 0 else numbers
    if numbers[:-3].any():
        raise ValueError(f"{name} can act along only the last three axes")
    return [_number(name, number) for number in numbers[-3:]]


def _gaussian_peak(sigma: float) -> float:
    """The middle weight of `scipy.ndimage.gaussian_filter1d`."""
    reach = int(4 * sigma + 0.5)
    return float(1 / np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2).sum())


def _apply_kernel(task: Task, image: ArrayLike, name: str, kernel: ArrayLike | None, sigma: Sigma,
                  channel_axis: ChannelAxis, progress: Progress) -> Array:
    array, weights = as_real(image, "image"), None
    if kernel is not None and sigma is None:
        weights = as_real(kernel, name)
        axis = find_channels(array, channel_axis, weights.ndim)
        if not weights.size or not np.isfinite(weights).all():
            raise ValueError(f"{name} must hold finite numbers, and at least one")
        if weights.ndim > array.ndim:
            raise ValueError(f"{name} has {weights.ndim} axes, but the image has {array.ndim}")
        weights = channels_last(weights, axis if weights.ndim == array.ndim else None)
        if weights.shape[-1] not in (1, channels_last(array, axis).shape[-1]):
            raise ValueError(f"{name} has {weights.shape[-1]} channels, and the image has not")
        if math.prod(weights.shape[:-4]) > 1:
            raise ValueError(f"{name} can extend along only the last three axes")
        weights = weights.reshape((1, 1, *weights.shape)[-4:])
        volume = len(weights) > 1
    elif sigma is not None and kernel is None:
        axis = find_channels(array, channel_axis, np.size(sigma) if np.ndim(sigma) else None)
        sigmas = _spread("sigma", sigma, array.ndim - (axis is not None))
        task.sigma[3 - len(sigmas):] = [_number("sigma", value, least=0) for value in sigmas]
        volume = task.sigma[0] > 0
    else:
        raise TypeError(f"give either {name} or sigma")
    gain = 1.0
    planes = channels_last(array, axis).shape[-4:-3]
    if volume and planes == (1,) and task.operation == Operation.CONVOLVE:
        # The library refuses this. But beside a lone plane lie only its copies, or zeros.
        zeros = _MODES[task.edge] == "constant"
        if weights is None:
            gain, task.sigma[0] = _gaussian_peak(task.sigma[0]) if zeros else 1.0, 0
        elif zeros:
            weights = weights[None, len(weights) // 2]
        else:
            weights = weights.sum(0, float, keepdims=True)
    kernels = {} if weights is None else {
        group.start: tight(weights[..., group]) for group in groups(weights)}

    def task_for(index: Ints, group: slice) -> Task:
        copy = Task.from_buffer_copy(task)
        if kernels:
            copy.other = describe(kernels.get(group.start, kernels[0]))
        return copy

    result = _map(array, axis, 3 if volume else 2, float_type(array.dtype), task_for, kernels,
                  progress)
    if gain != 1:
        result *= gain
    return result


def convolve(image: ArrayLike, weights: ArrayLike | None = None, *, sigma: Sigma = None,
             mode: Mode = "reflect", channel_axis: ChannelAxis = ..., keep_nan: bool = True,
             progress: Progress = None) -> Array:
    """Convolves with a kernel of up to three axes, as `scipy.ndimage.convolve`.

    Give `weights`, or `sigma` for a Gaussian as in `scipy.ndimage.gaussian_filter`. Weights with as
    many axes as the image have their own `channel_axis`. `progress` is called now and then with
    the part that is done, from 0 to 1.
    """
    task = Task(Operation.CONVOLVE, _edge(mode), keep_gaps=keep_nan)
    return _apply_kernel(task, image, "weights", weights, sigma, channel_axis, progress)


def deconvolve(image: ArrayLike, psf: ArrayLike | None = None, num_iter: int | None = None, *,
               balance: float | None = None, sigma: Sigma = None, background: float = 0,
               psf_background: float | None = None, mode: Mode = "reflect",
               channel_axis: ChannelAxis = ..., keep_nan: bool = True,
               progress: Progress = None) -> Array:
    """Undoes a known blur.

    Give `num_iter` for Richardson-Lucy, or `balance` for a Wiener filter, as in
    `skimage.restoration`. The point spread function is `psf`, which is scaled to sum 1, or a
    Gaussian of `sigma`. `background` is the image's constant offset, which the result no longer
    has. `psf_background` is the PSF's, and by default is found. The rest is as in `convolve`.
    """
    task = Task(Operation.DECONVOLVE, _edge(mode), keep_gaps=keep_nan, psf_background=math.nan,
                background=_number("background", background))
    if num_iter is not None and balance is None:
        task.iterations = int(_number("num_iter", operator.index(num_iter), 1, 1e9))
    elif balance is not None and num_iter is None:
        task.balance = _number("balance", balance, 0, 1e9)
    else:
        raise TypeError("give either num_iter, for Richardson-Lucy, or balance, for Wiener")
    if psf_background is not None:
        task.psf_background = _number("psf_background", psf_background)
    return _apply_kernel(task, image, "psf", psf, sigma, channel_axis, progress)


def _masked(array: Array, channel_axis: int | None, mask: ArrayLike | None) -> Array:
    """The array with its channels last. The mask has its shape, or that of its last pixel axes."""
    pixels = channels_last(array, channel_axis)
    if mask is None:
        return pixels
    valid = np.asarray(mask, bool)
    if valid.shape == array.shape:
        return hide(pixels, ~channels_last(valid, channel_axis))
    if valid.shape != pixels.shape[-1 - valid.ndim:-1]:
        raise ValueError(f"a mask has the shape {valid.shape}, but its image {array.shape}")
    return hide(pixels, ~valid[..., None])


def register(reference: ArrayLike, moving: ArrayLike, *, reference_mask: ArrayLike | None = None,
             moving_mask: ArrayLike | None = None, channel_axis: ChannelAxis = ...,
             channel: int | None = None) -> NDArray[np.float64]:
    """The shift that moves `moving` onto `reference`, to a fraction of a pixel.

    It has a number for each axis of `reference`, which is a picture or a volume, as in
    `skimage.registration.phase_cross_correlation`. If `moving` has more axes, it is a stack, and
    each of its frames gets a row. A mask is true where its image is valid. All channels are
    matched unless `channel` names one. A weak match gives a RuntimeWarning.
    """
    fixed, movers = as_real(reference, "reference"), as_real(moving, "moving")
    axis, stacked = find_channels(fixed, channel_axis), movers.ndim - fixed.ndim
    rank = fixed.ndim - (axis is not None)
    if rank > 3 or stacked < 0 or not fixed.size or 0 in movers.shape[stacked:]:
        raise ValueError(f"reference has the shape {fixed.shape} and moving {movers.shape}, but "
                         "they must be a picture or volume, and another or a stack of them")
    fixed = tight(_masked(fixed, axis, reference_mask))
    movers = _masked(movers, None if axis is None else axis + stacked, moving_mask)
    channels = range(max(fixed.shape[-1], movers.shape[-1]))
    if channel is not None and not -len(channels) <= operator.index(channel) < len(channels):
        raise ValueError(f"channel is {channel}, but there are {len(channels)}")

    shifts = np.empty((*movers.shape[:stacked], rank))
    for index in frames(movers, rank):
        frame = tight(movers[index])
        task = Task(Operation.REGISTER, source=describe(frame), other=describe(fixed),
                    channel=-1 if channel is None else channels[channel])
        _task.run(task, (frame, fixed))
        shifts[index] = task.shift[3 - rank:]
        if task.doubtful:
            which = f" of frame {', '.join(map(str, index))}" if index else ""
            _devices.warn(f"the match{which} is weak, so the shift may be wrong")
    return shifts


def shift(image: ArrayLike, shift: ArrayLike, *, mode: Mode = "reflect",
          channel_axis: ChannelAxis = ..., keep_nan: bool = True) -> Array:
    """Moves an image as `scipy.ndimage.shift` does, by Fourier interpolation.

    `shift` is what `register` returns: a number for each of the last axes, or for a stack a row of
    them for each frame.
    """
    array, shifts = as_real(image, "image"), np.asarray(shift, float)
    axis = find_channels(array, channel_axis, shifts.size if shifts.ndim == 1 else None)
    shape = channels_last(array, axis).shape[:-1]
    if shifts.ndim < 2:
        shifts = np.array(_spread("shift", shifts, len(shape)))
        shifts = shifts[1:] if len(shifts) == 3 and not shifts[0] else shifts
    elif shifts.shape[-1] not in (1, 2, 3) or shifts.shape[:-1] != shape[:-shifts.shape[-1]]:
        raise ValueError(f"shift has the shape {shifts.shape}, which does not suit {array.shape}")
    rank = shifts.shape[-1]
    rows = np.broadcast_to(shifts, (*shape[:-rank], rank))

    def task_for(index: Ints, group: slice) -> Task:
        task = Task(Operation.SHIFT, _edge(mode), keep_gaps=keep_nan)
        task.shift[3 - rank:] = [_number("shift", value) for value in rows[index]]
        return task

    return _map(array, axis, rank, float_type(array.dtype), task_for, None, None)


class _Recipe:
    """An imaging_recipe, from JSON text or the file that holds it."""

    def __init__(self, source: str | os.PathLike[str]) -> None:
        if isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("{"):
            text = source.encode()
        else:
            text = Path(source).read_bytes()
        reader, self.pointer = recipe_library(), ctypes.c_void_p()
        weakref.finalize(self, reader.texfft_python_free_recipe, self.pointer).atexit = False
        status = reader.texfft_python_parse_recipe(ctypes.byref(self.pointer), text, len(text))
        check(status, reader)


@overload
def descreen(image: ArrayLike, *, strength: float = ..., everywhere: bool = ...,
             recipe: RecipeSource = ..., return_recipe: Literal[False] = ...,
             mode: Mode | None = ..., channel_axis: ChannelAxis = ..., keep_nan: bool = ...,
             progress: Progress = ...) -> Array: ...


@overload
def descreen(image: ArrayLike, *, strength: float = ..., everywhere: bool = ...,
             recipe: RecipeSource = ..., return_recipe: Literal[True],
             mode: Mode | None = ..., channel_axis: ChannelAxis = ..., keep_nan: bool = ...,
             progress: Progress = ...) -> tuple[Array, str]: ...


def descreen(image: ArrayLike, *, strength: float = 1, everywhere: bool = False,
             recipe: RecipeSource = None, return_recipe: bool = False,
             mode: Mode | None = None, channel_axis: ChannelAxis = ..., keep_nan: bool = True,
             progress: Progress = None) -> Array | tuple[Array, str]:
    """Finds halftone screens, moire and periodic noise in each picture, and removes them.

    A picture with none comes back unchanged, and uint8 and uint16 keep their type. More `strength`
    finds fainter patterns and cuts wider. A screen is filtered only where it lies, unless
    `everywhere`. With `return_recipe`, the first picture's filter is returned too, as JSON; given
    as `recipe`, that text or its file replaces the search. What was found goes to the logger
    "texfft", or is a RuntimeWarning if it may have been the subject.
    """
    array = as_real(image, "image")
    axis = find_channels(array, channel_axis)
    given = None if recipe is None else _Recipe(recipe)
    task = Task(Operation.DESCREEN, -1 if mode is None else _edge(mode), keep_gaps=keep_nan,
                strength=_number("strength", strength, 0.01, 10), everywhere=everywhere,
                recipe=given.pointer if given else None)
    if return_recipe and not array.size:
        raise ValueError("an empty image has no recipe")
    recipes: list[str] = []

    def finish(done: Task) -> None:
        recipes.append(ctypes.string_at(done.found_recipe).decode())
        library().texfft_python_free(done.found_recipe)
        if done.doubtful:
            _devices.warn(done.findings.decode())
        elif done.findings:
            _log.info("%s", done.findings.decode())

    original = image.dtype if isinstance(image, np.ma.MaskedArray) else array.dtype
    colours, opacity = split_opacity(array, axis, original)
    result = _map(colours, axis, 2, sample_type(array.dtype),
                  lambda index, group: Task.from_buffer_copy(task), given, progress, finish,
                  original)
    if opacity is not None:
        result = np.concatenate([result, opacity], axis, dtype=result.dtype)
    return (result, recipes[0]) if return_recipe else result
