"""Descreening whole pages: local screens, bands, grids, and patterns that are subjects."""
import json
import unittest

import numpy as np

from harness import Case, Driver, asset, best_blur, blur, psnr, to_bytes, wave
from patterns import (bayer, cosine, diffused, halftone, jpeg, overprint, page, radiograph,
                      random_text, ruled, scenery, text, thresholded)

SHAPE = (256, 256)
Y, X = np.indices(SHAPE)
CAMERA = asset('camera')[60:316, 120:376]
CAT = asset('chelsea')[20:276, 90:346]
ASTRONAUT = asset('astronaut').reshape(256, 2, 256, 2, 3).mean((1, 3))
MAN, EYE = CAMERA[:192, :192], CAT[40:200, 20:200].mean(2)


def printed(top, left, truth, period, angle, **options):
    return top, left, truth, halftone(truth, period, [angle], **options)


def noisy(pixels):
    return to_bytes(pixels + np.random.default_rng(1).normal(0, 0.01, pixels.shape))


class PageCase(Case):
    def recipe(self):
        return json.loads(self.gpu.answer['recipe'])

    def check(self, result, pictures, scan, truth, written, gain=1):
        """The text is sharp, and each picture beats the best blur right up to its borders."""
        self.assertLess(np.mean((result - truth)[written] ** 2), 1e-4, 'the text has 40 dB')
        for top, left, photograph, _ in pictures:
            place = np.s_[top:top + len(photograph), left:left + photograph.shape[1]]
            best = max(psnr(blur(scan, sigma)[place], truth[place])
                       for sigma in np.arange(0.8, 3.2, 0.2))
            self.assertGreater(psnr(result[place], truth[place]), best + gain)

    def descreen_page(self, shape, pictures, gain=1):
        made = page(shape, pictures)
        result = self.gpu.descreen(made[0])
        self.check(result, pictures, *made, gain)
        return result


class Screens(PageCase):
    def test_a_halftone_beside_text(self):
        for period, angle, spot in (5.3, 45, 'round'), (4, 0, 'elliptical'), (5, 30, 'line'):
            with self.subTest(spot=spot):
                self.descreen_page((320, 320), [printed(24, 104, MAN, period, angle, spot=spot)])
                self.assertEqual(len(self.recipe()['screens']), 1)

    def test_the_border_does_not_show(self):
        """No dots stay along the rim, and the paper round it gets no halo."""
        pictures = [printed(40, 80, EYE, 4.5, 45)]
        scan, truth, _ = page((320, 320), pictures, margin=24)
        result = self.gpu.descreen(scan)
        rim, paper = np.zeros((2, 320, 320), bool)
        rim[44:196, 84:256] = paper[16:224, 56:284] = True
        rim[52:188, 92:248] = paper[33:207, 73:267] = False
        error = result - truth
        self.assertLess(error[rim].std(), 1.3 * error[52:188, 92:248].std())
        self.assertClose(result[paper], truth[paper], 0.02)

    def test_beats_between_inks_leave_no_ripples_along_the_border(self):
        tint = np.full((160, 160, 3), (0.6, 0.4, 0.25))
        scan = page((320, 320), [(80, 80, tint, overprint(tint, 3.4))])[0]
        rows = self.gpu.descreen(scan)[84:236, 100:220].mean((1, 2))
        self.assertLess(np.ptp(rows), 0.04)

    def test_a_small_picture_in_a_corner(self):
        self.descreen_page((448, 448), [printed(340, 344, MAN[:100, 50:150], 3.5, 45)])

    def test_light_text_on_a_dark_page(self):
        pictures = [printed(24, 104, MAN, 5.3, 45)]
        made = page((320, 320), pictures)
        self.check(1 - self.gpu.descreen(1 - made[0]), pictures, *made)

    def test_two_pictures_with_different_screens(self):
        self.descreen_page((416, 416), [printed(8, 8, MAN, 4, 45), printed(240, 224, EYE, 6.5, 15)])
        periods = [1 / np.hypot(*screen['waves'][0]) for screen in self.recipe()['screens']]
        self.assertClose(sorted(periods), [4, 6.5], 0.02)

    def test_two_screens_that_touch(self):
        pictures = [printed(0, 0, MAN[:160], 4, 45), printed(0, 192, EYE, 6, 15)]
        self.descreen_page((240, 372), pictures, gain=0.5)
        self.assertEqual(len(self.recipe()['screens']), 2)

    def test_four_inks_beside_text(self):
        face = ASTRONAUT[:160, 40:200]
        self.descreen_page((320, 320), [(140, 24, face, overprint(face, 4))])

    def test_a_tint_goes_but_may_be_the_subject(self):
        tint = np.full((120, 160), 0.7)
        scan, _, written = page((320, 320), [printed(40, 80, tint, 4.5, 30, softness=1, noise=0)])
        result = self.gpu.descreen(scan)
        self.assertLess(result[60:140, 100:220].std(), 0.1 * scan[60:140, 100:220].std())
        self.assertClose(result[written], scan[written], 1e-6)
        self.assertIn('strength 0.5 keeps it', self.gpu.answer['message'])

    def test_the_recipe_serves_other_pages(self):
        first = page((320, 320), [printed(24, 104, MAN, 5, 45)])[0]
        result = self.gpu.descreen(first)
        recipe = self.recipe()
        self.assertClose(self.gpu.filter(first, recipe), result, 0)
        # The picture lies elsewhere, and the page lay askew on the scanner.
        pictures = [printed(180, 16, CAMERA[96:, 76:], 5, 46)]
        made = page((352, 320), pictures)
        self.check(self.gpu.filter(made[0], recipe), pictures, *made)
        words = to_bytes(text((320, 320)))
        self.assertClose(self.gpu.filter(words, recipe, dtype='uint8'), words, 0)

    def test_everywhere_filters_the_text_too(self):
        scan, truth, written = page((320, 320), [printed(24, 104, MAN, 5, 45)])
        local, result = self.gpu.descreen(scan), self.gpu.descreen(scan, everywhere=True)
        self.assertNotIn('screens', self.recipe())
        self.assertLess(psnr(result[written], truth[written]), 30)
        inside = np.s_[48:192, 128:272]
        self.assertGreater(psnr(result[inside], truth[inside]),
                           psnr(local[inside], truth[inside]) - 0.5)

    def test_units_and_opacity_make_no_difference(self):
        scan = page((320, 320), [printed(24, 104, MAN, 5, 45)])[0]
        result = self.gpu.descreen(scan)
        self.assertClose(self.gpu.descreen(4000 * scan) / 4000, result, 1e-3)
        pair = self.gpu.descreen(np.dstack([scan, np.full_like(scan, 0.5)]), alpha=True)
        self.assertClose(pair[..., 1], 0.5, 1e-5)
        self.assertGreater(psnr(pair[..., 0], result), 35)


