#!/usr/bin/env python3
"""Draws the figures of docs/tasks.md, by running that page's commands on damaged assets.

Usage: pictures.py TEXFFT HOLLOW_BARS

HOLLOW_BARS is the folder python/flowdec/datasets/bars-25pct of github.com/hammerlab/flowdec."""
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

import numpy as np
import tifffile
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

ROOT = pathlib.Path(__file__).resolve().parents[3]
RANDOM = np.random.default_rng(1)
SIDE = 320
Y, X = np.mgrid[:SIDE, :SIDE]

# Each figure's panels: a caption and a file.
FIGURES = {
    "descreen.png": {"Simulated halftone scan": "print.png", "Its spectrum": "print-spectrum.png",
                     "texfft descreen": "print-clean.png"},
    "task-page.png": {"A simulated page with two screens": "page.png", "After": "page-clean.png"},
    "task-interference.jpg": {"Before": "hum.png", "After": "hum-clean.png"},
    "task-recipe.jpg": {"Before": "frames/1.png", "After": "cleaned/1.png"},
    "task-stripes.jpg": {"Before": "striped.png", "After": "unstriped.png"},
    "task-lighting.jpg": {"Before": "uneven.png", "After": "even.png"},
    "task-noise.jpg": {"Before": "noisy.png", "After": "smooth.png"},
    "task-spectrum.jpg": {"Picture": "clock.png", "No window": "plain.png",
                          "Periodic window": "windowed.png"},
    "task-convolve.jpg": {"Before": "lights.png", "After": "bokeh.png"},
    "task-deconvolve.jpg": {"Before": "shaken.png", "Richardson-Lucy": "lucy.png",
                            "Wiener": "wiener.png"},
    "task-volume.png": {"Before": "data.png", "Richardson-Lucy": "bars.png",
                        "The truth": "actual.png"},
    "task-register.jpg": {"Before": "apart.png", "After": "together.png"},
    "task-mri.jpg": {"k-space": "kspace.png", "Slice": "slice.png"},
}


def load(path: str | pathlib.Path) -> np.ndarray:
    with Image.open(path) as image:
        return np.asarray(image) / 255


def save(path: str, picture: np.ndarray, noise: float = 0) -> None:
    picture = picture + noise * RANDOM.standard_normal(picture.shape)
    Image.fromarray(np.round(255 * np.clip(picture, 0, 1)).astype(np.uint8)).save(path)


