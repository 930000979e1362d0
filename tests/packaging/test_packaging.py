"""Gets texfft in each of the ways that its users do, and runs the README's program against it."""

import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from harness import CMAKE_README, SOURCE, UserCase

PROGRAMS = ("texfft", "texfft-view", "texfft-verify", "texfft-bench", "texfft-calibrate")
QUICK = ("--buildtype=plain", "-Dtests=disabled")

CONSUMER = """
project('consumer', 'c')
executable('readme', 'readme.c',
  dependencies: [dependency('texfft'), meson.get_compiler('c').find_library('m')], install: true)
"""


class Case(UserCase):
    def snapshot(self):
        """A repository of the sources as they are now, committed or not."""
        def unwanted(folder, names):
            return [name for name in names if Path(folder) == SOURCE and (
                name in (".git", "demo-output") or name.startswith("build")
                or (SOURCE / name / "meson-private").exists())]

        shutil.copytree(SOURCE, self.folder / "checkout", ignore=unwanted)
        git = ("git", "-c", "user.name=test", "-c", "user.email=test@invalid",
               "-c", "commit.gpgsign=false")
        for step in (("init", "--initial-branch=main"), ("add", "."), ("commit", "-m", "Test")):
            self.call(*git, *step, cwd="checkout")
        return self.folder / "checkout"

    def run_consumer(self, *options):
        (self.folder / "meson.build").write_text(CONSUMER)
        self.build(".", "consumer", "--buildtype=plain", *options)
        self.assertEqual(self.call("consumer/readme").strip(), self.promised)

    def filter_a_photograph(self, *texfft):
        shutil.copy(SOURCE / "assets/camera.png", self.folder)
        self.call(*texfft, "filter", "camera.png", "soft.png", "--lowpass", "0.1")
        self.assertEqual((self.folder / "soft.png").read_bytes()[:24],
                         (self.folder / "camera.png").read_bytes()[:24])  # Of the same size.

    def check_installation(self, prefix):
        library = next(prefix.rglob("libtexfft.so")).parent
        self.env.update(PKG_CONFIG_PATH=str(library / "pkgconfig"))
        # The staged file still names the prefix that it was configured for.
        description = library / "pkgconfig/texfft.pc"
        description.write_text(re.sub("^prefix=.*", f"prefix={prefix}", description.read_text()))

        version = self.call("pkg-config", "--modversion", "texfft").strip()
        for program in PROGRAMS:
            self.assertIn(version, self.call(prefix / "bin" / program, "--version"))
            page = prefix / f"share/man/man1/{program}.1"
            self.assertIn(program, self.call("man", "--local-file", page))
        self.assertTrue((prefix / "share/bash-completion/completions/texfft.bash").is_file())
        self.filter_a_photograph(prefix / "bin/texfft")

        self.check_libraries(library, prefix / "include/texfft.h", version)
        self.check_cmake(prefix, version)
        self.env.update(LD_LIBRARY_PATH=str(library))
        self.run_consumer()

    def check_cmake(self, prefix, version):
        self.build_with_cmake(
            f"find_package(texfft 99 QUIET)\nif(texfft_FOUND)\nmessage(FATAL_ERROR new)\nendif()\n"
            f"find_package(texfft {version} REQUIRED)\n{CMAKE_README}"
            "add_executable(static readme.c)\ntarget_link_libraries(static texfft::static)\n",
            f"-DCMAKE_PREFIX_PATH={prefix}")
        for program in ("cmake/readme", "cmake/static"):
            self.assertEqual(self.call(program).strip(), self.promised)

    def check_libraries(self, library, header, version):
        shared = library / f"libtexfft.so.{version}"
        dynamic = self.call("readelf", "--dynamic", shared)
        self.assertIn(f"soname: [libtexfft.so.{version.split('.')[0]}]", dynamic)
        self.assertLessEqual(set(re.findall(r"Shared library: \[lib(\w+)", dynamic)),
                             {"c", "dl", "m", "pthread"})
        exported = self.call("nm", "--dynamic", "--defined-only", "--just-symbols", shared)
        declared = re.findall(r"^TEXFFT_API [^(]*?(texfft_\w+)\(", header.read_text(), re.M)
        self.assertEqual(sorted(exported.split()), sorted(declared))

        flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", "--static", "texfft"))
        flags[flags.index("-ltexfft")] = library / "libtexfft.a"
        self.call("cc", "readme.c", "-o", "static", *flags)
        self.assertEqual(self.call("./static").strip(), self.promised)

        (self.folder / "header.c").write_text(
            "#include <texfft.h>\nint main(void) { return !texfft_version(); }\n")
        for language in (("cc", "-xc", "-std=c99"), ("c++", "-xc++", "-std=c++11")):
            self.call(*language, "-Wall", "-Wextra", "-pedantic", "-Werror", "header.c",
                      f"-I{header.parent}", f"-L{library}", "-ltexfft")


