"""Drives the page as its users do, and compares what it saves with the command line's work."""
import base64
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

import numpy as np
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from browser import PATIENCE, SITE, BrowserCase

TEXFFT = os.path.abspath(os.environ["TEXFFT"])
WIDTH, HEIGHT = 96, 64
WAVE = (0.2137, -0.1409)  # Between bins.


def photograph():
    with Image.open(SITE / "astronaut.png") as picture:
        return 0.15 + 0.7 * np.asarray(picture.resize((WIDTH, HEIGHT))) / 255


def wavy():
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    wave = 0.12 * np.sin(2 * np.pi * (WAVE[0] * x + WAVE[1] * y))
    return np.uint8(255 * (photograph() + wave[..., None]))


class PageCase(BrowserCase):
    screen = {"width": 1000, "height": 700, "deviceScaleFactor": 1, "mobile": False}

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        Image.fromarray(wavy()).save(self.folder / "wavy.png")
        (self.folder / "saved").mkdir()
        self.devtools("Browser.setDownloadBehavior", behavior="allow",
                      downloadPath=str(self.folder / "saved"))
        self.devtools("Emulation.setDeviceMetricsOverride", **self.screen)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=self.screen["mobile"])

    def devtools(self, command, **values):
        return self.browser.execute_cdp_cmd(command, values)

    def element(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def wait(self, condition):
        return WebDriverWait(self.browser, PATIENCE, 0.05).until(lambda _: condition())

    def settle(self):
        """Waits until the page has done and drawn all that was asked of it."""
        self.run_script("""
            do {
              await new Promise(requestAnimationFrame);
              await new Promise(requestAnimationFrame);
            } while (['starting', 'busy'].includes(document.body.dataset.state));
        """)

    def start(self):
        self.browser.get(f"{self.origin}/")
        self.settle()

    def problem(self):
        return self.element("#problem-text").text

    def open(self, name):
        self.element("#file").send_keys(str(self.folder / name))
        self.settle()

    def press(self, selector):
        self.element(selector).click()
        self.settle()

    def choose(self, name, value):
        self.press(f"label:has([name={name}][value='{value}'])")

    def point(self, fx, fy):
        """The pixel that shows a frequency, while the spectrum is fitted."""
        box = self.element("#spectrum canvas").rect
        side = min(box["width"], box["height"])
        return {"x": box["x"] + box["width"] / 2 + fx * side,
                "y": box["y"] + box["height"] / 2 + fy * side}

    def save(self, button, name):
        path = self.folder / "saved" / name
        path.unlink(missing_ok=True)
        self.press(button)
        self.assertEqual(self.problem(), "")
        self.wait(lambda: path.exists() and path.stat().st_size > 0)
        return path

    def recipe(self, stem="wavy"):
        return json.loads(self.save("#save-recipe", f"{stem}.json").read_text())

    def texfft(self, *words):
        result = subprocess.run([TEXFFT, *map(str, words)], cwd=self.folder, capture_output=True,
                                text=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, 0, result.stderr)

    def pixels(self, path):
        with Image.open(self.folder / path) as picture:
            return np.asarray(picture).astype(int)

    def assert_same_picture(self, got, wanted):
        """Two drivers' last bits may round a few samples to different sides."""
        self.assertEqual(got.shape, wanted.shape)
        self.assertLessEqual(np.abs(got - wanted).max(), 1)
        self.assertLess(np.mean(got != wanted), 0.01)

    def assert_saves_as_the_command(self, stem="wavy"):
        saved = self.pixels(self.save("#save", f"{stem}-filtered.png"))
        self.texfft("filter", f"{stem}.png", "wanted.png", "--recipe",
                    self.save("#save-recipe", f"{stem}.json"))
        self.assert_same_picture(saved, self.pixels("wanted.png"))
        return saved

    def shown(self):
        """The middle of each of the picture's pixels, as the result's pane shows it."""
        path = self.folder / "shown.png"
        path.write_bytes(self.element("#result canvas").screenshot_as_png)
        pane = self.pixels(path)[..., :3]
        scale = min(pane.shape[0] / HEIGHT, pane.shape[1] / WIDTH)
        rows, columns = (np.int32(length / 2 + scale * (np.arange(count) + 0.5 - count / 2))
                         for length, count in zip(pane.shape, (HEIGHT, WIDTH)))
        return pane[rows][:, columns]

    def assert_notch_on_the_wave(self, notch):
        self.assertLess(min(np.hypot(notch["fx"] - side * WAVE[0], notch["fy"] - side * WAVE[1])
                            for side in (1, -1)), 0.25 / WIDTH)


class Desktop(PageCase):
    def mouse(self, kind, point):
        self.devtools("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point)

    def drag(self, *frequencies, release=True):
        points = [self.point(*at) for at in frequencies]
        self.mouse("mousePressed", points[0])
        for point in points[1:]:
            self.mouse("mouseMoved", point)
        if release:
            self.mouse("mouseReleased", points[-1])
        self.settle()

    def test_edits_are_live_undone_and_saved_as_the_command_would(self):
        self.start()
        self.open("wavy.png")
        self.assertIn("No filter yet", self.element("#status").text)
        np.testing.assert_array_equal(self.shown(), wavy())
        self.devtools("Input.dispatchMouseEvent", type="mouseMoved", **self.point(0.25, 0))
        self.settle()
        self.assertIn("period 4.00px", self.element("#readout").text)
        self.drag((WAVE[0] + 0.012, WAVE[1] - 0.012))
        self.choose("band", 1)
        self.drag((0, 0.15), (0, 0.2), (0.18, 0.24))
        before = self.shown()
        self.drag((-0.3, 0), (-0.05, 0), release=False)
        self.assertGreater(np.std(self.shown() - before), 5)  # While the ring is still held.
        self.mouse("mouseReleased", self.point(-0.05, 0))
        for button in ("#undo", "#undo", "#redo"):
            self.press(button)
        np.testing.assert_array_equal(self.shown(), before)
        self.choose("tool", 1)
        self.drag((0.3, 0.1), (0.35, 0.1), (0.35, 0.2))

        saved, recipe = self.assert_saves_as_the_command(), self.recipe()
        (notch,), (ring,), (stroke,) = recipe["notches"], recipe["passes"], recipe["strokes"]
        self.assert_notch_on_the_wave(notch)
        self.assertAlmostEqual(ring["cutoff"], 0.3, delta=0.005)
        self.assertEqual(len(stroke["points"]), 3)
        self.assert_same_picture(self.shown(), saved)

    def test_descreening_is_the_commands_and_nothing_is_sent(self):
        self.start()
        self.assertIn("sample", self.element("#status").text)
        loaded = list(self.server.requests)
        self.open("wavy.png")
        self.press("#descreen")
        self.assertIn("Removed 1 ", self.element("#status").text)
        saved = self.assert_saves_as_the_command()
        self.texfft("descreen", "wavy.png", "descreened.png")
        self.assert_same_picture(saved, self.pixels("descreened.png"))
        self.assertLess(np.std(saved - 255 * photograph()), 3)
        self.assertEqual(self.server.requests, loaded)
        self.assertTrue(all(method == "GET" and code < 400 for method, _, code in loaded))

    def test_a_screen_is_removed_only_where_it_lies(self):
        with Image.open(SITE / "astronaut.png") as picture:
            tone = np.asarray(picture.convert("L").resize((32, 32)).resize((128, 128))) / 255
        y, x = 2 * np.pi / 7.5 * np.mgrid[:128, :128]
        dots = tone + tone * (1 - tone) * (np.cos(x + y) + np.cos(x - y)) / 2
        strokes = np.random.default_rng(1).random((64, 64)).repeat(2, 0).repeat(2, 1) > 0.2
        page = np.uint8(10 + 235 * np.hstack([strokes, dots]))
        Image.fromarray(page).save(self.folder / "page.png")
        self.start()
        self.open("page.png")
        self.press("#descreen")
        self.assertEqual(self.element("#patterns").text, "1 screen")
        saved = self.assert_saves_as_the_command("page")
        np.testing.assert_array_equal(saved[:, :96], page[:, :96])
        self.assertLess(np.std(saved[:, 144:] - 235 * tone[:, 16:]),
                        0.5 * np.std(page[:, 144:] - 235 * tone[:, 16:]))
        self.press("#everywhere")
        self.assertNotIn("screens", self.recipe("page"))
        self.assertGreater(np.std(self.assert_saves_as_the_command("page") - saved), 5)

    def test_the_sample_is_cleaned_in_one_click(self):
        self.start()
        self.press("#descreen")
        saved = self.pixels(self.save("#save", "sample-filtered.png"))
        self.assertLess(np.std(saved - 0.72 * self.pixels(SITE / "astronaut.png")), 2)

    def test_grey_and_opacity_come_back_as_they_came(self):
        opacity = np.uint8(np.linspace(1, 255, WIDTH) * np.ones((HEIGHT, 1)))
        self.start()
        for stem, pixels in [("grey", wavy()[..., 0]), ("clear", np.dstack([wavy(), opacity]))]:
            Image.fromarray(pixels).save(self.folder / f"{stem}.png")
            self.open(f"{stem}.png")
            np.testing.assert_array_equal(
                self.pixels(self.save("#save", f"{stem}-filtered.png")), pixels)
            self.choose("band", 1)
            self.choose("stripes", 0)
            self.assert_saves_as_the_command(stem)

    def test_the_keyboard_alone(self):
        self.start()
        self.open("wavy.png")
        keys = ActionChains(self.browser)
        while self.browser.switch_to.active_element != self.element("#spectrum canvas"):
            keys.send_keys(Keys.TAB).perform()
        centre, peak = self.point(0, 0), self.point(*WAVE)
        keys.send_keys(Keys.RIGHT * round((peak["x"] - centre["x"]) / 10),
                       Keys.UP * round((centre["y"] - peak["y"]) / 10), Keys.ENTER, Keys.DELETE)
        keys.key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).send_keys("l").perform()
        self.settle()
        self.element("#rings input").send_keys(Keys.END)
        recipe = self.recipe()
        self.assert_notch_on_the_wave(*recipe["notches"])
        self.assertGreater(recipe["passes"][0]["cutoff"], 0.7)

    def drop(self, name, content):
        self.run_script("""
            const dataTransfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt());
            dataTransfer.items.add(new File([bytes], name));
            document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));
        """, name=name, text=base64.b64encode(content).decode())
        self.settle()

    def test_a_bad_file_says_why_and_loses_nothing(self):
        self.start()
        self.drop("<b>wavy.png", (self.folder / "wavy.png").read_bytes())
        self.assertIn("<b>wavy.png", self.element("#name").text)
        self.choose("band", 2)
        before = self.shown()
        self.drop("<i>notes.png", b"Not a picture.")
        self.assertRegex(self.problem(), "^“<i>notes.png” could not be opened: it is not a picture")
        Image.new("L", (40000, 1)).save(self.folder / "wide.png")
        self.open("wide.png")
        self.assertRegex(self.problem(), r"40000 × 1 pixels.* end at \d+")
        self.press("#dismiss")
        np.testing.assert_array_equal(self.shown(), before)

        self.open("wavy.png")
        np.testing.assert_array_equal(self.shown(), wavy())
        self.press("#undo")
        np.testing.assert_array_equal(self.shown(), before)

    def start_after(self, source):
        added = self.devtools("Page.addScriptToEvaluateOnNewDocument", source=source)
        self.start()
        self.devtools("Page.removeScriptToEvaluateOnNewDocument", **added)

    def test_a_browser_that_cannot_says_why(self):
        for source, cause in [
                ("WebGL2RenderingContext.prototype.getExtension = () => null;", "float textures"),
                ("HTMLCanvasElement.prototype.getContext = () => null;", "no WebGL 2"),
                ("delete self.WebAssembly;", "no WebAssembly")]:
            self.start_after(source)
            self.assertRegex(self.problem(), f"^This page cannot run here: .*{cause}")
            self.assertFalse(self.element("#descreen").is_enabled())

    def test_the_work_survives_a_lost_context(self):
        self.start_after("""
            const {getContext} = HTMLCanvasElement.prototype;
            HTMLCanvasElement.prototype.getContext = function (...values) {
              const context = getContext.apply(this, values);
              self.firstContext = self.firstContext || context;
              return context;
            };""")
        self.open("wavy.png")
        self.choose("band", 1)
        before = self.shown()
        self.run_script("""
            const extension = firstContext.getExtension('WEBGL_lose_context');
            const lost = new Promise(
              (resolve) => firstContext.canvas.addEventListener('webglcontextlost', resolve));
            extension.loseContext();
            await lost;
            setTimeout(() => extension.restoreContext());
        """)
        self.settle()
        np.testing.assert_array_equal(self.shown(), before)
        self.press("#undo")
        np.testing.assert_array_equal(self.shown(), wavy())


class Phone(PageCase):
    screen = {"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": True}

    def touch(self, *moments):
        """Each moment is a list of the frequencies under the fingers."""
        for index, fingers in enumerate(moments):
            self.devtools("Input.dispatchTouchEvent", type="touchMove" if index else "touchStart",
                          touchPoints=[self.point(*at) for at in fingers])
        self.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.settle()

    def test_it_fits_and_follows_fingers(self):
        self.start()
        self.open("wavy.png")
        for selector in ("#open", "#save", "#save-recipe", "#descreen", "#undo", "#more",
                         "#spectrum canvas", "#result canvas"):
            box = self.element(selector).rect
            self.assertGreaterEqual(min(box["width"], box["height"]),
                                    180 if "canvas" in selector else 44, selector)
            self.assertLessEqual(box["x"] + box["width"], 360, selector)
            self.assertLessEqual(box["y"] + box["height"], 640, selector)

        self.touch([(WAVE[0] + 0.04, WAVE[1])])
        self.press("#more")
        self.choose("band", 1)
        self.press("#more")
        self.touch([(0, 0.15)], [(0, 0.25)], [(0, 0.35)])
        zoom = int(self.element("#spectrum .zoom").text[:-1])
        # A pinch that begins on the ring leaves it alone.
        self.touch([(0.35, 0), (-0.05, 0)], [(0.45, 0), (-0.15, 0)], [(0.55, 0), (-0.25, 0)])
        self.assertAlmostEqual(int(self.element("#spectrum .zoom").text[:-1]), 2 * zoom, delta=4)
        recipe = self.recipe()
        self.assert_notch_on_the_wave(*recipe["notches"])
        self.assertAlmostEqual(recipe["passes"][0]["cutoff"], 0.35, delta=0.01)

    def test_it_fits_the_narrowest_phones(self):
        self.devtools("Emulation.setDeviceMetricsOverride", **{**self.screen, "width": 320})
        self.start()
        self.assertEqual(self.run_script("return document.documentElement.scrollWidth;"), 320)

    def test_a_finger_lifted_while_the_page_is_busy_is_forgotten(self):
        self.start()
        self.devtools("Input.dispatchTouchEvent", type="touchStart",
                      touchPoints=[self.point(0.4, 0.4)])
        self.run_script("""
            const decode = createImageBitmap;
            const held = new Promise((resolve) => { self.release = resolve; });
            self.createImageBitmap = async (...values) => {
              await held;
              return decode(...values);
            };""")
        self.element("#file").send_keys(str(self.folder / "wavy.png"))
        self.wait(lambda: self.element("body").get_attribute("data-state") == "busy")
        self.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.run_script("release();")
        self.settle()
        self.touch([WAVE])
        notch, = self.recipe()["notches"]
        self.assert_notch_on_the_wave(notch)


if __name__ == "__main__":
    unittest.main()
