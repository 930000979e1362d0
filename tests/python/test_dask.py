"""The Dask example, on a cluster of two processes that listens on this machine alone."""
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "tools/examples/dask_deconvolve.py"


def listening_addresses(pid):
    parent = pytest.importorskip("psutil").Process(pid)
    return {socket.laddr.ip for process in [parent, *parent.children(recursive=True)]
            for socket in process.connections() if socket.status == "LISTEN"}


def test_the_cluster_matches_one_process(tmp_path):
    pytest.importorskip("dask")
    words = [sys.executable, "-u", EXAMPLE, "--workers", "2", "--frames", "12", "--side", "192"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as example:
        output = example.stdout.readline()
        assert listening_addresses(example.pid) == {"127.0.0.1"}
        output += example.stdout.read()
    assert example.returncode == 0
    assert len(set(re.findall(r"(\S+) runs on device", output))) == 2
    differences = dict(re.findall(r"(\w+): differs from one process by (\S+)", output))
    assert float(differences["stack"]) == 0
    assert float(differences["picture"]) < 1e-5