class Install(Case):
    def test_this_build(self):
        self.call("meson", "install", "-C", os.environ["BUILD_ROOT"], "--no-rebuild",
                  "--destdir", self.folder / "stage")
        self.check_installation(next((self.folder / "stage").rglob("bin")).parent)


class Archive(Case):
    def test_installed_with_every_source_gone(self):
        self.call("meson", "setup", "dist", self.snapshot(), *QUICK)
        self.call("meson", "dist", "-C", "dist", "--no-tests", "--formats", "gztar")
        self.call("tar", "xf", next(self.folder.glob("dist/meson-dist/*.tar.gz")))
        shutil.rmtree(self.folder / "checkout")
        unpacked = next(self.folder.glob("texfft-*"))
        self.build(unpacked, unpacked / "build", *QUICK, f"--prefix={self.folder / 'prefix'}")
        self.call("meson", "install", "-C", unpacked / "build")
        shutil.rmtree(unpacked)
        self.check_installation(self.folder / "prefix")


class Subproject(Case):
    def test_from_a_git_url(self):
        (self.folder / "subprojects").mkdir()
        (self.folder / "subprojects/texfft.wrap").write_text(
            f"[wrap-git]\nurl = {self.snapshot().as_uri()}\nrevision = main\n\n"
            "[provide]\ndependency_names = texfft\n")
        self.run_consumer("--unity=on")
        built = {path.name for path in (self.folder / "consumer/subprojects").rglob("*")}
        self.assertIn("libtexfft.so", built)
        self.assertFalse(built & {"tools", "tests", "imaging", "io"})

        self.call("meson", "install", "-C", "consumer", "--destdir", self.folder / "stage")
        installed = [path for path in (self.folder / "stage").rglob("*") if not path.is_dir()]
        self.assertEqual([path.name for path in installed], ["readme"])
        shutil.rmtree(self.folder / "consumer")
        self.assertEqual(self.call(installed[0]).strip(), self.promised)


class Bundle(Case):
    def test_needs_nothing_but_a_c_compiler(self):
        self.build_bundle(CMAKE_README)
        self.assertEqual(self.call("cmake/readme").strip(), self.promised)
        headers = self.call("ninja", "-C", "cmake", "-t", "deps")
        self.assertNotRegex(headers, r"/(E?GL|GLES\d|KHR)/")
        self.assertNotIn(str(SOURCE), headers)

    def test_a_folder_with_files_is_left_alone(self):
        before = sorted(self.folder.iterdir())
        with self.assertRaisesRegex(AssertionError, "not an empty folder"):
            self.call(SOURCE / "tools/bundle", ".")
        self.assertEqual(sorted(self.folder.iterdir()), before)


class WithoutEgl(Case):
    def test_programs_use_a_hidden_window(self):
        self.build(SOURCE, "build", *QUICK, "-Degl=disabled")
        with self.assertRaisesRegex(AssertionError, "no display"):
            self.filter_a_photograph("build/tools/cli/texfft")
        self.filter_a_photograph("xvfb-run", "--auto-servernum", "build/tools/cli/texfft")


class WithoutWindow(Case):
    def test_all_else_is_built_when_glfw_and_imgui_are_absent(self):
        visible = self.folder / "pkgconfig"
        visible.mkdir()
        search_path = self.call("pkg-config", "--variable=pc_path", "pkg-config")
        for folder in search_path.strip().split(":"):
            for file in Path(folder).glob("*.pc"):
                if file.stem not in ("glfw3", "imgui") and not (visible / file.name).exists():
                    (visible / file.name).symlink_to(file)
        # Meson would otherwise find GLFW through CMake.
        self.env.update(PKG_CONFIG_LIBDIR=str(visible), CMAKE="/nonexistent")
        self.build(SOURCE, "build", *QUICK)
        built = {path.name for path in (self.folder / "build/tools").glob("*/texfft*")}
        self.assertEqual(built & set(PROGRAMS), set(PROGRAMS) - {"texfft-view"})
        self.filter_a_photograph("build/tools/cli/texfft")


if __name__ == "__main__":
    unittest.main()
