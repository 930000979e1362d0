"""The TIFFs of microscopes and maps, against tifffile."""

import itertools
import subprocess
import unittest
from xml.etree import ElementTree

import numpy as np
import tifffile

from harness import DATA, Case, noise

OME = "http://www.openmicroscopy.org/Schemas/OME/2016-06"


def arranged(samples, axes):
    """As a command gets them."""
    absent = "".join(name for name in "TZYXC" if name not in axes)
    return np.einsum(f"{axes}{absent}->TZYXC", samples.reshape(samples.shape + (1,) * len(absent)))


class Tiff(Case):
    def write(self, samples, name="in.tif", **options):
        tifffile.imwrite(self.folder / name, samples, **options)
        return name

    def result(self, source, *options, name="out.tif", warning=""):
        """Opened by tifffile, once libtiff has decoded all of it without an error."""
        path = self.convert(source, name, "float", *options, warning=warning)
        subprocess.run(["tiffinfo", "-D", path], check=True, capture_output=True)
        return self.enterContext(tifffile.TiffFile(path))


class ImageJ(Tiff):
    def test_a_hyperstack_keeps_its_axes_and_scale(self):
        for (axes, shape), code, order in itertools.product(
                (("TZCYX", (2, 3, 4, 5, 7)), ("CYX", (3, 5, 7)), ("TYX", (6, 5, 7))),
                ("u1", "u2", "f4"), "<>"):
            with self.subTest(axes=axes, code=code, order=order):
                samples = noise(shape, code)
                self.write(samples, imagej=True, byteorder=order, resolution=(9.25, 4),
                           metadata={"unit": "um", "spacing": 0.5, "axes": axes, "max": 900,
                                     "finterval": 2.5})
                facts, got = self.describe("in.tif")
                self.assert_close(got, arranged(samples, axes), 0)
                self.assertEqual(facts["spacing"], [4 / 37, 0.25, 0.5, "um"])
                got = self.result("in.tif")
                self.assert_same(got.asarray(), samples)
                self.assertEqual(got.series[0].axes, axes)
                with tifffile.TiffFile(self.folder / "in.tif") as source:
                    self.assertEqual(got.imagej_metadata, source.imagej_metadata)
                tags = got.pages[0].tags
                self.assertEqual((tags["XResolution"].value, tags["ResolutionUnit"].value),
                                 ((37, 4), 1))
                self.assertIsNotNone(got.series[0].dataoffset)  # ImageJ reads on with no gaps.
        self.convert("in.tif", "a.fits", warning="ImageJ's scale")

    def test_colour_stacks(self):
        for axes, shape in (("ZYXS", (4, 5, 7, 3)), ("TCYXS", (4, 2, 5, 7, 3))):
            self.write(noise(shape), imagej=True, photometric="rgb", metadata={"axes": axes})
            got = self.result("in.tif")
            self.assert_same(got.asarray(), noise(shape))
            self.assertEqual((got.series[0].axes, got.pages[0].photometric), (axes, 2))

    def test_a_stack_behind_one_directory(self):
        for code, order, imagej in itertools.product(("u1", "u2", "f4"), "<>", (True, False)):
            samples = noise((6, 2, 5, 7), code)
            self.write(samples, imagej=imagej, truncate=True, byteorder=order,
                       metadata={"axes": "ZCYX"})
            self.assert_same(self.result("in.tif").asarray(), samples)
            content = (self.folder / "in.tif").read_bytes()
            for lost in (1, samples.nbytes - 40 * samples.itemsize):
                self.assert_refused(self.put("cut.tif", content[:-lost]), "truncated")

    def test_one_page_that_kept_the_description_of_its_stack(self):
        self.write(noise((5, 7)), description="ImageJ=1.53\nimages=9\nslices=9\n", metadata=None)
        got = self.result("in.tif", warning="counts 9 pages")
        self.assertEqual(got.imagej_metadata["images"], 1)

    def test_beyond_the_reach_of_32_bit_offsets(self):
        samples = noise((20, 30, 40), "u2")
        for options, big, directories in (({"imagej": True}, False, 1), ({"ome": True}, True, 20),
                                          ({}, True, 20)):
            self.write(samples, metadata={"axes": "ZYX"}, **options)
            got = self.result("in.tif", "classic_tiff_bytes=20000")
            self.assertEqual((got.is_bigtiff, len(got.pages)), (big, directories))
            self.assert_same(got.asarray(), samples)
            self.assert_close(self.describe("out.tif")[1].squeeze(), samples, 0)

    def test_calibration(self):
        samples = np.array([[32768 - 1000, 32768, 65000]], "u2")
        self.write(samples, imagej=True,
                   metadata={"cf": 0, "c0": -32768, "c1": 1, "vunit": "HU", "min": 5})
        self.assert_close(self.describe("in.tif")[1].ravel(), [-1000, 0, 32232])
        got = self.result("in.tif", "gain=0.5")
        self.assert_same(got.asarray(), np.array([[32268, 32768, 48884]], "u2"))
        self.assertEqual([got.imagej_metadata[key] for key in ("c0", "min")], [-32768, 5])
        got = self.result("in.tif", "gain=2", warning="float32")
        self.assert_same(got.asarray(), np.array([[-2000, 0, 64464]], "f4"))
        self.assertEqual({"cf", "c0", "min", "vunit"} & set(got.imagej_metadata), {"vunit"})

    def test_colour_tables_labels_and_notes(self):
        tables = [noise((3, 256)), noise((3, 256))[::-1]]
        for order in "<>":
            self.write(noise((2, 5, 7), "u2"), imagej=True, byteorder=order,
                       metadata={"axes": "CYX", "LUTs": tables, "Labels": ["GFP", "µ"],
                                 "Info": "60x oil", "Ranges": (0, 9, 1, 8), "mode": "composite"})
            got = self.result("in.tif").imagej_metadata
            self.assert_close(got["LUTs"], tables, 0)
            self.assertEqual([got[key] for key in ("Labels", "Info", "Ranges", "mode")],
                             [["GFP", "µ"], "60x oil", (0, 9, 1, 8), "composite"])

    def test_a_palette_is_only_a_way_to_look_at_the_counts(self):
        samples, palette = noise((6, 5, 7)), noise((3, 256), "u2")
        self.write(samples, imagej=True, colormap=palette)
        got = self.result("in.tif")
        self.assert_same(got.asarray(), samples)
        self.assertEqual(got.pages[0].photometric, tifffile.PHOTOMETRIC.PALETTE)
        self.assert_same(got.pages[0].colormap, palette)
        got = self.result("in.tif", "gain=2", warning="float32")
        self.assert_same(got.asarray(), 2 * samples.astype("f4"))

    def test_centimetres_stay_centimetres(self):
        self.write(noise((5, 7)), description="ImageJ=1.53\nunit=cm\n", metadata=None,
                   resolution=(20, 20), resolutionunit=3)
        self.assert_close(self.describe("in.tif")[0]["spacing"][0], 0.05)
        tags = self.result("in.tif").pages[0].tags
        self.assertEqual((tags["XResolution"].value, tags["ResolutionUnit"].value), ((20, 1), 3))

    def test_a_layout_corrects_the_description(self):
        self.write(noise((6, 5, 7)), imagej=True, metadata={"axes": "ZYX"})
        self.assertEqual(self.result("in.tif", "layout=TYX").series[0].axes, "TYX")


