"""Work in tiles, under a lowered texture side or memory, against the same work in one piece."""
import json
import unittest

import numpy as np
from scipy import ndimage

from harness import (EDGES, SCIPY_MODES, Case, Driver, Refused, asset, gaussian, psnr, relative,
                     to_bytes, wave)

RANDOM = np.random.default_rng(13)
SCENE = asset('camera')
SIDE = 64


class Tiled(Case):
    """`small` has textures of SIDE texels a side."""
    side = SIDE

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.small = Driver(cls.side)
        cls.addClassCleanup(cls.small.close)

    def compare(self, bound, *call, **options):
        """The bound is on the largest difference, as a part of the result's largest value."""
        whole = self.gpu.call(*call, **options).astype(float)
        self.assertClose(self.small.call(*call, **options), whole, bound * np.abs(whole).max())


class Convolve(Tiled):
    def test_matches_scipy(self):
        pixels, kernel = RANDOM.standard_normal((70, 150)), RANDOM.standard_normal((6, 9))
        for edge in EDGES:
            wanted = ndimage.convolve(pixels, kernel, mode=SCIPY_MODES[edge])
            result = self.small.call('convolve', pixels, kernel, edge=edge, in_place=True)
            self.assertLess(relative(result, wanted), 1e-6)

    def test_colour_with_opacity_that_grows_in_place(self):
        self.compare(1e-5, 'convolve', to_bytes(RANDOM.random((70, 150, 4))), gaussian(1, 5),
                     alpha=True, in_place=True)

    def test_a_volume_within_a_budget(self):
        volume, kernel = RANDOM.standard_normal((30, 40, 50)), RANDOM.standard_normal((5, 3, 4))
        result = self.gpu.call('convolve', volume[..., None], kernel[..., None], memory=500000)
        self.assertLess(relative(result[..., 0], ndimage.convolve(volume, kernel)), 1e-6)
        self.assertLess(self.gpu.answer['gpu_bytes'], 500000)

    def test_a_kernel_that_no_tile_holds_is_refused(self):
        with self.assertRaisesRegex(Refused, 'kernel is too large'):
            self.small.call('convolve', np.ones((9, 200)), np.ones((1, SIDE + 1)))


class Lucy(Tiled):
    def test_in_one_round_and_in_several(self):
        psf = RANDOM.random((4, 5))
        picture = ndimage.convolve(SCENE, psf)[100:150, 100:250]
        picture[20:23, 50:90] = np.nan
        for edge in EDGES:
            for iterations in 2, 11:
                with self.subTest(edge=edge, iterations=iterations):
                    self.compare(1e-5, 'lucy', picture, psf, iterations=iterations, edge=edge,
                                 in_place=True)

    def test_memory_does_not_follow_the_size(self):
        psf, budget = RANDOM.random((3, 3, 3, 1)), 1500000
        for shape in (24, 30, 40, 1), (24, 60, 80, 1):
            volume = RANDOM.random(shape)
            result = self.gpu.call('lucy', volume, psf, iterations=5, memory=budget)
            self.assertLess(self.gpu.answer['gpu_bytes'], budget)
            self.assertClose(result, self.gpu.call('lucy', volume, psf, iterations=5), 1e-5)


