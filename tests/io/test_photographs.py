"""What photographs carry beside their pixels, against Pillow."""

import io
import itertools
import struct
import unittest
import zlib

import numpy as np
from PIL import Image, ImageSequence, PngImagePlugin

from harness import Case, noise, planes

EXIF, GPS = 0x8769, 0x8825
XMP_LEAD = b"http://ns.adobe.com/xap/1.0/\0"
XMP = ('<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
       '<rdf:Description {} dc:rights="Zoë &amp; Co">{}</rdf:Description></x:xmpmeta>'
       '  <?xpacket end="w"?>')


def chunk(kind, content):
    return (struct.pack(">I", len(content)) + kind + content
            + struct.pack(">I", zlib.crc32(kind + content)))


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def jpeg_with(*segments, size=(16, 8)):
    plain = saved(Image.fromarray(noise((*size[::-1], 3))), "jpeg")
    return plain[:20] + b"".join(struct.pack(">BBH", 0xff, marker, len(content) + 2) + content
                                 for marker, content in segments) + plain[20:]


def xmp_of(picture):
    if picture.format == "JPEG":
        return next(data for _, data in picture.applist if data.startswith(XMP_LEAD))[29:].decode()
    return picture.tag_v2[700].decode() if picture.format == "TIFF" else picture.text[
        "XML:com.adobe.xmp"]


class Photographs(Case):
    def result(self, source, target, *options, warning=""):
        return self.enterContext(Image.open(self.convert(source, target, *options,
                                                         warning=warning)))


