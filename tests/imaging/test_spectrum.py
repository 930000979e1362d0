"""Spectrum pictures, radial profiles and MRI against NumPy."""
import unittest

import numpy as np

from harness import Case, asset, wave

MAGNITUDE, POWER, PHASE, REAL, IMAG = range(5)
NONE, HANN, PERIODIC = range(3)
RANDOM = np.random.default_rng(7)
PHOTOGRAPH = asset('camera')[::2, ::2]


class Spectrum(Case):
    def test_each_part_is_centred_as_numpy(self):
        pixels = RANDOM.random((21, 30)) - 0.5
        z = np.fft.fftshift(np.fft.fft2(pixels))
        z /= np.delete(abs(z), 10 * 30 + 15).max()
        for show, wanted in ((MAGNITUDE, abs(z)), (POWER, abs(z) ** 2), (REAL, 0.5 + z.real / 2),
                             (IMAG, 0.5 + z.imag / 2)):
            self.assertClose(self.gpu.call('spectrum', pixels, show=show, linear=True),
                             np.clip(wanted, 0, 1), 1e-5)
        phase = 2 * np.pi * (self.gpu.call('spectrum', pixels, show=PHASE) - 0.5)
        self.assertClose(np.exp(1j * phase).real, (z / abs(z)).real, 1e-3)
        self.assertClose(np.exp(1j * phase).imag, (z / abs(z)).imag, 1e-3)

    def test_a_weak_peak_shows(self):
        levels = self.gpu.call('spectrum', PHOTOGRAPH + wave((256, 256), 0.25, 0.125, 1 / 255))
        self.assertGreater(levels[160, 192], np.median(levels[150:170, 182:202]) + 0.2)
        self.assertTrue(0.05 < np.median(levels) < 0.3)

    def test_windows_remove_the_cross(self):
        pixels = RANDOM.normal(0, 0.01, (256, 256)) + np.add.outer(*[np.linspace(0, 0.5, 256)] * 2)
        for window, least, most in (NONE, 0.9, 1), (HANN, 0.3, 0.7), (PERIODIC, 0.3, 0.7):
            levels = self.gpu.call('spectrum', pixels, window=window)
            for arm in levels[128, 150:], levels[150:, 128]:
                self.assertTrue(least < np.mean(levels < np.median(arm)) < most, window)

    def test_square_keeps_frequencies_in_place(self):
        levels = self.gpu.call('spectrum', wave((21, 30), 0.2, 1 / 3, 1), shape=(60, 60))
        self.assertClose(levels[[50, 10], [42, 18]], 1, 1e-5)

    def test_an_even_picture_is_one_dot(self):
        levels = self.gpu.call('spectrum', np.full((21, 30), 77, np.uint8), dtype='uint8')
        self.assertEqual(levels[10, 15], 255)
        self.assertLess(np.sort(levels, None)[-2], 2)

    def test_radial_profile(self):
        pixels = RANDOM.random((21, 30))
        self.gpu.call('spectrum', pixels)
        ring = np.floor(21 * np.hypot(np.fft.fftfreq(30), np.fft.fftfreq(21)[:, None]) + 0.5)
        power = abs(np.fft.fft2(pixels)) ** 2 / pixels.size
        self.assertEqual(self.gpu.answer['step'], 1 / 21)
        np.testing.assert_allclose(self.gpu.answer['power'],
                                   [power[ring == i].mean() for i in range(11)], 1e-5)


class Mri(Case):
    def check(self, kspace):
        coils = np.fft.ifft2(np.fft.ifftshift(kspace, (1, 2)), norm='ortho')
        wanted = np.fft.fftshift(np.sqrt((abs(coils) ** 2).sum(0)))
        stacked = np.dstack([np.vstack(kspace.real), np.vstack(kspace.imag)])
        self.assertClose(self.gpu.call('mri', stacked, shape=wanted.shape), wanted,
                         2e-6 * wanted.max())

    def test_odd_sizes_and_tiny_values(self):
        for coils, scale in (1, 1), (3, 1e-25):
            self.check(scale * RANDOM.normal(0, 1, (coils, 15, 9, 2)) @ (1, 1j))

    def test_coils_that_are_uploaded_in_bands(self):
        self.check(RANDOM.normal(0, 1, (2, 640, 1024, 2)) @ (1, 1j))

    def test_a_brain(self):
        self.check(np.load(self.sample_file('mri-kspace/cartesian_ksp.npy')))


if __name__ == '__main__':
    unittest.main()
