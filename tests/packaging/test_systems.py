"""Builds the library for other systems, and runs it where that can be done on Linux."""

import os
import re
import subprocess
import unittest

from harness import CMAKE_PORTABLE, CMAKE_README, SOURCE, UserCase

ALL_PASSED = r"\b[1-9]\d* passed, 0 failed"


class Windows(UserCase):
    CROSS = ("-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc")

    def wine(self, *command):
        self.env.setdefault("WINEPREFIX", str(self.folder / "wine"))
        self.env.update(WINEDEBUG="-all",
                        WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe=d")
        # Wine's server must end before its display does.
        script = 'wine "$@"; status=$?; wineserver --wait; exit $status'
        return self.call("xvfb-run", "--auto-servernum", "sh", "-c", script, "sh", *command)

    def test_bundle(self):
        self.build_bundle(CMAKE_README + CMAKE_PORTABLE, *self.CROSS)
        self.assertEqual(self.wine("cmake/readme.exe").strip(), self.promised)
        self.assertRegex(self.wine("cmake/portable.exe", "records"), ALL_PASSED)
        self.assertTrue(list(self.folder.glob("records/*.texfft")), "no program binary is cached")
        self.assertTrue((self.folder / "records/café/波").is_dir())

    def test_installed_dll_and_static_library(self):
        prefix = self.folder / "prefix"
        self.build(SOURCE, "build", "--cross-file", SOURCE / "packaging/mingw.ini", "--werror",
                   "--buildtype=plain", f"--prefix={prefix}")
        self.call("meson", "install", "-C", "build")
        table = self.call("x86_64-w64-mingw32-objdump", "-p", prefix / "bin/libtexfft.dll")
        self.assertLessEqual({name.lower() for name in re.findall(r"DLL Name: (\w+)", table)},
                             {"gdi32", "kernel32", "msvcrt", "user32"})
        header = (prefix / "include/texfft.h").read_text()
        self.assertEqual(sorted(re.findall(r"^\t\[ *\d+\] (\w+)$", table, re.M)),
                         sorted(re.findall(r"^TEXFFT_API [^(]*?(texfft_\w+)\(", header, re.M)))

        self.build_with_cmake(
            f"find_package(texfft REQUIRED)\n{CMAKE_README}"
            "add_executable(static readme.c)\ntarget_link_libraries(static texfft::static)\n",
            *self.CROSS, f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertEqual(self.wine("cmake/static.exe").strip(), self.promised)
        self.env.update(WINEPATH=str(prefix / "bin"))
        self.assertEqual(self.wine("cmake/readme.exe").strip(), self.promised)

    def test_nothing_that_msvc_lacks(self):
        """What -Wpedantic lets through: reserved names, and the optional parts of C11."""
        lacking = re.compile(r"__builtin|__int128|__typeof|__asm|__attribute__|_Complex|_Atomic|"
                             r"\[static |aligned_alloc|max_align_t|\bssize_t|"
                             r"<(complex|tgmath|stdatomic|threads|unistd|strings)\.h>")
        guarded = {"error.h", "texfft.h", "system_posix.c"}
        self.call(SOURCE / "tools/bundle", "texfft")
        found = {path.name: match[0] for path in self.folder.glob("texfft/**/*.[ch]")
                 if path.name not in guarded and (match := lacking.search(path.read_text()))}
        self.assertEqual(found, {})


class MacOS(UserCase):
    def test_bundle_compiles_and_links(self):
        zig = os.environ.get("ZIG", "zig")
        for name, command in (("cc", "cc -target aarch64-macos"), ("ar", "ar"),
                              ("ranlib", "ranlib")):
            (self.folder / name).write_text(f'#!/bin/sh\nexec "{zig}" {command} "$@"\n')
            (self.folder / name).chmod(0o755)
        self.build_bundle(CMAKE_README, "-DCMAKE_SYSTEM_NAME=Darwin",
                          f"-DCMAKE_C_COMPILER={self.folder / 'cc'}",
                          f"-DCMAKE_AR={self.folder / 'ar'}",
                          f"-DCMAKE_RANLIB={self.folder / 'ranlib'}")
        program = (self.folder / "cmake/readme").read_bytes()
        self.assertEqual(program[:4], b"\xcf\xfa\xed\xfe")  # 64-bit Mach-O.
        self.assertIn(b"CGLCreateContext", program)


class Web(UserCase):
    PAGE = """<!DOCTYPE html><pre id="printed"></pre><script>
        const show = line => { printed.textContent += line + "\\n"; };
        var Module = {print: show, printErr: show};
        onerror = show;
        </script><script src="cmake/%s.js"></script>"""

    def browse(self, program):
        """What a program prints in Chromium. WebGL must have had no complaint."""
        (self.folder / "page.html").write_text(self.PAGE % program)
        done = subprocess.run(
            ["chromium", "--headless", "--no-sandbox", "--enable-unsafe-swiftshader",
             "--disable-background-networking", "--enable-logging=stderr", "--dump-dom",
             f"--user-data-dir={self.folder / 'profile'}", (self.folder / "page.html").as_uri()],
            env=self.env, capture_output=True, text=True, timeout=600, check=True)
        complaints = [line for line in done.stderr.splitlines() if "INVALID_" in line]
        # A texture's size is found by an upload that fails, and two textures are too small.
        self.assertLessEqual(len(complaints), 2 if program == "portable" else 0, complaints)
        return re.search(r'<pre id="printed">(.*?)</pre>', done.stdout, re.S)[1]

    def test_bundle(self):
        self.env.setdefault("NODE_PATH", "/usr/share/nodejs")
        self.build_bundle(CMAKE_README + CMAKE_PORTABLE,
                          "-DCMAKE_EXE_LINKER_FLAGS=-sSINGLE_FILE -sWASM_ASYNC_COMPILATION=0",
                          launcher=["emcmake"])
        self.assertEqual(self.browse("readme").strip(), self.promised)
        self.assertRegex(self.browse("portable"), ALL_PASSED)


if __name__ == "__main__":
    unittest.main()
