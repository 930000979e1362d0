"""Descreening against ground truth, and against the best Gaussian blur chosen knowing the truth."""
import json
import unittest
from pathlib import Path

import numpy as np
import skimage.data
from scipy import ndimage

from harness import Case, Refused, asset, best_blur, psnr, read, to_bytes, wave
from patterns import halftone, jpeg, overprint, scenery

SHAPE = (256, 256)
CAMERA = asset('camera').reshape(256, 2, 256, 2).mean((1, 3))
ASTRONAUT = asset('astronaut').reshape(256, 2, 256, 2, 3).mean((1, 3))
CAT = asset('chelsea')[20:276, 90:346].mean(2)


class Patterns(Case):
    def check(self, degraded, truth, gain):
        result = self.gpu.descreen(degraded)
        self.assertGreaterEqual(psnr(result, truth), best_blur(degraded, truth) + gain)
        return result

    def test_interference_between_bins_leaves_no_ringing(self):
        border = np.pad(np.zeros((248, 248), bool), 4, constant_values=True)
        for waves in ([(0.1234, 0.0567, 0.1)], [(0, 0.0913, 0.15)],
                      [(0.2013, 0, 0.12), (0, 0.2013, 0.12)],
                      [(0.31, -0.2, 0.15), (0.05, 0.091, 0.1), (0, 0.5, 0.05)]):
            with self.subTest(waves=waves):
                result = self.check(CAMERA + sum(wave(SHAPE, *w) for w in waves), CAMERA, 15)
                self.assertEqual(self.gpu.answer['peaks'], len(waves))
                self.assertFalse(self.gpu.answer['halftone'])
                self.assertClose(result[border], CAMERA[border], 0.02)

    def test_waves_that_share_one_peak(self):
        truth = CAMERA[:, :255]
        for waves in [(0.2, 0.1, 0.1), (0.207, 0.1, 0.1, 2)], [(0.498, 0.004, 0.15)]:
            with self.subTest(waves=waves):
                self.check(truth + sum(wave(truth.shape, *w) for w in waves), truth, 15)
                self.assertEqual(self.gpu.answer['peaks'], len(waves))

    def test_slow_waves_are_found_and_fitted_in_flat_areas(self):
        for waves in (0.031, 0.022, 0.04), (0, 0.037, 0.1):
            with self.subTest(waves=waves):
                self.check(CAMERA + wave(SHAPE, *waves), CAMERA, 15)

    def test_clipped_interference(self):
        self.check(to_bytes(CAMERA + wave(SHAPE, 0.1734, 0.1167, 0.15)) / 255, CAMERA, 15)

    def test_a_faint_wave_beside_a_clipped_one(self):
        waves = wave(SHAPE, 0.05, -0.397, 0.19) + wave(SHAPE, 0.043, 0.035, 0.04)
        self.check(to_bytes(CAMERA + waves) / 255, CAMERA, 15)

    def test_interference_over_a_fence(self):
        truth = CAT.copy()
        truth[140:] = 0.2 + 0.6 * scenery('fence', SHAPE, 8)[140:]
        self.check(truth + wave(SHAPE, 0.171, 0.093, 0.1), truth, 15)

    def test_moire_in_one_colour(self):
        degraded = ASTRONAUT.copy()
        degraded[..., 2] += wave(SHAPE, 0.211, 0.05, 0.1) + wave(SHAPE, 0.2, 0.071, 0.1)
        self.check(degraded, ASTRONAUT, 15)

    def test_scan_lines(self):
        lines = (np.arange(256) % 4 == 0)[:, None] - 0.25
        self.check(CAMERA - 0.2 * lines, CAMERA, 15)
        self.check(CAMERA * (1 - 0.4 * lines), CAMERA, 5)

    def test_halftones(self):
        for truth, period, angles in ((CAMERA, 5.3, [45]), (CAMERA, 4, [22]),
                                      (ASTRONAUT, 5, [15, 75, 0])):
            with self.subTest(period=period, angles=angles):
                self.check(halftone(truth, period, angles), truth, 1)
                self.assertTrue(self.gpu.answer['halftone'])

    def test_signed_counts_that_rise_from_zero(self):
        signed = dict(black=-32768, white=32767)
        scan = to_bytes(overprint(ASTRONAUT, 5)).astype(float)
        for white, black in (255, 0), (4080, -20), (65535, -32768):
            with self.subTest(white=white):
                result = self.gpu.descreen(black + scan * white / 255, meaning=signed)
                self.assertGreater(psnr((result - black) / white, ASTRONAUT),
                                   best_blur(scan / 255, ASTRONAUT) + 1)

    def test_a_hexagonal_screen_of_whole_pixels(self):
        screen = sum(wave(SHAPE, np.cos(a) / 5, np.sin(a) / 5, 1, 0) for a in (0.2, 1.247, 2.294))
        ranks = screen.argsort(None).argsort().reshape(SHAPE) / screen.size
        self.check((CAMERA > ranks).astype(float), CAMERA, 1)

    def test_overprinted_inks_leave_no_rosettes(self):
        self.check(overprint(ASTRONAUT, 4), ASTRONAUT, 1)

    def test_screens_that_resemble_plain_waves(self):
        """Unequal peaks, a single peak, and a noisy scan that reaches black and white."""
        for truth, period, options in ((CAMERA, 4.4, dict(spot='elliptical', softness=0)),
                                       (CAT, 4.7, dict(spot='line', noise=0.04)),
                                       (CAT, 9.3, dict(softness=1, noise=0.04))):
            with self.subTest(**options):
                self.check(halftone(truth, period, [20], **options), truth, 1)
                self.assertTrue(self.gpu.answer['halftone'])

    def test_screens_that_resemble_other_patterns(self):
        fur, astronaut = asset('chelsea').mean(2)[:, 50:410], asset('astronaut')
        suit, face = astronaut[139:439, 3:363].mean(2), astronaut[91:391, 130:490]
        noise = np.random.default_rng(5).normal(0, 0.035, suit.shape)
        for name, truth, scan in (
                ('a mesh', fur, halftone(fur, 9.81, [102.2], spot='square')),
                ('a clipped wave', fur, halftone(fur, 5.4925, [88.626], 0.435, 0, spot='line')),
                ('thin lines', suit,
                 jpeg(halftone(suit, 4.5, [95.85], 0.29, 0, spot='elliptical') + noise, 80)),
                ('its harmonic', face, jpeg(overprint(face, 9.2, 33.55, 0.88, spot='square'), 85))):
            with self.subTest(name):
                self.check(scan, truth, 1)
                self.assertTrue(self.gpu.answer['halftone'])

    def test_a_halftone_among_text(self):
        page = Path(skimage.data.__file__).with_name('bw_text.png')
        if not page.exists():
            self.skipTest('this release of scikit-image has no bw_text.png')
        truth = read(page)[:256, :256].mean(2)
        truth[70:, 70:] = CAMERA[30:216, 50:236]
        scan = truth.copy()
        scan[70:, 70:] = halftone(truth[70:, 70:], 4.6, [45])
        self.check(scan, truth, 1)

    def test_the_recipe_cleans_another_page(self):
        degraded = CAMERA + wave(SHAPE, 0.1234, 0.1567, 0.1)
        result = self.gpu.descreen(degraded)
        recipe = json.loads(self.gpu.answer['recipe'])
        self.assertClose(self.gpu.filter(degraded, recipe), result, 0)
        page = ASTRONAUT[:128, :, 1]
        result = self.gpu.filter(page + wave(page.shape, 0.1234, 0.1567, 0.2, 3), recipe)
        self.assertGreater(psnr(result, page), 45)

    def test_strength_finds_fainter_waves(self):
        degraded = CAMERA + wave(SHAPE, 0.31, 0.27, 0.005)
        for strength, peaks in (1, 0), (2, 1):
            self.gpu.descreen(degraded, strength)
            self.assertEqual(self.gpu.answer['peaks'], peaks)
        with self.assertRaisesRegex(Refused, 'strength'):
            self.gpu.descreen(degraded, 0)

    def test_moon_landing(self):
        def tallest_peak(pixels):
            """Over its surroundings. Among this many bins, noise alone reaches about 4."""
            spectrum = abs(np.fft.fft2(pixels * np.outer(np.hanning(256), np.hanning(256))))
            f = np.hypot(*np.meshgrid(*[np.fft.fftfreq(256)] * 2))
            around = ndimage.uniform_filter(np.log(spectrum), 21, mode='wrap') + 0.1
            return (spectrum / np.exp(around))[(f > 0.05) & (f < 0.4)].max()
        degraded = read(self.sample_file('moonlanding/moonlanding.png'))[:256, 320:576]
        result = self.gpu.descreen(to_bytes(degraded))
        self.assertGreater(tallest_peak(degraded), 200)
        self.assertLess(tallest_peak(result), 8)
        self.assertLess(result[:100].std(), 0.03, 'the sky is even')
        self.assertLess(result[:90].std(), 1.5 / 255, 'and has no texture')
        self.assertNotIn('lowpass', self.gpu.answer['recipe'], 'without any blurring')
        smooth = [ndimage.gaussian_filter(pixels, 4).ravel() for pixels in (result, degraded)]
        self.assertGreater(np.corrcoef(smooth)[0, 1], 0.99)