def halftone(photograph: np.ndarray, period: float, black: float = 0.6) -> np.ndarray:
    """Prints with four inks at their usual angles on a finer grid, and scans the result.

    `black` is the part of the grey that the black ink takes over."""
    fine = 8
    inks = 1 - ndimage.zoom(photograph, (fine, fine, 1), order=1, mode="nearest", grid_mode=True)
    key = black * inks.min(axis=2, keepdims=True)
    inks = np.concatenate([(inks - key) / np.maximum(1 - key, 1e-9), key], axis=2)
    y, x = np.indices(inks.shape[:2]) * (2 * np.pi / (fine * period))
    paper = np.empty_like(inks)
    for ink, angle in enumerate(np.radians([15, 75, 0, 45])):
        spot = (np.cos(x * np.cos(angle) + y * np.sin(angle)) +
                np.cos(y * np.cos(angle) - x * np.sin(angle)))
        # As a rank, the spot covers exactly the ink's share of the paper.
        rank = spot.argsort(axis=None).argsort().reshape(spot.shape) / spot.size
        paper[..., ink] = rank >= inks[..., ink]
    page = paper[..., :3] * paper[..., 3:]
    scan = ndimage.gaussian_filter(page, (0.6 * fine, 0.6 * fine, 0))
    return scan[fine // 2::fine, fine // 2::fine]


def hum() -> np.ndarray:
    waves = ((0.213, 0.117, 0.12), (-0.071, 0.162, 0.09), (0.004, 0.331, 0.07))
    return np.sum([size * np.sin(2 * np.pi * (fx * X + fy * Y + RANDOM.random()))
                   for fx, fy, size in waves], axis=0)


def make_patterned(camera: np.ndarray, astronaut: np.ndarray, cat: np.ndarray) -> None:
    face = ndimage.zoom(astronaut[10:210, 125:325], (1.6, 1.6, 1), order=3)
    save("print.png", halftone(np.clip(face, 0, 1), 3.7))
    save("hum.png", 0.2 + 0.6 * camera[50:370, 110:430] + hum())
    os.mkdir("frames")
    save("frames/1.png", 0.2 + 0.6 * astronaut[:SIDE, 70:390].mean(axis=2) + hum())
    save("frames/2.png", 0.2 + 0.6 * camera[-SIDE:, -SIDE:] + hum())
    save("striped.png", cat + 0.07 * RANDOM.standard_normal((len(cat), 1, 1)))
    save("noisy.png", cat, 0.12)


def make_page(camera: np.ndarray, cat: np.ndarray) -> None:
    """A magazine page: this project's own prose round two prints with different screens."""
    prose = (ROOT / "docs" / "imaging.md").read_text().split("\n\n", 1)[1].split("##")[0]
    words = (2 * re.sub(r"\]\(.*?\)|\[", "", prose)).split()
    font = ImageFont.truetype(str(ROOT / "assets" / "fonts" / "inter-regular.otf"), 14)
    sheet = Image.new("RGB", (480, 560), (244, 242, 236))
    for top in range(12, 540, 19):
        left, right = (14, 236) if top < 230 else (266, 466) if 340 < top else (14, 466)
        line = words.pop(0)
        while font.getlength(f"{line} {words[0]}") < right - left:
            line += " " + words.pop(0)
        ImageDraw.Draw(sheet).text((left, top), line, (25, 25, 25), font)
    scan = np.asarray(sheet) / 255
    scan[14:230, 250:466] = halftone(cat[30:246, 40:256], 3.4)
    scan[362:546, 14:250] = halftone(np.dstack([camera[50:234, 130:366]] * 3), 5, black=1)
    save("page.png", scan)


def make_cells() -> None:
    centres = RANDOM.random((SIDE, SIDE)) < 0.002
    cells = ndimage.gaussian_filter(1.0 * (ndimage.distance_transform_edt(~centres) < 3), 1)
    light = 0.6 * np.exp(-((X - 110) ** 2 + (Y - 130) ** 2) / (2 * 120 ** 2))
    save("uneven.png", 0.05 + light + 0.3 * cells, 0.01)


def make_blurred(camera: np.ndarray, cat: np.ndarray) -> None:
    lights = 0.5 * cat
    for _ in range(24):
        row, column = RANDOM.integers(lights.shape[:2])
        lights[row:row + 2, column:column + 2] = 70 * RANDOM.random(3) + 10
    tifffile.imwrite("lights.tif", lights.astype(np.float32), photometric="rgb")
    save("lights.png", lights)
    hexagon = Image.new("L", (248, 248))
    ImageDraw.Draw(hexagon).regular_polygon((124, 124, 120), 6, rotation=10, fill=255)
    hexagon.reduce(8).save("hexagon.png")

    time = np.linspace(-1, 1, 400)
    path = np.histogram2d(3 * np.sin(3 * time), 7 * time, 19, [[-9.5, 9.5]] * 2)[0]
    save("path.png", path / path.max())
    path = load("path.png")
    save("shaken.png", ndimage.convolve(camera, path / path.sum())[50:370, 110:430], 0.002)
    save("first.png", camera[50:370, 110:430])
    save("second.png", ndimage.shift(camera, (6.3, -9.75), order=5)[50:370, 110:430])


def make_signals() -> None:
    y, x = 2 * Y / SIDE - 1, 2 * X / SIDE - 1
    ellipses = ((0, 0, 0.7, 0.9, 1), (0, 0.02, 0.65, 0.84, -0.6), (-0.2, 0, 0.12, 0.36, -0.3),
                (0.2, 0, 0.1, 0.3, -0.3), (0, -0.45, 0.2, 0.2, 0.25), (0.1, 0.58, 0.06, 0.05, 0.4))
    phantom = np.sum([value * (np.hypot((x - cx) / a, (y - cy) / b) < 1)
                      for cx, cy, a, b, value in ellipses], axis=0)
    coils = np.array([phantom * np.exp(-np.abs(x + 1j * y - at) ** 2 / 3 + 1j * (at * x).real)
                      for at in (1, 1j, -1, -1j)])
    kspace = np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(coils, (1, 2)), norm="ortho"), (1, 2))
    np.save("kspace.npy", kspace.astype(np.complex64))
    save("kspace.png", np.log10(np.abs(kspace[0]) + 1e-3) / 3.5 + 3 / 3.5)
    np.save("recording.npy", np.sin(2 * np.pi * 49.93 * 50e-6 * np.arange(20000)))


def draw_sections(name: str) -> None:
    """A volume seen from above, over a cut across its bars. White is its brightest thousandth."""
    volume = tifffile.imread(f"{name}.tif")
    volume = volume / np.percentile(volume, 99.9)
    sections = np.vstack([volume.max(0).T[8:56, 8:56], np.ones((1, 48)), volume[2:30, 8:56, 32]])
    save(f"{name}.png", sections.repeat(5, 0).repeat(5, 1))


def draw_figure(path: pathlib.Path, panels: dict[str, str]) -> None:
    gap, caption_height = 6, 26
    images = [Image.open(name).convert("RGB") for name in panels.values()]
    figure = Image.new("RGB", (sum(image.width + gap for image in images) - gap,
                               max(image.height for image in images) + caption_height), "white")
    font, left = ImageFont.truetype("DejaVuSans.ttf", 15), 0
    for caption, image in zip(panels, images):
        figure.paste(image, (left, 0))
        ImageDraw.Draw(figure).text((left + image.width / 2, figure.height - caption_height / 2),
                                    caption, "black", font, "mm")
        left += image.width + gap
    figure.save(path, optimize=True, quality=82)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    os.environ["PATH"] = f"{pathlib.Path(sys.argv[1]).resolve().parent}:{os.environ['PATH']}"
    camera, astronaut, cat, clock = (load(ROOT / "assets" / f"{name}.png")
                                     for name in ("camera", "astronaut", "chelsea", "clock_motion"))
    page = (ROOT / "docs" / "tasks.md").read_text()
    bars = pathlib.Path(sys.argv[2]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        make_patterned(camera, astronaut, cat[:, 70:390])
        make_page(camera, cat[:, 70:390])
        make_cells()
        make_blurred(camera, cat[:, 70:390])
        make_signals()
        for volume in bars.glob("*.tif"):
            shutil.copyfile(volume, volume.name)
        save("clock.png", clock[:, 50:350])
        for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
            subprocess.run(["sh", "-exc", block], check=True)
        for overlay, name in (("apart.png", "second.png"), ("together.png", "aligned.png")):
            save(overlay, np.dstack([load("first.png"), load(name), load(name)]))
        for name in "data", "bars", "actual":
            draw_sections(name)
        for name, panels in FIGURES.items():
            draw_figure(ROOT / "docs" / "images" / name, panels)


if __name__ == "__main__":
    main()
