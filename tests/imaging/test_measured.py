"""Kernels and deconvolution on measured values: their scale, their zero, and their gaps."""
import unittest

import numpy as np
from scipy import ndimage, signal, special

from harness import Case, Refused, asset, circular_lucy, gaussian, psnr, relative

RANDOM = np.random.default_rng(11)
PSF = gaussian(2, 15)
SCENE = asset('camera')[100:196, 180:276]
DOUBLES = dict(meaning=dict(doubles=True), dtype='float64')


def stars(sky, *places):
    scene = np.full((96, 96), float(sky))
    for y, x, flux in places:
        scene[y, x] += flux
    return ndimage.convolve(scene, PSF)


class Kernels(Case):
    def test_floats_are_taken_as_they_are(self):
        kernel = gaussian(2, 15) - 0.9999 * gaussian(3, 15)
        for scale in 1, 1e-200, 1e200:
            result = self.gpu.call('convolve', SCENE, scale * kernel,
                                   other_meaning=dict(doubles=True), **DOUBLES)
            self.assertLess(relative(result / scale, ndimage.convolve(SCENE, kernel)), 1e-5)

    def test_a_zero_edge_is_zero_counts(self):
        counts = np.round(stars(20, (30, 30, 20000)))
        result = self.gpu.call('convolve', counts.astype('u2'), PSF, edge='zero',
                               meaning=dict(counts=True))
        self.assertClose(result, ndimage.convolve(counts, PSF, mode='constant'), 1e-3)

    def test_doubles_on_a_pedestal_keep_their_detail(self):
        picture = 1e7 + SCENE
        for edge, mode in ('mirror', 'reflect'), ('zero', 'constant'):
            result = self.gpu.call('convolve', picture, 3 * PSF, edge=edge,
                                   other_meaning=dict(doubles=True), **DOUBLES)
            self.assertClose(result, ndimage.convolve(picture, 3 * PSF, mode=mode), 1e-5)

    def test_missing_weights_are_refused(self):
        with self.assertRaisesRegex(Refused, '1 of the kernel'):
            self.gpu.call('convolve', SCENE, np.array([[1, np.nan]]))