class CleanPictures(Case):
    def check(self, pixels):
        self.assertClose(self.gpu.descreen(pixels, dtype='uint8'), pixels, 0)
        self.assertEqual(self.gpu.answer['peaks'], 0)

    def test_photographs(self):
        for pixels in asset('camera'), ASTRONAUT:
            self.check(to_bytes(pixels))

    def test_bricks_and_lines_of_text_are_scenery(self):
        for name in 'brick', 'page':
            self.check(to_bytes(read(Path(skimage.data.__file__).with_name(name + '.png'))))

    def test_fine_bricks_are_scenery(self):
        bricks = read(Path(skimage.data.__file__).with_name('brick.png'))
        self.check(to_bytes(bricks.reshape(128, 4, 128, 4).mean((1, 3))))

    def test_tiles_with_no_picture_beneath(self):
        self.check(to_bytes(read(Path(skimage.data.__file__).with_name('chessboard_GRAY.png'))))
        light = np.linspace(0.8, 1, 256)
        for kind, period, perspective in (('chessboard', 16, 0), ('chessboard', 30, 0.3),
                                          ('bricks', 14, 0)):
            with self.subTest(kind=kind, period=period):
                tiles = scenery(kind, SHAPE, period, 7, perspective)
                self.check(to_bytes(light * (0.2 + 0.6 * tiles)))

    def test_a_pattern_in_a_part_of_the_picture(self):
        y, x = np.mgrid[:256, :256]
        for kind, period, part in (('fabric', 5, np.hypot(x - 110, y - 150) < 60),
                                   ('bricks', 7, x < 128), ('fence', 8, y > 140)):
            with self.subTest(kind=kind):
                pixels = to_bytes(np.where(part, 0.25 + 0.4 * scenery(kind, SHAPE, period), CAT))
                self.check(pixels)
        self.gpu.descreen(pixels, 3)
        self.assertGreater(self.gpu.answer['peaks'], 0, 'strength overrules this')

    def test_nothing_to_look_at(self):
        for pixels in np.zeros(SHAPE), np.full(SHAPE, 0.3), np.random.default_rng(1).random(SHAPE):
            self.check(to_bytes(pixels))
        for rows, columns in (1, 1), (2, 17), (9, 1):
            self.check(to_bytes(CAMERA[100:100 + rows, 100:100 + columns]))


if __name__ == '__main__':
    unittest.main()
