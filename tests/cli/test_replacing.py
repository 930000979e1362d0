"""No command destroys an original, or replaces an input by less than it held."""
import io
import os
import pathlib
import unittest

import numpy as np
import tifffile
from harness import CommandTest, asset, pixels
from PIL import Image

CALLS = ("filter a.png {0} --lowpass 0.2", "descreen a.png {0}", "spectrum a.png {0}",
         "convolve a.png k.npy {0}", "deconvolve a.png k.npy {0} --lucy 1",
         "register a.png a.png -o {0}", "ifft k.npy {0}", "mri k.npy {0}")
LOWPASS = "--lowpass 0.2"


def unmarked(content, extension):
    """The same file as another program would have written it."""
    if extension == "png":
        stream = io.BytesIO()
        Image.open(io.BytesIO(content)).save(stream, "PNG")
        return stream.getvalue()
    old, new = {"pfm": (b"1.0000000000000", b"1.0"), "npy": (b",  }", b", } ")}.get(
        extension, (b"texfft ", b"editor "))
    return content.replace(old, new)


class Replacing(CommandTest):
    def setUp(self):
        super().setUp()
        self.noise_picture("a.png")
        np.save("k.npy", np.full((5, 5), 0.04))

    def test_no_command_replaces_an_original_unasked(self):
        for call in CALLS:
            with self.subTest(call):
                self.noise_picture("b.png")
                before = self.files()
                self.refuses(call.format("b.png"), "b.png", "--overwrite", status=2)
                self.refuses(call.format("b.png") + " --replace", "--overwrite", status=2)
                self.texfft(call.format("b.png") + " --overwrite")
                self.assertNotEqual(self.files(), before)

    def test_a_command_runs_twice_in_every_format(self):
        for extension in "png", "jpg", "tif", "fits", "pgm", "pfm", "bmp", "tga", "hdr", "npy":
            for _ in range(2):
                self.texfft(f"spectrum a.png out.{extension} --radial rings.csv")

    def test_an_array_beside_the_input_is_an_original(self):
        np.save("a.npy", np.ones((8, 8), "f4"))
        calls = [call.replace("a.png", "a.npy") for call in CALLS]
        for call in calls + ["fft a.npy {0}", "convolve a.png k.npy {0}"]:
            with self.subTest(call):
                np.save("b.npy", np.zeros((8, 8), "f4"))
                self.refuses(call.format("b.npy"), "b.npy", "--overwrite", status=2)
        for _ in range(2):
            self.texfft(f"filter a.npy c.npy {LOWPASS}")
        np.testing.assert_allclose(np.load("c.npy"), 1, rtol=1e-5)
        for _ in range(2):
            self.texfft("fft a.npy d.npy")
        os.mkdir("out")
        np.save("out/a.npy", np.zeros(3))
        self.refuses(f"filter a.npy --out-dir out {LOWPASS}", "out/a.npy", status=2)
        self.texfft("fft a.npy --out-dir out")

    def test_an_array_that_a_pattern_may_have_matched_is_an_original(self):
        self.refuses("fft a.png k.npy", "k.npy", "--overwrite", status=2)  # As from *.
        self.noise_picture("m31.bmp")
        np.save("m31.npy", np.zeros(3))
        self.refuses("fft ./m31.bmp ./m31.npy", "m31.npy", "--overwrite", status=2)

    def test_a_pictures_spectrum_can_be_edited_and_made_again(self):
        for name in "spectrum.npy", "a.npy":
            for _ in range(2):
                self.texfft(f"fft a.png {name}")
                np.save(name, 2 * np.load(name))

    def test_a_rewritten_original_is_still_one(self):
        for extension in "png", "jpg", "tif", "fits", "pgm", "pfm", "bmp", "tga", "hdr", "npy":
            with self.subTest(extension):
                first, only = f"first.{extension}", f"only.{extension}"
                self.texfft(f"filter a.png {first} {LOWPASS}")
                content = pathlib.Path(first).read_bytes()
                pathlib.Path(only).write_bytes(unmarked(content, extension))
                for _ in range(2):
                    self.texfft(f"filter {only} {only} {LOWPASS} --replace")
                self.refuses(f"filter {first} {only} {LOWPASS}", "--overwrite", status=2)
                self.texfft(f"filter {first} {first} {LOWPASS} --replace")
                self.texfft(f"filter {only} {first} {LOWPASS}")

    def test_an_original_is_found_through_a_link_and_in_a_folder(self):
        os.mkdir("out")
        self.noise_picture("out/a.png")
        self.noise_picture("b.png")
        os.symlink("out/a.png", "link.png")
        self.refuses(f"filter a.png link.png {LOWPASS}", "--overwrite", status=2)
        self.refuses(f"filter b.png a.png --out-dir out {LOWPASS}", "out/a.png", status=2)

    def test_a_report_does_not_replace_a_picture_of_any_kind(self):
        for name in "b.gif", "unnamed":
            self.noise_picture(name, format="GIF")
            self.refuses(f"spectrum a.png --radial {name}", name, "text", status=2)
        for _ in range(2):
            self.texfft("spectrum a.png --radial rings")

    def test_overwrite_spares_the_calls_own_inputs(self):
        self.refuses(f"filter a.png a.png {LOWPASS} --overwrite", "--replace", status=2)
        self.refuses("convolve a.png k.npy k.npy --overwrite --replace", "k.npy", status=2)

    def test_replace_refuses_to_lose_anything(self):
        tifffile.imwrite("deep.tif", np.full((8, 8), 300, "u2"))
        self.refuses(f"filter deep.tif deep.tif {LOWPASS} --replace --depth 8", "16-bit")
        Image.new("RGBA", (8, 8)).save("misnamed.jpg", "PNG")
        self.refuses(f"filter misnamed.jpg misnamed.jpg {LOWPASS} --replace", "alpha")
        self.refuses("spectrum a.png a.png --replace", "less", status=2)
        self.refuses("mri k.npy k.npy --replace", "less", status=2)
        self.refuses("fft k.npy k.npy --replace --precision single", "doubles")
        self.refuses("ifft k.npy k.npy --replace --real --width 4", "crop")
        self.texfft("fft k.npy k.npy --replace")
        self.assert_close("k.npy", np.fft.fft2(np.full((5, 5), 0.04)), 1e-15)

    def test_an_unchanged_jpeg_is_not_compressed_again(self):
        Image.fromarray(asset("chelsea.png")[:96, :96]).save("in.jpg", quality=60)
        pathlib.Path("none.json").write_text('{"version": 2}')
        for call in "descreen in.jpg out.jpg", "filter in.jpg out.jpg --recipe none.json":
            self.texfft(call)
            np.testing.assert_array_equal(pixels("out.jpg"), pixels("in.jpg"))


if __name__ == "__main__":
    unittest.main()
