#!/usr/bin/env python3
"""Times Richardson-Lucy beside CuPy, and the picture commands at 100 and 1,000 megapixels.

An iteration's time is the difference between a long run and a short one, so the data is on the GPU
throughout. GPU memory is the fall in what CUDA reports free, so nothing else may use the GPU."""
import argparse
import os
import re
import subprocess
import tempfile
import time
from typing import NamedTuple

import cupy
import numpy as np

MIB = 1 << 20
RANDOM = np.random.default_rng(1)
LARGE = (("convolve", "gaussian:4", ""), ("deconvolve", "gaussian:1.5", "--lucy 30"),
         ("filter", "", "--lowpass 0.1"), ("descreen", "", ""))


class Cost(NamedTuple):
    processing: float  # Seconds, without the files.
    whole: float
    gpu_bytes: int


def measure(texfft: str, line: str, watch: bool = False) -> Cost:
    free = least = cupy.cuda.runtime.memGetInfo()[0]
    start = time.monotonic()
    with tempfile.TemporaryFile("w+") as log:
        with subprocess.Popen([texfft, *line.split(), "-v"], stderr=log) as process:
            while watch and process.poll() is None:
                least = min(least, cupy.cuda.runtime.memGetInfo()[0])
                time.sleep(0.01)
        whole = time.monotonic() - start
        log.seek(0)
        messages = log.read()
    found = re.search(r"processed in (\d+) ms", messages)
    if process.returncode or not found:
        raise SystemExit(f"volumes.py: texfft {line} failed:\n{messages[-500:]}")
    return Cost(int(found[1]) / 1e3, whole, free - least)


def cupy_lucy(picture: np.ndarray, psf: np.ndarray, iterations: int) -> tuple[np.ndarray, float]:
    """The result, and the seconds of each iteration but the first, which plans."""
    observed, laid = cupy.asarray(picture), cupy.zeros(picture.shape, cupy.float32)
    laid[tuple(map(slice, psf.shape))] = cupy.asarray(psf / psf.sum())
    laid = cupy.roll(laid, [-(n // 2) for n in psf.shape], tuple(range(psf.ndim)))
    transfer = cupy.fft.rfftn(laid)
    backwards, estimate = transfer.conj(), cupy.ones_like(observed)
    start = 0.0
    for iteration in range(iterations):
        ratio = observed / cupy.fft.irfftn(cupy.fft.rfftn(estimate) * transfer, picture.shape)
        estimate *= cupy.fft.irfftn(cupy.fft.rfftn(ratio) * backwards, picture.shape)
        if iteration == 0:
            cupy.cuda.runtime.deviceSynchronize()
            start = time.monotonic()
    cupy.cuda.runtime.deviceSynchronize()
    return estimate.get(), (time.monotonic() - start) / (iterations - 1)


def report_iterations(texfft: str) -> None:
    few, many = 100, 1600
    print("| Size | texfft, µs | CuPy, µs | Ratio | Difference | Default edge, µs |")
    print("|---|--:|--:|--:|--:|--:|")
    for shape in (4096, 4096), (128, 512, 512):
        picture = 1 + RANDOM.random(shape, np.float32)
        psf = np.exp(-((np.indices((15,) * len(shape)) - 7) ** 2).sum(0) / 8, dtype=np.float32)
        np.save("in.npy", picture)
        np.save("psf.npy", psf)
        ours = []
        for edge in "mirror", "wrap":
            line = f"deconvolve in.npy psf.npy out.npy --edge {edge} --lucy"
            _, long, short = (measure(texfft, f"{line} {count}").processing
                              for count in (2, many, few))
            ours.append((long - short) / (many - few))
        wanted, theirs = cupy_lucy(picture, psf, few)
        difference = np.linalg.norm(np.load("out.npy") - wanted) / np.linalg.norm(wanted)
        print(f"| {'×'.join(map(str, shape))} | {1e6 * ours[1]:.0f} | {1e6 * theirs:.0f} | "
              f"{ours[1] / theirs:.2f} | {difference:.1e} | {1e6 * ours[0]:.0f} |", flush=True)


def write_picture(path: str, width: int, height: int) -> None:
    """Blotches under a wave, in strips that repeat."""
    rows = 500
    y, x = np.ogrid[:rows, :width]
    blotches = RANDOM.integers(60, 190, (rows // 50, width // 50)).repeat(50, 0).repeat(50, 1)
    wave = 20 * np.cos(2 * np.pi * (0.13 * x + 0.21 * y))
    strip = (blotches + wave + RANDOM.normal(0, 3, wave.shape)).astype(np.uint8)
    with open(path, "wb") as file:
        file.write(f"P5 {width} {height} 255\n".encode())
        for _ in range(height // rows):
            file.write(strip.tobytes())


def report_growth(texfft: str, commands: list[str]) -> None:
    sizes = (12500, 8000), (40000, 25000)
    for width, height in sizes:
        write_picture(f"{width}.pgm", width, height)
    print("| Command | Megapixels | Seconds | With files | ns a pixel | GPU memory, MiB |")
    print("|---|--:|--:|--:|--:|--:|")
    for command, kernel, flags in LARGE:
        for width, height in sizes if command in commands else ():
            cost = measure(texfft, f"{command} {width}.pgm {kernel} out.pgm {flags}", True)
            name = " ".join(filter(None, (command, kernel, flags)))
            print(f"| `{name}` | {width * height // 10**6} | "
                  f"{cost.processing:.2f} | {cost.whole:.2f} | "
                  f"{1e9 * cost.processing / (width * height):.1f} | {cost.gpu_bytes // MIB} |",
                  flush=True)


def main() -> None:
    parts = ["iteration", *(command for command, _, _ in LARGE)]
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texfft", help="the path of the program")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    texfft = os.path.abspath(arguments.texfft)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if "iteration" in arguments.only:
            report_iterations(texfft)
        if arguments.only != ["iteration"]:
            report_growth(texfft, arguments.only)


if __name__ == "__main__":
    main()