class Ome(Tiff):
    def test_every_order(self):
        for order in itertools.permutations("TZC"):
            axes = "".join(order) + "YX"
            with self.subTest(axes):
                samples = noise((2, 3, 5, 6, 7), "u2")
                self.write(samples, ome=True, photometric="minisblack", metadata={
                    "axes": axes, "PhysicalSizeX": 125, "PhysicalSizeXUnit": "nm",
                    "PhysicalSizeY": 0.25, "PhysicalSizeZ": 2, "Name": "a &amp; b",
                    "Plane": {"DeltaT": list(range(30))}})
                facts, got = self.describe("in.tif")
                self.assert_close(got, arranged(samples, axes), 0)
                self.assertEqual(facts["spacing"], [0.125, 0.25, 2, "µm"])
                got = self.result("in.tif")
                self.assert_same(got.asarray(), samples)
                with tifffile.TiffFile(self.folder / "in.tif") as source:
                    images = [tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]
                              for file in (source, got)]
                self.assertEqual(*images)

    def test_the_type_and_the_sizes_follow_the_result(self):
        samples = noise((6, 5, 7), "u2")
        self.write(samples, ome=True, metadata={"axes": "ZYX", "SignificantBits": 12})
        got = self.result("in.tif", "gain=2", "layout=CYX", warning="float32")
        self.assert_same(got.asarray(), 2 * samples.astype("f4"))
        pixels = tifffile.xml2dict(got.ome_metadata)["OME"]["Image"]["Pixels"]
        self.assertEqual((pixels["Type"], got.series[0].axes, len(pixels["Channel"])),
                         ("float", "CYX", 6))
        self.assertNotIn("SignificantBits", pixels)

    def test_colour_and_several_images(self):
        samples = noise((2, 4, 5, 7, 3))
        with tifffile.TiffWriter(self.folder / "in.tif", ome=True) as tiff:
            for image in samples:
                tiff.write(image, photometric="rgb", metadata={"axes": "ZYXS"})
        self.assert_close(self.describe("in.tif")[1], samples, 0)
        self.assert_same(np.array([each.asarray() for each in self.result("in.tif").series]),
                         samples)

    def by_planes(self, slices, planes):
        data = "".join(f'<o:TiffData IFD="{index}" FirstZ="{z}" PlaneCount="1">'
                       f'<o:UUID FileName="{name}">urn:uuid:{name}</o:UUID></o:TiffData>'
                       for index, z, name in planes)
        xml = (f'<?xml version="1.0"?><o:OME xmlns:o="{OME}" UUID="urn:uuid:in.tif"><o:Image '
               'ID="Image:0"><o:Pixels DimensionOrder="XYZCT" Type="uint8" SizeX="7" SizeY="5" '
               f'SizeZ="{slices}" SizeC="1" SizeT="1">{data}</o:Pixels></o:Image></o:OME>')
        return self.write(noise((3, 5, 7)), description=xml, metadata=None,
                          photometric="minisblack")

    def test_planes_out_of_order_and_the_name_of_the_original(self):
        self.by_planes(3, [(0, 2, "in.tif"), (1, 0, "in.tif"), (2, 1, "in.tif")])
        got = self.result("in.tif")
        self.assert_same(got.asarray(), noise((3, 5, 7))[[1, 2, 0]])
        self.assertNotIn("in.tif", got.ome_metadata)
        ElementTree.fromstring(got.ome_metadata)

    def test_one_file_of_a_set_does_not_point_at_the_others(self):
        self.by_planes(4, [(0, 0, "in.tif"), (1, 1, "in.tif"), (2, 2, "in.tif"), (0, 3, "b.tif")])
        got = self.result("in.tif", warning="pages that are not in this file")
        self.assertFalse(got.is_ome)
        self.assert_same(got.asarray(), noise((3, 5, 7)))

    def test_the_name_asks_for_it(self):
        samples = noise((6, 2, 5, 7), "f4")
        np.save(self.folder / "in.npy", samples)
        for options, axes in ((["layout=TCYX"], "TCYX"), ([], "ZCYX")):
            got = self.result("in.npy", *options, name="out.ome.tif")
            self.assertEqual((got.series[0].kind, got.series[0].axes), ("ome", axes))
            self.assert_same(got.asarray(), samples)
        self.write(samples, imagej=True, resolution=(4, 4), metadata={"axes": "ZCYX", "unit": "um"})
        got = self.result("in.tif", name="out.ome.tif")
        self.assertIn('PhysicalSizeX="0.25"', got.ome_metadata)
        self.assert_same(got.asarray(), samples)

    @unittest.skipUnless((DATA / "ome-tiff").is_dir(), "there are no sample files")
    def test_a_public_file(self):
        path = DATA / "ome-tiff" / "4D-series.ome.tif"
        got = self.result(path, "whole")
        self.assertEqual(got.series[0].axes, "TZYX")
        self.assert_same(got.asarray(), tifffile.imread(path))