class Metadata(Photographs):
    def test_exif_and_xmp_survive_every_chain_of_formats(self):
        exif = Image.Exif()
        exif.update({306: "1971:05:01 10:00:00", 33432: "CC0", 271: "Maker"})
        exif[EXIF], exif[GPS] = {33434: 0.008, 36867: "1971:05:01 09:00:00"}, {1: "N", 6: 12.5}
        xmp = XMP.format("", "")
        for order, first, second in itertools.product("<>", *[("jpg", "png", "tif")] * 2):
            with self.subTest(order=order, first=first, second=second):
                exif.endian = order
                self.put("in.jpg", jpeg_with((0xe1, exif.tobytes()),
                                             (0xe1, XMP_LEAD + xmp.encode())))
                got = self.result(self.convert("in.jpg", f"a.{first}"), f"b.{second}")
                tags = got.getexif()
                self.assertEqual([tags[tag] for tag in (306, 33432, 271)],
                                 [exif[tag] for tag in (306, 33432, 271)])
                self.assertEqual((tags.get_ifd(EXIF), tags.get_ifd(GPS)), (exif[EXIF], exif[GPS]))
                self.assertEqual(xmp_of(got), xmp)
        self.convert("in.jpg", "a.bmp", warning="no place for Exif or XMP")

    def test_an_upright_result_says_so(self):
        exif = Image.Exif()
        exif[274], exif[EXIF] = 6, {40962: 16, 40963: 8}
        for xmp, target in itertools.product(
                (XMP.format('tiff:Orientation="6"', ""),
                 XMP.format("", "<tiff:Orientation>6</tiff:Orientation>")), ("jpg", "png", "tif")):
            self.put("in.jpg", jpeg_with((0xe1, exif.tobytes()), (0xe1, XMP_LEAD + xmp.encode())))
            got = self.result("in.jpg", f"a.{target}")
            self.assertEqual((got.size, got.getexif().get(274, 1)), ((8, 16), 1))
            self.assertEqual(got.getexif().get_ifd(EXIF), {40962: 8, 40963: 16})
            self.assertNotIn("Orientation", xmp_of(got))
            self.assertIn("Zoë", xmp_of(got))

    def test_thumbnails_of_the_original_go_and_maker_notes_stay_in_place(self):
        thumbnail, note = b"\xff\xd8old pixels\xff\xd9", b"maker note"
        exif = (b"II*\0" + struct.pack("<IHHHIII", 8, 1, EXIF, 4, 1, 26, 54)
                + struct.pack("<HHHIII", 1, 37500, 7, len(note), 44, 0) + note
                + struct.pack("<HHHIIHHIII", 2, 513, 4, 1, 84, 514, 4, 1, len(thumbnail), 0)
                + thumbnail)
        caption = b"\x1c\x02\x78\0\3Cat"
        resources = b"".join(b"8BIM" + struct.pack(">HHI", number, 0, len(content)) + content
                             for number, content in ((1036, thumbnail), (1028, caption)))
        xmp = XMP.format("", "<xmp:Thumbnails><i>old pixels</i></xmp:Thumbnails>")
        self.put("in.jpg", jpeg_with((0xe1, b"Exif\0\0" + exif), (0xe1, XMP_LEAD + xmp.encode()),
                                     (0xed, b"Photoshop 3.0\0" + resources), (0xfe, b"A note"),
                                     (0xec, b"Ducky\0\0")))
        got = self.result("in.jpg", "a.jpg", "whole")
        self.assertNotIn(b"old pixels", (self.folder / "a.jpg").read_bytes())
        self.assertEqual(got.info["exif"][6:60], exif[:22] + bytes(4) + exif[26:54])
        self.assertEqual((got.info["photoshop"], got.info["comment"], got.app["APP12"]),
                         ({1028: caption}, b"A note", b"Ducky\0\0"))

    def test_png_chunks_survive(self):
        kept = [chunk(b"gAMA", struct.pack(">I", 100000)), chunk(b"sRGB", b"\1"),
                chunk(b"cHRM", struct.pack(">8I", 31270, 32900, 64000, 33000, 30000, 60000, 15000,
                                           6000)), chunk(b"cICP", b"\x09\x10\0\1"),
                chunk(b"bKGD", b"\0\1\0\2\0\3"),
                chunk(b"tEXt", b"Author\0Ada"), chunk(b"prVt", b"safe to copy")]
        stale = chunk(b"prVT", b"depends on the pixels")
        plain = saved(Image.fromarray(noise((5, 7, 3))), "png")
        self.put("in.png", plain[:33] + b"".join(kept) + stale + plain[33:])
        got = self.convert(self.convert("in.png", "a.png"), "b.png").read_bytes()
        self.assertEqual([got.count(each) for each in (*kept, stale, b"Software")],
                         [1] * len(kept) + [0, 1])
        self.assertLess(got.index(b"prVt"), got.index(b"IDAT"))
        self.convert("in.png", "a.tif", warning="PNG's colour and text chunks")

    def test_a_description_and_a_microscope_s_tags_survive(self):
        Image.new("L", (7, 5)).save(self.folder / "in.tif",
                                    tiffinfo={270: "Slide 4", 34682: "[Scan]\nPixelWidth=1e-9"})
        tags = self.result("in.tif", "a.tif", "whole").tag_v2
        self.assertEqual((tags[270], tags[34682]), ("Slide 4", "[Scan]\nPixelWidth=1e-9"))

    def test_cmyk_has_no_jfif_marker(self):
        Image.new("CMYK", (8, 8), (9, 99, 199, 30)).save(self.folder / "in.tif", dpi=(300, 600))
        got = self.result("in.tif", "a.jpg")
        self.assertEqual((got.mode, "jfif" in got.info, "adobe" in got.info), ("CMYK", False, True))
        self.assertEqual(self.result("a.jpg", "b.tif").info["dpi"], (300, 600))

    def test_an_unchanged_jpeg_is_copied(self):
        original = jpeg_with((0xe1, Image.Exif().tobytes()))
        copy = self.convert(self.put("in.jpg", original), "a.jpg", "unchanged").read_bytes()
        start = copy.index(b"\xff\xfe")
        self.assertEqual(copy[:start] + copy[start + 2 + copy[start + 3]:], original)
        self.assertFalse(self.is_original("a.jpg"))
        self.assertEqual(self.convert("a.jpg", "b.jpg", "unchanged").read_bytes(), copy)
        self.assertEqual(self.result("in.jpg", "a.png", "unchanged").format, "PNG")

    def test_a_radiance_header_survives(self):
        self.put("in", b"#?RADIANCE\nEXPOSURE=2\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80@ \x83")
        got = self.convert(self.convert("in", "a.hdr"), "b.hdr")
        self.assertEqual([got.read_bytes().count(word) for word in (b"EXPOSURE=2", b"texfft")],
                         [1, 1])
        self.assert_close(self.read(got).ravel(), [4, 2, 1])


