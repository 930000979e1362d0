"""Seeds a fuzz target's corpus and runs it: run.py TARGET [LIBFUZZER_FLAG...].

The corpus lies beside the target. It is kept only when a time is given, so that the short run
always starts from the same place.
"""

import gzip
import io
import os
import shutil
import struct
import sys
from pathlib import Path

import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image

PIXELS = np.random.default_rng(1).integers(0, 256, (5, 9, 4), np.uint8)


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def npy():
    for code in ("?", "u1", ">i4", "<f2", "f4", ">f8", "c8", "G"):
        yield saved(np.save, PIXELS[:2, :3, :2].astype(code))
        yield saved(np.save, PIXELS[:2, :3, 0].astype(code).T)


def pnm():
    return [b"P1 2 2 01 10", b"P2 # c\n2 1 9 3 9\n", b"P3 1 1 999 1 2 3", b"P4 9 1\n\xaa\x80",
            b"P5 2 1 65535\nabcd", b"P6 1 1 255\nabcP6 ", b"Pf 1 2 -1.0\nabcdefgh",
            b"PF 1 1 1\nabcdefghijkl"]


def described_pictures():
    stack = PIXELS.reshape(2, 2, 5, 9)
    for options in ({"ome": True}, {"imagej": True, "truncate": True}, {"imagej": True}, {}):
        yield saved(tifffile.imwrite, stack, metadata={"axes": "ZCYX", "cf": 0, "c1": 2}, **options)
    items = '<GDALMetadata><Item role="scale">2</Item></GDALMetadata>'
    yield saved(tifffile.imwrite, stack[0, 0], extratags=[
        (33550, "d", 3, (1, 2, 0)), (33922, "d", 6, (0,) * 6), (42112, "s", 0, items),
        (42113, "s", 0, "7"), (700, "s", 0, '<a tiff:Orientation="6"><Thumbnails/></a>')])
    yield saved(tifffile.imwrite, PIXELS, photometric="minisblack", extrasamples=(0, 1, 0))
    header = fits.Header({"CTYPE1": "RA---TAN", "CRPIX1": 1, "CD1_1": 2, "BLANK": 7})
    units = [fits.PrimaryHDU(), fits.ImageHDU(stack, header), fits.ImageHDU(stack)]
    yield saved(fits.HDUList(units).writeto)
    first, *later = (Image.fromarray(page) for page in stack.reshape(4, 5, 9))
    for kind in ("png", "gif"):
        yield saved(first.save, kind, save_all=True, append_images=later)


def picture():
    exif = Image.Exif()
    exif.update({274: 6, 282: 72.0, 283: 72.0})
    for kind in ("png", "jpeg", "gif", "bmp", "tga"):
        for mode in ("L", "RGB" if kind == "jpeg" else "P", "RGB"):
            image = Image.fromarray(PIXELS).convert("RGB").convert(mode)
            yield saved(image.save, kind, exif=exif, rle=mode != "L")
    yield b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08" + b"\x86a\2bc" * 4
    yield saved(tifffile.imwrite, PIXELS, tile=(16, 16), compression="zlib")
    yield saved(tifffile.imwrite, PIXELS.T.astype("f4"), photometric="separated", planarconfig=2)
    yield saved(tifffile.imwrite, PIXELS[..., :2].T, colormap=np.ones((3, 256), "u2"))
    yield saved(fits.writeto, PIXELS.astype("u2"))
    yield saved(tifffile.imwrite, PIXELS[..., :3], photometric="cielab", metadata=None,
                description="ImageJ=1\nimages=1\nunit=um\n")
    yield from described_pictures()
    yield gzip.compress(b"P5 2 1 255 ab", mtime=0)
    for bits in (4, 8):
        yield (struct.pack("<2s4I2i2H6I", b"BM", 0, 0, 118, 40, 6, 3, 1, bits, 8 // bits, *[0] * 5)
               + bytes(range(64)) + bytes([0, 3, 1, 2, 0, 0, 2, 7, 0, 2, 1, 1, 0, 0, 1, 9, 0, 1]))


def recipe():
    return [path.read_bytes() for path in Path(__file__).parents[1].glob("imaging/*.json")]


def arguments():
    for command in range(16):
        for flag in range(128, 160):
            value = (b"=0.1", b"=0.1,0.2,12px", b"=2", b"")[(command + flag) % 4]
            yield bytes([command, flag]) + value + b"\nin.png\nout.npy"


def planner():
    return [np.random.default_rng(seed).bytes(160) for seed in range(100)]


def main():
    target, *flags = sys.argv[1:]
    name = Path(target).name.removeprefix("fuzz_")
    corpus = Path(f"{target}.corpus")
    if not any(flag.startswith("-max_total_time") for flag in flags):
        shutil.rmtree(corpus, ignore_errors=True)
    corpus.mkdir(exist_ok=True)
    makers = {maker.__name__: maker for maker in (npy, pnm, picture, recipe, arguments, planner)}
    for index, seed in enumerate(makers.get(name, lambda: [bytes(24)])()):
        (corpus / f"seed-{index}").write_bytes(seed)
    os.execv(target, [target, "-timeout=20", f"-artifact_prefix={target}.", *flags, corpus])


if __name__ == "__main__":
    main()
