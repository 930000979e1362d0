"""Simulated prints, and periodic scenery, for descreening to work on."""
import io
import os

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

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


def bayer(truth, side=8, levels=2):
    """Ordered dither."""
    cell = np.zeros((1, 1))
    while len(cell) < side:
        cell = np.block([[4 * cell, 4 * cell + 2], [4 * cell + 3, 4 * cell + 1]])
    y, x = np.indices(truth.shape[:2]) % side
    return np.ceil((truth * (levels - 1)).T - (cell[y, x].T + 0.5) / side ** 2).T / (levels - 1)


def text(shape, size=14, seed=1):
    """Dark type on light paper, as a scanner sees it."""
    font = ImageFont.truetype(os.environ['TEXFFT_ASSETS'] + '/fonts/inter-regular.otf', size)
    random = np.random.default_rng(seed)
    sheet = Image.new('L', shape[1::-1])
    for top in range(2, shape[0], size * 4 // 3):
        line = ''.join(random.choice(list('eeettaaooiinnsshhrdlcumwfgyp      '), shape[1] // 4))
        ImageDraw.Draw(sheet).text((3, top), line, 255, font)
    return blur(0.95 - 0.85 * np.asarray(sheet) / 255, 0.5)


def random_text(seed):
    """A clean page of 8 bits, as a screen shows it or as one of three scanners saves it."""
    random = np.random.default_rng(seed)
    size = int(np.exp(random.uniform(np.log(8), np.log(36))))
    pixels = text((384, 384), size, seed)
    if random.random() < 0.5:  # Paragraphs that are out of step.
        for top in range(0, 384, 8 * size):
            pixels[top:] = np.roll(pixels[top:], random.integers(size), 0)
    if random.random() < 0.4:
        pixels = ndimage.rotate(pixels, random.uniform(-2, 2), reshape=False, mode='reflect')
    noise = random.normal(0, 0.03, pixels.shape)
    pixels = (pixels, blur(pixels, 0.7) + noise, jpeg(pixels, 75),
              1.0 * (pixels + noise > random.uniform(0.55, 0.75)))[random.integers(4)]
    pixels = pixels.T if random.random() < 0.25 else pixels
    return to_bytes(1 - pixels if random.random() < 0.25 else pixels)


def page(shape, pictures, margin=8, size=14):
    """A page of text with pictures in it, each given as (top, left, truth, print). Returns the
    scan, the truth, and where the text is."""
    truth = text(shape, size)
    if any(picture[2].ndim == 3 for picture in pictures):
        truth = np.dstack([truth] * 3)
    written = np.ones(shape, bool)
    for top, left, photograph, _ in pictures:
        written[max(top - margin, 0):top + len(photograph) + margin,
                max(left - margin, 0):left + photograph.shape[1] + margin] = False
    truth[~written] = 0.95
    scan = truth.copy()
    for top, left, photograph, printed in pictures:
        place = np.s_[top:top + len(photograph), left:left + photograph.shape[1]]
        truth[place].T[:], scan[place].T[:] = photograph.T, printed.T
    return scan, truth, written


def ruled(shape, period, width=1, angle=0, both=True):
    """The part of each pixel that the lines of a grid cover."""
    y, x = np.indices(shape)
    u, v = (np.clip((width + 1) / 2 - period * (0.5 - sawtooth((t - 3) / period)), 0, 1)
            for t in turned(x, y, angle))
    return np.maximum(u, v) if both else v


def radiograph(shape):
    """Two soft bones in soft flesh, with quantum noise."""
    y, x = np.indices(shape) / np.reshape(shape, (2, 1, 1))
    scene = 0.15 + 0.35 * np.sqrt(np.maximum(1 - ((x - 0.5) / 0.46) ** 2, 0))
    for middle, width in (0.4 + 0.08 * y ** 2, 0.07), (0.66 - 0.05 * y, 0.04 + 0.03 * y):
        scene += 0.25 * np.sqrt(np.maximum(1 - ((x - middle) / width) ** 2, 0))
    random = np.random.default_rng(1)
    return blur(scene + 0.3 * blur(random.normal(size=shape), 8), 1) + random.normal(0, 0.01, shape)


def diffused(truth):
    """Floyd and Steinberg's error diffusion of a grey picture."""
    return np.asarray(Image.fromarray(to_bytes(truth)).convert('1')) * 1.0


def thresholded(truth, period, angle, softness=0.5, noise=0.1):
    """A grey print scanned in pure black and white, and the tones that such a scan stands for."""
    def scan(tones):
        return (halftone(tones, period, [angle], softness, noise, fine=5) > 0.5) * 1.0
    ramp = np.linspace(0, 1, 256)
    curve = blur(scan(np.tile(ramp, (256, 1))).mean(0), 3)
    return scan(truth), np.interp(truth, ramp, curve)
