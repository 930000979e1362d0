"""A folder in which to play a user of texfft, with the README's program in it."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
JOBS = os.environ.get("JOBS", "2")

CMAKE_HEAD = "cmake_minimum_required(VERSION 3.16)\nproject(consumer C)\n"
# What a host may set for its whole tree, and so for a bundle too.
CMAKE_HOST = "include_directories(host)\n"
CMAKE_README = """
add_executable(readme readme.c)
target_link_libraries(readme PRIVATE texfft::texfft)
"""
# This program also uses the library's inner layers.
CMAKE_PORTABLE = f"""
add_executable(portable "{SOURCE}/tests/platforms/portable.c")
target_include_directories(portable BEFORE PRIVATE texfft/src)
target_link_libraries(portable PRIVATE texfft::texfft)
"""


class UserCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "LD_LIBRARY_PATH", "MALLOC_PERTURB_", "GIT_",
                  "CFLAGS", "LDFLAGS")
        self.env = {key: value for key, value in os.environ.items() if not key.startswith(hidden)}
        self.env.update(XDG_CACHE_HOME=str(self.folder / "cache"), CCACHE_DISABLE="1")
        readme = (SOURCE / "README.md").read_text()
        (self.folder / "readme.c").write_text(re.search(r"```c\n(.*?)```", readme, re.S)[1])
        self.promised = re.search(r"prints\s+`([^`]+)`", readme)[1]

    def call(self, *command, cwd="."):
        done = subprocess.run([str(word) for word in command], cwd=self.folder / cwd, env=self.env,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}{done.stderr}")
        return done.stdout

    def build(self, source, build, *options):
        self.call("meson", "setup", build, source, *options)
        self.call("ninja", "--quiet", "-C", build, "-j", JOBS)

    def build_with_cmake(self, text, *options, launcher=()):
        """Builds a project of this text into the folder `cmake`."""
        (self.folder / "CMakeLists.txt").write_text(CMAKE_HEAD + text)
        self.call(*launcher, "cmake", "-S", ".", "-B", "cmake", "-G", "Ninja", *options)
        self.call("ninja", "--quiet", "-C", "cmake", "-j", JOBS)

    def build_bundle(self, text, *options, launcher=()):
        """The same, with a bundle beside it in which any warning is an error."""
        (self.folder / "host/base").mkdir(parents=True)
        (self.folder / "host/base/error.h").write_text('#error "This header is the host\'s."\n')
        self.call(SOURCE / "tools/bundle", "texfft")
        strict = "-Wall -Wextra -Wpedantic -Wvla -Werror"
        self.build_with_cmake(
            f"{CMAKE_HOST}add_subdirectory(texfft)\n"
            f"target_compile_options(texfft PRIVATE {strict})\n{text}",
            *options, launcher=launcher)