class Dither(PageCase):
    def test_it_beats_the_best_blur(self):
        for truth, side, levels, gain in ((CAMERA, 8, 2, 0.5), (CAMERA, 4, 2, 0.5),
                                          (CAMERA, 8, 4, 0.5), (CAT.mean(2), 8, 2, 0),
                                          (ASTRONAUT, 8, 2, 0)):
            with self.subTest(side=side, levels=levels, shape=truth.shape):
                dither = bayer(truth, side, levels)
                self.assertGreater(psnr(self.gpu.descreen(dither), truth),
                                   best_blur(dither, truth) + gain)

    def test_enlarged(self):
        dither, truth = (np.kron(a, np.ones((2, 2))) for a in (bayer(MAN[:128]), MAN[:128]))
        self.assertGreater(psnr(self.gpu.descreen(dither), truth), best_blur(dither, truth))

    def test_beside_text(self):
        self.descreen_page((320, 320), [(24, 104, MAN, bayer(MAN))], gain=0)

    def test_a_piece_that_passes_for_a_print(self):
        truth = asset('chelsea')[:, 29:389]
        dither = bayer(truth, 16)
        self.assertGreater(psnr(self.gpu.descreen(dither), truth), best_blur(dither, truth) + 0.5)

    def test_lone_dots_in_a_shadow_go(self):
        truth = np.where(X < 128, CAMERA, 0.02)
        self.assertClose(self.gpu.descreen(bayer(truth))[:, 160:], 0.02, 0.1)


