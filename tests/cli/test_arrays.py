"""fft, ifft, peak and mri, against NumPy."""
import pathlib
import unittest

import numpy as np
import tifffile
from harness import DATA, ENGINES, OLD_GL, CommandTest, asset, pixels
from PIL import Image

SINGLE = 1e-6


class Transforms(CommandTest):
    def signal(self, shape, real=False, dtype=np.float32):
        values = self.random.standard_normal(shape).astype(dtype)
        if not real:
            values = values + 1j * self.random.standard_normal(shape).astype(dtype)
        np.save("in.npy", values)
        return values.astype(np.float64 if real else np.complex128)

    def test_the_last_two_axes_on_every_engine(self):
        expected = np.fft.fft2(self.signal((2, 5, 6)))
        for flags, env in (("--engine fragment", None), ("--engine compute", None), ("", OLD_GL)):
            self.texfft(f"fft in.npy out.npy {flags}", env=env)
            self.assert_close("out.npy", expected, SINGLE)
            self.assertEqual(np.load("out.npy").dtype, np.complex64)

    def test_norms(self):
        x = self.signal(6)
        for norm, forward, inverse in (("ortho", "ortho", "ortho"), ("none", "backward", "forward"),
                                       ("forward", "forward", "forward")):
            self.texfft(f"fft in.npy out.npy --norm {norm}")
            self.assert_close("out.npy", np.fft.fft(x, norm=forward), SINGLE)
            self.texfft(f"ifft in.npy out.npy --norm {norm}")
            self.assert_close("out.npy", np.fft.ifft(x, norm=inverse), SINGLE)

    def test_odd_sizes_shift_the_right_way(self):
        x = self.signal((2, 5, 6))
        self.texfft("fft in.npy out.npy --shift")
        self.assert_close("out.npy", np.fft.fftshift(np.fft.fft2(x), (1, 2)), SINGLE)
        self.texfft("ifft in.npy out.npy --shift")
        self.assert_close("out.npy", np.fft.ifft2(np.fft.ifftshift(x, (1, 2))), SINGLE)

    def test_real_transforms_over_scattered_axes(self):
        x = self.signal((2, 3, 5, 2, 4), real=True)
        for engine in ENGINES:
            flags = f"--real --axes 0,-1,2 --norm ortho --shift --engine {engine}"
            self.assertIn("--width 5", self.texfft(f"fft in.npy half.npy {flags}").stderr)
            expected = np.fft.fftshift(np.fft.rfftn(x, axes=(0, 4, 2), norm="ortho"), (0, 4))
            self.assert_close("half.npy", expected, SINGLE)
            self.texfft(f"ifft half.npy out.npy --width 5 {flags}")
            self.assert_close("out.npy", x, SINGLE)

    def test_a_width_crops_or_extends_as_numpy_does(self):
        x = self.signal((5, 4))
        self.texfft("ifft in.npy out.npy --real")
        self.assert_close("out.npy", np.fft.irfft2(x), SINGLE)
        for width in (3, 10):
            result = self.texfft(f"ifft in.npy out.npy --real --width {width}")
            self.assertIn("warning", result.stderr)
            self.assert_close("out.npy", np.fft.irfft2(x, s=(5, width)), SINGLE)

    def test_double_precision(self):
        x = self.signal((5, 6), dtype=np.float64)
        self.texfft("fft in.npy out.npy --precision double")
        self.assert_close("out.npy", np.fft.fft2(x), 5e-15)

    def test_switch_stages_are_x_then_y(self):
        expected = np.fft.fft2(self.signal((4, 16)))
        for stages in ("0,0", "4,1"):
            self.texfft(f"fft in.npy out.npy --switch-stage {stages}")
            self.assert_close("out.npy", expected, 5e-6)
        self.refuses("fft in.npy bad.npy --switch-stage 1,4", "0 to 2", "length 4")

    def test_pixels_return_exactly(self):
        photo = asset("chelsea.png")[:45, :51]
        alpha = self.random.integers(0, 256, (45, 51, 1), dtype=np.uint8)
        photo = np.concatenate([photo, alpha], axis=2)
        Image.fromarray(photo).save("8.png")
        deep = self.random.integers(0, 65536, (4, 45, 51), dtype=np.uint16)
        tifffile.imwrite("16.tif", deep.transpose(1, 2, 0), photometric="rgb",
                         extrasamples=["unassalpha"])
        for engine in ENGINES:
            self.texfft(f"fft 8.png 16.tif --out-dir . --engine {engine}")
            self.assert_close("8.npy", np.fft.fft2(photo.transpose(2, 0, 1) / 255), SINGLE)
            self.texfft(f"ifft 8.npy back.png --engine {engine}")
            np.testing.assert_array_equal(pixels("back.png"), photo)
            self.texfft(f"ifft 16.npy back.tif --depth 16 --engine {engine}")
            np.testing.assert_array_equal(tifffile.imread("back.tif"), deep.transpose(1, 2, 0))

    def test_a_colour_picture_saved_from_python(self):
        photo = asset("chelsea.png")[:5, :6]
        np.save("in.npy", photo / 255)
        self.refuses("fft in.npy out.npy", "colour picture", "--axes")
        self.texfft("fft in.npy out.npy --axes 0,1")
        self.assertNotIn("imaginary", self.texfft("ifft out.npy back.png --axes 0,1").stderr)
        np.testing.assert_array_equal(pixels("back.png"), photo)
        self.assertIn("imaginary", self.texfft("ifft out.npy back.png --axes 0,1 --shift").stderr)

    def test_bad_input(self):
        self.signal((5, 6))
        self.refuses("fft missing.npy out.npy", "missing.npy")
        self.refuses("fft in.npy nowhere/out.npy", "nowhere")
        self.refuses("fft in.npy out.npy --axes 2", "axis 2", "(5, 6)")
        self.refuses("fft in.npy out.npy --axes 1,-1", "twice")
        self.refuses("fft in.npy out.npy --real", "complex")
        self.refuses("fft in.npy out.npy --switch-stage 1,1", "powers of two")
        self.refuses("fft in.npy out.npy --max-pixels 29", "--max-pixels")
        pathlib.Path("short.npy").write_bytes(pathlib.Path("in.npy").read_bytes()[:-9])
        self.refuses("fft short.npy out.npy", "short.npy")
        np.save("vast.npy", np.full(6, 3e38, np.complex64))
        self.refuses("fft vast.npy out.npy", "overflows")

    def test_nan_is_counted_or_filled(self):
        np.save("in.npy", np.array([1, np.nan, 2, np.inf, 3, np.nan]))
        self.refuses("fft in.npy out.npy", "3 ", "--fill-nan")
        self.texfft("fft in.npy out.npy --fill-nan")
        self.assert_close("out.npy", np.fft.fft([1, 1.5, 2, 2.5, 3, 3]), SINGLE)
        self.texfft("fft in.npy out.npy --fill-value -1")
        self.assert_close("out.npy", np.fft.fft([1, -1, 2, -1, 3, -1]), SINGLE)


