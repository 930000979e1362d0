"""convolve, deconvolve, register and mri on stacks and measurements, against SciPy and NumPy."""
import os
import pty
import subprocess
import unittest

import numpy as np
import tifffile
from PIL import Image
from scipy import ndimage

from harness import TEXFFT, CommandTest, asset, relative_error

CAMERA = asset("camera.png")


def spot(sigma, *shape):
    offsets = np.indices(shape) - np.reshape(shape, (-1,) + (1,) * len(shape)) // 2
    return np.exp(-(offsets**2).sum(0) / (2 * sigma**2))


class Kernels(CommandTest):
    def test_a_volume_works_on_each_channel_and_time_point(self):
        stack = self.random.random((2, 6, 2, 9, 11)).astype("f4")
        kernel = self.random.random((3, 3, 5))
        tifffile.imwrite("in.tif", stack, imagej=True, metadata={"axes": "TZCYX"})
        np.save("kernel.npy", kernel)
        self.texfft("convolve in.tif kernel.npy out.tif")
        wanted = ndimage.convolve(stack, kernel[None, :, None])
        self.assertLess(relative_error(tifffile.imread("out.tif"), wanted), 1e-6)
        self.texfft("convolve in.tif gaussian:0.6,1,1.5 out.tif")
        wanted = ndimage.gaussian_filter(stack, (0, 0.6, 0, 1, 1.5))
        self.assertLess(relative_error(tifffile.imread("out.tif"), wanted), 1e-6)
        self.texfft("convolve in.tif gaussian:1.5 out.tif")
        wanted = ndimage.gaussian_filter(stack, (0, 0, 0, 1.5, 1.5))
        self.assertLess(relative_error(tifffile.imread("out.tif"), wanted), 1e-6)

    def test_three_planes_need_a_layout(self):
        cube, kernel = self.random.random((3, 9, 11)), self.random.random((3, 5, 5))
        np.save("in.npy", cube)
        np.save("kernel.npy", kernel)
        self.refuses("convolve in.npy kernel.npy out.npy", "--layout")
        self.texfft("convolve in.npy kernel.npy out.npy --layout ZYX")
        self.assert_close("out.npy", ndimage.convolve(cube, kernel), 1e-6)
        self.texfft("convolve in.npy kernel.npy out.npy --layout CYX")
        self.assert_close("out.npy", np.array([*map(ndimage.convolve, cube, kernel)]), 1e-6)

    def test_a_volume_needs_slices(self):
        tifffile.imwrite("in.tif", np.ones((6, 9, 9), "f4"), imagej=True, metadata={"axes": "TYX"})
        self.refuses("convolve in.tif gaussian:1,1,1 out.tif", "frames", "--layout ZYX")
        for word in "gaussian:", "gaussian:1,2,3,4", "gaussian:-1", "gaussian:2px", "gaussian:1,":
            self.refuses(f"convolve in.tif {word} out.tif", "gaussian:SIGMA", status=2)

    def test_integers_are_scaled_unless_they_cancel_and_floats_never(self):
        picture, sobel = self.random.random((9, 11)), np.outer([1, 2, 1], [1, 0, -1])
        np.save("in.npy", picture)
        for kernel, scale in (abs(sobel), 1 / 8), (sobel, 1), (abs(sobel).astype("f4"), 1):
            tifffile.imwrite("kernel.tif", kernel.astype("i2") if scale != 1 else kernel)
            self.texfft("convolve in.npy kernel.tif out.npy")
            self.assert_close("out.npy", ndimage.convolve(picture, scale * 1.0 * kernel), 1e-6)

    def test_both_backgrounds_come_off(self):
        bead = np.round(4000 * spot(1.5, 21, 21))
        picture = np.round(ndimage.convolve(1.0 * CAMERA[100:140, 200:240], bead / bead.sum()))
        for name, values in ("in", picture), ("psf", bead):
            tifffile.imwrite(f"{name}.tif", values.astype("u2"))
            tifffile.imwrite(f"{name}-raw.tif", (values + 100).astype("u2"))
        clean = "deconvolve in.tif psf.tif a.npy --lucy 9"
        self.assertNotIn("background", self.texfft(clean).stderr)
        raw = "deconvolve in-raw.tif psf-raw.tif b.npy --lucy 9 --background 100"
        self.assertIn("background of 100", self.texfft(raw).stderr)
        self.assert_close("b.npy", np.load("a.npy"), 1e-5)
        self.texfft(raw + " --psf-background 0")
        self.assertGreater(relative_error(np.load("b.npy"), np.load("a.npy")), 0.02)
        self.refuses(raw + " --psf-background none", "auto or a number", status=2)

    def test_a_terminal_shows_the_progress_of_a_long_run(self):
        np.save("in.npy", CAMERA[:64, :64])
        ours, theirs = pty.openpty()
        line = "deconvolve in.npy gaussian:1 out.npy --lucy 1000000"
        with subprocess.Popen([TEXFFT, *line.split()], stderr=theirs) as process:
            os.close(theirs)
            try:
                shown = b""
                while b" s left" not in shown:
                    shown += os.read(ours, 100)
            finally:
                process.kill()
                os.close(ours)
        self.assertRegex(shown.decode(), r"\[#* *\] \d+%, \d+ s left")