class Grain(PageCase):
    """Pages in pure black and white."""

    @staticmethod
    def two_levels(pictures, size=24):
        scan, truth, written = page((320, 320), pictures, 12, size)
        truth[written] = truth[written] > 0.5
        truth[truth == 0.95] = 1
        return (scan > 0.5) * 1.0, truth, written

    def test_a_screen_about_as_fine_as_the_pixels(self):
        for truth, period, softness, waves in (0.25 + 0.5 * MAN, 1.7, 0.8, 0), (MAN, 2.3, 0.5, 2):
            with self.subTest(period=period):
                pictures = [(24, 104, *thresholded(truth, period, 45, softness)[::-1])]
                made = self.two_levels(pictures)
                self.check(self.gpu.descreen(made[0]), pictures, *made, gain=0.5)
                screen, = self.recipe()['screens']
                self.assertEqual((len(screen['waves']), screen['grain']), (waves, 0.5))

    def test_error_diffusion_and_the_next_page(self):
        pictures = [(24, 104, MAN, diffused(MAN))]
        made = self.two_levels(pictures)
        self.check(self.gpu.descreen(made[0]), pictures, *made)
        self.assertRegex(self.gpu.answer['message'], 'removed the grain.*0.5 keeps it')
        recipe = self.recipe()
        self.assertClose(self.gpu.descreen(made[0], 0.5), made[0], 0)
        pictures = [(150, 16, CAMERA[96:, 76:], diffused(CAMERA[96:, 76:]))]
        made = self.two_levels(pictures, 18)
        self.check(self.gpu.filter(made[0], recipe), pictures, *made)

    def test_type_and_dust_are_no_grain(self):
        random = np.random.default_rng(1)
        for name, pixels in (('dusty', (text(SHAPE, 24) > 0.5) ^ (random.random(SHAPE) < 3e-4)),
                             ('tiny', text(SHAPE, 10) > 0.6),
                             ('dirty', text(SHAPE, 12) + random.normal(0, 0.08, SHAPE) > 0.6)):
            with self.subTest(name):
                self.assertClose(self.gpu.descreen(pixels * 1.0), pixels, 0)

    def test_stars_are_no_grain(self):
        random = np.random.default_rng(1)
        sky = to_bytes((random.random(SHAPE) < 0.05) * random.uniform(0.6, 1, SHAPE))
        self.assertClose(self.gpu.descreen(sky, dtype='uint8'), sky, 0)


class Waves(PageCase):
    def left(self, truth, pattern):
        """The share of the pattern that is left."""
        return (self.gpu.descreen(truth + pattern) - truth).std() / pattern.std()

    def test_under_a_bright_star(self):
        sky = np.random.default_rng(1).normal(0, 5, SHAPE)
        for pedestal, height, sigma in (300, 5e4, 2), (300, 1e6, 0.6), (30000, 0, 1):
            with self.subTest(pedestal=pedestal, height=height):
                star = height * np.exp(-((X - 100) ** 2 + (Y - 150) ** 2) / (2 * sigma ** 2))
                self.assertLess(self.left(pedestal + sky + star, wave(SHAPE, 0.13, 0.21, 10)), 0.1)

    def test_long_moire_across_a_radiograph(self):
        truth = radiograph(SHAPE)
        for name, moire in (('even', 0.03 * cosine((Y + 0.2 * X) / 44)),
                            ('in proportion', 0.08 * truth * cosine((X + 0.5 * Y) / 30)),
                            ('bent', 0.03 * cosine(Y / 26 + ((X - 100) / 130) ** 2))):
            with self.subTest(name):
                self.assertLess(self.left(truth, moire), 0.25)

    def test_bands_that_curve_or_drift(self):
        for name, phase in (('drifting', 0.06 * Y + 1.5e-4 * Y ** 2 + 0.02 * X),
                            ('wavy', 0.11 * Y + 1.5 * np.sin(X / 45)),
                            ('nearly straight', 0.13 * X + 1.5e-5 * (X ** 2 + Y ** 2))):
            with self.subTest(name):
                self.assertLess(self.left(CAMERA, 0.07 * cosine(phase)), 0.1)
                self.assertEqual(len(self.recipe()['bands']), 1)

    def test_steady_waves_that_lie_close_are_no_bands(self):
        for waves in ([(0.1105, -0.0372, 0.18), (0.0818, -0.033, 0.1)],
                      [(0.1354, 0.017, 0.15), (0.42, 0.04, 0.06)]):
            self.assertLess(self.left(CAMERA, sum(wave(SHAPE, *w) for w in waves)), 0.02)
            self.assertNotIn('bands', self.recipe())

    def test_a_photograph_of_a_screen_and_the_next(self):
        """Its bands are coloured, and a part of the tone. The recipe follows them anew."""
        def photographed(truth, phase):
            return truth * (1 + 0.12 * np.dstack([cosine(phase + turn / 3) for turn in range(3)]))
        scan = photographed(CAT, 0.09 * Y + 1e-4 * (X - 100) ** 2)
        self.assertGreater(psnr(self.gpu.descreen(scan), CAT), psnr(scan, CAT) + 12)
        self.assertTrue(self.recipe()['bands'][0]['proportional'])
        scan = photographed(CAT[::-1], 0.095 * Y - 1e-4 * (X - 140) ** 2)
        self.assertGreater(psnr(self.gpu.filter(scan, self.recipe()), CAT[::-1]),
                           psnr(scan, CAT[::-1]) + 12)

    def test_a_thin_grid(self):
        for name, truth, ink, opacity, lines in (
                ('black', CAMERA, 0, 1, ruled(SHAPE, 16)),
                ('faint', CAMERA, 1, 0.12, ruled(SHAPE, 32)),
                ('on half pixels', CAT, 0, 0.6, ruled(SHAPE, 26.5, 1.3)[..., None]),
                ('fine', CAMERA, 0, 0.5, ruled(SHAPE, 8)),
                ('turned', CAT, 1, 0.6, ruled(SHAPE, 23.4, 1.5, 10)[..., None]),
                ('one way', CAMERA, 0, 0.8, ruled(SHAPE, 25, 1, 3, both=False))):
            with self.subTest(name):
                scan = truth + opacity * lines * (ink - truth)
                result = self.gpu.descreen(scan)
                self.assertGreater(psnr(result, truth), best_blur(scan, truth) + 10)
                clear = np.pad(blur(lines, 1).reshape(SHAPE)[1:-1, 1:-1] < 0.01, 1)
                self.assertClose(result[clear], scan[clear], 1e-6)

    def test_a_grid_that_lies_elsewhere_on_the_next_page(self):
        self.gpu.descreen(CAMERA + 0.2 * ruled(SHAPE, 20))
        truth = CAT.mean(2)
        scan = truth + 0.1 * ruled((263, 267), 20)[7:, 11:]
        self.assertGreater(psnr(self.gpu.filter(scan, self.recipe()), truth), 45)

    def test_a_halftone_is_no_grid(self):
        """Every other crest of its waves makes a comb too."""
        self.gpu.descreen(halftone(0.4 + 0.2 * CAMERA, 4.02, [45], softness=1))
        self.assertTrue(self.gpu.answer['halftone'])


