"""pip installs the package, into clean environments outside the checkout and with no network."""
import importlib.metadata
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
PIP = ["-m", "pip", "--isolated", "--no-cache-dir", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-build-isolation"]

PROGRAM = """
import importlib.metadata, sys, numpy as np, texfft
assert texfft.__file__.startswith(sys.prefix)
assert importlib.metadata.version("texfft") == texfft.__version__
picture = np.random.default_rng(1).random((6, 8), np.float32)
np.testing.assert_allclose(texfft.rfft2(picture), np.fft.rfft2(picture), atol=1e-5)
np.testing.assert_allclose(texfft.convolve(picture, [[2]]), 2 * picture, atol=1e-5)
assert "scipy" not in sys.modules
"""


def call(*words, cwd):
    result = subprocess.run(words, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the sources, which the test deletes before it runs what it installed."""
    copy = tmp_path / "source"
    shutil.copytree(ROOT, copy, symlinks=True, ignore=lambda folder, names: [
        name for name in names if Path(folder) == ROOT and name.startswith((".", "build", "demo"))])
    return copy


def test_a_wheel_needs_numpy_alone(source, tmp_path):
    call(sys.executable, *PIP, "wheel", *OFFLINE, "--no-deps", source, cwd=tmp_path)
    shutil.rmtree(source)
    wheel, = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    modules = {f"texfft/{path.name}" for path in (ROOT / "src/python/texfft").glob("*.py")}
    assert names == modules | {"texfft/py.typed", "texfft/libtexfft.abi3.so",
                               "texfft/librecipe.abi3.so"}

    home = tmp_path / "home"
    venv.create(home)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    numpy = Path(np.__file__).parent
    for path in numpy.parent.glob("numpy*"):
        (packages / path.name).symlink_to(path)
    call(sys.executable, *PIP, "--python", home / "bin/python", "install", "--no-index", wheel,
         cwd=tmp_path)
    call(home / "bin/python", "-c", PROGRAM, cwd=tmp_path)

    installed, = importlib.metadata.distributions(name="texfft", path=[str(packages)])
    assert [text.partition(">")[0] for text in installed.requires] == ["numpy"]
    headers = call("objdump", "-p", packages / "texfft/libtexfft.abi3.so", cwd=tmp_path)
    needed = {line.split()[1].partition(".")[0] for line in headers.splitlines()
              if "NEEDED" in line and "ld-linux" not in line}
    assert "libc" in needed and needed <= {"libc", "libm", "libdl", "libpthread"}


def test_from_a_git_url(source, tmp_path):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in ["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]:
        call("git", *words, cwd=source)
    home = tmp_path / "home"
    venv.create(home, system_site_packages=True)  # For meson-python, which pip cannot fetch.
    call(home / "bin/python", *PIP, "install", *OFFLINE,
         "--config-settings=setup-args=-Doptimization=0", f"git+{source.as_uri()}", cwd=tmp_path)
    shutil.rmtree(source)
    call(home / "bin/python", "-c", PROGRAM, cwd=tmp_path)
