"""Drives the real window, and compares what it saves with the command line's work.

Usage: test_window.py TEXFFT_VIEW TEXFFT DESKTOP [unittest's arguments]
"""
import json
import os
import pathlib
import queue
import re
import subprocess
import sys
import tempfile
import unittest

import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image

from driver import PATIENCE, Display, Window, panes_in

VIEW, TEXFFT, DESKTOP = (os.path.abspath(path) for path in sys.argv[1:4])
WIDTH, HEIGHT = 96, 64  # All pictures are of one size, so that they share their shaders.
ONE_PAGE_BOX = (130, 382)  # In the dialog that saves a stack.
WAVE = (0.2137, -0.1409)  # Between bins.


def photograph():
    with Image.open(pathlib.Path(os.environ["TEXFFT_ASSETS"]) / "chelsea.png") as picture:
        return 0.15 + 0.7 * np.asarray(picture.resize((WIDTH, HEIGHT))) / 255


def with_wave(picture):
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    return picture + 0.12 * np.sin(2 * np.pi * (WAVE[0] * x + WAVE[1] * y))[..., None]


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        Image.fromarray(np.uint8(255 * with_wave(photograph()))).save(self.folder / "wavy.png")

    def run_program(self, *words):
        return subprocess.run(words, cwd=self.folder, env=self.env, capture_output=True, text=True,
                              timeout=PATIENCE)

    def pixels(self, name):
        with Image.open(self.folder / name) as picture:
            return np.asarray(picture).astype(int)

    def texfft(self, *words):
        result = self.run_program(TEXFFT, *words)
        self.assertEqual(result.returncode, 0, result.stderr)


class NoDisplay(Case):
    def test_it_says_so_and_points_to_texfft(self):
        result = self.run_program(VIEW, "wavy.png")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"^texfft-view: there is no display.*'texfft filter'.*\n$")

    def test_the_man_page_has_every_flag(self):
        page = pathlib.Path(VIEW).parents[1] / "texfft-view.1"
        documented = set(re.findall(r"--[a-z-]+", page.read_text().replace("\\-", "-")))
        flags = set(re.findall(r"--[a-z-]+", self.run_program(VIEW, "--help").stdout))
        self.assertIn("--lowpass", flags)
        self.assertEqual(flags - documented - {"--help", "--version"}, set())

    def test_a_wrong_call_is_named(self):
        for words, cause in [(["--lowpas", "1"], "--lowpass"), (["--size", "big"], "1280x800"),
                             (["--switch-stage", "1"], "X,Y"), (["--screenshot", "a.xyz"], "xyz"),
                             (["--device", "1"], "display")]:
            result = self.run_program(VIEW, *words)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)


