"""Filters against NumPy, with the gains written out again from docs/recipes.md."""
import json
import unittest
from pathlib import Path

import numpy as np

from harness import EDGES, Case, Refused, asset, psnr, to_bytes, wave

SHAPE = (21, 30)
LOWPASS = {'passes': [{'kind': 'lowpass', 'cutoff': 0.15}]}
HIGHPASS = {'passes': [{'kind': 'highpass', 'cutoff': 0.15}]}
NOTCH = {'notches': [{'fx': 0.2, 'fy': -0.13, 'radius': 0.06}]}


def noise(*channels, shape=SHAPE):
    return np.random.default_rng(3).random(shape + channels).astype(np.float32)


def bell(x, width):
    return 2.0 ** -((x / width) ** 2)


def distance(f, start, end):
    """From each frequency, as fx + i fy, to a segment or its mirror image."""
    half, found = (end - start) / 2, []
    for d in (f - start - half, -f - start - half):
        d = d - np.round(d)
        along = np.clip((d * np.conj(half)).real / max(abs(half) ** 2, 1e-30), -1, 1)
        found.append(abs(d - along * half))
    return np.minimum(*found)


def gain(recipe, shape):
    f = np.fft.fftfreq(shape[1]) + 1j * np.fft.fftfreq(shape[0])[:, None]
    total, paint = np.ones(shape), np.zeros(shape)
    for item in recipe.get('passes', []):
        ratio = abs(f) / item['cutoff']
        low = {'butterworth': 1 / (1 + ratio ** (2 * item.get('order', 2))),
               'gaussian': bell(ratio, 1),
               'ideal': ratio <= 1 + 1e-12}[item.get('shape', 'butterworth')]
        total *= low if item['kind'] == 'lowpass' else 1.0 - low
    for item in recipe.get('stripes', []):
        along, across = (f.real, f.imag)[::1 if item['direction'] == 'horizontal' else -1]
        total *= 1 - bell(along, item['width']) * (1 - bell(across, item['keep']))
    for item in recipe.get('notches', []):
        centre = complex(item['fx'], item['fy'])
        total *= 1 - bell(distance(f, centre, centre), item['radius'])
    for item in recipe.get('strokes', []):
        points = [complex(*point) for point in item['points']]
        for start, end in zip(points, points[1:] or points):
            t = np.clip(distance(f, start, end) / item['radius'] - 0.5, 0, 1)
            clear = t * t * (3 - 2 * t)
            paint = np.minimum(paint, clear) if item['erase'] else np.maximum(paint, 1 - clear)
    return total * (1 - paint)


def reference(pixels, recipe):
    height, width = pixels.shape
    edge = recipe.get('edge', 'mirror')
    if edge in ('mirror', 'wrap'):
        margin, mode = ((0, height), (0, width)) if edge == 'mirror' else 0, 'symmetric'
    else:
        margin, mode = 128, 'edge' if edge == 'clamp' else 'constant'
    padded = np.pad(pixels.astype(float), margin, mode)
    gains = gain(recipe, padded.shape)
    result = np.fft.ifft2(np.fft.fft2(padded) * gains).real
    result += ((not recipe.get('drop_mean')) - gains[0, 0]) * pixels.mean(dtype=float)
    start = 128 if margin == 128 else 0
    return result[start:start + height, start:start + width]