class Peak(CommandTest):
    def test_a_tone_between_bins_on_a_large_offset(self):
        time = np.arange(1000) * 1e-3
        np.save("in.npy", 1e9 + np.sin(2 * np.pi * 57.3 * time))
        for engine in ENGINES:
            text = self.texfft(f"peak in.npy --dt 1e-3 --engine {engine}").stdout
            self.assertRegex(text, r"^\d\d\.\d{7}\n$")
            self.assertAlmostEqual(float(text), 57.3, delta=1e-4)

    def test_signals_without_a_peak(self):
        np.save("flat.npy", np.full(100, 0.1))
        self.refuses("peak flat.npy --dt 1", "constant")
        np.save("grid.npy", np.eye(8))
        self.refuses("peak grid.npy --dt 1", "(8, 8)")


def reconstruct(kspace):
    axes = (-2, -1)
    coils = np.fft.fftshift(np.fft.ifft2(np.fft.ifftshift(kspace, axes), norm="ortho"), axes)
    return np.sqrt(np.sum(np.abs(coils) ** 2, axis=0))


class Mri(CommandTest):
    def test_odd_sizes(self):
        kspace = self.random.standard_normal((3, 7, 9, 2)) @ [1, 1j]
        np.save("in.npy", kspace)
        expected = reconstruct(kspace)
        for engine in ENGINES:
            self.texfft(f"mri in.npy out.npy --engine {engine}")
            self.assert_close("out.npy", expected, SINGLE)
        self.texfft("mri in.npy out.png")
        np.testing.assert_allclose(pixels("out.png"), 255 * expected / expected.max(), atol=0.501)
        self.refuses("mri out.png again.png", "picture")

    @unittest.skipUnless(DATA.is_dir(), "the sample files are absent")
    def test_a_real_scan(self):
        path = DATA / "mri-kspace" / "cartesian_ksp.npy"
        self.texfft("mri", str(path), "out.npy")
        self.assert_close("out.npy", reconstruct(np.load(path)), SINGLE)


if __name__ == "__main__":
    unittest.main()
