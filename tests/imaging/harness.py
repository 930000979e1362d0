"""The imaging functions on NumPy arrays, through driver.c, and ground truth for their tests."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

EDGES = ['mirror', 'clamp', 'zero', 'wrap']
SCIPY_MODES = dict(zip(EDGES, ['reflect', 'nearest', 'constant', 'wrap']))
SAMPLES = [np.dtype(name) for name in ('uint8', 'uint16', 'float32', 'float64')]


class Refused(Exception):
    pass


class Driver:
    def __init__(self, texture_side=0):
        self.folder = tempfile.TemporaryDirectory()
        self.process = subprocess.Popen(
            [os.environ['IMAGING_DRIVER'], os.environ.get('IMAGING_GL', ''), str(texture_side)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def close(self):
        self.process.communicate()
        self.folder.cleanup()
        assert self.process.returncode == 0, 'the driver failed'

    def send(self, name, pixels, alpha, doubles=False, **meaning):
        if pixels.dtype not in (SAMPLES if doubles else SAMPLES[:-1]):
            pixels = pixels.astype(np.float32)
        path = os.path.join(self.folder.name, name)
        pixels.tofile(path)
        height, width, channels = np.atleast_3d(pixels).shape[-3:]
        if pixels.ndim == 4:
            meaning['depth'] = len(pixels)
        return dict(path=path, width=width, height=height, channels=channels, alpha=alpha,
                    sample=SAMPLES.index(pixels.dtype), **meaning)

    def call(self, command, source, other=None, shape=None, dtype='float32', alpha=False,
             edge='mirror', meaning=None, other_meaning=None, **values):
        """Returns the result, and keeps the rest of the answer in self.answer. `meaning` holds more
        fields of both pictures, and `doubles` to send those unnarrowed. A volume has four
        axes, the last for its channels."""
        meaning = meaning or {}
        blank = np.full(shape or source.shape, 77, dtype)
        request = dict(values, command=command, edge=EDGES.index(edge),
                       source=self.send('source', source, alpha, **meaning),
                       result=self.send('result', blank, alpha, **meaning))
        if other is not None:
            fields = {'alpha': False, **(other_meaning or {})}
            request['other'] = self.send('other', other, **fields)
        print(json.dumps(request), file=self.process.stdin, flush=True)
        self.answer = json.loads(self.process.stdout.readline())
        if 'error' in self.answer:
            raise Refused(self.answer['error'])
        return np.fromfile(request['result']['path'], dtype).reshape(blank.shape)

    def filter(self, source, recipe, mask=None, **options):
        return self.call('filter', source, mask, recipe=json.dumps({'version': 1, **recipe}),
                         **options)

    def descreen(self, source, strength=1, **options):
        return self.call('descreen', source, strength=strength, **options)

    def register(self, a, b, **options):
        self.call('register', a, b, **options)
        return np.array([self.answer[key] for key in ('dz', 'dy', 'dx')[a.ndim < 4:]])


class Case(unittest.TestCase):
    """All cases of a module share one driver."""
    gpu = None

    @classmethod
    def setUpClass(cls):
        if Case.gpu is None:
            Case.gpu = Driver()
            unittest.addModuleCleanup(Case.close)

    @staticmethod
    def close():
        gpu, Case.gpu = Case.gpu, None
        gpu.close()

    def assertClose(self, got, wanted, bound):
        self.assertLessEqual(np.abs(np.asarray(got, float) - wanted).max(), bound)

    def sample_file(self, name):
        path = Path(os.environ.get('TEXFFT_DATA', ''), name)
        if not path.is_file():
            self.skipTest(f'{name} is absent')
        return path


def read(path):
    picture = Image.open(path)
    return np.asarray(picture if picture.mode == 'L' else picture.convert('RGB')) / 255


def asset(name):
    return read(Path(os.environ['TEXFFT_ASSETS'], name + '.png'))


def to_bytes(pixels):
    return np.round(np.clip(pixels, 0, 1) * 255).astype(np.uint8)


def psnr(got, truth):
    return -10 * np.log10(np.mean((got - truth) ** 2))


def relative(got, wanted):
    return np.linalg.norm(got - wanted) / np.linalg.norm(wanted)


def gaussian(sigma, side, rank=2):
    kernel = np.exp(-((np.indices((side,) * rank) - side // 2) ** 2).sum(0) / (2 * sigma**2))
    return kernel / kernel.sum()


def circular_lucy(picture, psf, iterations, seen=True):
    """The textbook iteration in doubles, from a flat start, over the samples that were seen."""
    laid = np.zeros(picture.shape)
    laid[tuple(map(slice, psf.shape))] = psf / psf.sum(dtype=float)
    transfer = np.fft.fftn(np.roll(laid, [-(n // 2) for n in psf.shape], range(psf.ndim)))

    def convolve(values, spectrum):
        return np.fft.ifftn(np.fft.fftn(values) * spectrum).real
    estimate = np.ones(picture.shape)
    coverage = convolve(seen * estimate, transfer.conj())
    for _ in range(iterations):
        ratio = seen * picture / convolve(estimate, transfer)
        estimate *= convolve(ratio, transfer.conj()) / coverage
    return estimate


def blur(pixels, sigma):
    return ndimage.gaussian_filter(pixels, (sigma, sigma, 0)[:pixels.ndim])


def best_blur(pixels, truth):
    """The PSNR of the best Gaussian blur, chosen knowing the truth, to a sigma within 0.05."""
    def score(sigma):
        return psnr(blur(pixels, sigma), truth)
    rough = max([0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6], key=score)
    return max(map(score, np.abs(rough + np.arange(-0.4, 0.5, 0.1))))


def wave(shape, fx, fy, amplitude, phase=1.0):
    y, x = np.mgrid[:shape[0], :shape[1]]
    return amplitude * np.cos(2 * np.pi * (fx * x + fy * y) + phase)
