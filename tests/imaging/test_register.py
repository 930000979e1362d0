"""Registration of crops whose shift is known, and the shifting that aligns them."""
import unittest

import numpy as np
from scipy import ndimage

from harness import EDGES, SCIPY_MODES, Case, asset, blur, to_bytes, wave

SCENE = asset('camera')
HEIGHT, WIDTH = 127, 139


def crop(scene, dy=0.0, dx=0.0, top=120, left=190):
    """A crop that must move by (dy, dx) to lie on the crop with no shift."""
    moved = np.fft.ifft2(ndimage.fourier_shift(np.fft.fft2(scene), (-dy, -dx))).real
    return moved[top:top + HEIGHT, left:left + WIDTH]


class Register(Case):
    def check(self, a, b, shift):
        with self.subTest(shift=shift):
            self.assertClose(self.gpu.register(a, b), shift, 0.02)
            self.assertFalse(self.gpu.answer['weak'])

    def test_sharp_and_smooth_crops(self):
        for scene in SCENE, blur(SCENE, 2), blur(SCENE, 6):
            for shift in (0.5, -0.25), (-11.37, 23.81):
                self.check(to_bytes(crop(scene)), to_bytes(crop(scene, *shift)), shift)

    def test_more_than_half_the_picture(self):
        self.check(crop(SCENE), crop(SCENE, 3.3, -75.6), (3.3, -75.6))

    def test_aliased_pixels(self):
        def sensor(top, left):
            return SCENE[top:top + 3 * HEIGHT, left:left + 3 * WIDTH].reshape(
                HEIGHT, 3, WIDTH, 3).mean((1, 3))
        self.check(sensor(20, 40), sensor(27, 26), (7 / 3, -14 / 3))

    def test_other_exposure_noise_size_and_channels(self):
        b = 0.6 * crop(SCENE, 4.4, 9.7)[:100, :120] + 0.2
        b += np.random.default_rng(2).normal(0, 0.005, b.shape)
        self.check(np.dstack([crop(SCENE)] * 3), b, (4.4, 9.7))

    def test_weak_matches(self):
        stripes = wave((HEIGHT, WIDTH), 0.07, 0, 0.3)
        grey, static = np.full(stripes.shape, 0.3), np.random.default_rng(2).random(stripes.shape)
        for a, b in ((crop(SCENE), crop(asset('chelsea')[..., 1])), (crop(SCENE), static),
                     (grey, grey), (stripes, stripes)):
            self.gpu.register(a, b)
            self.assertTrue(self.gpu.answer['weak'])