class Shaped(Tiff):
    def test_what_tifffile_saved_comes_back(self):
        for shape, metadata in (((2, 6, 5, 7), {}), ((3, 5, 7), {"axes": "ZYX"}),
                                ((2, 6, 5, 7), {"axes": "PCYX", "exposure": 0.5}),
                                ((5, 7, 3), {"axes": "YXC"}), ((2, 3, 5, 7), {}), ((1, 5, 7), {})):
            with self.subTest(shape=shape, **metadata):
                self.write(noise(shape, "u2"), metadata=metadata)
                got = self.result("in.tif")
                self.assert_same(got.asarray(), noise(shape, "u2"))
                if metadata:
                    self.assertEqual(got.shaped_metadata[0], {"shape": list(shape), **metadata})


class Maps(Tiff):
    KEYS = (1, 1, 0, 2, 1024, 0, 1, 1, 3076, 0, 1, 9001)

    def test_tags_survive_and_follow_the_content(self):
        tags = [(33550, "d", 3, (30, 20, 0)), (33922, "d", 6, (0, 0, 0, 5e5, 4e6, 0)),
                (34735, "H", 12, self.KEYS), (34736, "d", 2, (1.5, 2)), (34737, "s", 0, "UTM|")]
        for order in "<>":
            self.write(noise((6, 5, 7), "i2"), extratags=tags, byteorder=order, metadata=None,
                       planarconfig="separate", photometric="minisblack")
            self.assertEqual(self.describe("in.tif")[0]["spacing"], [30, 20, 0, "m"])
            got = self.result("in.tif")
            self.assert_same(got.asarray(), noise((6, 5, 7), "i2"))
            self.assertEqual([got.pages[0].tags[tag[0]].value for tag in tags],
                             [tag[3] for tag in tags])
            moved = self.result("in.tif", "dx=2", "dy=0.5").pages[0].tags
            self.assertEqual(moved[33922].value, (0, 0, 0, 5e5 - 60, 4e6 + 10, 0))

    def test_a_matrix_and_control_points_follow_too(self):
        matrix = np.array([[3, 1, 0, 100], [2, -4, 0, 200], [0, 0, 0, 0], [0, 0, 0, 1.0]])
        self.write(noise((5, 7)), extratags=[(34264, "d", 16, tuple(matrix.ravel()))])
        moved = self.result("in.tif", "dx=2", "dy=0.5").pages[0].tags[34264].value
        self.assert_close(np.reshape(moved, (4, 4)) @ [3, 1.5, 0, 1], matrix @ [1, 1, 0, 1])
        self.write(noise((5, 7)), extratags=[(33922, "d", 12, tuple(range(12)))])
        self.assertEqual(self.result("in.tif", "dx=2", "dy=0.5").pages[0].tags[33922].value,
                         (2, 1.5, 2, 3, 4, 5, 8, 7.5, 8, 9, 10, 11))

    def test_scale_offset_and_statistics(self):
        xml = ('<GDALMetadata><Item name="UNITS">K</Item>'
               '<Item name="STATISTICS_MEAN" sample="0">9</Item>'
               '<Item name="OFFSET" sample="0" role="offset">100</Item>'
               '<Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>')
        self.write(np.array([[0, 10, 60000]], "u2"), extratags=[(42112, "s", 0, xml)])
        for options, samples, names in (
                (["offset=5"], np.array([[10, 20, 60010]], "u2"), ["UNITS", "OFFSET", "SCALE"]),
                (["depth=32"], np.array([[100, 105, 30100]], "f4"), ["UNITS"])):
            got = self.result("in.tif", *options)
            self.assert_same(got.asarray(), samples)
            items = ElementTree.fromstring(got.pages[0].tags[42112].value)
            self.assertEqual([item.get("name") for item in items], names)


if __name__ == "__main__":
    unittest.main()