class OnDisplay(Case):
    @classmethod
    def setUpClass(cls):
        cls.display = Display()
        cls.addClassCleanup(cls.display.close)

    def setUp(self):
        super().setUp()
        self.env["DISPLAY"] = self.display.name

    def open(self, *arguments):
        window = Window(VIEW, ["--size", "800x520", *arguments], self.folder, self.env)
        self.addCleanup(window.close)
        window.start()
        return window

    def screenshot(self, *arguments, picture="wavy.png"):
        result = self.run_program(VIEW, picture, "-v", "--screenshot", "shot.png", *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return self.pixels("shot.png"), panes_in(re.search(r"frame \d+:.*", result.stderr).group())

    def desktop(self, *words):
        self.assertEqual(self.run_program(DESKTOP, *words).returncode, 0)

    def save_recipe(self, window, name):
        window.enter_path("ctrl+shift+s", name)
        window.expect(f"Saved {name}")
        return json.loads((self.folder / name).read_text())

    def quit(self, window):
        window.keys("ctrl+q")
        window.expect_exit()


class Editing(OnDisplay):
    def edit_and_save(self, window):
        """Clicks beside the peak, drags the ring twice, undoes once, paints, and saves."""
        window.click(window.point(WAVE[0] + 0.012, WAVE[1] - 0.012))
        window.expect("edit: add a notch")
        window.drag(window.point(0, 0.2), window.point(0, 0.25), window.point(0.18, 0.24))
        window.expect("edit: change a ring")
        window.drag(window.point(-0.3, 0), window.point(-0.1, 0))
        window.expect("edit: change a ring")
        window.keys("ctrl+z", "ctrl+z", "ctrl+y")
        window.expect("redo: change a ring")
        window.keys("b")
        window.drag(window.point(0.05, 0.1), window.point(0.1, 0.1), window.point(0.1, 0.15))
        window.keys("e")
        window.click(window.point(-0.1, -0.1))
        window.expect("edit: erase")
        window.enter_path("ctrl+s", "saved.png")
        window.expect("Saved saved.png")
        recipe = self.save_recipe(window, "recipe.json")
        self.quit(window)

        (notch,), (ring,) = recipe["notches"], recipe["passes"]
        self.assertLess(np.hypot(notch["fx"] - WAVE[0], notch["fy"] - WAVE[1]), 0.25 / WIDTH)
        self.assertAlmostEqual(ring["cutoff"], 0.3, delta=1 / window.panes["spectrum"][0])
        self.assertEqual([len(stroke["points"]) for stroke in recipe["strokes"]], [3, 1])
        self.texfft("filter", "wavy.png", "wanted.png", "--recipe", "recipe.json")
        np.testing.assert_array_equal(self.pixels("saved.png"), self.pixels("wanted.png"))
        clean = 255 * photograph()
        self.assertLess(np.std(self.pixels("saved.png") - clean),
                        0.4 * np.std(self.pixels("wavy.png") - clean))

    def test_saved_pixels_are_the_command_lines_whatever_the_engine(self):
        window = self.open("--lowpass", "5px")
        self.assertTrue(any("opened sample" in line for line in window.log))
        window.enter_path("ctrl+o", "wavy.png")
        window.expect("opened wavy.png: 96x64")
        on_compute = any("on the compute engine" in line for line in window.log)
        window.keys("g")
        window.expect("on the fragment engine" if on_compute else "on the compute engine")
        window.expect(r"frame \d+:")
        self.edit_and_save(window)

    def test_the_same_on_opengl_33(self):
        self.env["MESA_GL_VERSION_OVERRIDE"] = "3.3"
        window = self.open("wavy.png", "--lowpass", "0.2")
        self.assertTrue(any("OpenGL 3.3" in line for line in window.log))
        window.keys("g")
        window.expect("needs OpenGL 4.3")
        self.edit_and_save(window)

    def test_a_slider_drag_is_one_step(self):
        low_button, slider_y, undo_button = (96, 401), 433, (325, 20)
        window = self.open("wavy.png")
        window.click(low_button)
        window.expect("edit: add a ring")
        window.drag((120, slider_y), (150, slider_y), (600, slider_y))
        window.expect("edit: change a ring")
        self.assertEqual(self.save_recipe(window, "a.json")["passes"][0]["cutoff"], 0.71)
        window.click(undo_button)
        self.assertEqual(self.save_recipe(window, "b.json")["passes"][0]["cutoff"], 0.15)
        window.enter_path("ctrl+o", "a.json")
        window.expect("edit: change a ring")
        self.quit(window)

    def test_nothing_is_lost_without_a_question(self):
        (self.folder / "cut.png").write_bytes((self.folder / "wavy.png").read_bytes()[:900])
        (self.folder / "old.png").write_bytes(b"precious")
        window = self.open("wavy.png")
        window.keys("d")
        window.expect("Removed 1 ")
        window.enter_path("ctrl+o", "cut.png")
        window.expect("cut.png: ")
        window.keys("Escape")
        self.desktop("close", window.id)
        window.expect("asking about unsaved work")
        window.keys("Escape")
        self.desktop("drop", window.id, (self.folder / "wavy.png").as_uri())
        window.expect("asking about unsaved work")
        window.keys("k")
        window.expect("opened wavy.png")

        window.enter_path("ctrl+s", "old.png")
        window.expect("asking before replacing")
        window.keys("Escape", "Escape", "ctrl+q")
        window.expect("asking about unsaved work")
        self.assertEqual((self.folder / "old.png").read_bytes(), b"precious")
        window.enter_path("s", "old.png")
        window.expect("asking before replacing")
        window.keys("r")
        window.expect_exit()
        self.texfft("descreen", "wavy.png", "wanted.png")
        np.testing.assert_array_equal(self.pixels("old.png"), self.pixels("wanted.png"))

    def test_a_folder_of_scans_shares_its_notches(self):
        scans = self.folder / "scans"
        scans.mkdir()
        for name in ("a.png", "c.png"):
            (scans / name).write_bytes((self.folder / "wavy.png").read_bytes())
        (scans / "b.txt").write_text("Not a picture.")
        window = self.open("scans/a.png")
        window.click(window.point(*WAVE))
        window.expect("edit: add a notch")
        window.enter_path("ctrl+s", "0.png")  # A bare name goes beside the picture.
        window.expect("Saved scans/0.png")
        window.keys("k", "ctrl+Right")
        window.expect("opened c.png")
        window.enter_path("ctrl+s", "../kept.png")
        window.expect("Saved")
        window.keys("ctrl+Right")
        window.expect("the last picture")
        window.keys("k", "ctrl+Left")
        window.expect("opened a.png")
        window.enter_path("ctrl+s", str(self.folder / "afresh.png"))
        window.expect("Saved")
        self.quit(window)
        np.testing.assert_array_equal(self.pixels("kept.png"), self.pixels("scans/0.png"))
        np.testing.assert_array_equal(self.pixels("afresh.png"), self.pixels("wavy.png"))
        self.assertGreater(np.std(self.pixels("kept.png") - self.pixels("wavy.png")), 10)

    def test_stacks_and_kspace_are_stepped_through(self):
        pages = [Image.fromarray(np.uint16(65535 * page)) for page in photograph().T.swapaxes(1, 2)]
        pages[0].save(self.folder / "stack.tif", save_all=True, append_images=pages[1:])
        coils = photograph().transpose(2, 0, 1)[:2]
        kspace = np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(coils, (1, 2))), (1, 2))
        np.save(self.folder / "kspace.npy", kspace)

        window = self.open("stack.tif", "--highpass", "0.05")
        window.keys("Next", "Next", "Next", "Prior")
        window.expect("page 3 of 3")
        window.expect("page 2 of 3")
        window.enter_path("ctrl+s", "saved.tif")
        window.expect("Saved")
        window.enter_path("ctrl+o", "kspace.npy")
        window.expect("all 2 coils")
        window.keys("h", "Next", "Next")
        window.expect("coil 2 of 2")
        window.enter_path("ctrl+s", "coil.npy")
        window.expect("Saved")
        self.quit(window)

        self.texfft("filter", "stack.tif", "wanted.tif", "--highpass", "0.05")
        self.assertEqual((self.folder / "saved.tif").read_bytes(),
                         (self.folder / "wanted.tif").read_bytes())
        np.testing.assert_allclose(np.load(self.folder / "coil.npy"),
                                   coils[1] * np.sqrt(WIDTH * HEIGHT), rtol=1e-5)


