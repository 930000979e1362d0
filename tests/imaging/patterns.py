"""Simulated prints, and periodic scenery, for descreening to work on."""
import io

import numpy as np
from PIL import Image

from harness import blur, to_bytes


def cosine(turns):
    return np.cos(2 * np.pi * turns)


def sawtooth(turns):
    return abs(turns % 1 - 0.5)


# Paper shows where a spot function, of a place in the screen's cell, is lowest.
SPOTS = {
    'round': lambda u, v: cosine(u) + cosine(v),
    'circular': lambda u, v: -np.hypot(sawtooth(u), sawtooth(v)),
    'elliptical': lambda u, v: cosine(u) + 0.45 * cosine(v),
    'diamond': lambda u, v: sawtooth(u) + sawtooth(v),
    'square': lambda u, v: np.maximum(sawtooth(u), sawtooth(v)),
    'hexagonal': lambda u, v: cosine(u) + 2 * cosine(u / 2) * cosine(v * 0.75 ** 0.5),
    'line': lambda u, v: sawtooth(u),
}


def turned(x, y, degrees):
    angle = np.radians(degrees)
    return x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)


def halftone(truth, period, angles, softness=0.6, noise=0.01, fine=3, spot='round'):
    """Prints each channel in dots whose area is its tone, and scans the print."""
    height, width, _ = np.atleast_3d(truth).shape
    y, x = (np.mgrid[:height * fine, :width * fine] + 0.5) / (fine * period)
    scans = []
    for tone, angle in zip(np.moveaxis(np.atleast_3d(truth), 2, 0), angles):
        screen = SPOTS[spot](*turned(x, y, angle))
        levels = np.quantile(screen[::2, ::2], np.linspace(0, 1, 256))[to_bytes(tone)]
        paper = np.kron(levels, np.ones((fine, fine))) > screen
        scans.append(blur(paper.reshape(height, fine, width, fine).mean((1, 3)), softness))
    scan = np.dstack(scans).reshape(truth.shape)
    return to_bytes(scan + np.random.default_rng(1).normal(0, noise, scan.shape)) / 255


def overprint(truth, period, turn=0, softness=0.6, **options):
    """The same in four inks at their usual angles, one over another."""
    black = 1 - 0.6 * (1 - truth.max(2))
    inks = halftone(np.dstack([truth / black[..., None], black]), period,
                    turn + np.array([15, 75, 0, 45]), 0, 0, **options)
    return blur(inks[..., :3] * inks[..., 3:], softness)


def dot_gain(tones):
    """What prints when round dots are cut at a level that is linear in the tone."""
    u, v = np.mgrid[:64, :64] / 64
    return np.searchsorted(np.sort(SPOTS['round'](u, v), None), 4 * tones - 2) / u.size


def jpeg(pixels, quality):
    file = io.BytesIO()
    Image.fromarray(to_bytes(pixels)).save(file, 'jpeg', quality=quality)
    return np.asarray(Image.open(file)) / 255


def scenery(kind, shape, period, angle=0, perspective=0):
    """A periodic thing from 0 to 1, which may recede to the left."""
    y, x = (np.mgrid[:3 * shape[0], :3 * shape[1]] + 0.5) / 3
    y, x = y - shape[0] / 2, x - shape[1] / 2
    scale = period * (1 + perspective * x / shape[1])
    u, v = turned(x / scale, y / scale, angle)
    fine = {'chessboard': lambda: (u % 1 < 0.5) ^ (v % 1 < 0.5),
            'fence': lambda: u % 1 < 0.35,
            'bricks': lambda: (v % 1 < 0.2) | ((u / 2.5 + np.floor(v) / 2) % 1 < 0.08),
            'fabric': lambda: 0.5 + (cosine(u) + cosine(v)) / 4}[kind]()
    return fine.reshape(shape[0], 3, shape[1], 3).mean((1, 3))