class Masked(Case):
    """Two frames of one scene, each seen through a hole of its own."""
    Y, X = np.mgrid[:HEIGHT, :WIDTH]
    DISC = np.hypot(Y - 63, X - 69) < 55
    WEDGE = (X + Y > 40) & (X - Y < 100) & (Y < 115)

    def check(self, a, b, shift, bound=0.02, **options):
        with self.subTest(shift=shift):
            self.assertClose(self.gpu.register(a, b, **options), shift, bound)
            self.assertFalse(self.gpu.answer['weak'])

    def test_nan_and_black_surroundings(self):
        for outside in np.nan, 0:
            for shift in (2.3, -1.6), (-21.4, 47.7):
                for first, second in (self.DISC, self.DISC), (self.DISC, self.WEDGE):
                    self.check(np.where(first, 0.2 + crop(SCENE), outside),
                               np.where(second, 0.2 + crop(SCENE, *shift), outside), shift)

    def test_black_around_doubles_on_a_pedestal(self):
        for lit in self.X + self.Y > 14, self.DISC:
            for pedestal in 1e3, 1e9:
                with self.subTest(lit=lit.mean(), pedestal=pedestal):
                    a, b = (np.where(lit, pedestal + crop(SCENE, *by), 0)
                            for by in ((0, 0), (4.4, 9.7)))
                    self.check(a, b, (4.4, 9.7), meaning=dict(doubles=True),
                               other_meaning=dict(doubles=True))

    def test_transparent_pixels(self):
        a, b = (np.dstack([np.where(self.DISC, crop(SCENE, *by), 1), self.DISC])
                for by in ((0, 0), (4.4, 9.7)))
        self.check(a, b, (4.4, 9.7), alpha=True, other_meaning=dict(alpha=True))

    def test_scattered_gaps_that_stay_with_the_sensor(self):
        dead = np.random.default_rng(3).random((HEIGHT, WIDTH)) < 0.3
        self.check(np.where(dead, np.nan, crop(SCENE)),
                   np.where(dead, np.nan, crop(SCENE, 4.4, 9.7)), (4.4, 9.7), 0.05)

    def test_shapes_on_black_are_matched_by_their_outlines(self):
        shapes = 1.0 * (np.hypot(self.Y - 50, self.X - 50) < 20)
        shapes[80:100, 70:110] = 1
        self.check(shapes, np.roll(shapes, (5, -8), (0, 1)), (-5, 8))

    def test_stars_on_black(self):
        sky = blur(1.0 * (np.random.default_rng(3).random((512, 512)) < 0.001), 1.5)
        moved = np.roll(sky, (-6, 11), (0, 1))
        self.check(sky[:HEIGHT, :WIDTH], moved[:HEIGHT, :WIDTH], (6, -11))

    def test_the_same_surroundings_are_no_match(self):
        self.gpu.register(self.DISC * (0.2 + crop(SCENE)),
                          self.DISC * (0.2 + crop(asset('chelsea')[..., 1])))
        self.assertTrue(self.gpu.answer['weak'])

    def test_one_channel(self):
        a = np.dstack([crop(SCENE), crop(SCENE)])
        b = np.dstack([crop(SCENE, 4.4, 9.7), crop(SCENE, -3, 2.5)])
        self.check(a, b, (4.4, 9.7), channel=0)
        self.check(a, b, (-3, 2.5), channel=1)


class Volumes(Case):
    def test_with_and_without_gaps(self):
        scene = ndimage.gaussian_filter(np.random.default_rng(4).random((32, 48, 48)), (2, 1, 1))
        shift = (2.4, -5.3, 3.75)
        moved = np.fft.ifftn(ndimage.fourier_shift(np.fft.fftn(scene), np.negative(shift))).real
        a, b = scene[4:20, :36, :40, None].copy(), moved[4:20, :36, :40, None].copy()
        for _ in range(2):
            self.assertClose(self.gpu.register(a, b), shift, 0.02)
            self.assertFalse(self.gpu.answer['weak'])
            a[:, :9] = b[:, :, 30:] = np.nan


class Shift(Case):
    def test_gaps_move_with_the_picture(self):
        pixels = SCENE[100:121, 180:210].copy()
        pixels[5, 7] = np.nan
        result = self.gpu.call('shift', pixels, dy=2.8, dx=-1.1, meaning=dict(keep_gaps=True))
        self.assertEqual(np.argwhere(np.isnan(result)).tolist(), [[8, 6]])

    def test_whole_pixels(self):
        pixels = SCENE[100:121, 180:210]
        for edge in EDGES:
            mode = 'grid-wrap' if edge == 'wrap' else SCIPY_MODES[edge]
            self.assertClose(self.gpu.call('shift', pixels, dy=3, dx=-7, edge=edge),
                             ndimage.shift(pixels, (3, -7), order=0, mode=mode), 1e-7)

    def test_fractions(self):
        pixels = SCENE[100:121, 180:210]
        wanted = np.fft.ifft2(ndimage.fourier_shift(np.fft.fft2(pixels), (2.3, -0.6))).real
        smooth = blur(SCENE, 2)
        aligned = self.gpu.call('shift', crop(smooth, 2.3, -4.6), dy=2.3, dx=-4.6, shape=(60, 70))
        self.assertClose(aligned[10:, 4:], crop(smooth)[10:60, 4:70], 1e-3)
        self.assertClose(self.gpu.call('shift', pixels, dy=2.3, dx=-0.6, edge='wrap'), wanted, 1e-5)


if __name__ == '__main__':
    unittest.main()