class Measurements(OnDisplay):
    def test_a_hyperstack_is_stepped_through_and_saved_whole(self):
        grey = photograph().mean(axis=2)
        frame, plane, channel = np.ogrid[:2, :3, :5]
        gains = 1000 * frame + 100 * plane + 10 * channel + 200
        stack = np.uint16(gains[..., None, None] * grey)
        stack[..., 20:24, 40:44] = 60000  # The high-pass takes its surroundings below zero.
        tifffile.imwrite(self.folder / "cells.tif", stack, imagej=True, resolution=(4, 4),
                         metadata={"axes": "TZCYX", "spacing": 0.5, "unit": "um"})
        self.texfft("filter", "cells.tif", "wanted.tif", "--highpass", "0.1")
        wanted = tifffile.imread(self.folder / "wanted.tif")

        window = self.open("cells.tif", "--highpass", "0.1")
        window.keys("Next", "shift+Next", "c", "c", "c", "c")
        window.expect("slice 2 of 3, frame 2 of 2, channel 5 of 5")
        window.expect(r"frame \d+:")
        self.assertEqual(window.read_pixel("picture", 45, 21, (WIDTH, HEIGHT)),
                         str(stack[1, 1, 4, 21, 45]))
        self.assertLess(wanted[1, 1, 4, 21, 45], -1000)
        self.assertAlmostEqual(float(window.read_pixel("result", 45, 21, (WIDTH, HEIGHT))),
                               wanted[1, 1, 4, 21, 45], delta=1)
        window.enter_path("ctrl+s", "saved.tif")
        window.expect("Saved")
        for name, outcome in [("cells.tif", "would lose its other pages"), ("page.tif", "Saved")]:
            window.keys("ctrl+s")
            window.send("type", name)
            window.click(ONE_PAGE_BOX)
            window.keys("Return")
            if name == "cells.tif":
                window.expect("asking before replacing")
                window.keys("r")
            window.expect(outcome)
            window.keys("Escape")
        self.quit(window)
        np.testing.assert_array_equal(tifffile.imread(self.folder / "cells.tif"), stack)
        np.testing.assert_array_equal(tifffile.imread(self.folder / "page.tif"), wanted[1, 1])
        with tifffile.TiffFile(self.folder / "saved.tif") as saved:
            np.testing.assert_array_equal(saved.asarray(), wanted)
            self.assertEqual((saved.series[0].axes, saved.imagej_metadata["spacing"]),
                             ("TZCYX", 0.5))

    def test_gaps_are_shown_and_kept_with_the_rest_of_the_file(self):
        sky = 1e9 + photograph().mean(axis=2)
        sky[10:20, 30:50] = np.nan
        table = fits.BinTableHDU.from_columns([fits.Column("flux", "E", array=[1, 2])])
        fits.HDUList([fits.PrimaryHDU(sky, fits.Header({"OBJECT": "M 13"})), table]).writeto(
            self.folder / "sky.fits")

        for flags, result_has_gaps in [([], True), (["--fill-nan"], False)]:
            shot, panes = self.screenshot("--lowpass", "0.2", *flags, picture="sky.fits")
            for pane, has_gaps in [("picture", True), ("result", result_has_gaps)]:
                width, height, x, y = panes[pane]
                rows, columns = np.mgrid[:HEIGHT, :WIDTH] + 0.5
                shown = shot[np.int32(y + rows * height / HEIGHT),
                             np.int32(x + columns * width / WIDTH)]
                np.testing.assert_array_equal(shown[..., 0] != shown[..., 1],
                                              np.isnan(sky) & has_gaps)
                known = np.isfinite(sky)
                self.assertGreater(np.corrcoef(shown[known, 1], sky[known])[0, 1], 0.9)

        window = self.open("sky.fits", "--lowpass", "0.2")
        self.assertEqual(window.read_pixel("picture", 40, 15, (WIDTH, HEIGHT)), "missing")
        self.assertAlmostEqual(float(window.read_pixel("picture", 5, 5, (WIDTH, HEIGHT))),
                               sky[5, 5], delta=1e-4)
        window.enter_path("ctrl+s", "saved.fits")
        window.expect("Saved")
        self.quit(window)
        self.texfft("filter", "sky.fits", "wanted.fits", "--lowpass", "0.2", "--keep-nan")
        with fits.open(self.folder / "saved.fits") as saved:
            np.testing.assert_array_equal(saved[0].data, fits.getdata(self.folder / "wanted.fits"))
            np.testing.assert_array_equal(np.isnan(saved[0].data), np.isnan(sky))
            self.assertEqual((saved[0].header["OBJECT"], list(saved[1].data["flux"])),
                             ("M 13", [1, 2]))


