"""The Dask example, on a cluster of two processes that listens on this machine alone."""
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "tools/examples/dask_deconvolve.py"


def test_the_cluster_matches_one_process(tmp_path):
    pytest.importorskip("dask")
    result = subprocess.run([sys.executable, EXAMPLE, "--workers", "2", "--frames", "12", "--side",
                             "192"], cwd=tmp_path, capture_output=True, text=True, timeout=150)
    assert result.returncode == 0, result.stderr
    assert len(set(re.findall(r"127\.0\.0\.1:(\d+) runs on device", result.stdout))) == 2
    differences = dict(re.findall(r"(\w+): differs from one process by (\S+)", result.stdout))
    assert float(differences["stack"]) == 0
    assert float(differences["picture"]) < 1e-5
