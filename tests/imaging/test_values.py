"""Values keep their meaning on the way to the GPU and back: counts, doubles, extremes and gaps."""
import numpy as np
from scipy import fft

from harness import EDGES, Case, Refused, asset, wave

LOWPASS = {'passes': [{'kind': 'lowpass', 'cutoff': 0.1}]}
STEADY = {'notches': [{'fx': 0.2, 'fy': 0.1, 'radius': 0.01, 'steady': True}]}
DOUBLES = {'doubles': True}
SCENE = asset('camera')[100:164, 200:280]


def lowpass(picture):
    fy, fx = np.ix_(*(np.arange(n) / (2 * n) for n in picture.shape))
    return fft.idctn(fft.dctn(picture) / (1 + (np.hypot(fx, fy) / 0.1) ** 4))


class Units(Case):
    def test_counts_come_back_as_counts(self):
        counts = np.round(SCENE * 4000).astype(np.uint16)
        for dtype, bound in (('float32', 0.01), ('uint16', 0.51)):
            got = self.gpu.filter(counts, LOWPASS, dtype=dtype, meaning={'counts': True})
            self.assertClose(got, lowpass(counts * 1.0), bound)

    def test_counts_are_clipped_and_not_scaled_to_a_narrower_type(self):
        counts = np.round(SCENE * 400).astype(np.uint16)
        got = self.gpu.filter(counts, {}, dtype='uint8', meaning={'counts': True})
        self.assertClose(got, np.minimum(counts, 255), 0)

    def test_opacity_is_not_counted(self):
        counts = np.dstack([np.full((8, 8), 700), np.full((8, 8), 65535)]).astype(np.uint16)
        got = self.gpu.filter(counts, LOWPASS, alpha=True, meaning={'counts': True})
        self.assertClose(got / [700, 1], 1, 1e-5)

    def test_each_channel_keeps_its_detail_on_its_own_pedestal(self):
        pedestals = np.array([1e9, -3e7, 0])
        picture = SCENE[..., None] + pedestals
        got = self.gpu.filter(picture, LOWPASS, dtype='float64', meaning=DOUBLES)
        self.assertClose(got - pedestals, lowpass(SCENE)[..., None], 2e-6)

    def test_dropping_the_mean_drops_the_pedestal(self):
        got = self.gpu.filter(SCENE + 1e9, {'drop_mean': True}, dtype='float64', meaning=DOUBLES)
        self.assertClose(got, SCENE - SCENE.mean(), 2e-6)

    def test_a_pedestal_leaves_every_edge_as_it_is(self):
        for edge in EDGES:
            recipe = {**LOWPASS, 'edge': edge}
            got = self.gpu.filter(SCENE + 20, recipe, dtype='float64', meaning=DOUBLES)
            self.assertClose(got, self.gpu.filter(SCENE + 20, recipe), 1e-4)

    def test_any_scale_gives_the_same_result(self):
        plain = {**LOWPASS, 'notches': [{'fx': 0.2, 'fy': 0.1, 'radius': 0.02}]}
        wanted = self.gpu.filter(SCENE, plain)
        for scale in 1e-35, 1e-20, 1e20, 3e38, 1e-300, 1e308:
            dtype = 'float32' if 1e-38 < scale < 4e38 else 'float64'
            picture = (SCENE * scale).astype(dtype)
            got = self.gpu.filter(picture, plain, dtype=dtype, meaning=DOUBLES)
            self.assertClose(got.astype(float) / scale, wanted, 2e-6)

    def test_a_steady_wave_goes_at_any_scale(self):
        for scale in 1e-30, 1e30:
            got = self.gpu.filter((0.5 + wave((64, 80), 0.2, 0.1, 0.1)) * scale, STEADY)
            self.assertClose(got.astype(float) / scale, 0.5, 1e-4)

    def test_a_result_too_large_for_its_type_is_refused(self):
        with self.assertRaisesRegex(Refused, 'overflows single precision'):
            self.gpu.filter(np.where(SCENE > 0.3, 3.4e38, -3.4e38), LOWPASS)

    def test_an_undeclared_mark_of_missing_data_is_refused(self):
        with self.assertRaisesRegex(Refused, '-3.4e.38, in 80 samples'):
            self.gpu.filter(np.vstack([SCENE, np.full(80, -3.4e38)]), LOWPASS)

    def test_levels_are_parts_of_the_range_of_the_integers(self):
        recipe = {'smoothing': {'level': 0.05}, 'despeckle': True}
        codes = np.round(SCENE * 65535)
        got = self.gpu.filter(codes - 32768, recipe, meaning={'black': -32768, 'white': 32767})
        self.assertClose(got + 32768, 65535 * self.gpu.filter(codes / 65535, recipe), 0.1)

    def test_the_profile_is_in_the_pictures_units(self):
        def profile(picture, window):
            self.gpu.call('spectrum', picture, window=window, meaning=DOUBLES)
            return np.array(self.gpu.answer['power'])
        for window in range(3):
            plain = profile(SCENE, window)
            self.assertClose(profile(SCENE * 1e30, window) / plain / 1e60, 1, 1e-3)
            self.assertClose(profile(SCENE + 1e9, window)[3:] / plain[3:], 1, 1e-3)
            low = profile((SCENE + 5).astype(np.float32), window)
            self.assertClose(profile(SCENE + 5, window) / low, 1, 1e-3)


class Gaps(Case):
    def test_a_gap_continues_a_slope(self):
        y, x = np.mgrid[:150, :171]
        for side, bound in ((1, 1e-3), (5, 0.02), (100, 1)):
            picture = 100.0 + x - 0.5 * y
            picture[21:21 + side, 33:33 + side] = np.nan
            self.assertClose(self.gpu.filter(picture, {}), 100 + x - 0.5 * y, bound)

    def test_each_channel_fills_from_itself(self):
        random = np.random.default_rng(3)
        for shape in (1, 9), (9, 1), (2, 2), (33, 47):
            picture = np.ones((*shape, 3)) * [5, -700, 0]
            picture[random.random(picture.shape) < 0.6] = np.inf
            picture[0, 0] = 5, -700, 0
            picture[..., 2] = np.nan
            self.assertClose(self.gpu.filter(picture, {}), [5, -700, 0], 1e-3)

    def test_a_gap_does_not_lower_the_profile(self):
        noise = np.random.default_rng(4).normal(50, 3, (128, 128))
        noise[:, :50] = np.nan
        self.gpu.call('spectrum', noise)
        self.assertClose(np.mean(self.gpu.answer['power'][16:]), 9, 0.5)

    def test_gaps_can_be_kept(self):
        picture = SCENE + 1e7
        picture[10:14, 70:] = np.nan
        filled = self.gpu.filter(picture, LOWPASS, dtype='float64', meaning=DOUBLES)
        kept = self.gpu.filter(picture, LOWPASS, dtype='float64',
                               meaning={**DOUBLES, 'keep_gaps': True})
        np.testing.assert_array_equal(kept, np.where(np.isnan(picture), np.nan, filled))
        self.assertClose(filled[30:] - 1e7, lowpass(SCENE)[30:], 1e-3)