class Looking(OnDisplay):
    def test_zoom_resize_stages_and_rest(self):
        window = self.open("wavy.png", "--switch-stage", "2,6")
        before = window.panes
        width, height, x, y = before["picture"]
        window.send("mousemove", round(x + width / 4), round(y + height / 2), "click", 4)
        while window.panes == before:
            window.expect(r"frame \d+:")
        for name in ("picture", "result"):
            self.assertAlmostEqual(window.panes[name][0], 1.25 * width, delta=0.2)
            self.assertAlmostEqual(window.panes[name][2], before[name][2] - width / 16, delta=0.5)
        self.assertEqual(window.panes["spectrum"], before["spectrum"])

        window.send("windowsize", window.id, 900, 600)
        window.expect("window 900x600")
        self.assertGreater(window.panes["spectrum"][0], before["spectrum"][0])
        self.assertEqual(*window.panes["spectrum"][:2])

        window.keys("t", "Right")
        window.expect("stage 2 of 12: along x, lookup")
        window.keys("Right")
        window.expect("stage 3 of 12: along x, interpolated")
        window.keys(*["Right"] * 12)
        window.expect("stage 12 of 12: along y, lookup")
        window.keys("u")
        window.expect(r"Balanced at 64 × 64.* [0-6],[0-6]$")

        # Moving over a bare part of the toolbar wakes it, but gives it nothing to draw.
        window.send("mousemove", 700, 3)
        window.keys("t", "l")
        window.expect("edit: add a ring")
        frames = window.expect(r"idle after frame (\d+)").group(1)
        for x in range(701, 704):
            window.send("mousemove", x, 3)
            self.assertEqual(window.expect(r"frame (\d+)").group(1), frames)
        with self.assertRaises(queue.Empty):
            for _ in range(10):
                self.assertIn(f"idle after frame {frames}", window.lines.get(timeout=0.3))
        window.keys("ctrl+q", "d")
        window.expect_exit()

    def test_the_result_takes_the_whole_window(self):
        window = self.open("wavy.png")
        before = window.panes["result"]
        window.keys("r")
        while window.panes["result"] == before:
            window.expect(r"frame \d+:")
        width, height, x, _ = window.panes["result"]
        self.assertGreater(height, 0.75 * 520)
        self.assertAlmostEqual(x + width / 2, 400, delta=1)
        window.keys("Escape")
        while window.panes["result"] != before:
            window.expect(r"frame \d+:")

    def test_an_unfiltered_result_says_what_to_do(self):
        def words_over_result(*flags):
            shot, panes = self.screenshot("--size", "800x520", *flags)
            below_header = shot[int(panes["result"][3]):-28, int(panes["result"][2]):]
            return np.all(below_header == (0xFF, 0xB8, 0x6B), axis=-1).sum()

        self.assertGreater(words_over_result(), 0)
        self.assertEqual(words_over_result("--lowpass", "0.1"), 0)

    def test_a_screenshot_shows_the_picture_and_its_result(self):
        self.texfft("filter", "wavy.png", "wanted.png", "--lowpass", "0.1")
        original, filtered = self.pixels("wavy.png"), self.pixels("wanted.png")
        rows, columns = np.mgrid[:HEIGHT, :WIDTH]
        self.addCleanup(self.desktop, "dpi", "96")
        for compare, scale, wanted in [
                ("result", 1, filtered), ("removed", 1.5, 127.5 + 2 * (original - filtered))]:
            size = (int(800 * scale), int(520 * scale))
            self.desktop("dpi", str(int(96 * scale)))
            shot, panes = self.screenshot("--lowpass", "0.1", "--compare", compare, "--size",
                                          "%dx%d" % size)
            self.assertEqual(panes["spectrum"][2], 284 * scale)  # The sidebar follows the screen.
            self.assertEqual(shot.shape[1::-1], size)
            for name, expected in [("picture", original), ("result", np.clip(wanted, 0, 255))]:
                width, height, x, y = panes[name]
                shown = shot[np.int32(y + (rows + 0.5) * height / HEIGHT),
                             np.int32(x + (columns + 0.5) * width / WIDTH)]
                self.assertLessEqual(np.abs(shown - expected[rows, columns]).max(), 2.5)

    def test_a_screenshot_spares_an_original(self):
        original = (self.folder / "wavy.png").read_bytes()
        result = self.run_program(VIEW, "--screenshot", "wavy.png")
        self.assertEqual(result.returncode, 1)
        self.assertIn("--overwrite", result.stderr)
        self.assertEqual((self.folder / "wavy.png").read_bytes(), original)
        (self.folder / "shot.png").write_bytes(original)
        self.screenshot("--overwrite")

    def test_a_screenshot_of_a_bad_file_fails(self):
        result = self.run_program(VIEW, "missing.png", "--screenshot", "shot.png", "--quiet")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"^texfft-view: missing.png: [^\n]*\n$")
        self.assertFalse((self.folder / "shot.png").exists())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[4:])
