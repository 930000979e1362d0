"""Convolution and deconvolution against SciPy and scikit-image."""
import unittest

import numpy as np
from scipy import ndimage
from skimage import restoration

from harness import EDGES, SCIPY_MODES, Case, Refused, asset, gaussian, psnr

RANDOM = np.random.default_rng(5)
SCENE = asset('camera')
CROP = np.s_[100:196, 180:277]
GAUSSIAN = np.exp(-(np.mgrid[-5:6, -5:6] ** 2).sum(0) / 6)
GAUSSIAN /= GAUSSIAN.sum()
STREAK = np.eye(11) * np.linspace(1, 0.4, 11)
STREAK /= STREAK.sum()


class Convolve(Case):
    def test_matches_scipy(self):
        pixels = RANDOM.random((21, 30))
        for edge in EDGES:
            for shape in (3, 3), (2, 2), (3, 2), (40, 35):
                with self.subTest(edge=edge, shape=shape):
                    kernel = RANDOM.normal(0, 1, shape) / np.prod(shape) ** 0.5
                    self.assertClose(self.gpu.call('convolve', pixels, kernel, edge=edge),
                                     ndimage.convolve(pixels, kernel, mode=SCIPY_MODES[edge]), 1e-5)

    def test_colour_kernels_are_scaled_each_to_sum_one(self):
        pixels, kernel = RANDOM.random((21, 30, 3)), RANDOM.integers(1, 255, (3, 3, 3), np.uint8)
        wanted = [ndimage.convolve(pixels[..., c], kernel[..., c] / kernel[..., c].sum())
                  for c in range(3)]
        self.assertClose(self.gpu.call('convolve', pixels, kernel, normalise=True),
                         np.dstack(wanted), 1e-5)

    def test_an_edge_detector_keeps_opacity(self):
        pixels = np.dstack([RANDOM.random((21, 30)), np.ones((21, 30))])
        kernel = np.array([[0, 1, 0], [1, -4, 1], [0, 1, 0.0]])
        wanted = np.dstack([ndimage.convolve(pixels[..., 0], kernel), pixels[..., 1]])
        self.assertClose(self.gpu.call('convolve', pixels, kernel, alpha=True), wanted, 1e-5)

    def test_refusals(self):
        with self.assertRaisesRegex(Refused, 'sums to zero'):
            self.gpu.call('wiener', SCENE[CROP], np.array([[1.0, -1.0]]), balance=1)
        with self.assertRaisesRegex(Refused, 'balance'):
            self.gpu.call('wiener', SCENE[CROP], GAUSSIAN, balance=-1)
        with self.assertRaisesRegex(Refused, 'one iteration'):
            self.gpu.call('lucy', SCENE[CROP], GAUSSIAN, iterations=0)


class Wiener(Case):
    def test_matches_scikit_image(self):
        for psf in GAUSSIAN, STREAK, STREAK[:4, :6] / STREAK[:4, :6].sum():
            blurred = ndimage.convolve(SCENE[100:121, 180:210], psf, mode='wrap')
            for balance in 1e-3, 0.1:
                result = self.gpu.call('wiener', blurred, 3 * psf, balance=balance, edge='wrap')
                wanted = restoration.wiener(blurred, psf, balance, clip=False)
                self.assertClose(result, wanted, 1e-4)

    def test_a_crop_does_not_ring(self):
        for psf in GAUSSIAN, STREAK:
            blurred = np.round(255 * ndimage.convolve(SCENE, psf)[CROP]) / 255
            result = self.gpu.call('wiener', blurred, psf, balance=1e-3)
            self.assertGreater(psnr(result, SCENE[CROP]), psnr(blurred, SCENE[CROP]) + 3)


class Lucy(Case):
    def test_beats_scikit_image_and_does_not_ring(self):
        truth = SCENE[CROP]
        border = np.pad(np.zeros(np.subtract(truth.shape, 16), bool), 8, constant_values=True)
        for psf in GAUSSIAN, STREAK:
            blurred = ndimage.convolve(SCENE, psf)[CROP] + RANDOM.normal(0, 0.002, truth.shape)
            result = self.gpu.call('lucy', blurred, psf, iterations=20)
            theirs = restoration.richardson_lucy(blurred, psf, 20)
            self.assertGreater(psnr(result, truth), psnr(theirs, truth) + 1)
            self.assertGreater(psnr(result, truth), psnr(blurred, truth) + 2)
            self.assertGreater(psnr(result[border], truth[border]),
                               psnr(blurred[border], truth[border]))

    def test_wrap_is_the_textbook_iteration(self):
        blurred = ndimage.convolve(SCENE[100:121, 180:210], STREAK[:4], mode='wrap')
        psf, wanted = STREAK[:4] / STREAK[:4].sum(), np.full(blurred.shape, 0.5)
        for _ in range(5):
            wanted *= ndimage.correlate(blurred / ndimage.convolve(wanted, psf, mode='wrap'), psf,
                                        mode='wrap')
        result = self.gpu.call('lucy', blurred, psf, iterations=5, edge='wrap')
        self.assertClose(result, wanted, 1e-5)

    def test_a_thin_margin_changes_nothing(self):
        """A picture that nearly fills its transform takes a shorter way, as an even PSF does."""
        picture = SCENE[100:350, 100:350]
        for psf in gaussian(1, 5), RANDOM.random((5, 5)), RANDOM.random((4, 3)):
            for edge in 'mirror', 'zero':
                whole = self.gpu.call('lucy', picture, psf, iterations=3, edge=edge)
                for corner in np.s_[:50], np.s_[-50:]:
                    part = self.gpu.call('lucy', picture[corner, corner], psf, iterations=3,
                                         edge=edge)
                    far = np.s_[:25] if corner.stop else np.s_[-25:]
                    self.assertClose(part[far, far], whole[far, far], 1e-5)

    def test_black_stays_black_at_any_scale(self):
        stars = np.zeros(SCENE[CROP].shape)
        stars[[20, 70], [30, 50]] = 1
        for scale in 0, 1e-12, 1, 1e12:
            blurred = ndimage.convolve(stars, GAUSSIAN)
            result = self.gpu.call('lucy', scale * blurred, GAUSSIAN, iterations=20)
            self.assertClose(result[blurred == 0], 0, 1e-6 * scale)
            self.assertClose(result.sum(), 2 * scale, 0.01 * scale)
            self.assertGreaterEqual(result.max(), 3 * scale * blurred.max())

    def test_constant_stays_constant(self):
        grey = np.full(SCENE[CROP].shape, 0.4)
        self.assertClose(self.gpu.call('lucy', grey, STREAK, iterations=10), 0.4, 1e-5)

    def test_zero_edge_restores_a_darkened_border(self):
        blurred = ndimage.convolve(np.full(SCENE[CROP].shape, 0.4), GAUSSIAN, mode='constant')
        result = self.gpu.call('lucy', blurred, GAUSSIAN, iterations=20, edge='zero')
        self.assertGreater(psnr(result, 0.4), psnr(blurred, 0.4) + 10)


if __name__ == '__main__':
    unittest.main()