class Gains(Case):
    def check(self, recipe, shape=SHAPE):
        with self.subTest(recipe=recipe, shape=shape):
            pixels = noise(shape=shape)
            self.assertClose(self.gpu.filter(pixels, recipe), reference(pixels, recipe), 3e-6)

    def test_passes(self):
        for shape in 'butterworth', 'gaussian', 'ideal':
            low = {'kind': 'lowpass', 'cutoff': 0.3, 'shape': shape, 'order': 5}
            high = {'kind': 'highpass', 'cutoff': 0.1, 'shape': shape}
            for passes in [low], [high], [low, high]:
                self.check({'passes': passes})
                self.check({'passes': passes, 'edge': 'wrap'})

    def test_edges_and_mean(self):
        for edge in EDGES:
            for recipe in LOWPASS, HIGHPASS, NOTCH:
                self.check({**recipe, 'edge': edge})
                self.check({**recipe, 'edge': edge, 'drop_mean': True})

    def test_mirror_is_exact_at_awkward_sizes(self):
        for shape in (1, 1), (2, 17), (9, 1):
            self.check({**LOWPASS, **NOTCH}, shape)

    def test_stored_recipe_keeps_its_meaning(self):
        recipe = json.loads(Path(__file__).with_name('recipe-v1.json').read_text())
        recipe['notches'].pop()
        recipe['despeckle'] = False
        self.check({**recipe, 'edge': 'mirror'})
        self.check({**recipe, 'edge': 'wrap'})

    def test_notch_reaches_across_nyquist(self):
        self.check({'notches': [{'fx': 0.49, 'fy': 0.1, 'radius': 0.05}], 'edge': 'wrap'})

    def test_mask_picture(self):
        pixels, mask = noise(), noise()[::-1]
        gains = np.fft.ifftshift(mask).copy()
        gains[0, 0] = 1
        self.assertClose(self.gpu.filter(pixels, {'edge': 'wrap'}, mask),
                         np.fft.ifft2(np.fft.fft2(pixels) * gains).real, 5e-6)
        white = np.full((5, 8, 3), 255, np.uint8)
        self.assertClose(self.gpu.filter(pixels, {}, white), pixels, 2e-6)

    def test_steady_notch_removes_a_wave_of_any_phase_to_the_border(self):
        recipe = {'notches': [{'fx': 0.2137, 'fy': -0.1311, 'radius': 0, 'steady': True},
                              {'fx': 0, 'fy': 0.5, 'radius': 0, 'steady': True}]}
        for phase in 0, 2:
            pixels = 0.5 + wave(SHAPE, 0.2137, -0.1311, 0.2, phase) + wave(SHAPE, 0, 0.5, 0.1)
            self.assertClose(self.gpu.filter(pixels, recipe), 0.5, 2e-5)

    def test_despeckle_keeps_thin_lines(self):
        wanted = np.full(SHAPE, 0.5)
        wanted[10] = 0.9
        pixels = wanted.copy()
        pixels[[0, 4, 4, 15], [0, 7, 8, 20]] = 1, 1, 1, 0
        self.assertClose(self.gpu.filter(pixels, {'despeckle': True}), wanted, 0.09)

    def test_smoothing_evens_ripples_and_keeps_edges(self):
        wanted = np.full(SHAPE, 0.2)
        wanted[10:] = 0.8
        pixels = wanted + wave(SHAPE, 0.125, 0, 0.02, 0)
        result = self.gpu.filter(pixels, {'smoothing': {'level': 0.1, 'spacing': 2}})
        self.assertClose(result[:, :-4], wanted[:, :-4], 0.005)

    def test_steered_smoothing_keeps_fine_lines_and_evens_them(self):
        for fx, fy in (0.1, 0), (0, 0.1), (0.08, -0.06):
            lines = 0.5 + wave((64, 64), fx, fy, 0.1)
            ragged = lines + np.random.default_rng(1).normal(0, 0.03, lines.shape)
            plain, steered = (
                self.gpu.filter(ragged, {'version': 2, 'smoothing': {'level': 0.04, 'steered': on}})
                for on in (False, True))
            self.assertGreater(psnr(steered, lines), psnr(plain, lines) + 1)

    def test_smoothing_shares_edges_between_colours(self):
        grey = np.full(SHAPE, 0.2) + wave(SHAPE, 0.125, 0, 0.02, 0)
        grey[10:] += 0.6
        recipe = {'smoothing': {'level': 0.1}}
        pixels = np.dstack([grey] * 3)
        self.assertClose(self.gpu.filter(pixels, recipe),
                         self.gpu.filter(grey, recipe)[..., None], 1e-5)
        # Alone, blue's step would be taken for a ripple.
        pixels[..., 2] = 0.5
        pixels[10:, :, 2] += 0.05
        together, alone = (np.diff(self.gpu.filter(given, recipe), axis=0)[9]
                           for given in (pixels, pixels[..., 2].copy()))
        self.assertGreater(together[:, 2].min(), 2 * alone.max())

    def test_stripes(self):
        truth = asset('camera')[::2, ::2]
        striped = truth + np.random.default_rng(1).normal(0, 0.05, (256, 1))
        for pixels, wanted, name in ((striped, truth, 'horizontal'),
                                     (striped.T, truth.T, 'vertical')):
            result = self.gpu.filter(pixels, {'stripes': [{'direction': name}]})
            self.assertGreater(psnr(result, wanted), psnr(pixels, wanted) + 6)