class AnyShape(Tiled):
    """Seeded shapes, down to one pixel, with kernels that may be larger or have empty borders."""
    side = 24
    cases = range(6)

    def test_convolution_and_lucy(self):
        for seed in self.cases:
            random = np.random.default_rng(seed)
            shape = random.choice([1, 2, 3, 7, 30, 45], 3)
            picture = random.random((*shape, 1))
            kernel = random.random((*random.integers(1, [2 if shape[0] == 1 else 5, 6, 6]), 1))
            kernel[:, :kernel.shape[1] // 3] = kernel[:, :, 3:] = 0
            edge = EDGES[seed % 4]
            with self.subTest(seed=seed, shape=shape, kernel=kernel.shape, edge=edge):
                self.assertClose(self.small.call('convolve', picture, kernel, edge=edge),
                                 ndimage.convolve(picture, kernel, mode=SCIPY_MODES[edge]), 1e-5)
                self.compare(1e-5, 'lucy', picture, kernel, iterations=3, edge=edge)


class Wiener(Tiled):
    side = 512

    def test_no_seams(self):
        scene = np.hstack([SCENE[100:140], SCENE[300:340]])
        for psf in gaussian(1.7, 11), np.eye(5) / 5:
            for edge in 'mirror', 'wrap':
                blurred = to_bytes(ndimage.convolve(scene, psf, mode=SCIPY_MODES[edge]))
                with self.subTest(edge=edge, psf=len(psf)):
                    whole, tiled = (gpu.call('wiener', blurred, psf, balance=0.003, edge=edge)
                                    for gpu in (self.gpu, self.small))
                    self.assertClose(tiled[:, 64:-64], whole[:, 64:-64], 1e-3)
                    self.assertClose(tiled, whole, 1e-2)  # The outside is estimated anew.


def recipe(**keys):
    return json.dumps({'version': 2, **keys})


class Gains(Tiled):
    """Even those that reach across the whole picture."""
    PICTURE = SCENE[100:171, 100:250]
    FAR = dict(passes=[dict(kind='lowpass', cutoff=0.2, shape='ideal'),
                       dict(kind='highpass', cutoff=0.01)],
               notches=[dict(fx=0.1, fy=-0.06, radius=0.01)])

    def test_every_edge(self):
        for edge in EDGES:
            for keys in self.FAR, dict(passes=self.FAR['passes'][:1], drop_mean=True):
                with self.subTest(edge=edge, keys=[*keys]):
                    self.compare(1e-5, 'filter', self.PICTURE, recipe=recipe(edge=edge, **keys))

    def test_a_mask_and_colours_with_opacity_in_place(self):
        pixels = to_bytes(np.dstack([self.PICTURE, self.PICTURE[::-1], 0.3 + SCENE[:71, :150] / 2]))
        for edge in 'mirror', 'clamp':
            for keys in self.FAR, dict(passes=[dict(kind='lowpass', cutoff=0.1)]):
                self.compare(1e-5, 'filter', pixels, RANDOM.random((9, 11)), alpha=True,
                             in_place=True, recipe=recipe(edge=edge, **keys))

    def test_within_a_budget(self):
        text = recipe(**self.FAR)
        result = self.gpu.call('filter', self.PICTURE, recipe=text, memory=300000, cancel_at=2)
        self.assertLess(self.gpu.answer['gpu_bytes'], 300000)
        self.assertEqual(self.gpu.answer['progress'], [0.5, 1])
        self.assertClose(result, self.gpu.call('filter', self.PICTURE, recipe=text), 1e-5)

    def test_nothing_is_a_copy(self):
        pixels = to_bytes(RANDOM.random((70, 150, 4)))
        for dtype in 'uint8', 'float32':
            self.compare(1e-7, 'filter', pixels, recipe=recipe(), alpha=True, in_place=True,
                         dtype=dtype)


class LocalSteps(Tiled):
    side = 256

    def test_specks_and_smoothing(self):
        pixels = np.dstack([SCENE[:270, :300], SCENE[200:470, :300], SCENE[:270, 200:500]])
        pixels[RANDOM.random(pixels.shape) < 0.01] = 1
        self.compare(1e-5, 'filter', pixels, recipe=recipe(
            version=2, despeckle=True, smoothing=dict(level=0.05, spacing=2, steered=True),
            passes=[dict(kind='lowpass', cutoff=0.3)]))

    def test_steady_waves_are_fitted_in_each_tile(self):
        picture = SCENE + wave(SCENE.shape, 0.113, 0.207, 0.1)
        self.compare(2e-3, 'filter', picture,
                     recipe=recipe(notches=[dict(fx=0.113, fy=0.207, radius=0, steady=True)]))


class Descreen(Tiled):
    side = 512

    def test_a_page_with_a_halftone_across_a_join(self):
        truth = np.hstack([SCENE[60:220], SCENE[60:220, ::-1]])
        page = truth.copy()
        screen = wave(page.shape, 0.17, 0.17, 0.12) + wave(page.shape, 0.17, -0.17, 0.12)
        page[:, 200:800] += (screen * 4 * truth * (1 - truth))[:, 200:800]
        whole = self.gpu.descreen(page)
        tiled = self.small.call('filter', page, recipe=self.gpu.answer['recipe'])
        self.assertGreater(psnr(whole, truth), psnr(page, truth) + 5)
        self.assertGreater(psnr(tiled, whole), 60)
        self.assertClose(tiled[:, :128], page[:, :128], 1e-6)


if __name__ == '__main__':
    unittest.main()