class Lucy(Case):
    def test_sky_subtracted_data_keeps_its_total(self):
        picture = stars(0, (30, 30, 20000), (60, 64, 5000)) + 10 * RANDOM.standard_normal((96, 96))
        # Noise crosses an open border, but by less than the total's own standard error.
        for edge, bound in ('wrap', 1), ('mirror', 10 * 96), ('zero', 10 * 96):
            result = self.gpu.call('lucy', picture, PSF, iterations=20, edge=edge)
            self.assertClose(result.sum(), picture.sum(), bound)
            self.assertClose(result[70:, :50].mean(), picture[70:, :50].mean(), 0.3)
            self.assertGreater(result.max(), 2 * picture.max())

    def test_a_bright_star_leaves_a_faint_one_alone(self):
        faint, near = (70, 70, 200), np.s_[58:84, 58:84]
        alone = self.gpu.call('lucy', stars(1, faint), PSF, iterations=20)
        for bright in 1e5, 2e6, 1e8, 1e11:
            with self.subTest(bright=bright):
                picture = stars(1, faint, (20, 20, bright))
                result = self.gpu.call('lucy', picture, PSF, iterations=20)
                self.assertLess(relative(result[near], alone[near]), 2e-3)
                self.assertClose(result[:40, :40].sum() / (bright + 1600), 1, 1e-3)

    def test_the_background_comes_off(self):
        picture = stars(2, (30, 30, 2000))
        for method, options in ('lucy', dict(iterations=10)), ('wiener', dict(balance=0.01)):
            wanted = self.gpu.call(method, picture, PSF, **options)
            result = self.gpu.call(method, picture + 1e7, PSF, background=1e7, **options, **DOUBLES)
            self.assertLess(relative(result, wanted), 1e-4)
        counts = np.round(picture)
        result = self.gpu.call('lucy', (counts + 100).astype('u2'), PSF, iterations=10,
                               background=100, meaning=dict(counts=True))
        self.assertLess(relative(result, self.gpu.call('lucy', counts, PSF, iterations=10)), 1e-4)

    def test_missing_samples_carry_no_weight(self):
        blurred = ndimage.convolve(SCENE, PSF, mode='wrap')
        seen = RANDOM.random(SCENE.shape) > 0.3
        seen[40:43] = False
        result = self.gpu.call('lucy', np.where(seen, blurred, np.nan), PSF, iterations=10,
                               edge='wrap')
        self.assertLess(relative(result, circular_lucy(blurred, PSF, 10, seen)), 1e-5)

    def test_a_wide_gap_takes_its_surroundings(self):
        slope = 100 + 5.0 * np.indices((96, 96))[1]
        picture = slope.copy()
        picture[30:70, 8:40] = np.nan
        result = self.gpu.call('lucy', picture, PSF, iterations=10)
        self.assertClose(result[40:60, 18:30], slope[40:60, 18:30], 5)
        kept = self.gpu.call('lucy', picture, PSF, iterations=10, meaning=dict(keep_gaps=True))
        np.testing.assert_array_equal(np.isnan(kept), np.isnan(picture))

    def test_progress_rises_to_one_and_can_cancel(self):
        picture = np.dstack([SCENE, SCENE])
        self.gpu.call('lucy', picture, PSF, iterations=10, cancel_at=2)
        self.assertClose(self.gpu.answer['progress'], np.arange(1, 21) / 20, 1e-9)
        with self.assertRaisesRegex(Refused, 'cancelled'):
            self.gpu.call('lucy', picture, PSF, iterations=10, cancel_at=0.2)
        self.assertEqual(len(self.gpu.answer['progress']), 4)


class Floor(Case):
    def level(self, psf):
        self.gpu.call('psf_background', psf if psf.ndim == 2 else psf[..., None])
        return self.gpu.answer['level']

    def test_a_psf_with_no_floor_is_left_as_it_is(self):
        radius = np.hypot(*np.mgrid[-20:21, -20:21]) + 1e-9
        for name, psf in dict(gaussian=PSF, wide=gaussian(5, 11), tight=gaussian(3, 7),
                              box=np.ones((9, 9)), disc=1.0 * (radius < 20.6), streak=np.eye(11),
                              moffat=(1 + radius**2 / 4) ** -1.0, line=np.ones((1, 15)),
                              airy=(special.j1(radius) / radius) ** 2, volume=gaussian(2, 9, 3),
                              small=np.ones((3, 3)) + signal.unit_impulse((3, 3), 'mid')).items():
            with self.subTest(name):
                self.assertEqual(self.level(psf), 0)

    def test_a_floor_is_found_under_noise(self):
        for rank, side in (2, 17), (2, 33), (3, 21):
            bead = gaussian(2, side, rank)
            measured = RANDOM.poisson(100 + 2000 * bead / bead.max())
            self.assertClose(self.level(measured), 100, 4)

    def test_a_measured_bead_restores_as_well_as_the_true_psf(self):
        bead = gaussian(2, 41)
        blurred = ndimage.convolve(SCENE, bead)
        measured = np.round(4000 * bead / bead.max() + RANDOM.normal(100, 8, bead.shape))

        def score(psf, **options):
            return psnr(self.gpu.call('lucy', blurred, psf, iterations=20,
                                      other_meaning=dict(counts=True), **options), SCENE)
        best = score(bead)
        self.assertGreater(score(measured.astype('u2')), best - 0.1)
        self.assertGreater(score(measured.astype('u2'), psf_background=100), best - 0.1)
        self.assertLess(score(measured.astype('u2'), psf_background=0), best - 3)


if __name__ == '__main__':
    unittest.main()