class Pixels(Case):
    def test_constant_stays_constant(self):
        for edge in 'mirror', 'clamp', 'wrap':
            for recipe in LOWPASS, HIGHPASS, NOTCH:
                pixels = np.full(SHAPE, 40001, np.uint16)
                result = self.gpu.filter(pixels, {**recipe, 'edge': edge}, dtype='uint16')
                self.assertClose(result, 40001, 0)

    def test_depths_are_rounded_and_clipped(self):
        recipe = {'passes': [{'kind': 'lowpass', 'cutoff': 0.4, 'shape': 'ideal'}]}
        for dtype, top in ('uint8', 255), ('uint16', 65535):
            pixels = ((noise(3) > 0.5) * top).astype(dtype)
            wanted = np.dstack([reference(pixels[..., c] / top, recipe) for c in range(3)])
            self.assertGreater(wanted.max(), 1)
            self.assertClose(self.gpu.filter(pixels, recipe, dtype=dtype),
                             np.clip(wanted, 0, 1) * top, 0.5 + 2e-6 * top)

    def test_alpha_is_premultiplied(self):
        for channels in 2, 4, 7:
            pixels = noise(channels)
            alpha = reference(pixels[..., -1], LOWPASS)
            wanted = [reference(pixels[..., c] * pixels[..., -1], LOWPASS) / alpha
                      for c in range(channels - 1)]
            self.assertClose(self.gpu.filter(pixels, LOWPASS, alpha=True),
                             np.dstack(wanted + [alpha]), 5e-6)

    def test_hidden_colour_does_not_bleed(self):
        pixels = np.zeros(SHAPE + (4,), np.uint8)
        pixels[:, :15], pixels[:, 15:] = (0, 200, 0, 255), (255, 0, 0, 0)
        result = self.gpu.filter(pixels, LOWPASS, dtype='uint8', alpha=True)
        self.assertClose(result[result[..., 3] > 0][:, :3], (0, 200, 0), 0)

    def test_a_high_pass_keeps_the_visible_mean(self):
        pixels = noise(2)
        pixels[..., 1] = 0.5 + pixels[..., 1] / 2
        pixels[:, 15:, 1] = 0
        colour, alpha = pixels[..., 0], pixels[..., 1]
        mean = (colour * alpha).sum() / alpha.sum()
        wanted = mean + reference(alpha * (colour - mean), HIGHPASS)[:, :15] / alpha[:, :15]
        self.assertClose(self.gpu.filter(pixels, HIGHPASS, alpha=True)[:, :15, 0], wanted, 5e-6)
        pixels[:, :15, 0] = 0.7
        for drop, level in (False, 0.7), (True, 0):
            result = self.gpu.filter(pixels, {**HIGHPASS, 'drop_mean': drop}, alpha=True)
            self.assertClose(result[:, :15, 0], level, 5e-6)

    def test_dropping_the_mean_keeps_opacity(self):
        pixels = to_bytes(noise(4))
        result = self.gpu.filter(pixels, {**HIGHPASS, 'drop_mean': True}, dtype='uint8', alpha=True)
        self.assertClose(result[..., 3], pixels[..., 3], 0)

    def test_empty_recipe_changes_nothing(self):
        pixels = to_bytes(noise(4) * 2 - 0.5)
        self.assertClose(self.gpu.filter(pixels, {}, dtype='uint8', alpha=True), pixels, 0)

    def test_refusals_leave_it_usable(self):
        with self.assertRaisesRegex(Refused, '70000 by 1 pixels'):
            self.gpu.call('spectrum', np.zeros((1, 70000)))
        with self.assertRaisesRegex(Refused, '300 channels'):
            self.gpu.filter(np.zeros((2, 2, 300)), LOWPASS)
        with self.assertRaisesRegex(Refused, 'the result must have 30 by 21'):
            self.gpu.filter(noise(), LOWPASS, shape=(5, 5))
        self.assertClose(self.gpu.filter(noise(), LOWPASS), reference(noise(), LOWPASS), 3e-6)


if __name__ == '__main__':
    unittest.main()
