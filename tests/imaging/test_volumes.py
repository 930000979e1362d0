"""Convolution, deconvolution and shifting in three dimensions, against SciPy and NumPy."""
import unittest

import numpy as np
import tifffile
from scipy import ndimage, signal

from harness import EDGES, SCIPY_MODES, Case, Refused, circular_lucy, gaussian, relative

RANDOM = np.random.default_rng(7)


class Volume(Case):
    def run_on(self, command, volume, kernel=None, **options):
        kernel = None if kernel is None else kernel[..., None]
        return self.gpu.call(command, volume[..., None], kernel, **options)[..., 0]


class Convolve(Volume):
    def test_matches_scipy(self):
        volume = RANDOM.standard_normal((7, 10, 13))
        for edge in EDGES:
            for shape in (3, 4, 5), (9, 1, 2):
                with self.subTest(edge=edge, shape=shape):
                    kernel = RANDOM.standard_normal(shape)
                    wanted = ndimage.convolve(volume, kernel, mode=SCIPY_MODES[edge])
                    self.assertLess(relative(self.run_on('convolve', volume, kernel, edge=edge),
                                             wanted), 1e-6)

    def test_gaussians_are_scipys(self):
        volume = RANDOM.standard_normal((7, 10, 13))
        for sigma in (0.7, 1.2, 2), (0, 1.5, 1.5), (1, 0, 0):
            self.assertClose(self.run_on('convolve', volume, sigma=sigma),
                             ndimage.gaussian_filter(volume, sigma), 1e-6)

    def test_each_channel_has_its_own_kernel(self):
        volume, kernel = RANDOM.random((7, 10, 13, 2)), RANDOM.random((3, 4, 5, 2))
        wanted = np.stack([ndimage.convolve(volume[..., c], kernel[..., c]) for c in (0, 1)], -1)
        self.assertLess(relative(self.gpu.call('convolve', volume, kernel, in_place=True), wanted),
                        1e-6)

    def test_a_flat_picture_refuses_a_volume(self):
        with self.assertRaisesRegex(Refused, 'three dimensions'):
            self.gpu.call('convolve', np.ones((9, 9)), np.ones((3, 3, 3, 1)))


class Deconvolve(Volume):
    def test_wiener_is_the_formula(self):
        psf = gaussian(1, 5, 3) * RANDOM.random((5, 5, 5))
        psf /= psf.sum()
        volume = ndimage.convolve(RANDOM.random((8, 10, 12)), psf, mode='wrap')
        point = signal.unit_impulse(volume.shape)
        transfer = np.fft.fftn(ndimage.convolve(point, psf, mode='wrap'))
        laplacian = np.fft.fftn(ndimage.laplace(point, mode='wrap'))
        gain = transfer.conj() / (abs(transfer) ** 2 + 0.01 * abs(laplacian) ** 2)
        self.assertClose(self.run_on('wiener', volume, psf, balance=0.01, edge='wrap'),
                         np.fft.ifftn(gain * np.fft.fftn(volume)).real, 1e-5)

    def test_lucy_is_the_circular_loop(self):
        psf = RANDOM.random((4, 3, 5))
        volume = RANDOM.random((8, 10, 12))
        self.assertLess(relative(self.run_on('lucy', volume, psf, iterations=8, edge='wrap'),
                                 circular_lucy(volume, psf, 8)), 1e-5)

    def test_a_specimen_that_touches_the_sides_does_not_ring(self):
        """A bright slab runs out through one face, and the opposite face is dark."""
        scene = np.ones((36, 24, 24))
        scene[:16] = 100
        psf = gaussian(1.5, 9, 3)
        inside = np.s_[6:30, 4:20, 4:20]
        blurred = ndimage.convolve(scene, psf)[inside]
        for options in dict(iterations=20), dict(balance=1e-3):
            method = 'lucy' if 'iterations' in options else 'wiener'
            result = self.run_on(method, blurred, psf, **options)
            endless = (circular_lucy(ndimage.convolve(scene, psf, mode='wrap'), psf, 20)
                       if method == 'lucy' else scene)[inside]
            self.assertClose(result[-3:], endless[-3:], 3)
            self.assertClose(result[:3], 100, 5)
            wrapped = self.run_on(method, blurred, psf, edge='wrap', **options)
            self.assertGreater(np.abs(wrapped[:3] - 100).max(), 30)

    def test_hollow_bars(self):
        data, psf, truth = (tifffile.imread(self.sample_file(f'hollow-bars/{name}.tif'))
                            for name in ('data', 'kernel', 'actual'))
        result = self.run_on('lucy', data, psf, iterations=30, edge='wrap')
        self.assertLess(relative(result, circular_lucy(data, psf, 30)), 1e-5)
        self.assertGreater(np.corrcoef(result.ravel(), truth.ravel())[0, 1],
                           np.corrcoef(data.ravel(), truth.ravel())[0, 1] + 0.1)


class Shift(Volume):
    def test_matches_scipy(self):
        volume = RANDOM.random((7, 9, 11))
        wanted = np.fft.ifftn(ndimage.fourier_shift(np.fft.fftn(volume), (1.3, -2.6, 0.25))).real
        self.assertClose(self.run_on('shift', volume, dz=1.3, dy=-2.6, dx=0.25, edge='wrap'),
                         wanted, 1e-5)
        self.assertClose(self.run_on('shift', volume, dz=-2, dy=1, dx=3, in_place=True),
                         ndimage.shift(volume, (-2, 1, 3), order=0, mode='reflect'), 1e-7)


if __name__ == '__main__':
    unittest.main()