class Subjects(PageCase):
    def test_it_is_left_with_a_way_to_remove_it(self):
        light = 0.9 - 0.2 * ((X - 100) ** 2 + (Y - 200) ** 2) / 256 ** 2
        folds = 1 + 10 * blur(np.random.default_rng(2).normal(size=SHAPE), 20)
        bars, wires = scenery('fence', SHAPE, 10.3, 4), ruled(SHAPE, 9, 2.5, 45)
        for name, pixels in (
                ('graph paper', light * (1 - 0.3 * ruled(SHAPE, 12.3, 1, 2))),
                ('with writing', light * text(SHAPE, 28) * (1 - 0.3 * ruled(SHAPE, 10))),
                ('a fence', light * (0.2 + 0.6 * scenery('fence', SHAPE, 9))),
                ('before a scene', CAMERA + bars * (0.85 - CAMERA)),
                ('a mesh before a scene', CAMERA + wires * (0.2 - CAMERA)),
                ('a fabric', light * (0.3 + 0.4 * scenery('fabric', SHAPE, 6, 20))),
                ('in folds', folds * (0.3 + 0.4 * scenery('fabric', SHAPE, 5)))):
            with self.subTest(name):
                pixels = noisy(pixels)
                self.assertClose(self.gpu.descreen(pixels, dtype='uint8'), pixels, 0)
                self.assertIn('strength 3 removes it', self.gpu.answer['message'])
                self.gpu.descreen(pixels, 3)
                self.assertGreater(self.gpu.answer['peaks'], 0)

    def test_in_doubt_it_says_what_went_and_how_to_keep_it(self):
        for said, pixels in (
                ('a halftone screen', (0.3 + 0.7 * CAMERA) * (1 + scenery('fabric', SHAPE, 5)) / 2),
                ('a grid of thin lines', CAMERA * (1 - 0.7 * ruled(SHAPE, 20))),
                ('bands', 0.1 + 0.8 * CAMERA + 0.07 * cosine(0.11 * Y + np.sin(X / 45)))):
            with self.subTest(said):
                pixels = noisy(pixels)
                self.gpu.descreen(pixels)
                self.assertRegex(self.gpu.answer['message'], f'removed.*{said}.*0.5 keeps it')
                self.assertClose(self.gpu.descreen(pixels, 0.5, dtype='uint8'), pixels, 0)

    def test_a_clear_halftone_goes_even_with_caution(self):
        self.gpu.descreen(halftone(CAMERA, 5, [45]), 0.5)
        self.assertTrue(self.gpu.answer['halftone'])
        self.assertNotIn('keeps it', self.gpu.answer['message'])

    def test_interference_on_an_empty_frame_is_no_subject(self):
        frame = np.random.default_rng(1).normal(1000, 3, SHAPE)
        for pattern in wave(SHAPE, 0.1, 0.2, 200), 20.0 * (Y % 4 == 0) - 5:
            self.assertLess((self.gpu.descreen(frame + pattern) - frame).std(), 0.1 * pattern.std())

    def test_lines_of_text_are_no_wave(self):
        grain = blur(np.random.default_rng(1).normal(0, 0.15, SHAPE), 1)
        bent = text((256, 256), 12)[np.minimum(Y + X ** 2 // 3000, 255), X]
        for pixels in 0.8 * blur(text(SHAPE, 20), 1) + grain, jpeg(blur(bent, 0.7), 80):
            pixels = noisy(pixels)
            self.assertClose(self.gpu.descreen(pixels, dtype='uint8'), pixels, 0)

    def test_paragraphs_out_of_step_are_no_wave(self):
        for size, seed in (12, 0), (12, 8), (14, 2):
            lines, random = text((512, 512), size), np.random.default_rng(seed)
            pixels, height = to_bytes(lines), 6 * (size * 4 // 3)
            for top in range(0, 512, height):
                for left in 0, 256:
                    place = np.s_[top:top + height, left:left + 256]
                    pixels[place] = to_bytes(np.roll(lines, 3 * random.integers(0, 4), 0)[place])
            self.assertClose(self.gpu.descreen(pixels, dtype='uint8'), pixels, 0)

    def test_pages_of_text_are_unchanged(self):
        for likeness, seed in (('a slow wave', 14), ('a wave of ten pixels', 3), ('grain', 53),
                               ('a fine wave', 20), ('a wave across the letters', 73),
                               ('thin lines', 133), ('bands', 142), ('bands and waves', 168)):
            with self.subTest(likeness):
                pixels = random_text(seed)
                self.assertClose(self.gpu.descreen(pixels, dtype='uint8'), pixels, 0)

    def test_a_wave_over_text_still_goes(self):
        truth = text(SHAPE, 12)
        self.assertGreater(psnr(self.gpu.descreen(truth + wave(SHAPE, 0, 0.26, 0.05)), truth), 40)

    def test_small_type_under_a_clipped_wave_is_no_specks(self):
        truth = 1.0 * (text(SHAPE, 7) > 0.65)
        scan = to_bytes(truth + wave(SHAPE, 0.226, 0.055, 0.1)) / 255
        self.assertGreater(psnr(self.gpu.descreen(scan), truth), psnr(scan, truth) + 2)
        self.assertFalse(self.recipe()['despeckle'])


class LargePictures(PageCase):
    """With textures of 320 pixels, against the same picture in one piece."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.small = Driver(texture_side=320)
        cls.addClassCleanup(cls.small.close)

    def test_a_page(self):
        pictures = [printed(16, 40, MAN, 3.5, 45), printed(100, 420, EYE, 3, 15)]
        made = page((288, 640), pictures)
        result = self.small.descreen(made[0])
        self.check(result, pictures, *made)
        self.assertClose(result, self.gpu.filter(made[0], json.loads(self.small.answer['recipe'])),
                         0.01)

    def test_waves_bands_and_grids(self):
        truth = np.hstack([CAMERA, CAMERA[:, ::-1]])[:224]
        y, x = np.indices(truth.shape)
        for name, pattern in (('wave', wave(truth.shape, 0.1234, 0.0567, 0.1)),
                              ('bands', 0.07 * cosine(0.12 * y + 1.5 * np.sin(x / 60))),
                              ('grid', 0.2 * ruled(truth.shape, 16))):
            with self.subTest(name):
                result = self.small.descreen(truth + pattern)
                self.assertGreater(psnr(result, self.gpu.descreen(truth + pattern)), 45)
                self.assertGreater(psnr(result, truth), 42)

    def test_a_clean_picture_is_unchanged(self):
        pixels = to_bytes(asset('camera'))
        self.assertClose(self.small.descreen(pixels, dtype='uint8'), pixels, 0)


if __name__ == '__main__':
    unittest.main()