class FloatKernels(CommandTest):
    def test_no_format_has_them_rescaled(self):
        picture, kernel = self.random.random((9, 11)), np.array([[0.5, 2, 0], [0, 1, 0.25]], "f4")
        np.save("a.npy", picture)
        with open("k.pfm", "wb") as file:
            file.write(b"Pf\n3 2\n1.0\n" + kernel[::-1].astype(">f4").tobytes())
        with open("k.hdr", "wb") as file:
            codes = np.dstack([64 * kernel] * 3 + [np.full((2, 3), 130)]).astype("u1")
            file.write(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 3\n" + codes.tobytes())
        tifffile.imwrite("k.tif", kernel)
        for name in "k.pfm", "k.hdr", "k.tif":
            self.texfft(f"convolve a.npy {name} out.npy")
            self.assert_close("out.npy", ndimage.convolve(picture, kernel), 1e-6)


class Forgotten(CommandTest):
    def test_a_photograph_is_no_kernel(self):
        Image.fromarray(CAMERA[:90, :120]).save("a.png")
        Image.fromarray(asset("chelsea.png")[:150, :100]).save("b.png")
        self.refuses("convolve a.png b.png --out-dir out", "b.png comes last", "kernel")
        self.texfft("convolve a.png b.png c.png")

    def test_a_frame_of_the_series_is_no_psf(self):
        for name in "ab":
            stars = 1e4 * (self.random.random((40, 40)) < 0.01)
            np.save(f"{name}.npy", 10 + ndimage.gaussian_filter(stars, 1.5))
            np.save(f"target-{name}.npy", self.random.poisson(10 + 1e4 * spot(2, 40, 40)))
        self.refuses("deconvolve a.npy b.npy --lucy 2 --out-dir out", "b.npy comes last", "PSF")
        self.refuses("convolve target-a.npy target-b.npy --out-dir out", "target-b.npy comes last")

    def test_a_star_field_of_another_size_is_no_psf(self):
        np.save("a.npy", np.ones((50, 60)))
        for side, count in (32, 8), (45, 10), (70, 12), (100, 200), (150, 20), (300, 60):
            stars = np.zeros((side, side + 7))
            stars.flat[self.random.integers(stars.size, size=count)] = (
                10 ** self.random.uniform(3, 4.5, count))
            np.save("b.npy", self.random.poisson(100 + ndimage.gaussian_filter(stars, 1.2)))
            with self.subTest(side):
                self.refuses("deconvolve a.npy b.npy --lucy 2 --out-dir out", "b.npy comes last")

    def test_a_tiny_photograph_is_no_kernel(self):
        Image.fromarray(CAMERA[:90, :120]).save("a.png")
        for name in "camera.png", "chelsea.png", "astronaut.png":
            for size in (12, 9), (20, 16), (48, 36):
                Image.fromarray(asset(name)).resize(size).save("b.png")
                with self.subTest(name=name, size=size):
                    self.refuses("convolve a.png b.png --out-dir out", "b.png comes last")
        self.noise_picture("a.png", (12, 16))
        self.noise_picture("b.png", (14, 15))
        result = self.texfft("convolve a.png b.png --out-dir out", status=1)
        self.assertIn("b.png comes last", result.stderr)

    def test_designed_and_measured_kernels_pass(self):
        np.save("a.npy", CAMERA[:100, :110])
        y, x = np.indices((65, 65)) - 32
        bead = self.random.poisson(100 + 3000 * np.roll(spot(2, 65, 65), (5, -4), (0, 1)))
        bead.flat[self.random.integers(bead.size, size=6)] += 500
        shake = np.zeros((41, 41))
        path = np.linspace(-1, 1, 200)
        shake[(20 + 18 * path ** 3).astype(int), (20 + 15 * np.sin(4 * path)).astype(int)] = 1
        kernels = {"bead": bead, "shake": shake,
                   "laplacian": (x * x + y * y - 128) * spot(8, 65, 65),
                   "gabor": (np.cos(x / 2 + 0.8) * spot(5, 65, 65))[16:-16, 16:-16],
                   "ring": self.random.poisson(50 + 500 * (abs(np.hypot(y, x) - 22) < 6)),
                   "comb": (x % 16 == 0) * (y % 16 == 0), "slope": x[25:40, 25:40],
                   "cosine": np.cos(x / 3)[24:40, 24:40], "random": self.random.random((15, 15))}
        for name, kernel in kernels.items():
            with self.subTest(name):
                np.save("k.npy", kernel.astype("f4"))
                self.texfft("convolve a.npy k.npy --out-dir out")

    def test_large_kernels_pass(self):
        Image.fromarray(CAMERA[:80, :80]).save("a.png")
        for kernel in (spot(2, 80, 80), spot(12, 80, 80), spot(30, 71, 71), np.ones((70, 70)),
                       spot(30, 71, 71) > 0.5, np.eye(70)):
            Image.fromarray(np.round(255 * kernel).astype("u1")).save("kernel.png")
            self.texfft("convolve a.png kernel.png --out-dir out")


class Register(CommandTest):
    def shifts(self, line):
        return np.loadtxt(self.texfft(line).stdout.splitlines(), ndmin=2)

    def test_channels_move_together(self):
        drifts = (0, 0), (3, -2), (6, -5)
        stack = np.array([[CAMERA[120 + y:200 + y, 220 + x:300 + x], CAMERA[400:480, 250:330]]
                          for y, x in drifts])
        tifffile.imwrite("in.tif", stack, imagej=True, metadata={"axes": "TCYX"})
        np.testing.assert_allclose(self.shifts("register in.tif in.tif --channel 0 -o out.tif"),
                                   drifts, atol=0.01)
        np.testing.assert_allclose(tifffile.imread("out.tif")[2, :, 6:, :-5],
                                   stack[2, :, :-6, 5:], atol=1)
        np.testing.assert_allclose(self.shifts("register in.tif in.tif --channel 1"), 0, atol=0.01)
        self.refuses("register out.tif out.tif --channel 2 -q", "channel")
        np.save("cube.npy", stack[:, 0])
        self.refuses("register cube.npy cube.npy", "--layout")

    def test_volumes(self):
        scene = ndimage.gaussian_filter(self.random.random((24, 40, 40)), 1).astype("f4")
        series = np.array([scene[2:18, 4:36, :32], scene[5:21, :32, 2:34]])
        tifffile.imwrite("in.tif", series, imagej=True, metadata={"axes": "TZYX"})
        np.testing.assert_allclose(self.shifts("register in.tif in.tif --volume -o out.tif"),
                                   [(0, 0, 0), (3, -4, 2)], atol=0.01)
        np.testing.assert_allclose(tifffile.imread("out.tif")[1, 3:, :-4, 2:],
                                   series[0, 3:, :-4, 2:], atol=1e-3)

    def test_gaps_need_no_flag_and_move_with_the_picture(self):
        a, b = CAMERA[120:200, 220:300].astype("f4"), CAMERA[127:207, 216:296].astype("f4")
        a[:, :20] = b[30:40, 30:40] = np.nan
        np.save("a.npy", a)
        np.save("b.npy", b)
        np.testing.assert_allclose(self.shifts("register a.npy b.npy -o out.npy"), [(7, -4)],
                                   atol=0.01)
        np.testing.assert_allclose(np.load("out.npy")[7:, :-4], b[:-7, 4:], atol=0.5)


class Mri(CommandTest):
    def setUp(self):
        super().setUp()
        self.kspace = self.random.standard_normal((5, 3, 9, 24)).view(complex)
        self.coils = np.fft.fftshift(
            np.fft.ifft2(np.fft.ifftshift(self.kspace, (2, 3)), norm="ortho"), (2, 3))
        self.slices = np.linalg.norm(self.coils, axis=1)

    def test_a_stack_shares_one_scale(self):
        np.save("in.npy", self.kspace)
        self.texfft("mri in.npy out.npy")
        self.assert_close("out.npy", self.slices, 1e-6)
        self.texfft("mri in.npy out.tif")
        self.assertLess(relative_error(tifffile.imread("out.tif"), self.slices / self.slices.max()),
                        1e-6)
        np.save("in.npy", self.kspace[:, 0])
        self.texfft("mri in.npy out.npy --layout ZYX")
        self.assert_close("out.npy", abs(self.coils[:, 0]), 1e-6)

    def test_other_orders_need_a_layout(self):
        pairs = np.stack([self.kspace.real, self.kspace.imag], -1)
        for layout, array, wanted in (("YXC", self.kspace[0].transpose(1, 2, 0), self.slices[0]),
                                      ("YXZC", self.kspace.transpose(2, 3, 0, 1), self.slices),
                                      ("CYX", pairs[0], self.slices[0]),
                                      ("YX", pairs[0, 0], abs(self.coils[0, 0]))):
            with self.subTest(layout):
                np.save("in.npy", array)
                self.refuses("mri in.npy out.npy", "--layout")
                self.texfft(f"mri in.npy out.npy --layout {layout}")
                self.assert_close("out.npy", wanted, 1e-6)


if __name__ == "__main__":
    unittest.main()