class Palettes(Photographs):
    def test_an_index_beyond_the_palette(self):
        picture = Image.fromarray(np.array([[0, 1, 3]], "u1"), "P")
        picture.putpalette(range(12))
        png = saved(picture, "png")
        self.put("a.png", png.replace(chunk(b"PLTE", bytes(range(12))),
                                      chunk(b"PLTE", bytes(range(9)))))
        gif = saved(picture, "gif", optimize=False)
        self.put("a.gif", gif[:10] + b"\x80" + gif[11:19] + gif[13 + (6 << (gif[10] & 7)):])
        for name in ("a.png", "a.gif"):
            self.assert_refused(name, "outside its palette")


class Animations(Photographs):
    def frames(self, mode):
        pixels = np.repeat(noise((1, 9, 11, 3)) // 64 * 64, 4, 0)
        for index, frame in enumerate(pixels):
            frame[index:index + 3, 2 * index:2 * index + 2] = 255
        return [Image.fromarray(frame).convert(mode) for frame in pixels]

    def test_every_frame_is_read_and_written(self):
        for name, mode, options in (
                ("in.gif", "RGB", {}), ("in.gif", "RGB", {"disposal": 2}), ("in.png", "L", {}),
                ("in.png", "RGB", {"disposal": [0, PngImagePlugin.Disposal.OP_PREVIOUS, 0, 0]}),
                ("in.png", "RGBA", {"disposal": PngImagePlugin.Disposal.OP_BACKGROUND,
                                    "blend": PngImagePlugin.Blend.OP_OVER})):
            with self.subTest(name, mode=mode, **options):
                frames = self.frames(mode)
                frames[0].save(self.folder / name, save_all=True, append_images=frames[1:],
                               duration=[50, 100, 20, 70], loop=0, **options)
                self.assert_close(self.read(name), [planes(frame) for frame in frames])
                self.assertEqual(self.describe(name)[0]["shape"][:2], [4, 1])
                got = self.result(name, "a.png")
                self.assertEqual([(frame.tobytes(), frame.info["duration"])
                                  for frame in ImageSequence.Iterator(got)],
                                 list(zip(map(Image.Image.tobytes, frames), (50, 100, 20, 70))))
                self.assert_refused(name, "one page, and the picture has 4", target="no.jpg")

    def test_a_half_clear_frame_is_laid_over_the_last(self):
        frames = [Image.new("RGBA", (3, 3), each) for each in ((200, 0, 0, 255), (0, 100, 0, 51))]
        frames[0].save(self.folder / "in.png", save_all=True, append_images=frames[1:],
                       blend=PngImagePlugin.Blend.OP_OVER)
        self.assert_close(self.read("in.png")[1], planes(Image.alpha_composite(*frames)))

    def test_a_still_for_old_viewers_is_no_frame(self):
        frames = self.frames("RGB")
        frames[0].save(self.folder / "in.png", save_all=True, append_images=frames[1:],
                       default_image=True)
        self.assert_close(self.read("in.png"), [planes(frame) for frame in frames[1:]])
        self.assert_refused("in.png", "still picture", "whole", target="no.png")

    def test_a_stack_becomes_an_animation(self):
        frames = self.frames("L")
        frames[0].save(self.folder / "in.tif", save_all=True, append_images=frames[1:])
        self.assertEqual(self.result("in.tif", "a.png", warning="animated PNG").n_frames, 4)


if __name__ == "__main__":
    unittest.main()
